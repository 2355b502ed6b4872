"""What looking inside a model gives, as plain data. Figures draw these, and run no model."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from mdw.datasets.dataset import Dataset
from mdw.engines.inspection import Inspection
from mdw.inspection.edits import among
from mdw.inspection.importance import Importance
from mdw.inspection.selection import Selection
from mdw.store.run import Run
from mdw.tasks.encoding import Encoding
from mdw.tasks.targets import Contrast

SHOWN = 3  # motifs in a row
Ranges = dict[str, tuple[float, float]]  # the low and high of each quantity


class Timeline(NamedTuple):
    """One graph through one fold's network, at every stored epoch."""

    selection: Selection
    run: Run | None  # None for a single pass, of any model
    seen: dict[int | None, Inspection]  # by epoch. None is the one that validation chose
    ranges: Ranges
    contrast: Contrast | None  # of the graph task
    reads_input: bool  # does the input have a contribution of its own?
    importance: Importance | None = None  # if given, it takes the read-out's place

    @property
    def depth(self) -> int:
        return len(self.seen[None].states)


class Motif(NamedTuple):
    mean: float  # of its centres' contributions, or of the unit's values
    places: np.ndarray  # [occurrences, 2] graph and node, the strongest first
    folds: int  # that held out a graph with it
    agreeing: int  # those of them in which its mean has the same sign

    @property
    def graphs(self) -> int:
        return len(np.unique(self.places[:, 0]))


class Motifs(NamedTuple):
    high: list[Motif]  # those that rank highest with a mean above zero, in order
    low: list[Motif]  # the same below zero
    searched: int  # graphs
    least: int  # graphs that a neighbourhood must be in


class Highlights(NamedTuple):
    """What an export shows of the inside of one run."""

    timeline: Timeline
    motifs: dict[int, Motifs]  # by layer
    encoding: Encoding


def around_zero(values: np.ndarray) -> tuple[float, float]:
    limit = float(np.nanmax(np.abs(values))) or 1
    return -limit, limit


def shared(each: list[Ranges]) -> list[Ranges]:
    """Runs side by side get one scale for their coefficients. Their states differ too widely."""
    ends = [end for own in each for end in own.get("fusion", ())]
    return [own | {"fusion": (min(ends), max(ends))} for own in each] if ends else each


def example(data: Dataset, motif: Motif, radius: int, encoding: Encoding) -> tuple[Dataset, int]:
    """A motif's strongest occurrence and its centre, without features that its colour ignores."""
    index, centre = motif.places[0]
    graph = data.graph(index)
    steps = graph.steps_from(centre, most=radius)
    nodes = np.flatnonzero(steps <= radius)
    part = among(graph.with_edges(steps[graph.edges].min(axis=1) < radius), nodes)
    part = replace(
        part,
        smiles=[],
        positions=None,
        edge_weights=None,
        node_labels=part.node_labels if encoding.types else None,
        edge_labels=part.edge_labels if encoding.edge_types else None,
        descriptors=part.descriptors if encoding.descriptors else None,
    )
    if encoding.degrees:  # the outer nodes have lost edges, so their degrees become their types
        degrees = graph.degrees[nodes, None]
        spelled = [str(degree) for degree in range(degrees.max() + 1)]
        part = replace(part, node_labels=degrees, node_types=spelled).with_names(node_types={})
    return part, int(np.searchsorted(nodes, centre))
