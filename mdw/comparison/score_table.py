"""What a comparison is made from: its datasets, its entries, and every fold's score, by id."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from mdw.config.models import BASELINES
from mdw.config.settings import Settings
from mdw.datasets.relatedness import families
from mdw.experiments.plan import check_margin
from mdw.store.naming import code_origins, describe, split_words
from mdw.store.run import Run
from mdw.tasks.averaging import best_epoch
from mdw.tasks.defaults import check_metric
from mdw.tasks.metrics import METRICS, Metric, plain_number

MARGIN = 0.02  # two points
MARGIN_IN_SDS = 0.05
FOLD_COLUMNS = [
    *("dataset", "entry", "model", "layers", "seed", "fold", "part", "score", "optimistic"),
    *("tested", "trained", "finished", "parameters", "seconds", "run", "unlearned"),
]
ITEMS = {"graph": "graph", "node": "labelled node", "link": "edge"}


class Unit(NamedTuple):
    """What a gap between two scores is written in."""

    name: str  # such as "points", or a metric's title
    percent: bool

    def number(self, value: float, signed: bool = False) -> str:
        if not self.percent:
            return plain_number(value, signed)
        digits = 2 if 1e-9 < abs(value) < 0.0005 else 1  # or an end just past 0 would read as 0.0
        return f"{100 * value:{'+' if signed else ''}z.{digits}f}"

    def format(self, value: float, signed: bool = False) -> str:
        return f"{self.number(value, signed)} {'' if self.percent else 'in '}{self.name}"

    @property
    def factor(self) -> int:
        return 100 if self.percent else 1


POINTS = Unit("points", True)
SHARE_OF_SD = Unit("per cent of the target's SD", True)


def unit_of(metric: Metric) -> Unit:
    return POINTS if metric.percent else Unit(metric.title, False)


class Benchmark(NamedTuple):
    """A dataset split in one way, on which models are compared."""

    id: str
    name: str
    metric: Metric
    split: str  # in words, such as "10 stratified folds"
    family: str  # equal for datasets that hold largely the same graphs
    margin: float = MARGIN
    scale: float = 1.0  # the target's SD, if scores are in its units
    item: str = "graph"
    redrawn: bool = True  # does another seed deal the items anew, one by one?

    @property
    def unit(self) -> Unit:
        return unit_of(self.metric)

    @property
    def common_unit(self) -> Unit:
        """The unit of a gap divided by `scale`, which can be averaged with other datasets'."""
        return SHARE_OF_SD if self.metric.in_target_units else self.unit


class Entry(NamedTuple):
    """One row of the table: a model with its settings, over all seeds."""

    id: str
    name: str
    model: str
    baseline: bool = False  # added by MDW, not chosen by the user


def benchmark_id(run: Run) -> str:
    """Equal for runs with the same data, split in the same way."""
    return run.record.identity[:8] + run.record.protocol[:8]


def benchmark_of(run: Run, family: str, metric_name: str | None, margin: float | None) -> Benchmark:
    """`margin` is in the units that the scores are shown in."""
    settings = run.settings
    if metric_name:
        check_metric(run.dataset, settings.task, metric_name)
    metric = METRICS[metric_name or settings.metric]
    scale, usual = 1.0, MARGIN
    if metric.in_target_units:
        scale = float(np.nanmean(np.nanstd(run.target.values, axis=0))) or 1.0
        usual = MARGIN_IN_SDS * scale
    return Benchmark(
        benchmark_id(run),
        run.record.dataset,
        metric,
        split_words(run),
        family,
        usual if margin is None else margin / (100 if metric.percent else 1),
        scale,
        ITEMS[settings.task],
        settings.task == "link" or settings.split == "stratified",
    )


@lru_cache(maxsize=32)
def families_of(runs: tuple[Run, ...]) -> list[int]:
    """Kept, since a page compares the same runs at every repaint."""
    return families([run.dataset for run in runs]) if len(runs) > 1 else [0]


def benchmarks_of(
    runs: list[Run], metric: str | None, margin: float | None
) -> dict[str, Benchmark]:
    """Unless a metric is named, each dataset is scored in that of its first run."""
    firsts: dict[str, Run] = {}
    for run in runs:
        firsts.setdefault(benchmark_id(run), run)
    ids = list(firsts)
    benchmarks = {
        key: benchmark_of(run, ids[family], metric, margin)
        for (key, run), family in zip(firsts.items(), families_of(tuple(firsts.values())))
    }
    check_margin(margin, [benchmark.metric for benchmark in benchmarks.values()])
    return told_apart(benchmarks)


def told_apart(things: dict[str, Any]) -> dict[str, Any]:
    """Number the datasets or entries that share a name."""
    total, seen = Counter(thing.name for thing in things.values()), Counter[str]()
    renamed = {}
    for key, thing in things.items():
        seen[thing.name] += 1
        number = f" ({seen[thing.name]})" if total[thing.name] > 1 else ""
        renamed[key] = thing._replace(name=thing.name + number)
    return renamed


def method_of(run: Run) -> dict[str, Any]:
    return run.settings.model_dump(exclude={"seed"}) | {"method": run.record.method}


def entries_of(runs: list[Run], chosen: Collection[str]) -> list[Entry]:
    """Each run's entry. Its id is the model's name, plus whatever sets it apart on one dataset."""
    values = defaultdict(set)
    for run in runs:
        for name, value in method_of(run).items():
            values[run.settings.model, name, benchmark_id(run)].add(value)
    varying = {(model, name) for (model, name, _), seen in values.items() if len(seen) > 1}
    entries = []
    for run, origin in zip(runs, code_origins(runs)):
        model = run.settings.model
        own = {name: value for name, value in method_of(run).items() if (model, name) in varying}
        same = tuple(name for name in Settings.model_fields if name not in own)
        entries.append(
            Entry(
                "~".join([model, *(f"{name}={value}" for name, value in own.items())]),
                (describe(run, without=same) if own else run.settings.spec.label) + origin,
                model,
                model in BASELINES and model not in chosen,
            )
        )
    return entries


def fold_rows(run: Run, metric: Metric) -> Iterator[dict[str, Any]]:
    """One row for each fold. An unfinished fold is there too, without a score."""
    finished, unlearned = run.finished(), run.summary.unlearned
    sizes = [len(run.split(fold).test) for fold in finished]
    curves = [fold.history.test_score for fold in finished.values()]
    peak = best_epoch(metric, curves, sizes) if metric == run.metric else None
    for fold in range(run.settings.folds):
        train, validation, test = run.split(fold)
        row = {
            "model": run.settings.model,
            "layers": run.settings.layers,
            "seed": run.settings.seed,
            "fold": fold,
            "part": hashlib.sha256(test.astype("<i8").tobytes()).hexdigest()[:12],
            "tested": len(test),
            "trained": len(train) + len(validation),
            "finished": fold in finished,
            "run": run.id,
            "unlearned": fold in unlearned,
        }
        if scores := finished.get(fold):
            row |= {
                "score": run.fold_score(fold, metric.name),
                "optimistic": np.nan if peak is None else scores.history.test_score[peak],
                "parameters": scores.parameters,
                "seconds": scores.seconds,
            }
        yield row
