"""Trying the user's own code on a tiny batch, before any time is spent on training it."""

import torch

from mdw.config.models import own_code
from mdw.custom.loading import load
from mdw.engines.learner import Problem
from mdw.engines.pytorch.batches import DeviceGraphs
from mdw.engines.pytorch.builder import network_for

GRAPHS = 4


def try_out(problem: Problem, graphs: DeviceGraphs) -> None:
    """Wrong shapes and exceptions are reported as they happen; this adds the subtler faults."""
    settings = problem.settings
    references = own_code((settings.model, settings.similarity, settings.degree_weight))
    if not (suspects := [load(each) for each in references]):
        return
    user_code = suspects[0]
    torch.manual_seed(0)
    network = network_for(settings, problem.encoding, problem.outputs).to(graphs.device)
    ids = problem.split.train[:GRAPHS]
    (batch,) = graphs.batches(ids, GRAPHS)

    with torch.no_grad():
        together, again = (batch.through(network.eval()).logits for _ in range(2))
        alone = torch.cat([each.through(network).logits for each in graphs.batches(ids, 1)])
    if not together.isfinite().all():
        raise user_code.fault("gives NaN or infinity before any training.")
    if not agree(together, again):
        raise user_code.fault(
            "is random in evaluation. Does a dropout lack training=self.training?"
        )
    if not agree(together, alone):
        others = "".join(f" (or {other.name})" for other in suspects[1:])
        raise user_code.fault(
            f"{others} makes a graph's prediction depend on the other graphs in its batch. Look "
            "for a sum, mean or softmax over all nodes.".lstrip()
        )
    with user_code.blamed("has no gradient"):
        batch.through(network.train()).logits.sum().backward()


def agree(a: torch.Tensor, b: torch.Tensor) -> bool:
    return bool((a - b).abs().max() <= 1e-6 + 1e-4 * a.abs().max())
