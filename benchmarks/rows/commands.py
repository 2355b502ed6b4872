"""Whole commands, start-up included. So are the yardsticks that are scripts."""

import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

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
from benchmarks.rows.timing import (
    TRAINING,
    Row,
    Time,
    python,
    script_seconds,
    training_seconds,
    typical,
)
from mdw.store.run import Run

PARSE = """import csv, sys
from rdkit import Chem
for row in csv.DictReader(open(sys.argv[1])):
    Chem.MolFromSmiles(row["smiles"])"""
MANY_RUNS = 5000


class Yardstick(NamedTuple):
    name: str
    seconds: Callable[[], float]


def importing(name: str, modules: str) -> Yardstick:
    return Yardstick(f"importing {name}", partial(script_seconds, "-c", f"import {modules}"))


PANDAS = importing("numpy and pandas", "numpy, pandas")
TORCH = importing("torch and PyG", "torch, torch_geometric")


def mdw(*words: object) -> Time:
    return python("-m", "mdw", *words)


def rows(inputs: Inputs) -> Iterator[Row]:
    def command(
        what: str,
        input: str,
        yardstick: Yardstick,
        words: Callable[[], Sequence[object]],
        runs: Callable[[], list[Run]] = list,
    ) -> Row:
        """The first word names the command, and the ids of `runs` follow it."""

        def measure() -> tuple[Time, float]:
            (name, *rest), stored = words(), runs()

            def once() -> Time:
                with inputs.new_home(*stored) as home:
                    filled = (str(word).replace("HOME/", f"{home}/") for word in rest)
                    return mdw(name, *(run.id for run in stored), *filled)

            return typical(once), yardstick.seconds()

        return Row(what, "command", input, yardstick.name, measure)

    def plain(what: str, input: str, yardstick: Yardstick, line: str, run: str = "") -> Row:
        return command(what, input, yardstick, line.split, lambda: [inputs.run(run)] if run else [])

    def parsing(table: str) -> Yardstick:
        return Yardstick("RDKit's parser", lambda: script_seconds("-c", PARSE, inputs.table(table)))

    def ordinary(*words: object) -> Yardstick:
        return Yardstick(
            "ordinary PyG", partial(script_seconds, "-m", "benchmarks.pyg_scripts", *words)
        )

    def importing_table(table: str) -> Row:
        def words() -> list[object]:
            return ["import", inputs.table(table), "--target", target_in(table)]

        return command("import", table, parsing(table), words)

    def predicting_table(table: str) -> Row:
        def words() -> list[object]:
            return ["predict", inputs.table(table), "--out", "HOME/predicted.csv"]

        what = "predict, with intervals and neighbours"
        return command(what, table, parsing(table), words, lambda: [inputs.run("ESOL")])

    def exporting(name: str) -> Row:
        words, runs = ["export", "--out", "HOME/out"], partial(inputs.comparison, name)
        return command("export of three runs", name, TORCH, lambda: words, runs)

    def training(what: str, input: str, line: str) -> Row:
        def measure() -> tuple[Time, float]:
            with inputs.new_home():
                began = time.time()
                return mdw(*line.split()), training_seconds(began)

        return Row(what, "command", input, TRAINING, measure)

    def listing(line: str) -> Row:
        def with_runs(count: int) -> Time:
            with at_home(inputs.home_with_runs(count)):
                mdw(*line.split())  # it has seen these runs before, as it would have in use
                return typical(lambda: mdw(*line.split()))

        def measure() -> tuple[Time, float]:
            return with_runs(MANY_RUNS), with_runs(10).seconds

        return Row(line, "command", f"{MANY_RUNS:,} runs", "the same with 10", measure)

    yield from map(importing_table, (SMALL_TABLE, LARGE_TABLE))
    yield from map(predicting_table, (SMALL_TABLE, LARGE_TABLE))
    for name in ("ESOL", "Tox21"):
        yield plain(
            "predict --smiles", f"a run on {name}", TORCH, f"predict --smiles {SMILES}", name
        )
    for name in (SMALL, LARGE):
        yield plain("info", name, PANDAS, f"info {name}")
        yield plain("inspect, with importance", name, TORCH, "inspect --graph 0", name)
        yield plain("inspect --ideas", name, TORCH, "inspect --ideas", name)
        yield plain("inspect --substructures", name, TORCH, "inspect --substructures", name)
        yield exporting(name)
    yield plain("inspect --smiles", SMALL, TORCH, f"inspect --smiles {SMILES}", SMALL)
    yield plain("inspect --html", SMALL, TORCH, "inspect --html HOME/page.html", SMALL)
    yield plain("train", SMALL, PANDAS, f"train {SMALL}")
    yield training("train", LARGE, f"train {LARGE}")
    gat = ordinary("gat", inputs.data / "tu" / f"{SMALL}.zip")
    yield plain("train --model gat", SMALL, gat, f"train {SMALL} --model gat")
    for task in ("node", "link"):
        line = f"train Cora --model gcn --task {task}"
        yield plain(f"train --task {task}", "Cora", ordinary(task, inputs.cora), line)
    yield training("compare", SMALL, f"compare {SMALL}")
    yield training("depth --why", SMALL, f"depth {SMALL} --why")
    yield training("depth --why", "Cora", "depth Cora --models gcn --why")._replace(by_name=True)
    yield from map(listing, ("runs", "runs --json"))
