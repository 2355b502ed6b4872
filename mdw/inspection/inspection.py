"""What a model computed on one graph, as arrays, as tables and as a drawing."""

from pkgutil import resolve_name
from typing import NamedTuple

import numpy as np
import pandas as pd

from mdw.datasets.dataset import Dataset
from mdw.tasks.targets import Links, Target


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

    @property
    def logits(self) -> np.ndarray:
        return self.outputs

    @property
    def probabilities(self) -> np.ndarray | None:
        return None if self.target.numeric or isinstance(self.target, Links) else self.predictions

    @property
    def output_names(self) -> list[str]:
        """A link model's outputs are the axes of an embedding, which have no names."""
        names = self.target.names
        return names if len(names) == len(self.bias) else [f"z{i}" for i in range(len(self.bias))]

    @property
    def nodes(self) -> pd.DataFrame:
        """A row for each node: its type, degree, degree weight and fusion coefficients."""
        table = pd.DataFrame({"type": self.graph.shown_types(), "degree": self.graph.degrees})
        if self.graph.names.nodes:
            table.insert(0, "name", self.graph.names.nodes)
        if self.degree_weights is not None:
            table["degree_weight"] = self.degree_weights
        fusion = {
            f"fusion_{k}": c for k, c in enumerate([] if self.fusion is None else self.fusion, 1)
        }
        return table.assign(**fusion).rename_axis("node")

    @property
    def parts(self) -> pd.DataFrame:
        """The contributions: a row for each layer (0 is the input) and node, a column an output."""
        layers, nodes, width = self.contributions.shape
        rows = pd.MultiIndex.from_product([range(layers), range(nodes)], names=["layer", "node"])
        return pd.DataFrame(self.contributions.reshape(-1, width), rows, self.output_names)

    def __repr__(self) -> str:
        said = "" if self.graph.is_network else f", predicts {self.target.say(self.predictions)}"
        return f"<Inspection: {self.graph.node_count} nodes, {len(self.states)} layers{said}>"

    def _repr_html_(self) -> str:
        """For Jupyter. Figures import this module, so the one that draws it is found by name."""
        return resolve_name("mdw.figures.offline:notebook_view")(self)
