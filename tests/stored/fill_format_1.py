"""Fills format-1/ from generated data, and writes down what MDW 0.1.0 says about it.

It needs that release, unpacked somewhere: PYTHONPATH=RELEASE python tests/stored/fill_format_1.py
"""

import json
import os
import shutil
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import networkx as nx
import numpy as np
import torch
from mdw.analysis.inspection import look_inside, network_seen_by, trained
from mdw.runs.pool import LocalPool
from mdw.runs.scheduler import Scheduler
from mdw.runs.store import list_runs
from torch_geometric.utils import from_networkx

import mdw
from mdw.config import make_settings

HERE = Path(__file__).resolve().parent
NEW_MOLECULES = ["CCNCC", "OCC(C)CO", "C1CCNC1", "CC=O"]
TINY = {"layers": 2, "hidden": 4, "epochs": 3, "folds": 2}
LAYERS = ("gcn", "gin", "gin-eps", "mdw-gcn", "sage", "sage-gcn", "sage-pool", "sage-lstm")
RUNS = [
    *(("chains", {"model": model}) for model in (*LAYERS, "wl", "counts")),
    ("chains", {"model": "gat", "heads": 2}),
    ("chains", {"model": "gcn", "tune": True, "folds": 1}),
    ("trees", {"weight_form": "log", "fusion_form": "softmax", "readout": "max", "folds": 1}),
    ("trees", {"model": "gin", "features": "attributes", "readout": "mean", "folds": 1}),
    ("villages", {"task": "node", "model": "gat", "heads": 2}),
    ("villages", {"task": "node", "model": "sage", "folds": 1}),
    ("villages", {"task": "node", "model": "mdw-gcn", "folds": 1}),
    ("villages", {"task": "link", "model": "gcn", "embedding": 4}),
]


def chains(random):
    """Made-up molecules, whose class is whether they have two nitrogens."""
    rows = ["name,smiles,active"]
    for i in range(24):
        atoms = ["C", *random.permutation(["C"] * (2 + i % 5) + ["N"] * (1 + i % 2) + ["C(O)"])]
        rows.append(f"made-up {i},{''.join(atoms)},{['no', 'yes'][i % 2]}")
    with TemporaryDirectory() as folder:
        (path := Path(folder) / "chains.csv").write_text("\n".join([*rows, "bad,C((,no"]))
        return mdw.load_dataset(path, target="active")


def trees(random):
    graphs = [from_networkx(nx.random_labeled_tree(5 + i % 4, seed=i)) for i in range(20)]
    for i, graph in enumerate(graphs):
        graph.x = torch.tensor(random.randn(graph.num_nodes, 2) + i % 2).float()
        graph.y = torch.tensor([i % 2])
    return mdw.load_dataset(graphs)


def villages(random):
    graph = from_networkx(nx.Graph(nx.planted_partition_graph(2, 12, 0.4, 0.05, seed=0).edges))
    graph.y = torch.arange(graph.num_nodes) % 2
    graph.x = torch.tensor(random.randn(graph.num_nodes, 3)).float() + graph.y[:, None]
    return mdw.load_dataset([graph])


def numbers(values):
    return np.round(np.asarray(values, float), 6).tolist()


def observe(run):
    said = {"status": run.status, "dataset": run.record.dataset}
    said["scores"] = [fold.score for fold in run.finished().values()]
    said["predictions"] = numbers(run.result(0).probabilities)
    if run.status == "done":
        said |= {"score": run.accuracy, "average_precision": run.average_precision}
    if run.settings.spec.layer and run.status == "done":
        said["logits"] = numbers(mdw.inspect_graph(run, 0).logits)
        graph = network_seen_by(run, 0) if run.dataset.is_network else run.dataset.graph(0)
        said["first_epoch_logits"] = numbers(look_inside(trained(run, 0, 1), graph).logits)
    if run.record.dataset == "chains" and run.status == "done":
        from mdw.analysis.predict import listed_smiles, prediction_rows, reading_for

        from mdw.datasets.options import make_columns

        new = listed_smiles(NEW_MOLECULES, reading_for(run, make_columns()))
        rows = prediction_rows(run, new)
        said["new"] = {s: row["probabilities"]["yes"] for s, row in zip(NEW_MOLECULES, rows)}
    return said


def main():
    home = HERE / "format-1"
    shutil.rmtree(home, ignore_errors=True)
    os.environ["MDW_HOME"] = str(home)
    random = np.random.RandomState(0)
    for make in (chains, trees, villages):
        mdw.save_dataset(make(random), make.__name__)
    wanted = [(mdw.load_dataset(name), make_settings(**TINY | values)) for name, values in RUNS]
    with Scheduler(LocalPool(1)) as scheduler:
        scheduler.wait(scheduler.start(wanted))
        slow = make_settings(**TINY | {"model": "gin", "layers": 1, "epochs": 40, "folds": 5})
        request = scheduler.start([(mdw.load_dataset("chains"), slow)])
        while not request.jobs[0].run.finished():
            time.sleep(0.01)
        request.jobs[0].run.cancel()
        while not request.over:
            time.sleep(0.01)
    shutil.rmtree(home / "runs" / ".locks")
    (home / "datasets" / ".lock").unlink(missing_ok=True)
    lines = [f'"{run.id}": {json.dumps(observe(run))}' for run in list_runs()]
    (HERE / "format-1.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")


if __name__ == "__main__":
    main()
