"""Wall time, peak memory and accuracy of a default ten-fold run: MDW beside ordinary PyG.

Each measurement is a new process, and the two sides take turns. Both are warm when the clock
starts. PyG uses one thread or all, whichever made a few epochs quicker. If its ten folds would
pass the budget it trains fewer, and its time is scaled up to ten; the table says how many.
"""

import json
import os
import sys
import time
from tempfile import TemporaryDirectory

import click
import numpy as np
import psutil

from benchmarks.common import (
    SPEED_SETS,
    dataset,
    header,
    machine,
    mean_ratio,
    measured,
    plain_settings,
    row,
)
from mdw.config.models import MODELS
from mdw.config.settings import Settings
from mdw.datasets.dataset import Dataset
from mdw.engines.compiled.cache import compile_now
from mdw.experiments.plan import Plan
from mdw.experiments.pool import LocalPool, default_workers
from mdw.experiments.scheduler import Scheduler
from mdw.experiments.spec import RunSpec
from mdw.tasks.splits import Split, make_roles


def run_mdw(data: Dataset, settings: Settings, device: str) -> dict:
    with TemporaryDirectory() as home, Scheduler(LocalPool()) as scheduler:
        os.environ["MDW_HOME"] = home
        warm_up = settings.but(epochs=1, folds=max(2, scheduler.pool.size))
        scheduler.wait(scheduler.start(Plan([RunSpec(data, warm_up, device)])))
        started = time.time()
        (run,) = scheduler.wait(scheduler.start(Plan([RunSpec(data, settings, device)])))
        seconds = time.time() - started
        worker = max(child.memory_info().rss for child in psutil.Process().children()) / 1e6
        return {"ready": started, "seconds": seconds, "scores": list(run.scores), "worker": worker}


def run_pyg(data: Dataset, settings: Settings, device: str, budget: float) -> dict:
    import torch

    from benchmarks.ordinary_pyg import Trainer, as_graphs

    graphs = as_graphs(data, settings)
    splits = list(map(Split.from_roles, make_roles(data, settings)))

    def epoch_time(threads: int) -> float:
        torch.set_num_threads(threads)
        return min(Trainer(graphs, settings.but(epochs=3), splits[0], 0, device).epoch_seconds())

    ready = time.time()
    times = {threads: epoch_time(threads) for threads in {1, default_workers()}}
    torch.set_num_threads(threads := min(times, key=times.__getitem__))
    if budget:
        splits = splits[: max(2, int(budget / (times[threads] * settings.epochs)))]
    started = time.time()
    scores = [Trainer(graphs, settings, split, i, device).fit() for i, split in enumerate(splits)]
    seconds = (time.time() - started) * settings.folds / len(splits)
    return {"ready": ready, "seconds": seconds, "scores": scores, "threads": threads}


def measure(side: str, name: str, model: str) -> dict:
    launched = time.time()
    command = sys.executable, "-m", __spec__.name, *sys.argv[1:], "--one", side, name, model
    printed, peak = measured(*command)
    result = json.loads(printed)
    return result | {"start-up": result["ready"] - launched, "peak": peak}


def accuracy(scores: list[float]) -> str:
    return f"{100 * np.mean(scores):.1f} ± {100 * np.std(scores, ddof=1):.1f}"


def compare(name: str, model: str) -> float:
    """Print one row, and give how many times faster MDW is."""
    ours, theirs = (measure(side, name, model) for side in ("mdw", "pyg"))
    ratio, folds = theirs["seconds"] / ours["seconds"], len(theirs["scores"])
    row(
        MODELS[model].label,
        name,
        f"{ours['seconds']:.2f} / {theirs['seconds']:.1f}",
        f"{ratio:.1f}×",
        accuracy(ours["scores"]),
        f"{folds}, {theirs['threads']}",
        f"{accuracy(ours['scores'][:folds])} / {accuracy(theirs['scores'])}",
        f"{ours['worker']:.0f}",
        f"{ours['peak']:.0f} / {theirs['peak']:.0f}",
        f"{ours['start-up']:.1f} / {theirs['start-up']:.1f}",
    )
    return ratio


@click.command(help=__doc__)
@click.option("--device", default="cpu")
@click.option("--engine", default="auto", help="On a GPU it is always torch.")
@click.option("--budget", default=20.0, help="Seconds for one PyG run; 0 trains all its folds.")
@click.option("--sets", default=",".join(SPEED_SETS))
@click.option("--one", nargs=3, hidden=True)
def main(device: str, engine: str, budget: float, sets: str, one: tuple[str, ...] | None) -> None:
    if one:
        side, name, model = one
        data = dataset(name)
        request = data, plain_settings(data, model, engine, device), device
        return print(json.dumps(run_mdw(*request) if side == "mdw" else run_pyg(*request, budget)))
    compile_now()
    print(f"{machine(device)}. Pairs are MDW / PyG.")
    header(
        *("Model", "Dataset", "Wall, s", "Faster by", "Accuracy, %", "PyG's folds, threads"),
        *("Accuracy on those, %", "One worker, MB", "Peak of all processes, MB", "Start-up, s"),
    )
    for model in ("gin", "mdw-gcn"):
        ratios = [compare(name, model) for name in sets.split(",")]
        row(MODELS[model].label, "geometric mean", "", mean_ratio(ratios), *[""] * 6)


if __name__ == "__main__":
    main()
