"""The graph task on a CUDA card, where a step is recorded once and then replayed.

A step is hundreds of operations, each too small to hide the time that Python takes to launch it.
A CUDA graph launches them all at once, but only for tensors of the shapes that it recorded.
"""

from collections.abc import Callable
from functools import partial

import torch
from torch import Tensor

from mdw.config.models import own_code
from mdw.engines.learner import Problem
from mdw.engines.pytorch.batches import Room
from mdw.engines.pytorch.graph_learner import GraphLearner
from mdw.engines.pytorch.padding import OverRealNodes, fits, padded_batch, room_around
from mdw.engines.pytorch.sums import SortedOnce

MOST_FEATURES = 2**27  # numbers in a batch's input, which a recorded step holds as a dense matrix
Step = Callable[[Tensor], Tensor]  # from a batch's places in the training part to its outputs


def can_replay(problem: Problem) -> bool:
    """The LSTM asks the host for its shapes, and own code may do anything."""
    settings, dataset = problem.settings, problem.dataset
    nodes = dataset.node_count * min(1, settings.batch_size / len(dataset))
    return (
        settings.task == "graph"
        and settings.model != "sage-lstm"
        and not own_code((settings.model, settings.similarity, settings.degree_weight))
        and nodes * problem.encoding.width <= MOST_FEATURES
    )


def record(step: Step, places: Tensor) -> tuple[Tensor, Step]:
    """Take the step, which also gets torch's libraries ready. Gives its outputs and a replay."""
    outputs = step(places)
    graph, given = torch.cuda.CUDAGraph(), places.clone()
    with torch.cuda.device(places.device), torch.cuda.graph(graph):
        result = step(given)

    def replay(places: Tensor) -> Tensor:
        given.copy_(places)
        graph.replay()
        return result.clone()

    return outputs, replay


class ReplayLearner(GraphLearner):
    batches_at_once = 16  # in evaluation, which isn't recorded

    def __init__(self, problem: Problem, device: str) -> None:
        super().__init__(problem, device)
        self.rate = torch.zeros((), device=device)  # a number would be recorded for good
        self.adam.param_groups[0].update(lr=self.rate, capturable=True)
        self.recorded: dict[int, tuple[Room, Step]] = {}  # by the number of graphs

    def set_rate(self, rate: float) -> None:
        self.rate.fill_(rate)

    def train_batch(self, places: Tensor, needed: Room) -> Tensor:
        if needed.nodes == 1:  # which has no variance
            return super().train_batch(places, needed)
        if (found := self.recorded.get(len(places))) and fits(needed, found[0]):
            return found[1](places)
        room = room_around(needed)
        outputs, replay = record(partial(self.padded_step, room=room), places)
        self.recorded[len(places)] = room, replay
        return outputs

    def padded_step(self, places: Tensor, room: Room) -> Tensor:
        batch, real = padded_batch(self.graphs, self.train[places], room)
        with SortedOnce():
            with OverRealNodes(real):
                logits = batch.through(self.network).logits[: len(places)]
            self.step(logits, self.train_y[places])
        return logits.detach()
