"""A new graph's nearest training graphs, and how the run did on held-out graphs as far away.

This needs the training data, so a run has it and a model file doesn't.
"""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from scipy import sparse

from mdw.datasets.assembly import joined
from mdw.datasets.dataset import Dataset
from mdw.prediction.held_out import HeldOutItems, held_out_of
from mdw.prediction.intervals import widened
from mdw.prediction.similarity import morgan_bits, most_similar, wl_bits
from mdw.store.mistakes import item_names
from mdw.store.run import Run
from mdw.tasks.encoding import Encoding
from mdw.tasks.metrics import plain_number
from mdw.tasks.splits import TRAIN
from mdw.words import counted

SHOWN = 3
MAX_MEASURED = 2000  # held-out graphs for each target; measuring all would take their square
FARTHEST = 0.1  # the share of held-out graphs that count as unfamiliar
UNRELATED = 0.3  # molecules less similar than this are unfamiliar, however varied the data
AS_FAR = 30  # held-out graphs whose results stand for one similarity


@dataclass(frozen=True, eq=False)
class Neighbours:
    run: Run
    nearest: np.ndarray  # [new graphs, up to SHOWN] their numbers in the run's dataset
    similarity: np.ndarray  # the same shape
    held_out: HeldOutItems
    held_out_similarity: np.ndarray  # each row's, to the nearest that its fold was trained on
    limit: float  # a graph whose nearest is less similar is unfamiliar

    def names(self) -> list[str]:
        return item_names(self.run.dataset, self.nearest[:, 0])

    def too_far(self) -> list[tuple[int, str]]:
        far = np.flatnonzero(self.similarity[:, 0] < self.limit).tolist()
        return [(graph, f"its nearest is under {self.limit:.2f} similar") for graph in far]

    def half_widths(self, coverage: float) -> np.ndarray:
        """[new graphs, targets]"""
        known, asked = self.held_out_similarity, self.similarity[:, 0]
        return np.stack([widened(e, known, asked, coverage) for e in self.held_out.errors.T], 1)

    def track_record(self, graph: int, column: int = 0) -> str:
        """A sentence on the held-out graphs that were about as far from training as this one."""
        target, own = self.run.target, self.similarity[graph, 0]
        rows = np.flatnonzero(np.isfinite(self.held_out.truth[:, column]))
        if not (self.held_out_similarity[rows] <= own).any():
            return "This run has never been tested so far from its training data."
        rows = rows[np.abs(self.held_out_similarity[rows] - own).argsort(kind="stable")[:AS_FAR]]
        held, span = self.held_out.at(rows), self.held_out_similarity[rows]
        judged = target.judge(held.items, held.predictions, column)
        if target.numeric:
            result = f"off by a mean {plain_number(judged.error.mean())} on"
        else:
            result = f"right on {(judged.truth == judged.predicted).sum()} of"
        ends = " to ".join(dict.fromkeys(f"{end:.2f}" for end in (span.min(), span.max())))
        return f"At similarity {ends}, the run was {result} {counted(len(rows), 'held-out graph')}."


def neighbours_of(run: Run, new: Dataset) -> Neighbours:
    """`new` is aligned with the run's data."""
    old, stamp = run.dataset, run.whole_summary().stamp
    if molecules := bool(old.smiles and new.smiles):
        new_bits, old_bits = morgan_bits(new.smiles), training_bits(run, molecules, stamp)
    else:  # colours are numbered as they are found, so both sets are coloured together
        bits = wl_bits(joined(old, new), encoding_of(run))
        old_bits, new_bits = bits[: len(old)], bits[len(old) :]
    taught = np.flatnonzero((run.roles == TRAIN).any(axis=0))
    nearest, similarity = most_similar(new_bits, old_bits[taught], SHOWN)
    held, held_similarity = measured_held_out(run, molecules, stamp)
    limit = max(float(np.quantile(held_similarity, FARTHEST)), UNRELATED if molecules else 0)
    return Neighbours(run, taught[nearest], similarity, held, held_similarity, limit)


def encoding_of(run: Run) -> Encoding:
    return run.result(0).encoding


# In these caches' keys, `stamp` only renews them when the run changes.
@lru_cache(maxsize=8)
def training_bits(run: Run, molecules: bool, stamp: str) -> sparse.csr_array:
    return morgan_bits(run.dataset.smiles) if molecules else wl_bits(run.dataset, encoding_of(run))


@lru_cache(maxsize=8)
def measured_held_out(run: Run, molecules: bool, stamp: str) -> tuple[HeldOutItems, np.ndarray]:
    """A random sample, and each one's similarity to the nearest that its fold was trained on."""
    held, bits = held_out_of(run), training_bits(run, molecules, stamp)
    held = held.at(np.random.RandomState(0).permutation(len(held.items)))
    known = np.isfinite(held.truth)
    held = held.at((known & (known.cumsum(axis=0) <= MAX_MEASURED)).any(axis=1))
    similarity = np.empty(len(held.items))
    for fold in np.unique(held.folds):
        rows, taught = held.folds == fold, bits[run.split(fold).train]
        similarity[rows] = most_similar(bits[held.items[rows]], taught, 1)[1][:, 0]
    return held, similarity
