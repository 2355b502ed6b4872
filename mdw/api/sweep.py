"""What mdw.depth gives back."""

from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from typing import TYPE_CHECKING, Any

import pandas as pd

from mdw.comparison.diagnosis import Diagnosis
from mdw.comparison.sweep import depth_table
from mdw.store.run import Run

if TYPE_CHECKING:
    import plotly.graph_objects as go


@dataclass(repr=False)
class Sweep:
    over: str  # the setting that varies
    values: Sequence[float]
    runs: list[Run]
    diagnoses: Sequence[Diagnosis] = ()

    def __repr__(self) -> str:
        return f"<Sweep of {self.over} on {self.runs[0].record.dataset}: {len(self.runs)} runs>"

    def table(self) -> pd.DataFrame:
        """One row for each run."""
        return depth_table(self.runs, self.over).reset_index(drop=True)

    def figure(self) -> "go.Figure":
        from mdw.figures.sweeps import sweep_curve  # training shouldn't wait for plotly and pyvis

        return sweep_curve(self.runs, self.values, self.over)

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        """The curve; or the table, where the notebook can't draw plotly."""
        plot = self.figure()._repr_mimebundle_()
        said = "".join(f"<p>{escape(each.sentence)}</p>" for each in self.diagnoses)
        return {"text/html": said + self.table().to_html(index=False)} | plot
