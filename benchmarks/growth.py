"""Time and memory on generated data: training at NCI1's size and ten times that, then reading
each format. `--full` reads files as large as their limits allow, which needs 8 GB."""

import sys
import time
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.common import dataset, epoch_seconds, header, machine, measured, row
from mdw import load_dataset
from mdw.config import limits


def write_generated(folder: Path, graphs: int, size: int = 30) -> None:
    """Random trees with 37 node types, like NCI1's molecules."""
    random = np.random.RandomState(0)
    nodes = np.arange(graphs * size)
    children = nodes[nodes % size > 0]
    edges = np.stack(
        [children, children - np.minimum(random.randint(1, 4, len(children)), children % size)], 1
    )
    parts = {
        "A": np.concatenate([edges, edges[:, ::-1]]) + 1,
        "graph_indicator": nodes // size + 1,
        "graph_labels": random.randint(2, size=graphs),
        "node_labels": random.randint(37, size=len(nodes)),
    }
    for part, table in parts.items():
        np.savetxt(folder / f"generated_{part}.txt", table, fmt="%d", delimiter=", ")


def measure_one(folder: str) -> None:
    import psutil
    import torch

    from mdw.experiments.spec import resolve
    from mdw.tasks.splits import Split, stratified_roles

    torch.set_num_threads(1)
    before = psutil.Process().memory_info().rss / 1e6
    started = time.perf_counter()
    data = load_dataset(folder)
    loading = time.perf_counter() - started
    split = Split.from_roles(stratified_roles(data.targets, 1, 0)[0])
    settings = resolve(data, epochs=3).settings
    print(loading, median(epoch_seconds(data, settings, split, "cpu")), before)


def random_pairs(nodes: int) -> Iterator[list[int]]:
    random = np.random.RandomState(0)
    while True:
        yield from random.randint(nodes, size=(10_000, 2)).tolist()


def edge_table(size: int) -> Iterator[str]:
    yield "source,target\n"
    yield from (f"{a},{b}\n" for a, b in random_pairs(size // 60))


def lone_edges(size: int) -> Iterator[str]:
    """The worst case: every id is short, and is a new node."""
    yield "source,target\n"
    yield from (f"{i:x},{i + 1:x}\n" for i in count(0, 2))


def wide_molecules(size: int) -> Iterator[str]:
    yield "smiles,y," + ",".join(f"d{i}" for i in range(100)) + "\n"
    random = np.random.RandomState(0)
    while True:
        yield "CC(=O)Oc1ccccc1," + ",".join(f"{v:.6f}" for v in random.rand(101)) + "\n"


def graphml(size: int) -> Iterator[str]:
    yield '<graphml xmlns="http://graphml.graphdrawing.org/xmlns"><graph edgedefault="undirected">'
    yield from (f'<edge source="{a}" target="{b}"/>\n' for a, b in random_pairs(size // 150))


def gml(size: int) -> Iterator[str]:
    yield "graph [\n"
    yield from (f"node [ id {i} ]\n" for i in range(size // 150))
    yield from (f"edge [ source {a} target {b} ]\n" for a, b in random_pairs(size // 150))


FORMATS = {  # the file's name, its lines, its ending and its limit
    "Edge table": ("edges.csv", edge_table, "", limits.MAX_TABLE_BYTES),
    "Edge table, no node twice": ("edges.csv", lone_edges, "", limits.MAX_TABLE_BYTES),
    "Molecules with 100 columns": ("molecules.csv", wide_molecules, "", limits.MAX_TABLE_BYTES),
    "GraphML": ("network.graphml", graphml, "</graph></graphml>", limits.MAX_TABLE_BYTES),
    "GML": ("network.gml", gml, "]", limits.MAX_TABLE_BYTES),
}


def write_lines(path: Path, lines: Iterator[str], ending: str, size: int) -> None:
    with path.open("w") as file:
        written = 0
        while written < size - 2000:
            written += file.write(next(lines))
        file.write(ending)


def measure_reading(folder: str) -> None:
    """Prints the CPU seconds, and the peak memory above what the imports take."""
    import resource

    import psutil

    import mdw.datasets.readers.building.molecules
    import mdw.datasets.readers.graph_files  # noqa: F401

    before = psutil.Process().memory_info().rss
    started = time.process_time()
    load_dataset(folder)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (
        1 if sys.platform == "darwin" else 1024
    )
    print(time.process_time() - started, (peak - before) / 1e6)


def reading_row(title: str, folder: str, limit: int) -> None:
    size = sum(path.stat().st_size for path in Path(folder).iterdir())
    printed, _ = measured(sys.executable, "-m", __spec__.name, "--read", folder)
    seconds, peak = map(float, printed.split())
    scaled = peak * limit / size / 1000
    row(
        title, f"{size / 1e6:.1f}", f"{seconds:.1f}", f"{peak:.0f}", limit // 10**6, f"{scaled:.1f}"
    )


def reading(share: float) -> None:
    header(
        "Generated file", "MB", "CPU, s", "Peak memory, MB", "Limit, MB", "Scaled to the limit, GB"
    )
    for title, (name, lines, ending, limit) in FORMATS.items():
        with TemporaryDirectory() as folder:
            size = int(limit * share)
            write_lines(Path(folder) / name, lines(size), ending, size)
            reading_row(title, folder, limit)
    with TemporaryDirectory() as folder:
        write_generated(Path(folder), int(limits.MAX_UNPACKED_BYTES * share / 1200))
        reading_row("TU set", folder, limits.MAX_UNPACKED_BYTES)


def training() -> None:
    header("Generated graphs", "Load, s", "MDW-GCN epoch, s", "Peak memory above the imports, MB")
    for graphs in (4110, 41100):
        with TemporaryDirectory() as folder:
            write_generated(Path(folder), graphs)
            printed, peak = measured(sys.executable, "-m", __spec__.name, "--train", folder)
        loading, epoch, before = map(float, printed.split())
        row(f"{graphs:,}", f"{loading:.2f}", f"{epoch:.2f}", f"{peak - before:.0f}")
    with TemporaryDirectory() as home:
        command = (
            sys.executable,
            "-m",
            "mdw",
            "train",
            dataset("DBLP_v1").origin.source,
            "--epochs=1",
        )
        print(
            "\nDBLP_v1, ten folds of one epoch, all processes: "
            f"{measured(*command, MDW_HOME=home)[1]:.0f} MB"
        )


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["--train", folder]:
            measure_one(folder)
        case ["--read", folder]:
            measure_reading(folder)
        case flags:
            print(machine())
            if "--only-reading" not in flags:
                training()
            reading(1 if "--full" in flags else 0.06)
