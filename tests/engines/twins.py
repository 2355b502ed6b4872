"""Small random problems, and a float64 torch model beside the compiled engine's."""

from typing import NamedTuple

import numpy as np
import torch
from hypothesis import strategies as st

from mdw.config.models import MODELS
from mdw.config.settings import SIMILARITIES, make_settings
from mdw.datasets.dataset import Dataset
from mdw.datasets.graph_data import Names
from mdw.engines.choice import not_compiled
from mdw.engines.learner import make_problem
from mdw.engines.pytorch.batches import DeviceGraphs
from mdw.engines.pytorch.losses import loss_of
from mdw.engines.pytorch.trainer import fresh_network
from mdw.tasks.defaults import for_data
from mdw.tasks.splits import Split

NEURAL_MODELS = [name for name, model in MODELS.items() if model.layer]
COVERED = [name for name in NEURAL_MODELS if not not_compiled(make_settings(model=name))]


def random_graphs(seed, sizes, target_kind="class", density=0.4):
    """With few kinds of everything, so that many nodes share a colour and many nearly do."""
    random = np.random.RandomState(seed)
    starts = np.cumsum([0, *sizes]).astype(np.int32)
    graph = np.repeat(np.arange(len(sizes)), sizes)
    nodes = len(graph)
    joined = (graph[:, None] == graph) & (random.rand(nodes, nodes) < density)
    edges = np.argwhere(np.triu(joined, 1)).astype(np.int32)
    targets = random.permutation(len(sizes)) % 3
    if target_kind != "class":
        targets = random.randn(len(sizes), 3)
        targets = (targets > 0).astype(float) if target_kind == "yes/no" else targets
        targets[random.rand(*targets.shape) < 0.3] = np.nan
    return Dataset(
        "random",
        starts,
        edges,
        targets,
        classes=list("abc") if target_kind == "class" else [],
        target_kind=target_kind,
        names=Names(targets=list("xyz")),
        node_labels=random.randint(3, size=(nodes, 1)).astype(np.int32),
        node_types=list("CNO"),
        attributes=random.choice([-1.5, 0.25, 2], (nodes, 2)).astype(np.float32),
        descriptors=(random.randint(2, size=(nodes, 2)) + np.array([0, 2])).astype(np.int32),
        descriptor_types=["ring no", "ring yes", "charge 0", "charge 1"],
        edge_labels=random.choice(3, len(edges), p=[0.6, 0.35, 0.05]).astype(np.int32),
        edge_types=["single", "double", "triple"],
        edge_weights=random.choice([0.5, 1, 2.25], len(edges)).astype(np.float32),
    )


def problem_on(dataset, seed=0, **values):
    """The last four graphs are held out."""
    settings = for_data(dataset, make_settings(**{"dropout": 0} | values))
    split = Split(*np.split(np.arange(len(dataset)), [-4, -2]))
    return make_problem(dataset, settings, split, seed)


SETTINGS = st.fixed_dictionaries(
    {
        "layers": st.sampled_from([2, 1, 3, 16]),
        "hidden": st.sampled_from([7, 32, 1, 33, 70]),
        "features": st.sampled_from(["labels", "both", "attributes", "degree", "constant"]),
        "descriptors": st.booleans(),
        "edge_types": st.booleans(),
        "edge_weights": st.booleans(),
        "readout": st.sampled_from(["sum", "mean"]),
        "input_head": st.booleans(),
        "norm": st.sampled_from(["batch", "none"]),
        "residual": st.booleans(),
        "degree_power": st.sampled_from([None, -1.5, 0.5, 2]),
        "weight_form": st.sampled_from(["linear", "log"]),
        "similarity": st.sampled_from(["auto", *SIMILARITIES]),
        "fusion_form": st.sampled_from(["cosine", "softmax"]),
        "weight_decay": st.sampled_from([0, 0.1]),
    }
)


@st.composite
def settings_drawn(draw):
    values = draw(SETTINGS)
    divisors = [heads for heads in (1, 3, 4, 7) if not values["hidden"] % heads]
    return values | {"heads": draw(st.sampled_from(divisors[::-1]))}


@st.composite
def problems(draw, model):
    sizes = [1, *draw(st.lists(st.integers(1, 9), min_size=8, max_size=10))]
    seed = draw(st.integers(0, 1000))
    kind = draw(st.sampled_from(["class", "number", "yes/no"]))
    dataset = random_graphs(seed, sizes, kind, draw(st.sampled_from([0.4, 0.15, 0.9])))
    problem = problem_on(dataset, seed, model=model, **draw(settings_drawn()))
    return problem._replace(momentum=draw(st.sampled_from([0.1, 0.35])))


def unsettle(learner):
    """Move every number off its starting value, where a 0 or a 1 would hide a missing term."""
    random = np.random.RandomState(0)
    for entry in learner.entries:
        spread = entry.spread / 2 or 0.3
        entry.view[...] += random.uniform(-spread, spread, entry.view.shape)


def gradients_of(learner):
    """By name: the learner's own naming of its values, applied to its gradient."""
    model = learner.model
    values = model.values.copy()
    model.values[:] = model.gradient
    named = {entry.name: entry.copy() for entry in learner.entries if entry.learned}
    model.values[:] = values
    return named


def active_units(learner, graphs):
    """Which side of each ReLU the last forward pass was on, in the order of the torch model."""
    model, width, row_of = learner.model, learner.settings.hidden, learner.graphs.cut(graphs).row_of
    for k, ending in enumerate(model.endings):
        for h in ([ending.a] if hasattr(ending, "a") else []) + [model.results[k]]:
            yield h[row_of[k + 1], :width] > 0


class Step(NamedTuple):
    outputs: dict
    gradients: dict
    statistics: dict


class Reference:
    def __init__(self, problem, dtype=torch.float64):
        self.problem, self.dtype = problem, dtype
        self.network = fresh_network(problem).to(dtype)
        self.graphs = DeviceGraphs(problem.dataset, problem.encoding)
        self.active = []  # as active_units gives them
        for layer in self.network.layers:
            for module in ([layer.norm1] if hasattr(layer, "norm1") else []) + [layer]:
                module.register_forward_hook(self.note_active)

    def note_active(self, module, inputs, result):
        h = result[0] if isinstance(result, tuple) else result  # GAT's has the attention too
        self.active.append((h > 0).numpy())

    def load(self, weights):
        self.network.load_state_dict({name: torch.tensor(a) for name, a in weights.items()})

    def batch(self, graphs):
        batch = next(self.graphs.batches(graphs.astype(int), len(graphs)))
        weight = None if batch.edge_weight is None else batch.edge_weight.to(self.dtype)
        return batch._replace(x=batch.x.to(self.dtype), edge_weight=weight)

    def step(self, weights, graphs, y):
        self.load(weights)
        self.active.clear()
        self.network.train().zero_grad()
        logits = self.batch(graphs).through(self.network).logits
        gain, y = self.problem.encoding.scaling.gain, torch.tensor(y).to(self.dtype)
        loss = loss_of(self.problem.loss, gain * logits, y)
        loss.backward()
        return Step(
            {"logits": logits.detach().numpy(), "loss": loss.detach().numpy()},
            {name: p.grad.numpy().copy() for name, p in self.network.named_parameters()},
            {n: b.numpy().copy() for n, b in self.network.named_buffers() if "running" in n},
        )
