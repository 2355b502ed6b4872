"""What the benchmarks share: where the data is, and what machine this is."""

import os
import platform
import subprocess
import time
from collections.abc import Iterable
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from statistics import geometric_mean

import loky
import numpy as np
import psutil

from mdw.config.settings import Settings
from mdw.datasets.dataset import Dataset
from mdw.datasets.loading import load_dataset
from mdw.engines.fold import train_fold
from mdw.engines.results import History
from mdw.experiments.spec import resolve
from mdw.tasks.splits import Split

PAPER_SETS = ("MUTAG", "PTC_MR", "PROTEINS", "IMDB-BINARY")
SPEED_SETS = (*PAPER_SETS, "NCI1")


def dataset(name: str) -> Dataset:
    """From the tests' data folder if there is one, else as `mdw train` would find it."""
    folder = Path(os.environ.get("MDW_TEST_DATA", ""))
    if name == "BBBP" and (table := folder / "molecules" / "BBBP.csv").exists():
        return load_dataset(table, target="p_np")
    path = folder / "planetoid" / name if name == "Cora" else folder / "tu" / f"{name}.zip"
    return load_dataset(path if path.exists() else name)


def plain_settings(data: Dataset, model: str, engine: str, device: str) -> Settings:
    """The defaults, on node labels alone, or else degrees. Only torch runs on a GPU."""
    return resolve(
        data,
        model,
        engine=engine if device == "cpu" else "torch",
        features="degree" if data.node_labels is None else "labels",
        edge_types=False,
        metric="accuracy",
    ).settings


def epoch_seconds(
    dataset: Dataset, settings: Settings, split: Split, device: str = "cpu"
) -> list[float]:
    """Train a fold only to time its epochs."""
    from mdw.engines.pytorch.devices import repeatable  # not all benchmarks need torch

    began: dict[int, float] = {}

    def note(history: History) -> None:
        began.setdefault(len(history.train_loss), time.perf_counter())

    # The start of one more epoch marks the end of the last.
    with repeatable(device):  # as a worker trains
        train_fold(dataset, settings.but(epochs=settings.epochs + 1), split, 0, device, note)
    return np.diff(list(began.values())).tolist()


def machine(device: str = "cpu") -> str:
    info = Path("/proc/cpuinfo")
    lines = info.read_text().splitlines() if info.exists() else []
    cpu = next((s.split(": ")[1] for s in lines if "model name" in s), platform.processor())
    if device == "cuda":
        import torch

        cpu = f"{torch.cuda.get_device_name()}, {cpu}"
    libraries = ", ".join(
        f"{n} {version(n)}" for n in ("torch", "torch-geometric", "numba", "streamlit")
    )
    return f"{cpu}, {loky.cpu_count()} cores; Python {platform.python_version()}, {libraries}"


def row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def header(*titles: str) -> None:
    print()
    row(*titles)
    print("|---" * len(titles) + "|")


def mean_ratio(ratios: Iterable[float]) -> str:
    return f"{geometric_mean(ratios):.2f}×"


def memory(process: psutil.Process) -> float:
    """Resident megabytes of a process and its children; shared libraries count once in each."""
    with suppress(psutil.Error):
        return sum(p.memory_info().rss for p in (process, *process.children(recursive=True))) / 1e6
    return 0.0


def measured(*command: str, **variables: str) -> tuple[str, float]:
    """What a command prints, and its peak memory."""
    process = psutil.Popen(command, stdout=subprocess.PIPE, text=True, env=os.environ | variables)
    peak = 0.0
    while process.poll() is None:
        peak = max(peak, memory(process))
        time.sleep(0.1)
    if process.returncode:
        raise SystemExit(f"{command} failed")
    return process.stdout.read(), peak
