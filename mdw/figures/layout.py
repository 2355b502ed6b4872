"""Where to put a graph's nodes, and which to show when there are too many."""

from functools import lru_cache

import networkx as nx
import numpy as np

from mdw.datasets.dataset import Dataset

MAX_DRAWN_NODES = 150
NETWORK_NODES = 40  # of a single network: few enough to read
MAX_DRAWN_EDGES = 3000
SPACING = 70  # between near neighbours, in the drawing's units
MOLECULE_DEGREE, MOLECULE_EDGES = 4, 1.3  # at most: a node's neighbours, and edges for each node
STRETCH = 1.2  # where edges have types or weights, which need room between the nodes


def nearest_nodes(graph: Dataset, centre: int | None, limit: int = MAX_DRAWN_NODES) -> np.ndarray:
    """All nodes of a graph that can be drawn, else those nearest `centre` or the largest hub."""
    if graph.node_count <= max(limit, MAX_DRAWN_NODES) and len(graph.edges) <= MAX_DRAWN_EDGES:
        return np.arange(graph.node_count)
    centre = int(graph.degrees.argmax()) if centre is None else centre
    steps = graph.steps_from(centre)
    nodes = np.argsort(steps, kind="stable")[: min(limit, np.isfinite(steps).sum())]
    while len(edges_among(graph, nodes)) > MAX_DRAWN_EDGES:
        nodes = nodes[: len(nodes) * 3 // 4]
    return np.sort(nodes)


def edges_among(graph: Dataset, nodes: np.ndarray) -> np.ndarray:
    return graph.edges[np.isin(graph.edges, nodes).all(axis=1)]


def positions(graph: Dataset, nodes: np.ndarray) -> dict[int, np.ndarray]:
    """The same places every time, so that a drawing never jumps."""
    given = graph.positions
    if given is None and graph.smiles:
        from mdw.datasets.chemistry import coordinates  # RDKit is slow to load

        given = coordinates(graph)
    if given is not None:
        places = dict(zip(nodes.tolist(), spaced(given[nodes].astype(float))))
    else:
        places = place(tuple(nodes.tolist()), tuple(map(tuple, edges_among(graph, nodes).tolist())))
    plain = graph.edge_labels is None and graph.edge_weights is None
    return places if plain else {node: STRETCH * point for node, point in places.items()}


@lru_cache(maxsize=256)
def place(nodes: tuple[int, ...], edges: tuple[tuple[int, int], ...]) -> dict[int, np.ndarray]:
    """Lay out each connected piece, and set the pieces in rows, largest first."""
    graph = nx.Graph()
    graph.add_nodes_from(nodes)
    graph.add_edges_from(edges)
    pieces = [sorted(p) for p in sorted(nx.connected_components(graph), key=len, reverse=True)]
    shapes = [place_piece(graph, piece) for piece in pieces]
    row_width = max(shapes[0][:, 0].max(), 2 * SPACING * len(nodes) ** 0.5)
    places: dict[int, np.ndarray] = {}
    x = y = row_height = 0.0
    for piece, shape in zip(pieces, shapes):
        width, height = shape.max(axis=0) + SPACING
        if x + width - SPACING > row_width:
            x, y, row_height = 0.0, y + row_height, 0.0
        places.update(zip(piece, shape + np.array([x, y])))
        x = x + width
        row_height = max(row_height, height)
    return places


def place_piece(graph: nx.Graph, nodes: list[int]) -> np.ndarray:
    if len(nodes) < 3:
        return np.array([[0.0, 0.0], [SPACING, 0.0]])[: len(nodes)]
    piece = nx.Graph(graph.subgraph(nodes))
    start = nx.spring_layout(piece, seed=0) if len(nodes) > 60 else None
    found = nx.kamada_kawai_layout(piece, pos=start)
    points = tidied(np.array([found[node] for node in nodes]))
    edges = np.searchsorted(nodes, np.array(piece.edges))
    if shaped_like_molecule(edges, len(nodes)) and crossings(points, edges):
        # Springs can settle with one ring folded over another. RDKit lays rings out whole.
        from mdw.datasets.chemistry import laid_out  # RDKit is slow to load

        skeleton = ("C",) * len(nodes), tuple((a, b, "single") for a, b in edges.tolist())
        return min(points, tidied(laid_out(skeleton)), key=lambda each: crossings(each, edges))
    return points


def shaped_like_molecule(edges: np.ndarray, nodes: int) -> bool:
    """By its edges alone, since many sets of molecules don't name their elements."""
    highest = int(np.bincount(edges.ravel()).max())
    return highest <= MOLECULE_DEGREE and len(edges) <= MOLECULE_EDGES * nodes


def crossings(points: np.ndarray, edges: np.ndarray) -> int:
    """Two edges cross if each has its ends on both sides of the other."""
    start, end = points[edges[:, 0]], points[edges[:, 1]]
    across = (end - start)[:, ::-1] * [-1, 1]
    sides = [((tip - start[:, None]) * across[:, None]).sum(axis=2) for tip in (start, end)]
    straddles = sides[0] * sides[1] < 0
    return int((straddles & straddles.T).sum()) // 2


def tidied(points: np.ndarray) -> np.ndarray:
    points = points - points.mean(axis=0)
    points = points @ np.linalg.svd(points, full_matrices=False)[2].T  # the long side across
    return spaced(without_overlap(spaced(points)))


def without_overlap(points: np.ndarray) -> np.ndarray:
    """Nodes with the same neighbours land on top of each other. Nudge such pairs apart."""
    points = points + np.random.RandomState(0).uniform(-0.5, 0.5, points.shape)
    for _ in range(40):
        away = points[:, None] - points
        gaps = np.linalg.norm(away, axis=2, keepdims=True) + 1e-9
        points += (away / gaps * np.maximum(0.9 * SPACING - gaps, 0)).sum(axis=1) / 3
    return points


def spaced(points: np.ndarray) -> np.ndarray:
    gaps = np.linalg.norm(points[:, None] - points, axis=2) + np.diag([np.inf] * len(points))
    points *= SPACING / max(np.median(gaps.min(axis=1)), 0.02)
    return points - points.min(axis=0)
