"""What a model has learned: the substructures whose nodes have the most importance."""

import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import pandas as pd
import safetensors.numpy
from rdkit import Chem
from scipy.sparse import csr_array
from scipy.special import stdtrit

from mdw.datasets.dataset import Dataset
from mdw.datasets.refinement import colours_of, renumber
from mdw.disk import write_whole
from mdw.errors import MDWError
from mdw.inspection.edits import among
from mdw.inspection.importance import patches, quick_importance
from mdw.inspection.patterns import Described, Traits, example, matches, searchable, traits_of
from mdw.inspection.results import Substructure, Substructures
from mdw.store.checksums import BROKEN
from mdw.store.models import fold_model
from mdw.store.run import Run
from mdw.tasks.targets import Contrast

ROWS = 15
MOST_GRAPHS = 5000
MOST_WORK = 20_000_000  # nodes and edges that pass through a model, for each way of being absent
MOST_PLAYERS = 40  # in one graph
MOST_SHARED = 0.5  # of a row's occurrences may hold a decisive node of the rows above it
KEPT = "importance-1.safetensors"  # in the run's folder. The number is the method's version
SURVEYING = threading.Lock()  # so that a class that opens the table together makes it once

Progress = Callable[[int, int], None]  # the graphs that are done, and all


class Survey(NamedTuple):
    """Held-out graphs, each with its nodes' importance to the fold model that never saw it."""

    described: Described
    graphs: np.ndarray  # their numbers in the run's dataset
    folds: np.ndarray  # [graphs]
    values: np.ndarray  # [nodes, C]; a hydrogen's is with its atom

    def towards(self, contrast: Contrast) -> np.ndarray:
        """Each node's importance beyond its fold's median, which a node has just by being there."""
        heavy, values = self.described.heavy, self.values @ contrast.weights
        folds = self.folds[self.described.data.graph_of_node]
        typical = pd.Series(values[heavy]).groupby(folds[heavy]).median()
        return (values - typical[folds].to_numpy()) * heavy


def survey_of(run: Run, progress: Progress | None = None) -> Survey:
    """It takes seconds, so it is kept with the run until any of the run's files changes."""
    if run.settings.task != "graph":
        raise MDWError("Substructures are compared across graphs, and this run is on one network.")
    stamp = run.summary.stamp
    with suppress(*BROKEN):
        return stored_survey(run, stamp)
    with SURVEYING:
        with suppress(*BROKEN):  # somebody else may have made it meanwhile
            return stored_survey(run, stamp)
        arrays = surveyed(run, progress) | {"stamp": np.frombuffer(stamp.encode(), np.uint8)}
        with suppress(OSError):  # the folder may be read-only
            write_whole(run.folder / KEPT, safetensors.numpy.save(arrays), durable=False)
    return as_survey(run, arrays)


@lru_cache(maxsize=4)
def stored_survey(run: Run, stamp: str) -> Survey:
    arrays = safetensors.numpy.load((run.folder / KEPT).read_bytes())
    if arrays["stamp"].tobytes() != stamp.encode():
        raise ValueError
    return as_survey(run, arrays)


def as_survey(run: Run, arrays: dict[str, np.ndarray]) -> Survey:
    traits = Traits(*(arrays[name] for name in Traits._fields))
    described = Described(run.dataset.subset(arrays["graphs"]), traits)
    return Survey(described, arrays["graphs"], arrays["folds"], arrays["values"])


def sample_of(run: Run) -> dict[int, int]:
    """As many held-out graphs as the limits allow, in order, each with its fold."""
    data = run.dataset
    folds = {int(graph): fold for fold in run.finished() for graph in run.split(fold).test}
    if not folds:
        raise MDWError(f"Run {run.id} has no finished fold yet.")
    work = (data.sizes + np.diff(data.edge_starts)) * (data.sizes.clip(max=MOST_PLAYERS) + 1.0)
    graphs = np.random.default_rng(0).permutation(sorted(folds))
    graphs = graphs[work[graphs] <= MOST_WORK / 10][:MOST_GRAPHS]
    if not len(graphs := graphs[work[graphs].cumsum() <= MOST_WORK]):
        raise MDWError(f"The graphs of {data.name} are too large to search for substructures.")
    return {graph: folds[graph] for graph in sorted(graphs.tolist())}


def surveyed(run: Run, progress: Progress | None) -> dict[str, np.ndarray]:
    data, sample = run.dataset, sample_of(run)
    traits: dict[int, Traits] = {}
    values: dict[int, np.ndarray] = {}
    for fold in sorted(set(sample.values())):
        if progress:
            progress(len(values), len(sample))
        players = {}
        for index in (graph for graph in sample if sample[graph] == fold):
            traits[index] = traits_of(graph := data.graph(index))
            heavy, place = np.unique(traits[index].owner, return_inverse=True)
            few = len(heavy) <= MOST_PLAYERS
            players[index] = place if few else patches(among(graph, heavy), MOST_PLAYERS)[place]
        found = quick_importance(fold_model(run, fold), data, players, fold)
        values |= zip(players, np.split(found, data.sizes[list(players)].cumsum()[:-1]))
    graphs = np.array(list(sample))
    arrays = dict(zip(Traits._fields, map(np.concatenate, zip(*map(traits.__getitem__, sample)))))
    sizes = data.sizes[graphs]
    arrays["owner"] += (sizes.cumsum() - sizes).repeat(sizes)
    arrays["values"] = np.zeros((sizes.sum(), run.target.width), np.float32)
    np.add.at(arrays["values"], arrays["owner"], np.concatenate([values[g] for g in sample]))
    return arrays | {"graphs": graphs, "folds": np.array(list(sample.values()))}


class Neighbourhood(NamedTuple):
    rank: float
    radius: int
    centres: np.ndarray
    members: csr_array  # a row of nodes for each node of the survey


def candidates(survey: Survey, values: np.ndarray) -> Iterator[Neighbourhood]:
    """Every neighbourhood that is common enough, ranked by effect × √(graphs / nodes).

    Here the effect is the median over graphs. A large freak in a few of them would otherwise beat
    what decides most.
    """
    described, data = survey.described, survey.described.data
    least = int(np.clip(len(data) // 30, 2, 10))  # a rarer one's mean says little about the model
    for radius, colours, members in described.neighbourhoods():
        colours = colours_of([colours, described.traits.hydrogens], len(colours))
        table = {"colour": colours, "graph": data.graph_of_node, "effect": members @ values}
        nodes = pd.DataFrame(table | {"size": members.sum(axis=1)}).query("size > 0")
        kinds = nodes.groupby(["colour", "graph"]).mean().groupby("colour")
        usual, graphs, centres = kinds.median(), kinds.size(), nodes.groupby("colour").indices
        ranks = usual.effect.abs() * np.sqrt(graphs / usual["size"])
        for colour, rank in ranks[(graphs >= least) & (ranks > 0)].items():
            yield Neighbourhood(rank, radius, nodes.index.to_numpy()[centres[colour]], members)


def leading_substructures(survey: Survey, contrast: Contrast) -> Substructures:
    """The highest in rank, without those that are mostly variants of the ones above them."""
    values = survey.towards(contrast)
    taken, rows = np.zeros(len(values), bool), []
    for each in sorted(candidates(survey, values), key=lambda each: -each.rank):
        members = each.members[each.centres]
        if np.mean(members @ taken > 0) > MOST_SHARED:
            continue
        taken[decisive_nodes(members, values)] = True
        name = survey.described.words(int(each.centres[0]), each.radius)
        rows.append(measured(survey, values, name, members))
        if len(rows) == ROWS:
            break
    return Substructures(rows, len(survey.graphs), contrast)


def decisive_nodes(members: csr_array, values: np.ndarray) -> np.ndarray:
    """In each occurrence, those that give at least an even share of its effect."""
    sizes = np.diff(members.indptr)
    share = np.repeat(members @ values / sizes, sizes)
    return members.indices[values[members.indices] * np.sign(share) >= np.abs(share)]


def asked_substructures(
    survey: Survey, contrast: Contrast, patterns: Mapping[str, Chem.Mol]
) -> Substructures:
    """A row for each named pattern, even if no graph has it."""
    data, values, rows = survey.described.data, survey.towards(contrast), []
    owner = survey.described.traits.owner
    graphs = searchable_graphs(data)
    for name, pattern in patterns.items():
        found = [
            np.unique(owner[first + np.array(match)])
            for first, graph in zip(data.node_starts, graphs)
            for match in matches(graph, pattern)
        ]
        if not found:
            rows.append(Substructure(name, np.nan, np.nan, np.nan, []))
            continue
        nodes, starts = np.concatenate(found), np.cumsum([0, *map(len, found)])
        members = csr_array((np.ones(len(nodes)), nodes, starts), (len(found), len(values)))
        rows.append(measured(survey, values, name, members))
    return Substructures(rows, len(data), contrast)


@lru_cache(maxsize=1)  # a user asks about one pattern after another
def searchable_graphs(data: Dataset) -> list[Chem.Mol]:
    return [searchable(data.graph(index)) for index in range(len(data))]


def measured(survey: Survey, values: np.ndarray, name: str, members: csr_array) -> Substructure:
    """`members` has a row of nodes for each occurrence."""
    data = survey.described.data
    owners = data.graph_of_node[members.indices[members.indptr[:-1]]]
    occurrences = pd.DataFrame({"graph": owners, "effect": members @ values})
    effects = occurrences.groupby("graph").effect.mean()
    mean = float(effects.mean())
    margin = margin_of(effects.to_numpy(), survey.folds[effects.index])
    strongest = occurrences.sort_values("effect", ascending=mean < 0).drop_duplicates("graph")
    places = []
    for row, graph in strongest.graph.items():
        nodes = members.indices[members.indptr[row] : members.indptr[row + 1]]
        places.append((graph, nodes[np.argsort(-mean * values[nodes])] - data.node_starts[graph]))
    graph, own = places[len(places) // 2]  # a typical one
    drawn = example(data.graph(graph), own)
    places = [(int(survey.graphs[graph]), own) for graph, own in places]
    return Substructure(name, mean, mean - margin, mean + margin, places, *drawn)


def margin_of(effects: np.ndarray, folds: np.ndarray) -> float:
    """Half a 95% interval of the mean. Graphs of one fold share a model, so they count as one.

    With fewer than three folds there are too few of those, and each graph counts.
    """
    clusters = renumber(folds) if len(set(folds)) > 2 else np.arange(len(effects))
    sums = np.bincount(clusters, effects - effects.mean())
    if (count := len(sums)) < 2:
        return np.nan
    error = np.sqrt(np.square(sums).sum() * count / (count - 1)) / len(effects)
    return float(stdtrit(count - 1, 0.975) * error)
