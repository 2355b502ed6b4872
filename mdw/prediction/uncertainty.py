"""What a run's held-out predictions say about new ones. It holds no graph, so it can leave."""

from typing import Annotated

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, FiniteFloat

from mdw.prediction.calibration import Platt, fit_calibration
from mdw.prediction.held_out import held_out_of
from mdw.prediction.intervals import error_quantiles, half_width
from mdw.store.run import Run


class Uncertainty(BaseModel):
    """Both lists are empty for a model file of MDW 0.2."""

    model_config = ConfigDict(extra="forbid")

    errors: list[list[Annotated[FiniteFloat, Field(ge=0)]]] = []  # each number's quantiles
    calibration: list[Platt | None] = []  # of each question that is answered with probabilities

    def half_widths(self, coverage: float, items: int) -> np.ndarray | None:
        """[items, targets], the same for every item."""
        widths = [half_width(quantiles, coverage) for quantiles in self.errors]
        return np.tile(widths, (items, 1)) if widths else None


def uncertainty_of(run: Run) -> Uncertainty:
    held = held_out_of(run)
    networks = bool(run.settings.spec.layer) and run.settings.folds > 1
    return Uncertainty(
        errors=list(map(error_quantiles, held.errors.T)) if run.target.numeric else [],
        calibration=fit_calibration(run.target, held, networks),
    )
