"""The node and link tasks on the compiled engine. Each is a Learner."""

from collections.abc import Callable

import numpy as np

from mdw.engines.compiled.kernels.pairs import pair_products, pair_products_backward
from mdw.engines.compiled.learner import CompiledLearner
from mdw.engines.compiled.trainer import CompiledTrainer
from mdw.engines.learner import HeldOut, Learner, Problem
from mdw.tasks.links import held_out_pairs, visible


class CompiledNodeLearner(CompiledTrainer):
    """All nodes pass messages, in one batch. Only their targets are held out."""

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        self.nodes = np.arange(problem.dataset.node_count, dtype=np.uint32)
        self.batch = self.graphs.cut(self.nodes)
        self.train, self.validation, self.test = problem.split
        self.judged = self.validation  # the nodes whose coefficients are recorded

    def outputs(self, per_node: np.ndarray, items: np.ndarray) -> np.ndarray:
        return per_node[items]

    def outputs_backward(
        self, per_node: np.ndarray, items: np.ndarray, d: np.ndarray
    ) -> np.ndarray:
        d_per_node = np.zeros_like(per_node)
        d_per_node[items] = d
        return d_per_node

    def training_items(self) -> np.ndarray:
        return self.train

    def train_epoch(self, rate: float, between_steps: Callable[[], None]) -> np.ndarray:
        self.model.check_in = between_steps
        between_steps()
        out = self.find_gradient(self.training_items())
        self.step(rate)
        return out

    def find_gradient(self, items: np.ndarray) -> np.ndarray:
        """Leaves the gradient in the model, and gives the items' outputs."""
        per_node = self.model.forward(self.nodes, self.batch, training=True)
        out = self.outputs(per_node, items)
        _, d_out = self.loss(out, self.train_y)
        self.model.backward(self.nodes, self.batch, self.outputs_backward(per_node, items, d_out))
        return out

    def look(self) -> np.ndarray:
        return self.model.forward(self.nodes, self.batch, training=False)

    def held_out(self) -> HeldOut:
        per_node, fusion = self.look(), None
        if self.settings.fusion:
            fusion = self.model.readout.c[:, self.batch.row_of[-1, self.judged]].mean(axis=1)
        validation, test = (self.outputs(per_node, part) for part in (self.validation, self.test))
        return HeldOut(validation, test, fusion)

    def on_training_part(self) -> np.ndarray:
        return self.outputs(self.look(), self.training_items())


class CompiledLinkLearner(CompiledNodeLearner):
    """The items are pairs [P, 2]: a part's edges, and then as many pairs that are not joined."""

    def __init__(self, problem: Problem) -> None:
        dataset, split = problem.dataset, problem.split
        super().__init__(problem._replace(dataset=visible(dataset, split)))
        held = map(np.concatenate, held_out_pairs(dataset, split, problem.seed))
        self.train, self.validation, self.test = (
            np.ascontiguousarray(pairs, np.uint32) for pairs in (dataset.edges[split.train], *held)
        )
        self.judged = self.nodes

    def outputs(self, per_node: np.ndarray, items: np.ndarray) -> np.ndarray:
        out = np.empty((len(items), 1), np.float32)
        pair_products(per_node, items, out)
        return out

    def outputs_backward(
        self, per_node: np.ndarray, items: np.ndarray, d: np.ndarray
    ) -> np.ndarray:
        d_per_node = np.zeros_like(per_node)
        pair_products_backward(per_node, items, d, d_per_node)
        return d_per_node

    def training_items(self) -> np.ndarray:
        # Fresh random pairs each epoch. A few are edges: removing those would leak held-out ones.
        drawn = self.random.integers(len(self.nodes), size=self.train.shape, dtype=np.uint32)
        return np.concatenate([self.train, drawn])


def compiled_learner_for(problem: Problem) -> Learner:
    learners: dict[str, Callable[[Problem], Learner]]
    learners = {"graph": CompiledLearner, "node": CompiledNodeLearner, "link": CompiledLinkLearner}
    return learners[problem.settings.task](problem)
