"""A module and its optimiser: what the three tasks have in common on torch."""

import numpy as np
import torch
from torch import Tensor, nn

from mdw.engines.learner import Problem
from mdw.engines.pytorch.builder import network_for, weights_of
from mdw.engines.pytorch.losses import loss_of
from mdw.engines.results import Weights
from mdw.models.norm import NodeNorm


def on_host(tensor: Tensor) -> np.ndarray:
    return tensor.detach().cpu().numpy()


class Trainer:
    def __init__(self, problem: Problem, device: str) -> None:
        self.problem, self.device = problem, device
        self.train_y = torch.tensor(problem.train_y, device=device)
        torch.manual_seed(problem.seed)
        self.network = fresh_network(problem).to(device)

        # The parameters become views of one vector: Adam on fifty small tensors is mostly overhead.
        self.learned = [each for each in self.network.parameters() if each.requires_grad]
        self.flat = nn.utils.parameters_to_vector(self.learned).detach()
        nn.utils.vector_to_parameters(self.flat, self.learned)
        self.parameters = len(self.flat)
        decay = problem.settings.weight_decay
        self.adam = torch.optim.Adam([self.flat], weight_decay=decay, fused=True)
        self.skipped = torch.zeros((), dtype=torch.long, device=device)

    @property
    def skipped_steps(self) -> int:
        return int(self.skipped)

    def set_rate(self, rate: float) -> None:
        self.adam.param_groups[0]["lr"] = rate

    def step(self, outputs: Tensor, y: Tensor) -> None:
        loss = loss_of(self.problem.loss, self.problem.encoding.scaling.gain * outputs, y)
        gradients = torch.autograd.grad(loss, self.learned, materialize_grads=True)
        gradient = torch.cat([each.reshape(-1) for each in gradients])
        # If all nodes of a batch look alike, each BatchNorm divides by almost nothing, and deep
        # down the gradient overflows. Such a batch has nothing to teach.
        finite = gradient.square().sum().isfinite()
        self.skipped += ~finite
        self.flat.grad = gradient.where(finite, 0)
        self.adam.step()

    def keep(self) -> None:
        self.kept = [tensor.clone() for tensor in (self.flat, *self.network.buffers())]

    def restore(self) -> None:
        for tensor, kept in zip((self.flat, *self.network.buffers()), self.kept):
            tensor.copy_(kept)

    def weights(self) -> Weights:
        return weights_of(self.network)


def fresh_network(problem: Problem) -> nn.Module:
    network = network_for(problem.settings, problem.encoding, problem.outputs)
    for name, module in network.named_modules():
        if isinstance(module, NodeNorm):
            module.momentum = problem.momentum
        if name in ("heads", "input_head") and problem.zero_heads:
            for parameter in module.parameters():
                nn.init.zeros_(parameter)
    return network
