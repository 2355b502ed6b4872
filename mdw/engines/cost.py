"""How long a fold will take, estimated without training it or loading an engine.

The constants are seconds on one core of the reference machine. `python -m benchmarks.estimates`
checks them.
"""

import math
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

import numpy as np

from mdw.config.models import GAT, SMOOTHING
from mdw.config.settings import Settings
from mdw.datasets.dataset import Dataset
from mdw.datasets.refinement import colours_of, neighbour_lists, refine
from mdw.tasks.encoding import fit_encoding
from mdw.tasks.targets import target_of


class Prices(NamedTuple):
    """An engine's seconds for each of these things."""

    start: float  # a node or message, when a fold is set up
    layer_step: float  # a layer or the read-out, in one batch
    cell: float  # a number in a layer's output
    product: float  # a multiplication by a weight in the forward pass
    message: float  # a number sent along an edge
    weight: float  # a weight, in one step of Adam


COMPILED = Prices(1.1e-7, 2.7e-5, 2.2e-9, 4.4e-11, 1.3e-10, 1.6e-9)
TORCH = Prices(6e-7, 1e-3, 1e-9, 7e-11, 1e-9, 4e-9)
# A layer beside GIN's, by whether it has an MLP and whether it has BatchNorm.
COMPILED_EFFORT = {(True, True): 1.0, (True, False): 0.9, (False, True): 0.65, (False, False): 0.5}
ATTENTION_EFFORT = 1.2
TRAINED = 0.87  # of an epoch's graphs, counting an evaluated one as a third
NETWORK_PASSES = 1.4  # over a single network in an epoch: one to train, a cheaper one to evaluate
SAMPLE_NODES, SAMPLE_ROUNDS = 5000, 6


class Shape(NamedTuple):
    features: int
    inputs: int  # numbers that the first layer reads
    shares: list[float]  # a batch's rows for each of its nodes, after 1, 2, … layers


def colour_shares(dataset: Dataset, tables: list[np.ndarray | None]) -> list[float]:
    """Colours per node after each round, in a sample. The compiled engine has a row a colour."""
    graphs = np.random.RandomState(0).permutation(len(dataset))[:64]
    graphs = graphs[dataset.sizes[graphs].cumsum() <= SAMPLE_NODES]
    if dataset.is_network or not len(graphs):
        return [1.0]
    nodes = np.flatnonzero(np.isin(dataset.graph_of_node, graphs))
    edges = nodes.searchsorted(dataset.edges[np.isin(dataset.edges[:, 0], nodes)])
    first = colours_of((t if t is None else t[nodes, :8] for t in tables), len(nodes))
    rounds = islice(refine(first, *neighbour_lists(edges, len(nodes))), 1, 1 + SAMPLE_ROUNDS)
    return [(int(colours.max()) + 1) / len(nodes) for colours in rounds]


@lru_cache(maxsize=16)
def shape(dataset: Dataset, features: str, descriptors: bool) -> Shape:
    wanted = {"task": dataset.usual_task, "features": features, "descriptors": descriptors}
    items = len(dataset.targets) if dataset.has_targets else len(dataset)
    encoding = fit_encoding(dataset, Settings.model_validate(wanted), np.arange(items))
    measured = dataset.attributes if encoding.mean or encoding.words else None
    tables = [
        dataset.node_labels if encoding.types else None,
        dataset.degrees[:, None] if encoding.degrees else None,
        dataset.descriptors if encoding.descriptors else None,
        measured,
    ]
    inputs = dataset.node_count + (0 if measured is None else int(np.count_nonzero(measured)))
    return Shape(encoding.width, inputs, colour_shares(dataset, tables))


def amounts(dataset: Dataset, settings: Settings, compiled: bool) -> Prices:
    """How many of each priced thing a fold has."""
    features, inputs, shares = shape(dataset, settings.features, bool(settings.descriptors))
    spec, depth, width = settings.spec, settings.layers, settings.hidden
    nodes, messages = dataset.node_count, dataset.node_count + 2 * len(dataset.edges)
    batches = math.ceil(TRAINED * len(dataset) / settings.batch_size)
    steps = NETWORK_PASSES if dataset.is_network else batches
    passes = (settings.epochs + 0.5) * (NETWORK_PASSES if dataset.is_network else TRAINED)
    if compiled:
        width = math.ceil(width / 32) * 32
        shares = [1.0] if settings.edge_weights else shares
        layers = sum(shares[min(k, len(shares) - 1)] for k in range(depth))
        effort = COMPILED_EFFORT[spec.has_mlp, settings.normalised]
        effort += ATTENTION_EFFORT * (spec.layer == GAT)
        multiplied = effort * layers
        cells = multiplied + (0.5 * depth * shares[-1] if settings.fusion else 0)
    else:
        effort = spec.cost
        layers = multiplied = cells = effort * depth
    return Prices(
        start=messages + inputs,
        layer_step=settings.epochs * (steps + 1) * (1 + effort * depth),
        cell=passes * width * nodes * cells,
        product=passes * width * (2 * width * nodes * multiplied + inputs),
        message=passes * width * messages * layers,
        weight=settings.epochs * steps * width * (features + 2 * depth * width),
    )


def classical_seconds(dataset: Dataset, settings: Settings) -> float:
    """Classes take one fit. Numbers and yes/no answers take one for each column."""
    target, graphs = target_of(dataset, settings.task), len(dataset)
    fits = len(target.questions) or 1
    if settings.model == "wl":  # its SVMs converge far more slowly on numbers
        per_pair = 1e-6 if target.numeric else 1e-7
        return fits * settings.layers * (0.015 + per_pair * graphs**2)
    if settings.model == SMOOTHING:
        width = shape(dataset, settings.features, bool(settings.descriptors)).features
        entries = dataset.node_count + 2 * len(dataset.edges)
        return 0.03 * fits + 5e-10 * entries * width * (10 + settings.layers)
    if settings.model == "forest":
        per_graph = 5e-4 if target.numeric else 8e-5
        return fits * (0.2 + per_graph * graphs * math.log(graphs))
    return fits * (0.008 + 5e-8 * dataset.node_count) * (3 if dataset.is_network else 1)


def fold_seconds(dataset: Dataset, settings: Settings) -> float:
    if not settings.spec.layer:
        return classical_seconds(dataset, settings)
    if settings.tune or settings.grid:
        return sum(fold_seconds(dataset, settings.chosen(c)) for c in settings.candidates())
    compiled = settings.engine == "compiled"
    return float(np.dot(COMPILED if compiled else TORCH, amounts(dataset, settings, compiled)))
