"""Why a model gets worse with depth. A cause is named only on the evidence of control runs."""

from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

from mdw.comparison.score_table import Unit, unit_of
from mdw.comparison.statistics import Difference
from mdw.comparison.sweep import (
    best_on_validation,
    lines_of,
    paired_gap,
    reference_of,
    training_score,
)
from mdw.config.models import SMOOTHING
from mdw.experiments.plan import Plan, remedies_for
from mdw.store.naming import unlearned_words
from mdw.store.run import Run
from mdw.words import counted, in_a_row

Cause = Literal["no fall", "failed training", "over-fitting", "over-smoothing", "cannot tell"]

MOST = 0.5  # of the fall: what a cause must account for
LITTLE = 0.25  # of the fall: a training score that lost less has held


class Diagnosis(NamedTuple):
    model: str
    name: str  # of its line, such as "GCN without normalisation"
    cause: Cause
    finding: str
    evidence: str
    controls: tuple[Run, ...] = ()

    @property
    def sentence(self) -> str:
        return f"{self.finding} {self.evidence}"

    def row(self) -> dict[str, Any]:
        said = {key: getattr(self, key) for key in ("model", "name", "cause", "sentence")}
        return said | {"controls": [run.id for run in self.controls]}


class Fall(NamedTuple):
    """From the depth that validation likes best to the deepest. It may be noise, or a rise."""

    shallow: Run
    deep: Run

    @property
    def gap(self) -> Difference | None:
        return paired_gap(self.deep, self.shallow)

    @property
    def is_real(self) -> bool:
        return is_worse(self.deep, self.shallow)

    def is_mended_by(self, remedy: Run) -> bool:
        return self.loss_of(remedy) < MOST * self.loss and is_worse(self.deep, remedy)

    @property
    def loss(self) -> float:
        return self.loss_of(self.deep)

    def loss_of(self, run: Run) -> float:
        return run.metric.sign * (self.shallow.score - run.score)

    @property
    def training_loss(self) -> float:
        return self.deep.metric.sign * (training_score(self.shallow) - training_score(self.deep))


def has_collapsed(run: Run) -> bool:
    """Did most folds not even learn their training data?"""
    return 2 * len(run.summary.unlearned) > run.settings.folds > 1


def is_worse(a: Run, b: Run) -> bool:
    if not (gap := paired_gap(a, b)):
        return False
    if has_collapsed(a) and not has_collapsed(b):  # its training parts show what noise may hide
        return gap.sign * gap.mean < -gap.margin
    # One split's interval leaves out the luck of training, so it must clear the margin too.
    return gap.largest_gain < (-gap.margin if a.settings.folds == 1 else 0)


def falls_in(runs: Sequence[Run]) -> dict[str, Fall]:
    """For each finished line that has two depths or more."""
    return {
        name: Fall(shallow, max(line, key=lambda run: run.settings.layers))
        for name, line in lines_of(runs).items()
        if (shallow := reference_of(line))
    }


def plan_remedies(runs: Sequence[Run], device: str = "auto") -> Plan:
    """The further runs that `diagnose` needs: none, unless a network really falls."""
    fallen = [fall.deep for fall in falls_in(runs).values() if fall.is_real]
    return Plan([spec for run in fallen for spec in remedies_for(run, device).values()])


def diagnose(runs: Sequence[Run], device: str = "auto") -> list[Diagnosis]:
    """For each network in a sweep of depths, from the controls that are stored."""
    falls = falls_in(runs)
    smoothing = next((f for f in falls.values() if f.deep.settings.model == SMOOTHING), None)
    return [
        Diagnosis(fall.deep.settings.model, name, *explain(name, fall, smoothing, device))
        for name, fall in falls.items()
        if fall.deep.settings.spec.layer
    ]


def explain(
    name: str, fall: Fall, smoothing: Fall | None, device: str
) -> tuple[Cause, str, str, tuple[Run, ...]]:
    unit = unit_of(fall.deep.metric)
    span = f"from {fall.shallow.settings.layers} to {counted(fall.deep.settings.layers, 'layer')}"
    if not (gap := fall.gap):
        return (
            "cannot tell",
            f"Cannot tell whether {name} falls {span}:",
            "too little was tested.",
            (),
        )
    if not fall.is_real:
        change = f"{unit.format(gap.mean, True)}, give or take {unit.number(gap.half_width)}"
        failed = len(fall.deep.summary.unlearned)
        change += f", though at that depth {unlearned_words(failed)}" if failed else ""
        return "no fall", f"{name} shows no fall beyond noise {span}:", f"{change}.", ()

    falls = f"{name} loses {unit.format(fall.loss)} {span}"
    remedies = {words: spec.run for words, spec in remedies_for(fall.deep, device).items()}
    if not all(run.summary.done for run in remedies.values()):
        missing = "The controls that would say why are not trained yet."
        return "cannot tell", f"{falls}.", missing, ()
    words = {run: words for words, run in remedies.items()}
    remedy = best_on_validation(list(words)) if words else None
    evidence = [f"its training score {change_words(fall.training_loss, unit)}"]
    if remedy:
        evidence.append(f"{words[remedy]} it {change_words(fall.loss_of(remedy), unit)}")
    if smoothing:
        evidence.append(f"smoothing alone {change_words(smoothing.loss, unit)}")
    cause = cause_of(fall, remedy, smoothing)
    controls = (*words, *(smoothing or ()))
    return cause, f"{falls}{BECAUSE[cause]}:", f"{in_a_row(evidence)}.", controls


BECAUSE = {
    "failed training": " because training fails",
    "over-smoothing": " because of over-smoothing",
    "over-fitting": " because it over-fits",
    "cannot tell": ", and the controls cannot tell why",
}


def cause_of(fall: Fall, remedy: Run | None, smoothing: Fall | None) -> Cause:
    """Where two causes hold, a remedy that works outranks smoothing, which it evidently escapes."""
    if fall.training_loss >= MOST * fall.loss and remedy and fall.is_mended_by(remedy):
        return "failed training"
    # A model that reads every layer keeps its early ones, however smooth the late ones become.
    exposed = not fall.deep.settings.reads_all
    if exposed and smoothing and smoothing.is_real and smoothing.loss >= MOST * fall.loss:
        return "over-smoothing"
    return "over-fitting" if fall.training_loss < LITTLE * fall.loss else "cannot tell"


def change_words(loss: float, unit: Unit) -> str:
    return f"{'gains' if loss < 0 else 'loses'} {unit.number(abs(loss))}"
