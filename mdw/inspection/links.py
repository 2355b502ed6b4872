"""Reading a link-prediction run."""

import numpy as np
import pandas as pd
import torch

from mdw.inspection.traces import inspect_network
from mdw.models.node_network import link_logits
from mdw.store.run import Run
from mdw.tasks.links import HeldOutPairs, held_out_pairs
from mdw.tasks.splits import fold_seed


def held_out(run: Run, fold: int) -> HeldOutPairs:
    """The validation and test pairs together."""
    parts = held_out_pairs(run.dataset, run.split(fold), fold_seed(run.settings.seed, fold))
    return HeldOutPairs(*map(np.concatenate, zip(*parts)))


def likeliest_links(run: Run, fold: int, node: int, count: int = 8) -> pd.DataFrame:
    """The best-scoring partners that the model has not been shown, and whether they are real."""
    z = torch.tensor(inspect_network(run, fold).logits)
    data = run.dataset

    def partners(edges: np.ndarray) -> np.ndarray:
        return edges[(edges == node).any(axis=1)].ravel()

    others = np.setdiff1d(np.arange(len(z)), [node, *partners(data.edges[run.split(fold).train])])
    logits = link_logits(z, torch.tensor(np.stack([np.full_like(others, node), others], axis=1)))
    best = logits.argsort(descending=True)[:count].numpy()
    real = np.isin(others[best], partners(data.edges))
    return pd.DataFrame({"node": others[best], "score": logits[best].numpy(), "real": real})
