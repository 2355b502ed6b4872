"""An epoch on a CUDA card: beside ordinary PyG on that card, and beside MDW on one core.

The second table is what `WORTH_A_GPU` in mdw/experiments/placement.py rests on.
"""

from statistics import median

import click
import torch

from benchmarks.common import dataset, epoch_seconds, header, machine, plain_settings, row
from benchmarks.ordinary_pyg import Trainer, as_graphs
from mdw.config.settings import Settings
from mdw.datasets.dataset import Dataset
from mdw.experiments.placement import step_size
from mdw.experiments.spec import resolve
from mdw.tasks.splits import Split, make_roles

SIZES = [
    *(("MUTAG", "gin", hidden) for hidden in (8, 32, 128, 512)),
    *(("MUTAG", "pyg:GraphConv", hidden) for hidden in (32, 128, 256, 512)),
    *(("Cora", "gin", hidden) for hidden in (16, 64, 256)),
]


def first_split(data: Dataset, settings: Settings) -> Split:
    return Split.from_roles(make_roles(data, settings)[0])


def milliseconds(data: Dataset, settings: Settings, device: str) -> float:
    """The median epoch after the first, in which libraries load and steps are recorded."""
    epochs = epoch_seconds(data, settings.but(epochs=5), first_split(data, settings), device)
    return 1000 * median(epochs[1:])


def beside_pyg(data: Dataset, model: str) -> None:
    settings = plain_settings(data, model, "torch", "cuda").but(epochs=4)
    trainer = Trainer(as_graphs(data, settings), settings, first_split(data, settings), 0, "cuda")
    ours, theirs = milliseconds(data, settings, "cuda"), 1000 * median(trainer.epoch_seconds()[1:])
    compiled = milliseconds(data, settings.but(engine="compiled"), "cpu")
    times = (f"{each:.0f}" for each in (ours, theirs, compiled))
    row(settings.spec.label, data.name, *times, f"{theirs / ours:.1f}×")


def beside_a_core(data: Dataset, model: str, hidden: int) -> None:
    settings = resolve(data, model, hidden=hidden, engine="torch").settings
    card, core = (milliseconds(data, settings, device) for device in ("cuda", "cpu"))
    usual = resolve(data, model, hidden=hidden).settings
    compiled = f"{milliseconds(data, usual, 'cpu'):.1f}" if usual.engine == "compiled" else ""
    size = f"{step_size(data, settings):,.0f}"
    times = f"{card:.1f}", f"{core:.1f}", compiled
    row(settings.spec.label, data.name, hidden, size, *times, f"{core / card:.1f}×")


@click.command(help=__doc__)
def main() -> None:
    torch.set_num_threads(1)
    print(machine("cuda"))
    header("Model", "Dataset", "Card, ms", "PyG, ms", "Compiled, one core, ms", "Faster than PyG")
    for data in map(dataset, ("NCI1", "DBLP_v1")):
        for model in ("gin", "mdw-gcn"):
            beside_pyg(data, model)
    header(
        *("Model", "Dataset", "Width", "Numbers in a step"),
        *("Card, ms", "torch on a core, ms", "Compiled, ms", "Faster than torch on a core"),
    )
    for name, model, hidden in SIZES:
        beside_a_core(dataset(name), model, hidden)


if __name__ == "__main__":
    main()
