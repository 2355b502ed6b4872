"""Models side by side on the same folds: the table, and a verdict for each pair."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from html import escape
from itertools import combinations
from math import nan
from typing import Any

import pandas as pd

from mdw.comparison import score_table
from mdw.comparison.score_table import Benchmark, Entry
from mdw.comparison.verdicts import MIN_DATASETS, Overall, Verdict, on_dataset, over_datasets
from mdw.datasets.dataset import Dataset
from mdw.errors import MDWError
from mdw.store.naming import notes_of
from mdw.store.run import Run
from mdw.tasks.averaging import Average, average, is_uneven, linear_terms
from mdw.tasks.imbalance import accuracy_warning
from mdw.tasks.targets import target_of
from mdw.words import counted, first_few, in_a_row

Pair = tuple[str, str]  # of entries' ids


def compare_runs(
    runs: Sequence[Run],
    chosen: Collection[str] = (),
    margin: float | None = None,
    metric: str | None = None,
) -> "Comparison":
    """A baseline among the `chosen` models counts as any other. `metric` scores the runs anew."""
    runs = list({run.id: run for run in runs}.values())
    if not runs:
        raise MDWError("There are no runs to compare.")
    benchmarks = score_table.benchmarks_of(runs, metric, margin)
    entries = score_table.entries_of(runs, [name.lower() for name in chosen])
    rows = [
        row | {"dataset": score_table.benchmark_id(run), "entry": entry.id}
        for run, entry in zip(runs, entries)
        for row in score_table.fold_rows(run, benchmarks[score_table.benchmark_id(run)].metric)
    ]
    by_id = score_table.told_apart({entry.id: entry for entry in entries})
    folds = pd.DataFrame(rows, columns=score_table.FOLD_COLUMNS)
    return Comparison(folds, benchmarks, by_id, runs, margin)


@dataclass(repr=False, eq=False)
class Comparison:
    folds: pd.DataFrame  # FOLD_COLUMNS, in which `dataset` and `entry` are ids
    datasets: dict[str, Benchmark]
    entries: dict[str, Entry]
    runs: list[Run] = field(default_factory=list)
    margin: float | None = None  # as the user gave it

    def __repr__(self) -> str:
        models = first_few([e.name for e in self.entries.values() if not e.baseline], 4)
        datasets = first_few([benchmark.name for benchmark in self.datasets.values()], 3)
        return f"<Comparison of {models or 'baselines'} on {datasets}>"

    def _repr_html_(self) -> str:
        shown = ["dataset", "name", "metric", "mean", "sd", "best", "worse", "split"]
        table = self.table()[shown].to_html(index=False, float_format="{:.3f}".format)
        return table + "".join(f"<p>{escape(sentence)}</p>" for sentence in self.sentences())

    @cached_property
    def cells(self) -> dict[Any, pd.DataFrame]:
        """The folds of each (dataset, entry)."""
        return dict(list(self.folds.groupby(["dataset", "entry"], sort=False)))

    @cached_property
    def parts(self) -> dict[Any, pd.DataFrame]:
        """`cells` by test part. Repeats on one part say nothing new, so they are averaged."""
        terms = self.folds.score.astype(float)
        for (on, _), rows in self.cells.items():
            if is_uneven(rows.tested):
                terms[rows.index] = linear_terms(self.datasets[on].metric, rows.score, rows.tested)
        seeds = self.folds.groupby(["dataset", "entry", "seed"]).fold.transform("size")
        folds = self.folds.assign(score=terms, per_seed=seeds)
        groups = folds.groupby(["dataset", "entry", "part"])
        parts = groups[["score", "tested", "trained", "per_seed"]].mean()
        parts = parts.assign(
            folds=groups.size(), finished=groups.finished.sum(), seed=groups.seed.min()
        )
        return {key: rows.droplevel([0, 1]) for key, rows in parts.groupby(level=[0, 1])}

    def entries_on(self, dataset: str) -> list[str]:
        return [entry for entry in self.entries if (dataset, entry) in self.cells]

    def pairs(self, dataset: str | None = None) -> list[Pair]:
        return list(combinations(self.entries_on(dataset) if dataset else self.entries, 2))

    def family(self, a: str, b: str) -> int:
        """0 among the chosen models, 1 between one and a baseline, 2 among the baselines."""
        return self.entries[a].baseline + self.entries[b].baseline

    @cached_property
    def family_sizes(self) -> Counter[int]:
        return Counter(self.family(*pair) for on in self.datasets for pair in self.pairs(on))

    @property
    def comparisons(self) -> int:
        """How many the user asked for: each pair of the chosen models, on each dataset."""
        return max(1, self.family_sizes[0])

    def asked(self, dataset: str | None = None) -> list[Pair]:
        """The chosen pairs, the later model first; or a lone model against each baseline."""
        pairs = self.pairs(dataset)
        nearest = min((self.family(*pair) for pair in pairs), default=0)
        found = [(b, a) for a, b in pairs if self.family(a, b) == nearest]
        return [(b, a) if self.entries[a].baseline else (a, b) for a, b in found]

    def on(self, dataset: str, a: str, b: str, comparisons: int | None = None) -> Verdict:
        """Corrected for the pair's family, unless `comparisons` says otherwise."""
        return on_dataset(
            self.datasets[dataset],
            *(self.entries[a], self.entries[b]),
            *(self.parts[dataset, a], self.parts[dataset, b]),
            comparisons or self.family_sizes[self.family(a, b)],
        )

    def meetings(self, a: str, b: str) -> list[str]:
        """The datasets on which both were run."""
        return [on for on in self.datasets if (on, a) in self.cells and (on, b) in self.cells]

    def has_overall(self, a: str, b: str) -> bool:
        return len({self.datasets[on].family for on in self.meetings(a, b)}) >= MIN_DATASETS

    def related_note(self) -> str:
        """Which datasets count as one, where that bears on an overall verdict."""
        families = defaultdict(list)
        for benchmark in self.datasets.values():
            families[benchmark.family].append(benchmark.name)
        related = [in_a_row(names) for names in families.values() if len(names) > 1]
        if len(self.datasets) < MIN_DATASETS or not related:
            return ""
        note = f"These hold largely the same graphs, and count as one: {'; '.join(related)}."
        if len(families) >= MIN_DATASETS:
            return note
        return (
            f"{note} That leaves {counted(len(families), 'unrelated dataset')}, and an overall "
            f"verdict takes {MIN_DATASETS}."
        )

    def across(self, a: str, b: str, comparisons: int | None = None) -> Overall:
        each = [(self.datasets[on], self.on(on, a, b, 1)) for on in self.meetings(a, b)]
        family = sum(self.family(*pair) == self.family(a, b) for pair in self.pairs())
        return over_datasets(each, comparisons or family)

    def verdict(self, a: str, b: str, dataset: str | None = None) -> Verdict:
        """How model `a` compares with `b`: on the dataset named or the only one, else over all."""
        a, b = (find(self.entries, name, "model") for name in (a, b))
        met = self.meetings(a, b)
        on = find(self.datasets, dataset, "dataset") if dataset else None
        if a == b or not met or on not in (None, *met):
            raise MDWError("Name two models that were tested on the same dataset.")
        return self.on(on or met[0], a, b) if on or len(met) == 1 else self.across(a, b)

    def headlines(self) -> list[Overall]:
        """The overall verdict on each pair that was asked for and met on enough datasets."""
        return [self.across(a, b) for a, b in self.asked() if self.has_overall(a, b)]

    def sentences(self) -> list[str]:
        """The verdicts that were asked for: over the datasets if there are enough, else on each."""
        verdicts = [str(overall) for overall in self.headlines()] or [
            f"{benchmark.name}: {self.on(on, a, b)}"
            for on, benchmark in self.datasets.items()
            for a, b in self.asked(on)
        ]
        return [*verdicts, *filter(None, [self.related_note()])]

    def differences(self) -> pd.DataFrame:
        """Every pair on every dataset. A verdict says how `a` compares with `b`."""
        return pd.DataFrame(
            {"dataset": benchmark.name, "metric": benchmark.metric.name} | self.on(on, a, b).row()
            for on, benchmark in self.datasets.items()
            for a, b in self.pairs(on)
        )

    def overall(self) -> pd.DataFrame:
        """Every pair that met on enough datasets."""
        pairs = [pair for pair in self.pairs() if self.has_overall(*pair)]
        return pd.DataFrame(self.across(a, b).row() for a, b in pairs)

    def ranks(self) -> pd.Series:
        """The mean rank of each entry that has a score on every dataset; 1 is the best."""
        gains = pd.Series({key: self.gain(*key) for key in self.cells}).unstack()
        ranks = gains.dropna(axis=1).rank(axis=1, ascending=False)
        families = [self.datasets[on].family for on in ranks.index]
        return ranks.groupby(families).mean().mean().sort_values(kind="stable").rename("mean rank")

    def average(self, dataset: str, entry: str, column: str = "score") -> Average:
        rows = self.cells[dataset, entry]
        return average(self.datasets[dataset].metric, rows[column], rows.tested)

    def gain(self, dataset: str, entry: str) -> float:
        """The mean score, turned so that more is better. NaN until every fold is finished."""
        whole = self.cells[dataset, entry].finished.all()
        mean = self.average(dataset, entry).mean if whole else nan
        return round(self.datasets[dataset].metric.sign * mean, 12)

    def marks(self, dataset: str) -> tuple[set[str], set[str]]:
        """The entries with the best mean, and those shown to be worse; none until all are done."""
        gains = pd.Series({entry: self.gain(dataset, entry) for entry in self.entries_on(dataset)})
        if gains.isna().any() or len(gains) < 2:
            return set(), set()
        best = gains.index[gains == gains.max()]
        found = {e: self.on(dataset, e, best[0]).difference for e in gains.index if e not in best}
        return set(best), {e for e, gap in found.items() if gap and gap.direction == "worse"}

    @cached_property
    def summary(self) -> pd.DataFrame:
        """`table`, with ids in place of names."""
        marks = {on: self.marks(on) for on in self.datasets}
        return pd.DataFrame(
            {
                "dataset": on,
                "entry": entry,
                "model": self.entries[entry].model,
                "metric": self.datasets[on].metric.name,
                **self.average(on, entry)._asdict(),
                "optimistic": self.average(on, entry, "optimistic").mean,
                "finished": rows.finished.sum(),
                "scored": rows.score.count(),  # ROC-AUC, say, has none on a single class
                "folds": len(rows),
                "unlearned": int(rows.unlearned.sum()),
                "best": entry in marks[on][0],
                "worse": entry in marks[on][1],
                "parameters": rows.parameters.mean(),
                "seconds": rows.seconds.mean(),
                "split": self.datasets[on].split,
            }
            for (on, entry), rows in self.cells.items()
        )

    def named(self, rows: pd.DataFrame) -> pd.DataFrame:
        """With names in place of the ids, for people to read."""
        return rows.assign(
            dataset=[self.datasets[on].name for on in rows.dataset],
            entry=[self.entries[entry].name for entry in rows.entry],
        ).rename(columns={"entry": "name"})

    def table(self) -> pd.DataFrame:
        """One row for each dataset and model."""
        return self.named(self.summary)

    @property
    def weighted(self) -> bool:
        """Do any folds differ in size, and so in weight?"""
        return any(is_uneven(rows.tested) for rows in self.cells.values())

    def splits(self) -> str:
        """Such as "10 stratified folds", or which dataset had which."""
        words = {benchmark.name: benchmark.split for benchmark in self.datasets.values()}
        seeds = self.folds.groupby(["dataset", "entry"]).seed.nunique()
        most = counted(seeds.max(), "seed")
        repeats = "" if seeds.max() == 1 else f", with {'up to ' * (seeds.nunique() > 1)}{most}"
        if len(set(words.values())) == 1:
            return next(iter(words.values())) + repeats
        return "; ".join(f"{split} on {name}" for name, split in words.items()) + repeats


def comparison_notes(comparison: Comparison, datasets: Sequence[Dataset]) -> list[str]:
    """What a reader of the table should know about its data and its runs."""
    found = [comparison.related_note()]
    for run in comparison.runs:
        name = comparison.datasets[score_table.benchmark_id(run)].name
        found += [f"{name}: {note}" for note in notes_of(run)]
        if run.settings.model == "counts" and run.settings.features == "degree":
            found.append(f"{name}: the features are degrees, so Counts does see some structure.")
    asked = {run.record.fingerprint: run for run in comparison.runs}
    for data in datasets:  # reading each run's own copy would be slow
        run = asked[data.fingerprint]
        if data.rejected:
            found.append(f"{data.name}: left out {counted(len(data.rejected), 'unusable row')}.")
        found.append(accuracy_warning(target_of(data, run.settings.task), run.metric))
    return list(dict.fromkeys(filter(None, found)))


def find(things: dict[str, Any], typed: str, kind: str) -> str:
    """The id of what a user of the library has named."""
    for key, thing in things.items():
        if typed.lower() in (key.lower(), thing.name.lower()):
            return key
    names = ", ".join(thing.name for thing in things.values())
    raise MDWError(f"The comparison has no {kind} {typed!r}. It has {names}.")
