"""Do a run's probabilities mean what they say?"""

import streamlit as st

from mdw.api.predicting import reliability_of
from mdw.api.runs import Run
from mdw.figures.reliability import reliability_diagram
from mdw.prediction.calibration import calibration_error
from mdw.ui.components.charts import chart


def reliability(run: Run, name: str, column: int) -> None:
    target = run.target
    if target.numeric or run.status != "done":
        return
    said, corrected = reliability_of(run, column)
    if said.empty:
        return
    lines = {"As trained": said} | ({} if corrected is None else {"Scaled": corrected})
    event = target.answer_names[1] if len(target.answer_names) == 2 else "the likeliest class"
    about = " on ".join(filter(None, [name, target.subject(column)]))
    if corrected is None:
        then = "That is no clear sign of a fault, so Predict leaves them as they are."
    else:
        then = "That is more than chance explains, so Predict corrects them by scaling."
    gap = 100 * calibration_error(said)
    st.markdown(f"The held-out probabilities are off by **{gap:.1f} points** on average. {then}")
    chart(
        reliability_diagram(lines, about, event, run.settings.spec.colour),
        "reliability",
        "Each dot is a tenth of the scale, and a larger one holds more items.",
    )
