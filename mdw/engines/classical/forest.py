"""A random forest on Morgan counts (Rogers & Hahn 2010), which a chemist would try first."""

from collections.abc import Iterator
from functools import lru_cache, partial
from typing import Any

import numpy as np
from rdkit import Chem, rdBase
from rdkit.Chem.rdFingerprintGenerator import AdditionalOutput, GetMorganGenerator
from scipy import sparse
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor

from mdw.datasets.chemistry import as_molecule
from mdw.datasets.masked import Masked
from mdw.datasets.refinement import colours_of
from mdw.engines.classical.fitting import Candidate, ClassicalProblem, Fitted
from mdw.engines.results import Weights
from mdw.tasks.targets import Target

RADIUS, WIDTH = 2, 2048
TREES = 200
MOST = 255  # a larger count is taken as this, so that a threshold fits in a byte
ROWS_AT_ONCE = 1024


@lru_cache(maxsize=1)  # every fold of a run asks for the same
def morgan_counts(smiles: tuple[str, ...]) -> sparse.csr_array:
    """How often each molecule has each atom neighbourhood, hashed into WIDTH columns."""
    generator = GetMorganGenerator(radius=RADIUS, fpSize=WIDTH)
    with rdBase.BlockLogs():
        molecules = map(Chem.MolFromSmiles, smiles)
        rows = [generator.GetCountFingerprint(each).GetNonzeroElements() for each in molecules]
    counts = np.array([count for row in rows for count in row.values()], np.float32).clip(0, MOST)
    columns = np.array([column for row in rows for column in row], np.int32)
    starts = np.cumsum([0, *map(len, rows)], dtype=np.int32)
    return sparse.csr_array((counts, columns, starts), shape=(len(rows), WIDTH))


def counts_among(copies: Masked) -> sparse.csr_array:
    """Morgan counts of parts of molecules: a neighbourhood counts if all its atoms are present."""
    source, rows = copies.source, []
    owners = source.graph_of_node[copies.source_nodes[copies.node_starts[:-1]]]
    atoms = np.ones(copies.node_count) * ~copies.blank, (copies.graph_of_node, copies.source_nodes)
    present = sparse.csr_array(atoms, (len(copies), source.node_count))
    for own in np.split(np.arange(len(owners)), np.flatnonzero(np.diff(owners)) + 1):
        graph = owners[own[0]]
        columns, members = neighbourhoods(as_molecule(source.graph(graph)))
        has = present[own][:, slice(*source.node_starts[graph : graph + 2])]
        copy, whole = np.nonzero(has @ members.T == members.sum(axis=1))
        rows.append(
            sparse.csr_array((np.ones(len(copy)), (copy, columns[whole])), (len(own), WIDTH))
        )
    return sparse.vstack(rows, format="csr").minimum(MOST)


def neighbourhoods(molecule: Chem.Mol) -> tuple[np.ndarray, np.ndarray]:
    """Each neighbourhood that is counted: its column, and its atoms [neighbourhoods, atoms]."""
    (told := AdditionalOutput()).AllocateBitInfoMap()
    generator = GetMorganGenerator(radius=RADIUS, fpSize=WIDTH)
    generator.GetCountFingerprint(molecule, additionalOutput=told)
    found = [
        (column, *place) for column, places in told.GetBitInfoMap().items() for place in places
    ]
    columns, centres, radii = np.array(found).T
    return columns, Chem.GetDistanceMatrix(molecule)[centres] <= radii[:, None]


def forest(problem: ClassicalProblem) -> Iterator[Candidate]:
    yield Candidate({}, partial(fit_forests, problem))


def fit_forests(problem: ClassicalProblem) -> Fitted:
    """One forest for the classes, or one for each column, without that column's blanks."""
    table = morgan_counts(tuple(problem.dataset.smiles))
    target, items = problem.target, problem.all_but_test
    # A split tries the customary share of the counts: a third of them, or their square root.
    kind: Any = RandomForestRegressor if target.numeric else RandomForestClassifier
    share = 1 / 3 if target.numeric else "sqrt"
    models = []
    for y in target.truth(items).reshape(len(items), -1).T:
        known = ~np.isnan(y)
        if not known.any():  # then it answers 0, as the trivial baseline does
            y, known = np.zeros(len(y)), ~known
        model = kind(TREES, max_features=share, random_state=problem.seed, n_jobs=1)
        models.append(model.fit(table[items[known]], y[known]))
    weights = as_arrays(models, target)

    def predict(graphs: np.ndarray) -> np.ndarray:
        rows = table[graphs]
        answers = (
            m.predict(rows)[:, None] if target.numeric else m.predict_proba(rows) for m in models
        )
        return np.hstack([outputs(*pair, target) for pair in zip(models, answers)])

    return Fitted(predict, int((weights["feature"] < 0).sum()), weights)


def outputs(model: Any, answers: np.ndarray, target: Target) -> np.ndarray:
    """From a column for each class that the model has seen, to one for each of its outputs."""
    if target.numeric:
        return answers
    wanted = np.arange(target.width) if target.exclusive else [1]
    return answers @ (model.classes_[:, None] == wanted)


def as_arrays(models: list[Any], target: Target) -> Weights:
    """All trees, end to end. scikit-learn's own format is a pickle, and ten times the size.

    A node's left child is the next node. `right` is its right child, or a leaf's row in `values`.
    """
    trees = [(model, tree.tree_) for model in models for tree in model.estimators_]
    roots = np.cumsum([0, *(tree.node_count for _, tree in trees)])[:-1]
    feature = np.concatenate([tree.feature for _, tree in trees])  # negative at a leaf
    right = np.concatenate([root + tree.children_right for root, (_, tree) in zip(roots, trees)])
    leaves = [outputs(model, tree.value[tree.feature < 0, 0], target) for model, tree in trees]
    values, right[feature < 0] = distinct_rows(np.concatenate(leaves))
    return {
        "roots": roots.reshape(len(models), -1),
        "feature": feature.astype(np.int16),
        "threshold": np.concatenate([t.threshold for _, t in trees]).clip(0).astype(np.uint8),
        "right": right.astype(np.int32),
        "values": values,
    }


def distinct_rows(table: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    colours = colours_of([table], len(table))  # far quicker than np.unique with an axis
    _, first, position = np.unique(colours, return_index=True, return_inverse=True)
    return table[first], position


def ask_forest(weights: Weights, table: sparse.csr_array) -> np.ndarray:
    """Predictions [molecules, outputs] from stored trees and Morgan counts."""
    firsts = range(0, table.shape[0], ROWS_AT_ONCE)
    parts = (table[at : at + ROWS_AT_ONCE].toarray() for at in firsts)
    return np.vstack([np.hstack([vote(weights, r, x) for r in weights["roots"]]) for x in parts])


def vote(weights: Weights, roots: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """Walk each molecule down each tree, and average the leaves that it reaches."""
    feature, threshold, right = weights["feature"], weights["threshold"], weights["right"]
    nodes = np.tile(roots, len(counts))  # [molecules × trees]
    walking = np.arange(len(nodes))
    while len(walking := walking[feature[nodes[walking]] >= 0]):
        at = nodes[walking]
        left = counts[walking // len(roots), feature[at]] <= threshold[at]
        nodes[walking] = np.where(left, at + 1, right[at])
    return weights["values"][right[nodes]].reshape(len(counts), len(roots), -1).mean(axis=1)
