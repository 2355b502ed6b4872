"""Which of a few finished runs is ahead, and whether that may be chance."""

from collections.abc import Sequence

from mdw.comparison.comparison import compare_runs
from mdw.comparison.score_table import benchmark_id
from mdw.store.run import Run
from mdw.store.scores import score_so_far
from mdw.words import in_a_row

MOST_NAMED = 5


def standing(runs: Sequence[Run]) -> tuple[str, str]:
    """The finding, and what qualifies it. A lead counts by the test that marks Compare's table."""
    first, metric = runs[0], runs[0].metric
    if len({(benchmark_id(run), run.metric.name) for run in runs}) > 1:
        return "These runs were not tested alike, so none can be called the best.", ""
    to_beat = f"A model that has learned nothing gets {metric.format(first.record.trivial_score)}."
    comparison, on = compare_runs(runs), benchmark_id(first)
    names = {key: entry.name for key, entry in comparison.entries.items()}
    best, worse = comparison.marks(on)
    leaders = [key for key in names if key in best] or list(names)
    mean, sd = comparison.average(on, leaders[0])[:2]
    score = score_so_far(first) if len(runs) == 1 else metric.format(mean, sd)
    where = f"{metric.title} on {first.record.dataset}"
    if len(names) == 1:
        return f"{where}: {names[leaders[0]]} scores {score}.", to_beat
    if not best:
        return f"{where}: not every run has a score, so none can be called the best.", ""
    ahead = in_a_row(
        "the baseline " * comparison.entries[key].baseline + names[key] for key in leaders
    )
    finding = f"{where}: {ahead} {'are level' if leaders[1:] else 'is ahead'}, with {score}."
    if metric.sign * (mean - first.record.trivial_score) <= 0:
        return finding, f"That is no gain. {to_beat}"
    if close := [name for key, name in names.items() if key not in best | worse]:
        rivals = in_a_row(close) if len(close) <= MOST_NAMED else f"{len(close)} of the others"
        return finding, f"The lead over {rivals} may be chance."
    return finding, "The lead over each of the others is beyond chance." * bool(worse)
