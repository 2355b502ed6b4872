"""What the benchmarks share: where the data is, and what machine this is."""

import os
import platform
from collections.abc import Iterable
from importlib.metadata import version
from pathlib import Path
from statistics import geometric_mean

import loky

from mdw.datasets.dataset import Dataset
from mdw.datasets.loading import load_dataset

PAPER_SETS = ("MUTAG", "PTC_MR", "PROTEINS", "IMDB-BINARY")


def dataset(name: str) -> Dataset:
    """From the tests' data folder if there is one, else as `mdw train` would find it."""
    path = Path(os.environ.get("MDW_TEST_DATA", "")) / "tu" / f"{name}.zip"
    return load_dataset(path if path.exists() else name)


def machine() -> str:
    info = Path("/proc/cpuinfo")
    lines = info.read_text().splitlines() if info.exists() else []
    cpu = next((s.split(": ")[1] for s in lines if "model name" in s), platform.processor())
    libraries = ", ".join(f"{n} {version(n)}" for n in ("torch", "torch-geometric", "streamlit"))
    return f"{cpu}, {loky.cpu_count()} cores; Python {platform.python_version()}, {libraries}"


def row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def header(*titles: str) -> None:
    print()
    row(*titles)
    print("|---" * len(titles) + "|")


def mean_ratio(ratios: Iterable[float]) -> str:
    return f"{geometric_mean(ratios):.2f}×"
