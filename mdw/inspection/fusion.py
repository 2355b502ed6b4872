"""What a fusion coefficient measures, and how far it repeats from one training to the next."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import pandas as pd
import torch

from mdw.datasets.dataset import Dataset
from mdw.inspection.overview import folds_of_depth
from mdw.inspection.traces import inspect_network
from mdw.store.models import fold_network
from mdw.store.run import Run

MAX_NODES = 2000  # of each fold


class Agreement(NamedTuple):
    """Between a run's fold models, on one graph."""

    means: pd.DataFrame  # a row for each fold, with each layer's mean coefficient
    correlation: float  # of the nodes' ranks within a layer, over all pairs of folds; or NaN

    @property
    def sentence(self) -> str:
        if len(self.means) < 2:
            return "One fold can't show whether another training would give these coefficients."
        words = (
            f"Between the {len(self.means)} fold models, a layer's mean coefficient varies by "
            f"± {self.means.std().mean():.2f}."
        )
        if np.isnan(self.correlation):
            return words
        return (
            f"{words} Their orders of the nodes within a layer correlate at {self.correlation:.2f}."
        )


def agreement(run: Run, graph: Dataset, depth: int) -> Agreement:
    folds = folds_of_depth(run, depth)
    each = np.array([np.asarray(fold_network(run, f).trace(graph).fusion) for f in folds])
    pairs = np.triu_indices(len(folds), 1)
    # Rounded, or nodes that are alike would be ranked by their rounding errors.
    tables = (pd.DataFrame(layer.T.round(5)) for layer in each.transpose(1, 0, 2))
    ranks = np.concatenate([table.corr("spearman").to_numpy()[pairs] for table in tables])
    means = pd.DataFrame(each.mean(axis=2), folds, range(1, depth + 1))
    return Agreement(means, float(pd.Series(ranks).mean()))


def held_out_states(run: Run, fold: int) -> torch.Tensor:
    """[K, N, H] of a sample of the fold's held-out nodes."""
    test = np.random.RandomState(0).permutation(run.split(fold).test)
    if run.dataset.is_network:
        return torch.tensor(inspect_network(run, fold).states[:, test[:MAX_NODES]])
    enough = np.searchsorted(run.dataset.sizes[test].cumsum(), MAX_NODES) + 1
    sample = run.dataset.subset(np.sort(test[:enough]))
    passes = fold_network(run, fold).passes(sample, np.arange(len(sample)))
    return torch.cat([torch.stack(trace.stack.states) for _, trace in passes], dim=1)


def fusion_measures(run: Run, depth: int | None = None) -> pd.DataFrame:
    """A row for each layer of each held-out node.

    It has the `coefficient`; what that would be if each layer's channels were `shuffled`, so that
    no two layers agree but by chance; and the layer's `share` of the lengths of the node's states.
    """
    return cached_measures(run, depth, run.summary.stamp)


@lru_cache(maxsize=16)
def cached_measures(run: Run, depth: int | None, stamp: str) -> pd.DataFrame:
    return pd.concat(measures_by_fold(run, depth), ignore_index=True)


def measures_by_fold(run: Run, depth: int | None) -> Iterator[pd.DataFrame]:
    random = np.random.RandomState(0)
    for fold in folds_of_depth(run, depth):
        states, fuse = held_out_states(run, fold).double(), fold_network(run, fold).network.fuse
        shuffled = torch.stack([h[:, random.permutation(h.shape[1])] for h in states])
        lengths = states.norm(dim=2)
        columns = {
            "layer": torch.arange(1, len(states) + 1).repeat_interleave(states.shape[1]),
            "coefficient": fuse(states),
            "shuffled": fuse(shuffled),
            "share": (lengths / lengths.sum(dim=0)).nan_to_num(),
        }
        yield pd.DataFrame({name: values.numpy().ravel() for name, values in columns.items()})


def summary_of_measures(table: pd.DataFrame) -> dict[str, float]:
    return {
        "coefficient": table.coefficient.mean(),
        "shuffled": table.shuffled.mean(),
        "length_correlation": table[["coefficient", "share"]].corr().coefficient["share"],
    }


def measures_sentence(table: pd.DataFrame) -> str:
    mean, shuffled, correlation = summary_of_measures(table).values()
    words = (
        f"The mean coefficient is {mean:.2f}, and {shuffled:.2f} after shuffling each layer's "
        "channels, which leaves only chance agreement."
    )
    if np.isnan(correlation):
        return words
    return f"{words} It correlates at {correlation:.2f} with the layer's share of the length."
