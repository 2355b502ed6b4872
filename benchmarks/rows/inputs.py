"""The files and stored runs that the rows work on. Each is made when a row first asks for it."""

import os
import shutil
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory

import mdw
from mdw.experiments.spec import resolve
from mdw.store.run import Run

SMALL, LARGE = "MUTAG", "Mutagenicity"  # 188 and 4,337 molecules
SMALL_TABLE, LARGE_TABLE = "ESOL", "Tox21 five times"  # 1,128 and 40,070 rows
SMILES = "CC(=O)Nc1ccc(cc1)[N+](=O)[O-]"
TARGETS = {"ESOL": "measured log solubility in mols per litre", "Tox21": "NR-AhR"}
# What uses a trained model costs the same however long that trained, so these train briefly.
BRIEF = {LARGE: 2, "ESOL": 2, "Tox21": 1}


@contextmanager
def at_home(home: Path) -> Iterator[Path]:
    before = os.environ.get("MDW_HOME", "")
    os.environ["MDW_HOME"] = str(home)
    try:
        yield home
    finally:
        os.environ["MDW_HOME"] = before


def target_in(table: str) -> str:
    return TARGETS[table.split()[0]]


class Inputs:
    def __init__(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.folder, self.data = folder, Path(os.environ["MDW_TEST_DATA"]).resolve()
        self.cora = self.data / "planetoid" / "Cora"
        warnings.filterwarnings("ignore", "Left out")

    def table(self, name: str) -> Path:
        if name != LARGE_TABLE:
            return self.data / "molecules" / f"{name}.csv"
        titles, *lines = self.table("Tox21").read_text().splitlines()
        (path := self.folder / "tox21-five-times.csv").write_text("\n".join([titles, *lines * 5]))
        return path

    @contextmanager
    def new_home(self, *runs: Run) -> Iterator[Path]:
        """With the TU sets and Cora by name, and copies of these runs. No row helps the next."""
        with TemporaryDirectory(dir=self.folder) as folder, at_home(Path(folder)) as home:
            self.add_datasets(home)
            for run in runs:
                shutil.copytree(run.folder, home / "runs" / run.id)
            yield home

    def add_datasets(self, home: Path) -> None:
        if not (datasets := home / "datasets").exists():
            shutil.copytree(self.cora, datasets / "Cora")
            for name in (SMALL, LARGE):
                shutil.copy(self.data / "tu" / f"{name}.zip", datasets)

    @contextmanager
    def kept_home(self) -> Iterator[Path]:
        with at_home(self.folder / "trained") as home:
            self.add_datasets(home)
            yield home

    def run(self, name: str) -> Run:
        """Ten folds of MDW-GCN."""
        with self.kept_home():
            table = name in TARGETS
            data = mdw.load_dataset(self.table(name), target=TARGETS[name]) if table else name
            return mdw.train(data, progress=False, **epochs_for(name))

    def comparison(self, name: str) -> list[Run]:
        """The three main models, on ten folds."""
        with self.kept_home():
            models = ("mdw-gcn", "gin", "gcn")
            return [mdw.train(name, m, progress=False, **epochs_for(name)) for m in models]

    def home_with_runs(self, count: int) -> Path:
        """One run is trained. The others have other seeds, and links to its folds.

        So their scores mean nothing, but their files are as many and as large as real ones.
        """
        if not (home := self.folder / f"{count}-runs").exists():
            with at_home(home.with_suffix(".unfinished")) as aside:
                self.add_datasets(aside)
                first = mdw.train(SMALL, progress=False)
                folds = list(first.folder.glob("fold-*"))
                runs = [resolve(first.dataset, seed=seed).create() for seed in range(1, count)]
                for run in runs:
                    for path in folds:
                        (run.folder / path.name).hardlink_to(path)
                    assert run.status == "done"  # as the scheduler asks when a run ends
            aside.rename(home)
        return home

    @cached_property
    def for_pages(self) -> list[Run]:
        """Something for each page to show, on the small set and on the large one."""
        runs = [*self.comparison(SMALL), *self.comparison(LARGE)]
        with self.kept_home():
            for name in (SMALL, LARGE):
                runs += mdw.depth(name, layers=[1, 2], progress=False, **epochs_for(name)).runs
            runs += [mdw.train(name, "gcn", progress=False) for name in ("karate", "Cora")]
        return runs


def epochs_for(name: str) -> dict:
    return {"epochs": BRIEF[name]} if name in BRIEF else {}
