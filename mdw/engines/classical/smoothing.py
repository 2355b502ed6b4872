"""GCN's averaging with nothing learned in between, then a linear model (SGC, Wu et al. 2019).

It has no training that could fail, so its score against depth is what smoothing alone costs.
"""

from collections.abc import Iterator
from functools import partial

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression, Ridge

from mdw.engines.classical.fitting import Candidate, ClassicalProblem, TableLearner
from mdw.engines.classical.networks import adjacency
from mdw.tasks.features import encode, encode_edges

PENALTIES = (0.01, 1.0, 100.0)  # validation chooses, so that no fall is the penalty's doing


def smoothed(problem: ClassicalProblem) -> np.ndarray:
    """Â^K X, where Â is A + I divided by the roots of both ends' degrees: [N, F]."""
    dataset = problem.dataset
    a = adjacency(dataset, encode_edges(dataset, problem.encoding).weights)
    a = a + sparse.eye_array(dataset.node_count)
    scale = sparse.diags_array(a.sum(axis=1) ** -0.5)
    step, x = (scale @ a @ scale).astype(np.float32), encode(dataset, problem.encoding).toarray()
    for _ in range(problem.settings.layers):
        x = step @ x
    return x


def smoothing_alone(problem: ClassicalProblem) -> Iterator[Candidate]:
    table, train = smoothed(problem), problem.split.train
    if not problem.dataset.is_network:
        # Averaging hardly moves a graph's mean, so only the maximum can show what it washes out.
        sizes = problem.dataset.sizes
        starts = sizes.cumsum() - sizes
        means = np.add.reduceat(table, starts) / sizes[:, None]
        table = np.hstack([means, np.maximum.reduceat(table, starts)])
    # One scale for all columns: a scale for each would magnify what the averaging has shrunk.
    table = table - table[train].mean(axis=0)
    table /= np.sqrt(np.square(table[train]).sum(axis=1).mean()) or 1
    for penalty in PENALTIES:
        learner = TableLearner(
            table,
            classifier=partial(LogisticRegression, C=1 / penalty, max_iter=2000),
            regressor=partial(Ridge, penalty),
            count_parameters=lambda model: model.coef_.size + np.size(model.intercept_),
        )
        yield Candidate({"penalty": penalty}, partial(learner.fit, problem.target, train))
