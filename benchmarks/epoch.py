"""Time of one epoch, training and evaluation, on one core: MDW beside ordinary PyG, interleaved.

The floors are the time of the layers' matrix products alone, at the best rate measured here: with
a row for each node, and with a row for each colour in a batch.
"""

import time
from collections.abc import Callable
from statistics import median

import click
import numpy as np
import torch

from benchmarks.common import (
    SPEED_SETS,
    dataset,
    epoch_seconds,
    header,
    machine,
    mean_ratio,
    plain_settings,
    row,
)
from benchmarks.ordinary_pyg import Trainer, as_graphs
from mdw.config.settings import Settings
from mdw.datasets.dataset import Dataset
from mdw.engines.compiled.batches import Graphs, spans
from mdw.engines.compiled.kernels.products import product
from mdw.engines.compiled.storage import aligned_zeros
from mdw.engines.learner import make_problem
from mdw.tasks.defaults import for_data
from mdw.tasks.splits import Split, stratified_roles

WITH_BONDS = ("BBBP", "Mutagenicity")  # the first has atom descriptors too
ROWS, WIDTH = 2000, 32  # a product of the size that training has


def flops_a_second(multiply: Callable[[], object]) -> float:
    times = []
    for _ in range(9):
        started = time.perf_counter()
        for _ in range(200):
            multiply()
        times.append((time.perf_counter() - started) / 200)
    return 2 * ROWS * WIDTH**2 / median(times)


def product_rates() -> dict[str, float]:
    a, b = torch.rand(ROWS, WIDTH), torch.rand(WIDTH, WIDTH)
    (x, out), weight = aligned_zeros(2, ROWS, WIDTH), aligned_zeros(WIDTH, WIDTH)
    x[:], weight[:] = a.numpy(), b.numpy()
    return {
        "torch.mm": flops_a_second(lambda: a @ b),
        "the engine's product": flops_a_second(lambda: product(x, weight, out, ROWS, False)),
    }


def epoch_flops(data: Dataset, settings: Settings, split: Split) -> np.ndarray:
    """By nodes and by colours. Training has each product once forward and twice backward.

    The first Linear is left out, since on a one-hot it is a look-up.
    """
    graphs, flops = Graphs(make_problem(data, settings, split, 0)), np.zeros(2)
    shuffled = np.random.RandomState(0).permutation(split.train)
    for part, passes in ((shuffled, 3), (np.concatenate(split[1:]), 1)):
        for span in spans(len(part), settings.batch_size):
            batch = graphs.cut(part[span].astype(np.uint32))
            by_nodes = len(batch.nodes) * (2 * settings.layers - 1)
            by_colours = int(batch.rows[1:].sum() + batch.rows[1:-1].sum())
            flops += passes * 2 * settings.hidden**2 * np.array([by_nodes, by_colours])
    return flops


def compare(data: Dataset, settings: Settings, rounds: int, rate: float) -> float:
    """Print one row, and give how many times faster MDW is."""
    split = Split.from_roles(stratified_roles(data.targets, 10, 0)[0])
    graphs = as_graphs(data, settings)
    settings = settings.but(epochs=max(2, 2000 // len(data)))
    ours, theirs = [], []
    for _ in range(rounds):
        ours += epoch_seconds(data, settings, split)
        theirs += Trainer(graphs, settings, split, 0, "cpu").epoch_seconds()
    ratio = median(theirs) / median(ours)
    times = (f"{1000 * median(each):.1f}" for each in (ours, theirs))
    floors = (f"{1000 * flops / rate:.2f}" for flops in epoch_flops(data, settings, split))
    row(settings.spec.label, data.name, *times, f"{ratio:.1f}×", *floors)
    return ratio


@click.command(help=__doc__)
@click.option("--engine", default="auto")
@click.option("--rounds", default=4)
def main(engine: str, rounds: int) -> None:
    torch.set_num_threads(1)
    rates = product_rates()
    measured = ", ".join(f"{name} at {rate / 1e9:.0f} GFLOP/s" for name, rate in rates.items())
    print(f"{machine()}; {measured}")
    titles = "MDW, ms", "PyG, ms", "Faster by", "Floor by nodes, ms", "Floor by colours, ms"
    timing = rounds, max(rates.values())

    header("Model", "Dataset", *titles)
    sets = list(map(dataset, SPEED_SETS))
    for model in ("gin", "mdw-gcn"):
        ratios = []
        for data in sets:
            settings = plain_settings(data, model, engine, "cpu")
            ratios.append(compare(data, settings, *timing))
        row(settings.spec.label, "geometric mean", "", "", mean_ratio(ratios), "", "")

    header("Model, with bonds", "Dataset", *titles)
    for data in map(dataset, WITH_BONDS):
        for model in ("gin", "mdw-gcn"):
            settings = plain_settings(data, model, engine, "cpu")
            compare(data, for_data(data, settings.but(edge_types=True, descriptors=True)), *timing)


if __name__ == "__main__":
    main()
