"""What the lessons compute. It is the models' own code, run with seeded, untrained weights."""

from dataclasses import replace
from itertools import islice, product
from typing import NamedTuple, TypeVar

import networkx as nx
import numpy as np
import pandas as pd
import torch
from torch import Tensor, nn
from torch_geometric.utils import add_self_loops

from mdw.config.settings import make_settings
from mdw.datasets.assembly import assemble
from mdw.datasets.dataset import Dataset
from mdw.datasets.refinement import neighbour_lists, refine
from mdw.engines.pytorch.batches import GraphBatch, whole_graph
from mdw.engines.pytorch.builder import build_network
from mdw.engines.pytorch.fitted import FittedNetwork
from mdw.inspection.arithmetic import sum_weights
from mdw.models.edges import degrees
from mdw.models.gat import GATLayer
from mdw.models.gcn import GCNLayer
from mdw.models.gin import GINLayer
from mdw.models.readout import READOUTS
from mdw.models.smoothness import neighbour_distance
from mdw.models.stack import run_layers
from mdw.models.weighting import degree_weights, fusion_coefficients
from mdw.tasks.encoding import Encoding

Module = TypeVar("Module", bound=nn.Module)
SIDE = 7
WIDTH = 32
KERNELS = {
    "Sum": [[1, 1, 1], [1, 1, 1], [1, 1, 1]],
    "Sharpen": [[-1, -1, -1], [-1, 9, -1], [-1, -1, -1]],
    "Left edge": [[-1, 0, 1], [-2, 0, 2], [-1, 0, 1]],
}
PAIRS = {
    "Path and star": ((nx.path_graph(5), "AAAAA"), (nx.star_graph(4), "AAAAA")),
    "Other proportions": ((nx.star_graph(3), "ABBC"), (nx.star_graph(3), "ABCC")),
    "Ring and clique": ((nx.cycle_graph(5), "AAAAA"), (nx.complete_graph(5), "AAAAA")),
    "Hexagon and two triangles": (
        (nx.cycle_graph(6), "AAAAAA"),
        (nx.disjoint_union(nx.cycle_graph(3), nx.cycle_graph(3)), "AAAAAA"),
    ),
}
AGGREGATORS = {
    "Sum (GIN)": ("gin", "sum"),
    "Mean (GraphSAGE)": ("sage", "mean"),
    "Max (GraphSAGE-pool)": ("sage-pool", "max"),
}


def small_graph(nodes: int, edges: list[tuple[int, int]], types: str = "") -> Dataset:
    pairs = np.array(edges, dtype=int).reshape(-1, 2)
    return assemble("lesson", np.zeros(nodes, int), pairs, ["-"], [list(types)] if types else [])


def unweighted(graph: Dataset) -> Dataset:
    """The lessons use no edge weights, so their drawings should show none."""
    return replace(graph, edge_weights=None)


def structure(graph: Dataset) -> GraphBatch:
    return whole_graph(graph, Encoding(kind="constant"))


def noise(*shape: int, seed: int = 0) -> Tensor:
    """From a generator of its own: the server's threads share torch's global one."""
    return torch.randn(shape, generator=torch.Generator().manual_seed(seed))


def untrained(module: Module) -> Module:
    module.requires_grad_(False)
    for seed, (name, weight) in enumerate(module.named_parameters()):
        if "norm" not in name:
            weight.copy_(noise(*weight.shape, seed=seed) * (1.5 / weight.shape[-1] ** 0.5))
        elif name.endswith("bias"):
            # Without biases, one GIN layer on equal nodes would see only the sum of the degrees.
            weight.copy_(noise(*weight.shape, seed=seed))
    return module


def image() -> np.ndarray:
    pixels = np.zeros((SIDE, SIDE), np.float32)
    pixels[1:6, 2], pixels[5, 2:5] = 1, 1  # the letter L
    return pixels


def convolve_image(kernel: str) -> np.ndarray:
    weights = torch.tensor(KERNELS[kernel]).float()[None, None]
    return nn.functional.conv2d(torch.tensor(image())[None], weights, padding=1)[0].numpy()


def pixel_graph(cut: float) -> Dataset:
    """Each pixel joined to the eight around it, less a share `cut` of those edges."""
    cells = list(product(range(SIDE), repeat=2))
    edges = [
        (i, j)
        for i, a in enumerate(cells)
        for j, b in enumerate(cells[:i])
        if np.abs(np.subtract(a, b)).max() == 1
    ]
    kept = np.random.RandomState(0).rand(len(edges)) >= cut
    graph = small_graph(len(cells), [edge for edge, keep in zip(edges, kept) if keep])
    return replace(graph, positions=np.array(cells, np.float32)[:, ::-1])


def convolve_graph(graph: Dataset, kernel: str) -> np.ndarray:
    """Neighbours have no left or right, so they all get one weight: the mean of the eight."""
    weights = torch.tensor(KERNELS[kernel]).float()
    own = weights[1, 1]
    shared = (weights.sum() - own) / 8
    x = torch.tensor(image()).reshape(-1, 1)  # [N, 1] a node for each pixel
    neighbours = GINLayer(1, 1).gather(x, structure(graph).edge_index) - x
    return (own * x + shared * neighbours).flatten().numpy()


def gcn_steps(graph: Dataset, x: np.ndarray) -> dict[str, np.ndarray]:
    shape = structure(graph)
    identity = torch.eye(graph.node_count)
    layer = GCNLayer(1, 1)
    layer.requires_grad_(False).lin.weight.fill_(1)
    with_loops = GINLayer(1, 1).gather(identity, shape.edge_index)
    degree_matrix = degrees(identity, shape.edge_index).diag()
    steps = {
        "A": with_loops - identity,
        "A + I": with_loops,
        "D": degree_matrix,
        "Laplacian": degree_matrix - (with_loops - identity),
        "Normalised": layer.gather(identity, shape.edge_index),
        "Product": layer(torch.tensor(x).float()[:, None], shape.edge_index),
    }
    return {name: matrix.numpy() for name, matrix in steps.items()}


def pair(name: str) -> list[Dataset]:
    return [small_graph(len(graph), list(graph.edges), types) for graph, types in PAIRS[name]]


def wl_colours(name: str, rounds: int) -> list[np.ndarray]:
    """Both graphs are refined together, so that a colour means the same in each."""
    (a, a_types), (b, b_types) = PAIRS[name]
    both = small_graph(len(a) + len(b), list(nx.disjoint_union(a, b).edges), a_types + b_types)
    steps = refine(np.array(list(a_types + b_types)), *neighbour_lists(both.edges, both.node_count))
    return np.split(next(islice(steps, rounds, None)), [len(a)])


def tells_apart(name: str, aggregator: str, layers: int) -> bool:
    """Does an untrained model with this many layers give the two graphs different outputs?"""
    model, readout = AGGREGATORS[aggregator]
    encoding = Encoding(kind="labels", types=list("ABC"))
    if layers:
        settings = make_settings(model=model, layers=layers, readout=readout)
        fitted = FittedNetwork(untrained(build_network(settings, 3, 4)).eval(), encoding, settings)
        a, b = map(fitted.outputs, pair(name))
    else:  # only the read-out is left
        inputs = (whole_graph(graph, encoding).x for graph in pair(name))
        a, b = (READOUTS[readout](x, torch.zeros(len(x)).long(), 1).sum(0).numpy() for x in inputs)
    return not np.allclose(a, b, rtol=1e-4, atol=1e-5)


def listening(graph: Dataset, node: int, heads: int) -> pd.DataFrame:
    """The share of `node`'s attention that each sender gets, under each scheme."""
    shape = structure(graph)
    layer = GINLayer(1, 1)
    entries, _ = add_self_loops(shape.edge_index, num_nodes=graph.node_count)
    mine = entries[1] == node
    senders = entries[0, mine].numpy()
    table = pd.DataFrame(index=senders)
    for name, given in (
        ("GIN", None),
        ("MDW-GCN", degree_weights(degrees(shape.x, shape.edge_index))),
    ):
        table[name] = np.asarray(sum_weights(layer, shape, node, given))[senders]
    gat = untrained(GATLayer(8, WIDTH, heads=4))
    _, attention = gat(noise(graph.node_count, 8), shape.edge_index)
    for head in range(heads):
        table[f"GAT head {head + 1}"] = attention[mine, head].numpy()
    return table.sort_index() / table.sum()


def smoothing(graph: Dataset, rounds: int) -> np.ndarray:
    """A random number on each node, then GCN's averaging again and again: [1 + rounds, N]."""
    edge_index = structure(graph).edge_index
    layer = GCNLayer(1, 1)
    states = [torch.rand(graph.node_count, 1, generator=torch.Generator().manual_seed(0))]
    for _ in range(rounds):
        states.append(layer.gather(states[-1], edge_index))
    return torch.cat(states, dim=1).T.numpy()


def smoothed_out(graph: Dataset, start: np.ndarray) -> np.ndarray:
    """Where endless averaging takes a connected graph: the part of `start` along √(1 + degree)."""
    root = np.sqrt(1 + graph.degrees)
    return root * (root @ start) / (root @ root)


class FusionExample(NamedTuple):
    coefficients: np.ndarray  # [K, N]
    plain: list[float]  # the cosine distance of neighbours in the input and in each layer
    fused: list[float]


def fusion(graph: Dataset, depth: int) -> FusionExample:
    """Fusion on GCN's layers. In GIN's, BatchNorm pushes the nodes apart and hides smoothing."""
    x, edge_index = noise(graph.node_count, WIDTH), structure(graph).edge_index
    layers = untrained(nn.ModuleList(GCNLayer(WIDTH, WIDTH, bias=False) for _ in range(depth)))
    stack = run_layers(layers, x, edge_index, fuse=fusion_coefficients)

    def distances(states: list[Tensor]) -> list[float]:
        return [neighbour_distance(h, edge_index) for h in (x, *states)]

    return FusionExample(np.asarray(stack.fusion), distances(stack.states), distances(stack.fused))
