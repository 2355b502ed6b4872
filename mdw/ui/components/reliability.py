"""Do a run's probabilities mean what they say?"""

from mdw.api.predicting import reliability_of
from mdw.api.runs import Run
from mdw.figures.reliability import reliability_diagram
from mdw.prediction.calibration import calibration_error
from mdw.ui.components.charts import chart


def reliability(run: Run, name: str, column: int) -> None:
    target = run.target
    said, corrected = reliability_of(run, column)
    if said.empty:
        return
    lines = {"As trained": said} | ({} if corrected is None else {"Scaled": corrected})
    event = target.answer_names[1] if len(target.answer_names) == 2 else "the likeliest class"
    about = " on ".join(filter(None, [name, target.subject(column)]))
    if corrected is None:
        then = "That is no clear fault, so Predict leaves them."
    else:
        then = "Predict corrects them by scaling."
    gap = 100 * calibration_error(said)
    chart(
        reliability_diagram(lines, about, event, run.settings.spec.colour),
        "reliability",
        f"Held-out probabilities are off by **{gap:.1f} points** on average. {then} A larger dot "
        "holds more items.",
        grows=True,
    )
