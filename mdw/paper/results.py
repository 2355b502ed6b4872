"""The experiments' scores: gathered from runs, kept as three small files, and read again."""

import json
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from importlib.metadata import version
from pathlib import Path

import pandas as pd

from mdw.comparison.comparison import Comparison
from mdw.comparison.score_table import FOLD_COLUMNS, Benchmark, Entry, fold_rows
from mdw.config.settings import METHOD_VERSION
from mdw.datasets.dataset import Dataset
from mdw.datasets.relatedness import families
from mdw.disk import files_in, write_folder
from mdw.errors import MDWError
from mdw.home import APP_FOLDER
from mdw.paper.experiments import CHEAP, SUITE, VARIANTS, Trial, plan_paper
from mdw.store.runs import readable
from mdw.tasks.metrics import METRICS

REFERENCE = APP_FOLDER / "data" / "reference"
SCORES, DATASETS, ABOUT = FILES = ("scores.csv", "datasets.csv", "about.json")
SCORE_COLUMNS = ["dataset", "variant", "seed", "fold", "score", "optimistic", "tested", "trained"]
UNLEARNED = "unlearned"  # 1 or 0; blank for a score that was stored without its training score
FACTS = ["dataset", "graphs", "classes", "nodes", "edges", "node_labels", "majority", "fingerprint"]


@dataclass(frozen=True, eq=False)
class Results:
    scores: pd.DataFrame  # a row for each fold, with its accuracy
    datasets: pd.DataFrame
    about: dict[str, str]  # the versions of the method and of the libraries

    @property
    def trials(self) -> set[Trial]:
        return set(map(Trial, self.scores.dataset, self.scores.variant, self.scores.seed))

    def comparison(
        self, variants: Iterable[str], datasets: Collection[str] = SUITE, paired: bool = True
    ) -> Comparison:
        """If `paired`, on the datasets and seeds that all these variants have."""
        variants = list(variants)
        rows = self.scores[self.scores.variant.isin(variants) & self.scores.dataset.isin(datasets)]
        if paired:
            present = rows.groupby(["dataset", "seed"]).variant.transform("nunique")
            rows = rows[present == len(variants)]
        folds = rows.assign(entry=rows.variant, part=1000 * rows.seed + rows.fold, finished=True)
        counts = rows.groupby("dataset").fold.nunique()
        accuracy, found = METRICS["accuracy"], set(rows.variant)
        family = suite_families()
        benchmarks = {
            on: Benchmark(on, on, accuracy, f"{counts[on]} stratified folds", family.get(on, on))
            for on in datasets
            if on in counts
        }
        entries = {
            key: Entry(key, VARIANTS[key].name, VARIANTS[key].model, key in CHEAP)
            for key in variants
            if key in found
        }
        return Comparison(folds.reindex(columns=FOLD_COLUMNS), benchmarks, entries)


def facts(name: str, data: Dataset) -> tuple[object, ...]:
    sizes = len(data), len(data.classes), data.node_count, len(data.edges), len(data.node_types)
    return name, *sizes, data.majority_rate, data.fingerprint


def collect(trials: Iterable[Trial], datasets: Mapping[str, Dataset]) -> Results:
    """From those of the trials that are trained to the last fold."""
    at_hand = [trial for trial in trials if trial.dataset in datasets]
    rows, about = [], {}
    for trial, spec in zip(at_hand, plan_paper(at_hand, datasets).specs):
        if readable([run := spec.run]) and run.status == "done":
            rows += [row | trial._asdict() for row in fold_rows(run, run.metric)]
            about = {"method": str(run.record.method)} | run.record.versions
    scores = pd.DataFrame(rows, columns=[*SCORE_COLUMNS, UNLEARNED]).round(6)
    scores[UNLEARNED] = scores[UNLEARNED].astype("Int8")
    names = scores.dataset.unique()
    known = pd.DataFrame([facts(name, datasets[name]) for name in names], columns=FACTS)
    known["family"] = [names[first] for first in families([datasets[name] for name in names])]
    libraries = {name: version(name) for name in ("torch-geometric", "scipy")}
    return Results(scores, known.round(6), about | libraries)


def saved_in(folder: Path, datasets: Mapping[str, Dataset]) -> Results | None:
    """What an earlier command left there, on any machine, as far as method and data still agree."""
    check_replaceable(folder)
    if not files_in(folder) or (saved := read(folder)).about["method"] != str(METHOD_VERSION):
        return None
    known = zip(saved.datasets.dataset, saved.datasets.fingerprint)
    same = [on for on, mark in known if on not in datasets or datasets[on].fingerprint == mark]
    scores, facts = (table[table.dataset.isin(same)] for table in (saved.scores, saved.datasets))
    return Results(scores, facts, saved.about)


def joined(earlier: Results, later: Results) -> Results:
    if later.scores.empty:
        return earlier
    scores = pd.concat([earlier.scores, later.scores], ignore_index=True)
    facts = pd.concat([earlier.datasets, later.datasets]).drop_duplicates("dataset")
    return Results(scores, facts, later.about)


def check_replaceable(folder: Path) -> None:
    """A rerun may go over an earlier one's files, as it does when it resumes; over nothing else."""
    with suppress(OSError, ValueError, TypeError):
        if files_in(folder) == set(FILES) and "method" in json.loads((folder / ABOUT).read_bytes()):
            return
    if files_in(folder):
        raise MDWError(
            f"{folder} holds other files. Choose a new folder, so nothing is overwritten."
        )


def save(results: Results, folder: Path) -> None:
    check_replaceable(folder)
    texts = {
        SCORES: results.scores.to_csv(index=False, lineterminator="\n"),
        DATASETS: results.datasets.to_csv(index=False, lineterminator="\n"),
        ABOUT: json.dumps(results.about, indent=1) + "\n",
    }
    write_folder(folder, {name: text.encode() for name, text in texts.items()})


@cache
def stored() -> Results:
    return read(REFERENCE)


@cache
def suite_families() -> dict[str, str]:
    """Which sets hold the same graphs. Only the stored results have seen all of them together."""
    table = pd.read_csv(REFERENCE / DATASETS)
    return dict(zip(table.dataset, table.family))


def read(folder: Path) -> Results:
    about = json.loads((folder / ABOUT).read_bytes())
    try:
        facts = pd.read_csv(folder / DATASETS, dtype={"fingerprint": str})
        facts = facts[FACTS].assign(family=facts.get("family", facts.dataset))
        scores = pd.read_csv(folder / SCORES, dtype={UNLEARNED: "Int8"})
        unlearned = scores.get(UNLEARNED, pd.Series(dtype="Int8"))
        return Results(scores[SCORE_COLUMNS].assign(unlearned=unlearned), facts, about)
    except (ValueError, KeyError):
        raise MDWError(f"The tables in {folder} are damaged. Choose a new folder.") from None
