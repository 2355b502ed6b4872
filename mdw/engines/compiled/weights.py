"""The engine's parameters under the names and shapes of the torch model, and how they start."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from mdw.config.models import GAT, GCN, GIN, SAGE
from mdw.engines.compiled.convolutions import AttentionSum, FixedSum
from mdw.engines.compiled.endings import Activation, Frame, Normalised
from mdw.engines.compiled.model import CompiledNetwork
from mdw.engines.compiled.readout import Readout
from mdw.engines.compiled.shapes import Shapes
from mdw.engines.learner import Problem
from mdw.engines.results import Weights

LINEARS = {GIN: ["linear1"], GCN: ["lin"], GAT: ["lin"], SAGE: ["lin_l", "lin_r"]}


class StateEntry(NamedTuple):
    """One entry of the state_dict. It starts uniformly within `spread` of `centre`."""

    name: str
    view: np.ndarray  # into the engine's arrays, without the padding
    spread: float = 0
    centre: float = 0
    learned: bool = True
    reshaped: tuple[int, ...] = ()  # as torch has it, if that differs

    @property
    def shape(self) -> tuple[int, ...]:
        return self.reshaped or self.view.shape

    def copy(self) -> np.ndarray:
        return self.view.copy().reshape(self.shape)


def layer_entries(model: CompiledNetwork, problem: Problem, k: int) -> Iterator[StateEntry]:
    spec, width = problem.settings.spec, Shapes(problem).width(k + 1)
    convolution, ending = model.convolutions[k], model.endings[k]
    inputs = problem.settings.hidden if k else problem.encoding.width
    layer = f"layers.{k}"
    conv = f"{layer}.conv" if spec.framed else layer

    # PyG's GCN and GAT start as in Glorot & Bengio 2010, and the others as torch's Linear does.
    spread = (6 / (inputs + width)) ** 0.5 if spec.layer in (GCN, GAT) else inputs**-0.5
    for name, linear in zip(LINEARS[spec.layer], convolution.linears):
        yield StateEntry(f"{conv}.{name}.weight", linear.value[:inputs, :width].T, spread)
    yield from sum_entries(convolution.sum, conv, width)
    if isinstance(ending, Frame):
        second = ending.linear.value[:width, :width].T
        yield StateEntry(f"{layer}.linear2.weight", second, width**-0.5)
        yield from activation_entries(ending.first, f"{layer}.norm1", width)
        yield from activation_entries(ending.second, f"{layer}.norm2", width)
    elif isinstance(ending.activation, Normalised):
        yield from activation_entries(ending.activation, f"{layer}.norm", width)
    elif spec.layer == SAGE:
        yield from activation_entries(ending.activation, f"{layer}.lin_l", width, spread)
    else:
        yield from activation_entries(ending.activation, layer, width)


def sum_entries(part: FixedSum | AttentionSum, name: str, width: int) -> Iterator[StateEntry]:
    if len(vectors := part.vectors.value[:, :width]):
        yield StateEntry(f"{name}.edge_scale.vectors", vectors, centre=1)
    if isinstance(part, AttentionSum):
        shape = 1, part.heads, width // part.heads
        spread = (6 / sum(shape[1:])) ** 0.5
        for end, vector in zip(("src", "dst"), part.scoring.value[:, :width]):
            yield StateEntry(f"{name}.att_{end}", vector, spread, reshaped=shape)
    elif part.learns_eps:
        yield StateEntry(f"{name}.eps", part.eps.value[0])


def activation_entries(
    activation: Activation, name: str, width: int, spread: float = 0
) -> Iterator[StateEntry]:
    learned = activation.learned.value[:, :width]
    yield StateEntry(f"{name}.bias", learned[-1], spread)
    if isinstance(activation, Normalised):
        mean, variance = activation.running[:, :width]
        yield StateEntry(f"{name}.weight", learned[0], centre=1)
        yield StateEntry(f"{name}.running_mean", mean, learned=False)
        yield StateEntry(f"{name}.running_var", variance, centre=1, learned=False)


def head_entries(readout: Readout, problem: Problem) -> Iterator[StateEntry]:
    outputs, width = Shapes(problem).outputs, problem.settings.hidden
    drawn = not problem.zero_heads
    spread = drawn * (readout.layers_read * width) ** -0.5
    by_layer = readout.weight.value.reshape(outputs, readout.layers_read, -1)[:, :, :width]
    yield StateEntry("heads.weight", by_layer, spread, reshaped=(outputs, by_layer[0].size))
    yield StateEntry("heads.bias", readout.bias.value[0], spread)
    if readout.reads_input:
        spread = drawn * problem.encoding.width**-0.5
        yield StateEntry("input_head.weight", readout.from_input.value.T, spread)


def entries_of(model: CompiledNetwork, problem: Problem) -> list[StateEntry]:
    layers = (entry for k in range(model.depth) for entry in layer_entries(model, problem, k))
    heads = head_entries(model.readout, problem) if isinstance(model.readout, Readout) else ()
    return [*layers, *heads]


def initialise(entries: list[StateEntry], random: np.random.Generator) -> None:
    for _, view, spread, centre, *_ in entries:
        view[...] = centre + (random.uniform(-spread, spread, view.shape) if spread else 0)


def load(entries: list[StateEntry], weights: Weights) -> None:
    if {each.name: each.shape for each in entries} != {n: a.shape for n, a in weights.items()}:
        raise ValueError("these are another model's weights")
    for entry in entries:
        entry.view[...] = weights[entry.name].reshape(entry.view.shape)
