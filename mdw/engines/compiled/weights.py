"""The engine's parameters under the names and shapes of the torch model, and how they start."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from mdw.config.models import GCN, GIN, SAGE
from mdw.engines.compiled.layers import Activation, Frame, NormReLU
from mdw.engines.compiled.model import CompiledNetwork
from mdw.engines.learner import Problem

LINEARS = {GIN: ["linear1"], GCN: ["lin"], SAGE: ["lin_l", "lin_r"]}


class StateEntry(NamedTuple):
    """One entry of the state_dict. It starts uniformly within `spread` of `centre`."""

    name: str
    view: np.ndarray  # into the engine's arrays, without the padding
    spread: float = 0
    centre: float = 0
    learned: bool = True

    def copy(self) -> np.ndarray:
        """The heads' weight [C, L, H] is the only one with three axes; torch joins the last two."""
        array = self.view.copy()
        return array.reshape(len(array), -1) if array.ndim == 3 else array


def layer_entries(model: CompiledNetwork, problem: Problem, k: int) -> Iterator[StateEntry]:
    spec, width = problem.settings.spec, problem.settings.hidden
    convolution, ending = model.convolutions[k], model.endings[k]
    inputs = width if k else problem.encoding.width
    layer = f"layers.{k}"
    conv = f"{layer}.conv" if spec.framed else layer

    # PyG's GCN starts as in Glorot & Bengio 2010, and the others as torch's Linear does.
    spread = (6 / (inputs + width)) ** 0.5 if spec.layer == GCN else inputs**-0.5
    for name, linear in zip(LINEARS[spec.layer], convolution.linears):
        yield StateEntry(f"{conv}.{name}.weight", linear.value[:inputs, :width].T, spread)
    if problem.encoding.edge_types:
        vectors = convolution.vectors.value[:, :width]
        yield StateEntry(f"{conv}.edge_scale.vectors", vectors, centre=1)
    if convolution.learns_eps:
        yield StateEntry(f"{conv}.eps", convolution.eps.value[0])
    if isinstance(ending, Frame):
        second = ending.linear.value[:width, :width].T
        yield StateEntry(f"{layer}.linear2.weight", second, width**-0.5)
        yield from activation_entries(ending.first, f"{layer}.norm1", width)
        yield from activation_entries(ending.second, f"{layer}.norm2", width)
    elif isinstance(ending.activation, NormReLU):
        yield from activation_entries(ending.activation, f"{layer}.norm", width)
    elif spec.layer == SAGE:
        yield from activation_entries(ending.activation, f"{layer}.lin_l", width, spread)
    else:
        yield from activation_entries(ending.activation, layer, width)


def activation_entries(
    activation: Activation, name: str, width: int, spread: float = 0
) -> Iterator[StateEntry]:
    learned = activation.learned.value[:, :width]
    yield StateEntry(f"{name}.bias", learned[-1], spread)
    if isinstance(activation, NormReLU):
        mean, variance = activation.running[:, :width]
        yield StateEntry(f"{name}.weight", learned[0], centre=1)
        yield StateEntry(f"{name}.running_mean", mean, learned=False)
        yield StateEntry(f"{name}.running_var", variance, centre=1, learned=False)


def head_entries(model: CompiledNetwork, problem: Problem) -> Iterator[StateEntry]:
    readout, width = model.readout, problem.settings.hidden
    drawn = not problem.zero_heads
    spread = drawn * (readout.layers_read * width) ** -0.5
    by_layer = readout.weight.value.reshape(problem.outputs, readout.layers_read, -1)
    yield StateEntry("heads.weight", by_layer[:, :, :width], spread)
    yield StateEntry("heads.bias", readout.bias.value[0], spread)
    if readout.reads_input:
        spread = drawn * problem.encoding.width**-0.5
        yield StateEntry("input_head.weight", readout.from_input.value.T, spread)


def entries_of(model: CompiledNetwork, problem: Problem) -> list[StateEntry]:
    layers = (entry for k in range(model.depth) for entry in layer_entries(model, problem, k))
    return [*layers, *head_entries(model, problem)]


def initialise(entries: list[StateEntry], random: np.random.Generator) -> None:
    for _, view, spread, centre, _ in entries:
        view[...] = centre + (random.uniform(-spread, spread, view.shape) if spread else 0)
