"""The node and link tasks on torch, and which Learner takes a problem."""

from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from torch import Tensor

from mdw.engines.learner import HeldOut, Learner, Problem
from mdw.engines.pytorch.batches import whole_graph
from mdw.engines.pytorch.builder import load_weights
from mdw.engines.pytorch.graph_learner import GraphLearner
from mdw.engines.pytorch.replay import ReplayLearner, can_replay
from mdw.engines.pytorch.trainer import Trainer, on_host
from mdw.engines.results import Weights
from mdw.models.network import Trace
from mdw.models.node_network import link_logits
from mdw.tasks.links import held_out_pairs, visible


class NodeLearner(Trainer):
    """All nodes pass messages. Only their targets are held out."""

    def __init__(self, problem: Problem, device: str) -> None:
        super().__init__(problem, device)
        self.graph = whole_graph(problem.dataset, problem.encoding, device)
        self.train, self.validation, self.test = (
            torch.tensor(part, dtype=torch.long, device=device) for part in problem.split
        )
        self.judged: Tensor | slice = self.validation  # the nodes whose coefficients are recorded

    def outputs(self, per_node: Tensor, items: Tensor) -> Tensor:
        return per_node[items]

    def training_items(self) -> Tensor:
        return self.train

    def train_epoch(self, rate: float, between_steps: Callable[[], None]) -> np.ndarray:
        between_steps()
        per_node = self.graph.through(self.network.train()).logits
        outputs = self.outputs(per_node, self.training_items())
        self.set_rate(rate)
        self.step(outputs, self.train_y)
        return on_host(outputs)

    @torch.no_grad()
    def look(self) -> Trace:
        return self.graph.through(self.network.eval())

    def held_out(self) -> HeldOut:
        trace = self.look()
        fusion = trace.stack.fusion
        return HeldOut(
            on_host(self.outputs(trace.logits, self.validation)),
            on_host(self.outputs(trace.logits, self.test)),
            None if fusion is None else on_host(fusion[:, self.judged].mean(dim=1)),
        )

    def on_training_part(self) -> np.ndarray:
        return on_host(self.outputs(self.look().logits, self.training_items()))


class LinkLearner(NodeLearner):
    """The items are pairs [P, 2]: a part's edges, and then as many pairs that are not joined."""

    def __init__(self, problem: Problem, device: str) -> None:
        dataset, split = problem.dataset, problem.split
        super().__init__(problem._replace(dataset=visible(dataset, split)), device)
        held = map(np.concatenate, held_out_pairs(dataset, split, problem.seed))
        self.train, self.validation, self.test = (
            torch.tensor(pairs, dtype=torch.long, device=device)
            for pairs in (dataset.edges[split.train], *held)
        )
        self.judged = slice(None)

    def outputs(self, per_node: Tensor, items: Tensor) -> Tensor:
        return link_logits(per_node, items).unsqueeze(1)

    def training_items(self) -> Tensor:
        # Fresh random pairs each epoch. A few are edges: removing those would leak held-out ones.
        return torch.cat([self.train, torch.randint_like(self.train, len(self.graph.x))])


def learner_for(problem: Problem, device: str = "cpu") -> Learner:
    if device.startswith("cuda") and can_replay(problem):
        return ReplayLearner(problem, device)
    learners: dict[str, Callable[[Problem, str], Learner]]
    learners = {"graph": GraphLearner, "node": NodeLearner, "link": LinkLearner}
    return learners[problem.settings.task](problem, device)


def layer_gradients(problem: Problem, weights: Weights) -> list[float]:
    """The length of each layer's gradient in one step of training from these weights."""
    if problem.settings.task == "graph":
        order = np.random.RandomState(0).permutation(len(problem.train_y))
        some = order[: problem.settings.batch_size]
        split = problem.split._replace(train=problem.split.train[some])
        problem = problem._replace(split=split, train_y=problem.train_y[some])
    learner: Any = learner_for(problem)
    load_weights(learner.network, weights)
    learner.train_epoch(0.0, lambda: None)
    parts = learner.flat.grad.split([each.numel() for each in learner.learned])
    squares = {each: float(part.square().sum()) for each, part in zip(learner.learned, parts)}
    layers = learner.network.layers
    return [sum(squares.get(each, 0) for each in layer.parameters()) ** 0.5 for layer in layers]
