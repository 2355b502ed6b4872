"""The Weisfeiler-Leman subtree kernel (Shervashidze et al. 2011) with a support vector machine."""

from collections.abc import Iterator
from functools import partial
from itertools import islice
from typing import Any

import numpy as np
from scipy import sparse
from scipy.special import softmax
from sklearn.svm import SVC, SVR

from mdw.engines.classical.colour_counts import colour_counts
from mdw.engines.classical.fitting import Candidate, ClassicalProblem, TableLearner

PENALTIES = (1000, 100, 10, 1, 0.1, 0.01)  # the SVM's C
ROWS_AT_ONCE = 512
COMMON = 0.04  # a colour in more of the graphs than this is cheaper to multiply as a dense column


class Kernel:
    """The cosine of two graphs' colour counts, between any graph and the training graphs."""

    def __init__(self, graphs: int, train: np.ndarray) -> None:
        self.train = train
        self.products = np.zeros((graphs, len(train)))
        self.squares = np.zeros(graphs)
        self.kept: np.ndarray | None = None  # among the training graphs, which every C asks for

    def add_round(self, counts: sparse.csr_array) -> None:
        self.kept = None
        self.squares += counts.power(2).sum(axis=1)
        common = np.bincount(counts.indices) > COMMON * counts.shape[0]
        dense, rare = counts[:, common].toarray(), counts[:, ~common]
        dense_train, rare_train = dense[self.train].T, rare[self.train].T.tocsr()
        for first in range(0, len(dense), ROWS_AT_ONCE):
            rows = slice(first, first + ROWS_AT_ONCE)
            self.products[rows] += dense[rows] @ dense_train + (rare[rows] @ rare_train).toarray()

    def between(self, graphs: np.ndarray, known: np.ndarray) -> np.ndarray:
        """`known` is the training graphs, or those of them that have a value."""
        cosines = self.products[graphs]
        if len(known) < len(self.train):
            cosines = cosines.compress(np.isin(self.train, known), axis=1)
        cosines /= np.sqrt(self.squares[graphs, None])
        cosines /= np.sqrt(self.squares[known])
        return cosines

    def among(self, known: np.ndarray) -> np.ndarray:
        if len(known) < len(self.train):
            return self.between(known, known)
        if self.kept is None:
            self.kept = self.between(known, known)
        return self.kept


class KernelMachine:
    """An SVM whose inputs are the numbers of graphs, which it looks up in the kernel."""

    def __init__(self, method: Any, penalty: float, kernel: Kernel) -> None:
        self.svm, self.kernel = method(C=penalty, kernel="precomputed"), kernel

    def fit(self, graphs: np.ndarray, y: np.ndarray) -> "KernelMachine":
        self.known = graphs
        self.svm.fit(self.kernel.among(graphs), y)
        return self

    def rows(self, graphs: np.ndarray) -> Iterator[np.ndarray]:
        """A few at a time, since the SVM holds a number for each graph and pair of classes."""
        for first in range(0, len(graphs), ROWS_AT_ONCE):
            yield self.kernel.between(graphs[first : first + ROWS_AT_ONCE], self.known)

    def predict(self, graphs: np.ndarray) -> np.ndarray:
        return np.concatenate([self.svm.predict(rows) for rows in self.rows(graphs)])

    def predict_proba(self, graphs: np.ndarray) -> np.ndarray:
        """These rank the classes as the SVM does, but are not calibrated."""
        margins = np.concatenate([self.svm.decision_function(rows) for rows in self.rows(graphs)])
        return softmax(np.stack([-margins, margins], 1) if margins.ndim == 1 else margins, axis=1)


def svm(problem: ClassicalProblem) -> Iterator[Candidate]:
    """One candidate for each number of rounds, up to `layers`, and each C."""
    dataset, encoding, settings = problem.dataset, problem.encoding, problem.settings
    graphs, train = len(dataset), problem.split.train
    kernel = Kernel(graphs, train)
    for rounds, counts in enumerate(islice(colour_counts(dataset, encoding), settings.layers + 1)):
        kernel.add_round(counts)
        for penalty in PENALTIES if rounds else ():
            learner = TableLearner(
                np.arange(graphs),
                classifier=partial(KernelMachine, SVC, penalty, kernel),
                regressor=partial(KernelMachine, SVR, penalty, kernel),
                count_parameters=lambda machine: machine.svm.dual_coef_.size,
            )
            choice = {"rounds": rounds, "C": penalty}
            yield Candidate(choice, partial(learner.fit, problem.target, train))
