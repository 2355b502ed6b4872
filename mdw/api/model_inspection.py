"""What a trained model has learned, over all its held-out graphs."""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd
from tqdm import tqdm

from mdw.api.datasets import is_interactive
from mdw.api.runs import Run, load_run
from mdw.errors import MDWError
from mdw.inspection.patterns import read_smarts
from mdw.inspection.substructures import asked_substructures, leading_substructures, survey_of
from mdw.tasks.targets import Contrast, Target
from mdw.words import first_few


@dataclass(frozen=True)
class ModelInspection:
    run: Run

    @property
    def ideas(self) -> pd.DataFrame:
        """What becomes of the held-out predictions without fusion, and without degree weights."""
        from mdw.inspection.ideas import ideas_table  # torch takes seconds to load

        return ideas_table(self.run)

    def substructures(
        self, smarts: str | Sequence[str] | None = None, target: str | None = None
    ) -> pd.DataFrame:
        """The substructures that move the outputs most, or a row for each SMARTS pattern.

        `target` names the class, or one of several targets, that a positive effect is towards.
        """
        contrast = towards(self.run.target, target)
        asked = [smarts] if isinstance(smarts, str) else smarts or []
        patterns = {each: read_smarts(self.run.dataset, each) for each in asked}
        with tqdm(desc="Importance", unit=" graphs", delay=1, disable=not is_interactive()) as bar:

            def show(done: int, total: int) -> None:
                bar.total = total
                bar.update(done - bar.n)

            survey = survey_of(self.run, show)
        if patterns:
            return asked_substructures(survey, contrast, patterns).table()
        return leading_substructures(survey, contrast).table()


def towards(target: Target, name: str | None) -> Contrast:
    if name is None:
        return target.towards()
    if name not in target.names:
        raise MDWError(f"This run has no class or target {name!r}: {first_few(target.names, 12)}.")
    contrast = target.towards(target.names.index(name))
    if target.exclusive and contrast.high != name:  # the first of two classes
        return Contrast(-contrast.weights, contrast.high, contrast.low)
    return contrast


def inspect_model(run: Run | str) -> ModelInspection:
    """See what a run has learned, over all the graphs that its folds held out.

    Parameters:
        run: A run or its id.

    Returns: An object with the frames `ideas` and `substructures(smarts=None, target=None)`.

    >>> list(mdw.inspect_model(run).substructures())
    ['name', 'graphs', 'effect', 'low', 'high', 'towards', 'found_in']
    """
    return ModelInspection(load_run(run))
