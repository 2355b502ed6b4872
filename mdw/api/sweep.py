"""What mdw.depth gives back."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd
import plotly.graph_objects as go

from mdw.comparison.sweep import depth_table
from mdw.figures.sweeps import depth_curve
from mdw.store.run import Run


@dataclass(repr=False)
class Sweep:
    over: str  # the setting that varies
    values: Sequence[float]
    runs: list[Run]

    def __repr__(self) -> str:
        return f"<Sweep of {self.over} on {self.runs[0].record.dataset}: {len(self.runs)} runs>"

    def table(self) -> pd.DataFrame:
        """One row for each run."""
        return depth_table(self.runs, self.over).reset_index(drop=True)

    def figure(self) -> go.Figure:
        return depth_curve(self.table(), self.values, self.runs[0], self.over)

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        """The curve; or the table, where the notebook can't draw plotly."""
        plot = self.figure()._repr_mimebundle_()
        return {"text/html": self.table().to_html(index=False)} | plot
