"""What a model computed on one graph."""

from typing import NamedTuple

import numpy as np

from mdw.datasets.dataset import Dataset
from mdw.tasks.targets import Links, Target

DEAD = 0.9  # the share of silent units from which a layer counts as dead


def padded(states: list[np.ndarray], nodes: int) -> np.ndarray:
    """[K, N, H] from layers of any widths."""
    whole = np.zeros((len(states), nodes, max((h.shape[1] for h in states), default=0)), np.float32)
    for row, h in zip(whole, states):
        row[:, : h.shape[1]] = h
    return whole


def entries_in(graph: Dataset) -> np.ndarray:
    """[entries, 2] the receivers and senders of A + I: each edge both ways, then the self loops."""
    both_ways = np.hstack([graph.edges[:, ::-1], graph.edges]).reshape(-1, 2)
    return np.r_[both_ways, np.c_[: graph.node_count, : graph.node_count]]


class Inspection(NamedTuple):
    """What a model doesn't compute is None. In the node and link tasks each node has outputs.

    The contributions and the bias add up to the outputs. A whole model of the user's has no layers
    to see: its states are empty, and its outputs stand in the bias.
    """

    outputs: np.ndarray  # [C], or [N, C]: logits, or numbers in the target's units
    predictions: np.ndarray  # probabilities, or the same numbers
    states: np.ndarray  # [K, N, H]; a narrower last layer is padded with zeros
    degree_weights: np.ndarray | None  # [N]
    fusion: np.ndarray | None  # [K, N]
    attention: list[np.ndarray]  # for GAT, K of [entries, heads]
    entries: np.ndarray  # [entries, 2] the receiver and sender of each entry of A + I
    contributions: np.ndarray  # [1 + K, N, C], the input first
    bias: np.ndarray  # [C]
    graph: Dataset
    target: Target
    widths: tuple[int, ...] = ()  # of the layers, without the padding

    @staticmethod
    def of_outputs(
        outputs: np.ndarray, predictions: np.ndarray, graph: Dataset, target: Target
    ) -> "Inspection":
        """Of a model whose inside can't be seen."""
        count = graph.node_count
        return Inspection(
            outputs=outputs,
            predictions=predictions,
            states=padded([], count),
            degree_weights=None,
            fusion=None,
            attention=[],
            entries=entries_in(graph),
            contributions=np.zeros((0, count, outputs.shape[-1])),
            bias=outputs,
            graph=graph,
            target=target,
        )

    @property
    def logits(self) -> np.ndarray:
        return self.outputs

    @property
    def probabilities(self) -> np.ndarray | None:
        return None if self.target.numeric or isinstance(self.target, Links) else self.predictions

    @property
    def output_names(self) -> list[str]:
        """A link model's outputs are the axes of an embedding, which have no names."""
        names, width = self.target.names, self.outputs.shape[-1]
        return names if len(names) == width else [f"z{i}" for i in range(width)]

    @property
    def dead(self) -> list[bool]:
        """For each layer: are all its units, or nearly all, zero at every node of this graph?"""
        on = (np.abs(self.states) > 0).any(axis=1).sum(axis=1)  # a removed node's NaN is not on
        return (on <= (1 - DEAD) * np.array(self.widths)).tolist()

    def heads_in(self, layer: int) -> int:
        """A last layer that gives the outputs has one attention head, whatever the others have."""
        return self.attention[layer - 1].shape[1] if self.attention else 0

    def attention_of(self, layer: int, head: int) -> np.ndarray:
        """For each entry of A + I. A layer that lacks this head gives its last."""
        return self.attention[layer - 1][:, min(head, self.heads_in(layer) - 1)]

    def __repr__(self) -> str:
        said = "" if self.graph.is_network else f", predicts {self.target.say(self.predictions)}"
        return f"<Inspection: {self.graph.node_count} nodes, {len(self.states)} layers{said}>"
