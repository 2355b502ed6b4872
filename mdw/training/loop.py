"""The training loop: Adam with cosine decay, keeping the epoch that validates best."""

import math
from collections.abc import Iterator
from typing import NamedTuple, Protocol

import torch
from torch import Tensor, nn

from mdw.config import Settings
from mdw.errors import MDWError
from mdw.training.results import History, Watch


class Step(NamedTuple):
    loss: Tensor  # the mean over the items
    right: Tensor  # how many items were predicted right
    items: int


class Evaluation(NamedTuple):
    validation_loss: Tensor
    validation_score: Tensor
    test_score: Tensor
    fusion: Tensor | None = None  # [K]


class Task(Protocol):
    """What the loop needs to know about a kind of prediction."""

    @property
    def network(self) -> nn.Module: ...

    def steps(self) -> Iterator[Step]:
        """One epoch's forward passes."""

    def evaluate(self) -> Evaluation: ...


def flatten(parameters: list[nn.Parameter]) -> Tensor:
    """Make the parameters views of one vector: Adam on fifty small tensors is mostly overhead."""
    flat = nn.utils.parameters_to_vector(parameters).detach()
    nn.utils.vector_to_parameters(flat, parameters)
    return flat


def fit(task: Task, settings: Settings, watch: Watch) -> tuple[History, int]:
    """Train, and leave the network as it was at the chosen epoch. Returns that epoch too."""
    network, history = task.network, History()
    parameters = list(network.parameters())
    flat = flatten(parameters)
    state = [flat, *network.buffers()]
    adam = torch.optim.Adam([flat], weight_decay=settings.weight_decay, fused=True)

    for epoch in range(settings.epochs):
        decay = (1 + math.cos(math.pi * epoch / settings.epochs)) / 2
        adam.param_groups[0]["lr"] = settings.learning_rate * decay
        network.train()
        steps = []
        for step in task.steps():
            watch(history)
            gradients = torch.autograd.grad(step.loss, parameters)
            flat.grad = torch.cat([gradient.reshape(-1) for gradient in gradients])
            # If all nodes of a batch look alike, each BatchNorm divides by almost nothing, and
            # deep down the gradient overflows. Such a batch has nothing to teach.
            flat.grad.nan_to_num_(0, 0, 0)
            adam.step()
            steps.append(step._replace(loss=step.loss.detach()))
        network.eval()
        with torch.no_grad():
            record(history, steps, task.evaluate())
        if history.validation_score[-1] == max(history.validation_score):  # the latest, on ties
            chosen, best = epoch + 1, [tensor.clone() for tensor in state]

    for tensor, kept in zip(state, best):
        tensor.copy_(kept)
    return history, chosen


def record(history: History, steps: list[Step], evaluation: Evaluation) -> None:
    """Add an epoch to the history. This is the only place that waits for the device."""
    items = sum(step.items for step in steps)
    loss = float(sum(step.loss * step.items for step in steps)) / items
    if not math.isfinite(loss + float(evaluation.validation_loss)):
        raise MDWError(
            f"The loss stopped being a number in epoch {len(history.train_loss) + 1}. "
            "Try a lower learning rate or fewer layers."
        )
    history.train_loss.append(loss)
    history.train_score.append(float(sum(step.right for step in steps)) / items)
    history.validation_loss.append(float(evaluation.validation_loss))
    history.validation_score.append(float(evaluation.validation_score))
    history.test_score.append(float(evaluation.test_score))
    if evaluation.fusion is not None:
        history.fusion.append(evaluation.fusion.tolist())
