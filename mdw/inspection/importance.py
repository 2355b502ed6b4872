"""Which nodes decide: each one's Shapley value for a model's outputs.

A node can be absent in two ways: cut out with its edges, or left in place with the mean features.
Each alone misses some rules, so the two sets of values are averaged. Only outputs are needed.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csgraph, csr_array

from mdw.datasets.dataset import Dataset
from mdw.datasets.masked import masked
from mdw.engines.fitted import Ensemble, FittedModel
from mdw.errors import MDWError
from mdw.inspection.results import Importance
from mdw.inspection.shapley import Design, design, in_turn
from mdw.words import counted

# Work is counted in nodes and edges that pass through a model, all fold models together.
USUAL_WORK = 250_000  # as many random orders are taken as fit in this
MOST_WORK = 3_000_000  # where even one pair of orders would pass this, nodes move in patches
AT_ONCE = 300_000  # in one call of a model, which bounds the memory
MOST_PAIRS = 32
FEWEST_PLAYERS, MOST_PLAYERS = 4, 200
STAYS = -1  # in place of a player, for a node that is never absent


class Game(NamedTuple):
    graph: int
    players: np.ndarray  # [N] the player that each of its nodes belongs to, or STAYS
    design: Design

    def present(self) -> np.ndarray:
        """[S, N] the nodes that each coalition has."""
        return self.design.coalitions[:, self.players] | (self.players == STAYS)

    def shares(self, outputs: np.ndarray) -> np.ndarray:
        """[N, C] from the coalitions' outputs. A player's nodes share its value equally."""
        playing = self.players != STAYS
        values = self.design.weights @ outputs / np.bincount(self.players[playing])[:, None]
        return values[self.players] * playing[:, None]


def importance(
    model: FittedModel,
    graph: Dataset,
    node: int | None = None,
    average: Dataset | None = None,
    cuts: Sequence[bool] = (),
) -> Importance:
    """Of one graph's nodes for its outputs, or of a network's nodes for the outputs of `node`.

    The mean features are those of `average`, which is the training data where that is at hand.
    Otherwise they are the graph's own. `cuts` replaces `ways_to_be_absent`, to compare the ways.
    """
    members = model.members if isinstance(model, Ensemble) else [model]
    average = graph if average is None else average
    cuts = cuts or ways_to_be_absent(members[0], graph, average)
    part, nodes, steps = graph, np.arange(graph.node_count), None
    if graph.is_network:
        assert node is not None, "in a network, each node has outputs of its own"
        part, nodes, steps = surroundings(members, graph, node, average)
        node = int(nodes.searchsorted(node))

    step = 2 * len(cuts) * len(members) * (part.node_count + len(part.edges))  # there and back
    most = min(MOST_WORK // step - 1, MOST_PLAYERS)
    if most < min(FEWEST_PLAYERS, part.node_count):
        raise MDWError(
            f"{part.node_count:,} nodes and {len(part.edges):,} edges are too many to find their "
            f"importance to {counted(len(members), 'model')}."
        )
    players = patches(part, most) if steps is None else by_distance(steps, most)
    count = int(players.max()) + 1
    pairs = int(np.clip(USUAL_WORK // (step * (count + 1)), 1, MOST_PAIRS))

    random = np.random.default_rng(0)
    each, ends = [], []
    for member in members:  # each in orders of its own, so that their mean has the least noise
        game = Game(0, players, design(count, pairs, random))
        outputs = np.mean([play(member, part, [game], cut, average, node) for cut in cuts], axis=0)
        each.append(game.shares(outputs))
        ends.append(outputs[[0, -1]])
    by_model = np.zeros((len(members), graph.node_count, each[0].shape[1]))
    by_model[:, nodes] = each
    baseline, outputs = np.mean(ends, axis=0)
    grouped = count < np.count_nonzero(players != STAYS)
    words = baseline_words(graph, cuts)
    return Importance(by_model, baseline, outputs, words, count if grouped else 0)


def quick_importance(
    model: FittedModel, data: Dataset, players: dict[int, np.ndarray], seed: int
) -> np.ndarray:
    """[nodes, C] of the graphs that have `players`, end to end. Fit only for means over graphs.

    A graph gets one order of arrival, which the second way of being absent takes in reverse.
    """
    random, found = np.random.default_rng(seed), []
    turns = {graph: random.permutation(own.max() + 1)[None] for graph, own in players.items()}
    for cut in ways_to_be_absent(model, data.graph(min(players)), data):
        games = [
            Game(graph, players[graph], in_turn(own if cut else own.max() - own))
            for graph, own in turns.items()
        ]
        ends = np.cumsum([len(game.design.coalitions) for game in games])
        outputs = np.split(play(model, data, games, cut, data), ends[:-1])
        found.append(np.concatenate([game.shares(own) for game, own in zip(games, outputs)]))
    return np.mean(found, axis=0)


def ways_to_be_absent(model: FittedModel, graph: Dataset, average: Dataset) -> tuple[bool, ...]:
    """Whether each way cuts. Mean features need a neural network that reads nodes' own features."""
    if (seen := model.trace(graph)) is None and graph.is_network:
        raise MDWError("This model is tied to its whole network, so no node can be left out.")
    if seen is None or average.usual_features in ("degree", "identity"):
        return (True,)
    nobody = masked(graph, np.zeros(1, int), np.zeros(graph.node_count, bool), False, average)
    return (True,) if np.allclose(model.outputs(nobody), seen.outputs) else (True, False)


def baseline_words(graph: Dataset, cuts: Sequence[bool]) -> str:
    whole, part = ("molecule", "atom") if graph.is_molecular else ("graph", "node")
    if not all(cuts):
        return f"a {'network' if graph.is_network else whole} of average {part}s"
    return f"a lone {part}"


def play(
    model: FittedModel,
    data: Dataset,
    games: Sequence[Game],
    cut: bool,
    average: Dataset,
    node: int | None = None,
) -> np.ndarray:
    """The outputs [S, C] for all coalitions of these games, end to end."""
    graphs = np.repeat([g.graph for g in games], [len(g.design.coalitions) for g in games])
    present = np.concatenate([game.present().ravel() for game in games])
    starts = np.append(0, data.sizes[graphs].cumsum())
    width = 0 if data.attributes is None else data.attributes.shape[1]
    work = data.sizes * (1 + width // 64) + np.diff(data.edge_starts)
    call = work[graphs].cumsum() // AT_ONCE
    outputs = []
    for own in np.split(np.arange(len(graphs)), np.flatnonzero(np.diff(call)) + 1):
        flags = present[starts[own[0]] : starts[own[-1] + 1]]
        copies = masked(data, graphs[own], flags, cut, average, node)
        made = model.outputs(copies)
        outputs.append(made if node is None else made[copies.source_nodes == node])
    return np.concatenate(outputs).astype(float)


def patches(graph: Dataset, most: int) -> np.ndarray:
    """Each node's player: itself or, in a large graph, the nearest of some random nodes."""
    count = graph.node_count
    if count <= most:
        return np.arange(count)
    joined = csr_array((np.ones(len(graph.edges)), tuple(graph.edges.T)), (count, count))
    centres = np.random.default_rng(0).choice(count, most - 1, replace=False)
    *_, nearest = csgraph.dijkstra(joined, False, centres, return_predecessors=True, min_only=True)
    return np.unique(nearest, return_inverse=True)[1]  # those that none reaches make one more


def surroundings(
    members: Sequence[FittedModel], network: Dataset, node: int, average: Dataset
) -> tuple[Dataset, np.ndarray, np.ndarray]:
    """The part of a network that decides a node's outputs, its nodes, and their distances.

    It goes a step beyond the layers' reach, so that the nodes within reach keep their degrees.
    Those outer nodes are given the distance inf. If the outputs differ all the same, as they may
    with a user's model, the part is the whole network.
    """
    steps = network.steps_from(node)
    seen = [each for member in members if (each := member.trace(network))]
    reach = max(len(each.states) for each in seen)
    near = steps <= reach + 1
    part = masked(network, np.zeros(1, int), near, True, average)
    place = np.count_nonzero(near[:node])
    if reach and np.allclose(members[0].outputs(part)[place], seen[0].outputs[node], 1e-4, 1e-4):
        return part, np.flatnonzero(near), np.where(steps <= reach, steps, np.inf)[near]
    return network, np.arange(len(steps)), np.minimum(steps, len(steps))


def by_distance(steps: np.ndarray, most: int) -> np.ndarray:
    """The nearest nodes each play alone. The rest play in patches, by their distance."""
    playing = np.flatnonzero(np.isfinite(steps))
    playing = playing[steps[playing].argsort(kind="stable")]
    turns = np.arange(len(playing))
    if len(playing) > most:
        alone = most - min(most // 2, 4)
        rings = np.unique(steps[playing[alone:]], return_inverse=True)[1]
        turns[alone:] = np.minimum(alone + rings, most - 1)
    players = np.full(len(steps), STAYS)
    players[playing] = turns
    return players
