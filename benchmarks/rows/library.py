"""Calls in a process that has imported all that they need, as a notebook has."""

import csv
import json
import sys
import time
from collections.abc import Callable, Iterator
from functools import cache, partial
from pathlib import Path
from statistics import median

import torch
from rdkit import Chem, rdBase

import mdw
from benchmarks.common import dataset, epoch_seconds, measured, plain_settings
from benchmarks.ordinary_pyg import Trainer, as_graphs
from benchmarks.rows.commands import MANY_RUNS
from benchmarks.rows.inputs import (
    LARGE,
    LARGE_TABLE,
    SMALL,
    SMALL_TABLE,
    SMILES,
    Inputs,
    at_home,
    target_in,
)
from benchmarks.rows.timing import TRAINING, Row, Time, clocked, training_seconds, typical
from mdw.experiments.pool import ONE_THREAD
from mdw.experiments.spec import resolve
from mdw.store.run import Run
from mdw.tasks.splits import Split, make_roles, stratified_roles

Call = Callable[[list[Run], Path], object]  # given the stored runs, and the home that they are in
ON_A_RUN: dict[str, Call] = {
    "inspect_graph, with importance": lambda runs, _: mdw.inspect_graph(runs[0], 0).importance,
    "predict of one molecule": lambda runs, _: mdw.predict(runs[0], [SMILES]),
    "ideas": lambda runs, _: mdw.inspect_model(runs[0]).ideas,
    "substructures": lambda runs, _: mdw.inspect_model(runs[0]).substructures(),
    "export of three runs": lambda runs, home: mdw.export(runs, home / "out"),
}


@cache
def parser_seconds(table: Path) -> float:
    with table.open() as lines, rdBase.BlockLogs():
        texts = [row["smiles"] for row in csv.DictReader(lines)]
        return typical(
            lambda: clocked(lambda: sum(not Chem.MolFromSmiles(t) for t in texts))
        ).seconds


@cache
def epochs(name: str) -> tuple[Time, float]:
    """Of MDW-GCN on one core, here and in ordinary PyG."""
    torch.set_num_threads(1)
    data = dataset(name)
    settings = plain_settings(data, "mdw-gcn", "auto", "cpu").but(epochs=max(3, 4000 // len(data)))
    split = Split.from_roles(stratified_roles(data.targets, 10, 0)[0])
    theirs = Trainer(as_graphs(data, settings), settings, split, 0, "cpu").epoch_seconds()
    return Time(median(epoch_seconds(data, settings, split))), median(theirs)


def node_epochs(cora: Path) -> tuple[Time, float]:
    """Of GCN on one core."""
    data, command = dataset("Cora"), (sys.executable, "-m", "benchmarks.pyg_scripts", "node", cora)
    settings = resolve(data, "gcn").settings
    ours = epoch_seconds(data, settings, Split.from_roles(make_roles(data, settings)[0]))
    theirs, _ = measured(*map(str, command), **ONE_THREAD)
    return Time(median(ours)), json.loads(theirs)["epoch"]


def ten_folds(name: str) -> tuple[Time, float]:
    """On warm workers. PyG trains two folds or more, and its time is scaled up to ten."""
    command = sys.executable, "-m", "benchmarks.whole_run", "--budget", "4", "--one"
    (ours, peak), (theirs, _) = (measured(*command, s, name, "mdw-gcn") for s in ("mdw", "pyg"))
    return Time(json.loads(ours)["seconds"], peak), json.loads(theirs)["seconds"]


def rows(inputs: Inputs) -> Iterator[Row]:
    def timed(call: Call, stored: list[Run]) -> Time:
        def once() -> Time:
            with inputs.new_home(*stored) as home:
                runs = [mdw.load_run(run.id) for run in stored]
                return clocked(lambda: call(runs, home))

        return typical(once)

    def reading(table: str) -> tuple[Time, float]:
        path = inputs.table(table)
        ours = timed(lambda *_: mdw.load_dataset(path, target=target_in(table)), [])
        return ours, parser_seconds(path)

    def predicting(table: str) -> tuple[Time, float]:
        path, stored = inputs.table(table), [inputs.run("ESOL")]
        mdw.predict(stored[0], [SMILES])  # which loads what it needs
        return timed(lambda runs, _: mdw.predict(runs[0], path), stored), parser_seconds(path)

    @cache
    def load_for(call: Call) -> None:
        timed(call, inputs.comparison(SMALL))

    def on_a_run(call: Call, name: str) -> tuple[Time, float]:
        load_for(call)
        return timed(call, inputs.comparison(name)), epochs(name)[1]

    def training(call: Callable[[], object]) -> tuple[Time, float]:
        with inputs.new_home():
            began = time.time()
            return clocked(call), training_seconds(began)

    def listing() -> tuple[Time, float]:
        with at_home(home := inputs.home_with_runs(MANY_RUNS)):
            reading = clocked(lambda: [p.read_bytes() for p in home.glob("runs/*/run.json")])
            return clocked(mdw.list_runs), reading.seconds

    def row(what: str, input: str, yardstick: str, measure: Callable, *given: object) -> Row:
        return Row(what, "library", input, yardstick, partial(measure, *given))

    for name in (SMALL, "PROTEINS", "NCI1"):
        yield row("an epoch on one core", name, "ordinary PyG", epochs, name)
    yield row("an epoch of the node task", "Cora", "ordinary PyG", node_epochs, inputs.cora)
    for name in (SMALL, "PROTEINS"):
        yield row("ten folds on warm workers", name, "ordinary PyG", ten_folds, name)
    yield row("train", SMALL, TRAINING, training, lambda: mdw.train(SMALL, progress=False))
    for table in (SMALL_TABLE, LARGE_TABLE):
        yield row("load_dataset", table, "RDKit's parser", reading, table)
        yield row("predict", table, "RDKit's parser", predicting, table)
    for what, call in ON_A_RUN.items():
        for name in (SMALL, LARGE):
            yield row(what, name, "an epoch of ordinary PyG", on_a_run, call, name)
    yield row("list_runs", f"{MANY_RUNS:,} runs", "reading each run.json", listing)
