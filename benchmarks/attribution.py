"""Does importance find the atoms of a rule that makes the label? As Sanchez-Lengeling et al. 2020.

    python benchmarks/attribution.py [SETS] [--explainer N] [--choose N] [--only METHOD]

The sets are attribution/*.csv in MDW_TEST_DATA. Runs are kept in MDW_HOME, and trained only once.
"""

import argparse
import os
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import combinations, product
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import torch
from common import header, machine, row
from rdkit import Chem
from scipy.stats import rankdata
from torch import Tensor
from torch_geometric.explain import Explainer, GNNExplainer

import mdw
from mdw.datasets.dataset import Dataset
from mdw.engines.fitted import Ensemble
from mdw.engines.inspection import Inspection
from mdw.engines.pytorch.batches import whole_graph
from mdw.engines.pytorch.fitted import FittedNetwork
from mdw.inspection.importance import importance
from mdw.prediction.alignment import aligned
from mdw.prediction.new_graphs import read_new
from mdw.prediction.predictor import predictor_of
from mdw.store.models import fold_network
from mdw.store.run import Run

RULES = {
    "benzene": ["c1ccccc1"],
    "logic7": ["[FX1]", "[CX3]=O"],
    "logic8": ["[R0;D2,D1][R0;D2][R0;D2,D1]", "[CX3]=O"],
}
POSITIVE = np.array([-1, 1])  # the second class's lead
# GNNExplainer gets each set's best of --choose: its node mask, whether edges are masked, its rate.
EXPLAINERS = {
    "benzene": ("object", False, 0.01),
    "logic7": ("object", True, 0.1),
    "logic8": ("object", True, 0.01),
}
Method = Callable[[Dataset], np.ndarray]


def truths(smiles: str, rule: list[str]) -> np.ndarray:
    """[truths, atoms]. Any non-empty set of each pattern's matches is a valid truth."""
    molecule, each = Chem.MolFromSmiles(smiles), []
    for pattern in rule:
        found = molecule.GetSubstructMatches(Chem.MolFromSmarts(pattern))
        sets = (chosen for k in range(len(found)) for chosen in combinations(found, k + 1))
        each.append({frozenset().union(*chosen) for chosen in sets})
    valid = {frozenset().union(*chosen) for chosen in product(*each)}
    return np.array([[atom in one for atom in range(molecule.GetNumAtoms())] for one in valid])


def best_auc(values: np.ndarray, valid: np.ndarray) -> float:
    """ROC-AUC from the ranks' sum, against the truth that suits the values best."""
    valid = valid[~valid.all(axis=1)]  # which would leave no atom to rank below
    true = valid.sum(axis=1)
    return max((valid @ rankdata(values) - true * (true + 1) / 2) / (true * (len(values) - true)))


def networks(run: Run) -> list[FittedNetwork]:
    return [fold_network(run, fold) for fold in run.finished()]


def gnn_explainer(run: Run, mask: str, edges: bool, rate: float, models: int) -> Method:
    """It explains the positive class, with the bond types and on the scale of real logits."""

    class Logits(torch.nn.Module):
        def __init__(self, fitted: FittedNetwork) -> None:
            super().__init__()
            self.network, self.gain = fitted.network, fitted.encoding.scaling.gain

        def forward(self, x: Tensor, edge_index: Tensor, edge_type: Tensor) -> Tensor:
            return self.gain * self.network.trace(x, edge_index, edge_type=edge_type).logits

    def explain(fitted: FittedNetwork, graph: Dataset) -> np.ndarray:
        config = {"mode": "multiclass_classification", "task_level": "graph", "return_type": "raw"}
        algorithm, edge_mask = GNNExplainer(epochs=100, lr=rate), "object" if edges else None
        explainer = Explainer(
            Logits(fitted).eval(), algorithm, "phenomenon", config, mask, edge_mask
        )
        batch = whole_graph(graph, fitted.encoding)
        torch.manual_seed(0)
        found = explainer(
            batch.x, batch.edge_index, target=torch.tensor([1]), edge_type=batch.edge_type
        )
        return (found.node_mask * (batch.x if mask == "attributes" else 1)).sum(dim=1).numpy()

    members = networks(run)[:models]
    return lambda graph: np.mean([explain(fitted, graph) for fitted in members], axis=0)


def contributions(run: Run) -> Method:
    models = networks(run)
    return lambda graph: sum(m.trace(graph).contributions.sum(axis=0) for m in models) @ POSITIVE


def shapley(run: Run, cuts: tuple[bool, ...] = (), model: Ensemble | None = None) -> Method:
    model, data = model or predictor_of(run), run.dataset
    return lambda graph: importance(model, graph, None, data, cuts).values @ POSITIVE


@dataclass
class Unfaded:
    """A model whose atoms keep their descriptors beside an absent neighbour."""

    model: FittedNetwork

    def outputs(self, graphs: Any) -> np.ndarray:
        return self.model.outputs(replace(graphs, unknown=0 * graphs.unknown))

    def predict(self, graphs: Dataset) -> np.ndarray:
        return self.model.predict(graphs)

    def trace(self, graph: Dataset) -> Inspection:
        return self.model.trace(graph)


def rivals_for_choice(run: Run) -> dict[str, Method]:
    members = networks(run)
    return {
        "Importance": shapley(run),
        "Absent atoms are only cut out": shapley(run, (True,)),
        "Absent atoms only get the mean features": shapley(run, (False,)),
        "Descriptors don't fade": shapley(run, model=Ensemble(list(map(Unfaded, members)))),
        "One fold model": shapley(run, model=Ensemble(members[:1])),
    }


def explainers_for_choice(run: Run) -> dict[str, Method]:
    return {
        f"GNNExplainer, {mask}, edges {edges}, rate {rate}": gnn_explainer(
            run, mask, edges, rate, 1
        )
        for mask, edges, rate in product(("object", "attributes"), (True, False), (0.01, 0.1))
    }


def scored(run: Run, name: str, smiles: list[str], method: Method) -> tuple[np.ndarray, float]:
    """Each molecule's ROC-AUC, and the median CPU seconds."""
    model, scores, seconds = predictor_of(run), [], []
    graphs = aligned(model.vocabulary, read_new(smiles, model.reading()))
    assert len(graphs) == len(smiles)
    for index, each in enumerate(smiles):
        began = time.process_time()
        values = method(graphs.graph(index))
        seconds.append(time.process_time() - began)
        scores.append(best_auc(values, truths(each, RULES[name])))
    return np.array(scores), float(np.median(seconds))


def trials(
    run: Run, name: str, table: pd.DataFrame, options: argparse.Namespace
) -> dict[str, tuple]:
    """Each method, and the molecules that it is scored on, in a fixed random order."""
    part = "train" if options.choose else "test"
    positive = table[(table.split == part) & (table.label == 1)]
    smiles = positive.smiles.sample(frac=1, random_state=0).tolist()[: options.choose]
    few = smiles[: options.explainer]
    if options.choose:
        methods = {label: (each, smiles) for label, each in rivals_for_choice(run).items()}
        return methods | {label: (each, few) for label, each in explainers_for_choice(run).items()}
    return {
        "Importance": (shapley(run), smiles),
        "Contributions": (contributions(run), smiles),
        "GNNExplainer": (gnn_explainer(run, *EXPLAINERS[name], models=3), few),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="*", default=list(RULES))
    parser.add_argument("--explainer", type=int, help="run GNNExplainer on only N molecules a set")
    parser.add_argument("--choose", type=int, help="compare variants on N training molecules a set")
    parser.add_argument("--only", default="", help="the start of a method's name")
    parser.add_argument("--workers", type=int, default=1)
    options = parser.parse_args()
    print(machine())
    header("Set", "Method", "Molecules", "ROC-AUC", "Standard error", "CPU s a molecule")
    means: dict[str, list[float]] = {}
    for name in options.sets:
        table = pd.read_csv(Path(os.environ["MDW_TEST_DATA"], "attribution", f"{name}.csv"))
        data = mdw.load_dataset(table[table.split == "train"][["smiles", "label"]], target="label")
        run = mdw.train(data, workers=options.workers)
        for label, (method, smiles) in trials(run, name, table, options).items():
            if smiles and label.startswith(options.only):
                scores, seconds = scored(run, name, smiles, method)
                error = scores.std(ddof=1) / np.sqrt(len(scores))
                row(
                    name,
                    label,
                    len(scores),
                    f"{scores.mean():.3f}",
                    f"{error:.3f}",
                    f"{seconds:.2f}",
                )
                means.setdefault(label, []).append(scores.mean())
    for label, each in means.items():
        row("Mean", label, "", f"{np.mean(each):.3f}", "", "")


if __name__ == "__main__":
    main()
