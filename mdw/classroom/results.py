"""The same experiment under many seeds, as a class produces it."""

import pandas as pd

from mdw.api.runs import Run, changed_settings
from mdw.classroom.room import Classroom
from mdw.classroom.rules import credited_seat
from mdw.comparison.score_table import unit_of

COLUMNS = ["experiment", "run", "metric", "seat", "seed", "score", "usual"]


def seed_table(runs: list[Run], room: Classroom) -> pd.DataFrame:
    """Each person's finished run of each experiment: of runs that differ only in their seed.

    What only one person tried, such as a sweep, is left out unless it has the default settings.
    """
    rows = [
        (
            f"{run.record.protocol} {run.settings.model_dump_json(exclude={'seed'})}",
            run,
            run.settings.metric,
            seat,
            run.settings.seed,
            run.score,
            set(changed_settings(run)) <= {"seed"},
        )
        for run in runs
        if run.status == "done" and (seat := credited_seat(room, run)) is not None
    ]
    table = pd.DataFrame(rows, columns=COLUMNS).sort_values(["experiment", "seed"])
    table = table.drop_duplicates(["experiment", "seat"])  # one person's repeats count once
    return table.loc[table.usual | table.experiment.duplicated(keep=False)]


def seed_sentence(rows: pd.DataFrame) -> str:
    """Of rows of `seed_table` that share a metric: the gap between experiments, and luck's."""
    scores, unit = rows.groupby("experiment").score, unit_of(rows.run.iloc[0].metric)
    if scores.size().max() < 2:
        return "What a seed alone changes shows once two people have finished the same experiment."
    luck = (
        f"The seed alone moves a score by up to {unit.format((scores.max() - scores.min()).max())}."
    )
    if scores.ngroups < 2:
        return luck
    gap = unit.format(scores.mean().max() - scores.mean().min())
    return f"{luck} The means of the best and the worst experiment are {gap} apart."
