"""Does the table find Mutagenicity's known toxicophores, and what do importance and it cost?

    python benchmarks/substructures.py [SEEDS] [--workers N]

Runs are kept in MDW_HOME, and trained only once. Times are CPU seconds, with torch loaded.
"""

import argparse
import time
from collections.abc import Callable
from typing import Any

import networkx as nx
import numpy as np
from common import dataset, header, machine, row
from rdkit import Chem

import mdw
from mdw.datasets.assembly import assemble
from mdw.datasets.chemistry import as_molecule
from mdw.datasets.dataset import Dataset
from mdw.inspection.importance import importance
from mdw.inspection.results import Substructure
from mdw.inspection.substructures import KEPT, leading_substructures, stored_survey, survey_of
from mdw.store.models import all_fold_models

# Each pattern matches one atom, which the group can't do without. Amides are not amines.
GROUPS = {
    "nitro": "[$([N+](=O)[O-])]",
    "nitroso": "[$([NX2]=O)]",
    "aromatic amine": "[$([NX3;+0]c);!$(N[C,S]=O);!$(N=*)]",
    "epoxide": "[$(O1CC1)]",
    "azide": "[$([NX2](~[NX2])~[NX1])]",
}


def timed(work: Callable[..., Any], *arguments: Any) -> tuple[Any, str]:
    began = time.process_time()
    return work(*arguments), f"{time.process_time() - began:.2f}"


def group_of(data: Dataset, found: Substructure) -> str:
    """The groups whose atom lies in over half of the row's graphs' strongest occurrences."""
    molecules = [(as_molecule(data.graph(graph)), set(nodes)) for graph, nodes in found.places]
    shares = {
        name: np.mean(
            [any(a in nodes for (a,) in m.GetSubstructMatches(p)) for m, nodes in molecules]
        )
        for name, p in zip(GROUPS, map(Chem.MolFromSmarts, GROUPS.values()))
    }
    return ", ".join(f"{name} ({share:.0%})" for name, share in shares.items() if share > 0.5)


def large_graph(like: Dataset, nodes: int) -> Dataset:
    """A generated tree with the set's atoms and bonds."""
    edges = np.array(nx.random_labeled_tree(nodes, seed=0).edges)
    types = np.random.default_rng(0).choice(like.node_types[:5], nodes).tolist()
    bonds = [like.edge_types[0]] * len(edges)
    return assemble("tree", np.zeros(nodes, int), edges, ["0"], [types], edge_labels=bonds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("seeds", nargs="*", type=int, default=[0, 1])
    parser.add_argument("--workers", type=int, default=1)
    options, data = parser.parse_args(), dataset("Mutagenicity")
    print(machine())
    for seed in options.seeds:
        run = mdw.train(data, seed=seed, workers=options.workers)
        model, contrast = all_fold_models(run), run.target.towards()
        (run.folder / KEPT).unlink(missing_ok=True)
        stored_survey.cache_clear()
        table = mdw.inspect_model(run).substructures
        first, again = timed(table)[1], timed(table)[1]
        header(f"Seed {seed}", "Graphs", f"Towards {contrast.high}", "95% interval", "Holds")
        held = ""
        for each in leading_substructures(survey_of(run), contrast).rows:
            held += (groups := group_of(data, each))
            interval = f"{each.low:+.2f} to {each.high:+.2f}"
            row(each.name, len(each.places), f"{each.effect:+.2f}", interval, groups)
        print(f"\nFound {sum(f'{name} (' in held for name in GROUPS)} of {len(GROUPS)} groups.")
        print(f"The table of {len(data):,} graphs took {first} s, and then {again} s.")

    header("Importance to ten fold models", "Nodes", "CPU s")
    by_size = data.sizes.argsort()
    for share in (0.5, 0.9, 0.99):
        graph = data.graph(by_size[int(share * len(data))])
        seconds = timed(importance, model, graph, None, data)[1]
        row(f"A molecule larger than {share:.0%}", graph.node_count, seconds)
    row("A generated tree", 2000, timed(importance, model, large_graph(data, 2000), None, data)[1])


if __name__ == "__main__":
    main()
