"""Three baselines that pass no messages. A graph network should beat them all.

Counts does see how many neighbours a node has, where degrees are among the node features.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler

from mdw.engines.classical.fitting import Candidate, ClassicalProblem, TableLearner, constant
from mdw.tasks.features import encode

MAX_DENSE_WIDTH = 512


def trivial(problem: ClassicalProblem) -> Iterator[Candidate]:
    """The classes' shares, or each column's mean."""
    fitted = constant(problem.target.trivial(problem.all_but_test))
    free = fitted.parameters - problem.target.exclusive  # shares add up to 1
    yield Candidate({}, lambda: fitted._replace(parameters=free))


def size(problem: ClassicalProblem) -> Iterator[Candidate]:
    yield linear(problem.dataset.sizes[:, None].astype(float), problem)


def counts(problem: ClassicalProblem) -> Iterator[Candidate]:
    nodes = np.arange(problem.dataset.node_count)
    members = sparse.csr_array((np.ones(len(nodes)), (problem.dataset.graph_of_node, nodes)))
    table = members @ encode(problem.dataset, problem.encoding)
    yield linear(table if problem.encoding.width > MAX_DENSE_WIDTH else table.toarray(), problem)


def linear(table: Any, problem: ClassicalProblem) -> Candidate:
    """Logistic regression, or ridge regression for numbers."""

    def scaled(model: Any) -> Pipeline:
        # Sparse counts are left as they are: scaling would blow up the rarest types.
        return make_pipeline(*([] if sparse.issparse(table) else [StandardScaler()]), model)

    learner = TableLearner(
        table,
        classifier=lambda: scaled(LogisticRegression(max_iter=2000)),
        regressor=lambda: scaled(Ridge()),
        count_parameters=lambda model: model[-1].coef_.size + np.size(model[-1].intercept_),
    )
    return Candidate({}, lambda: learner.fit(problem.target, problem.all_but_test))
