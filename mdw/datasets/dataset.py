"""The one shape that every source of graphs is turned into, and its forms for other libraries."""

from typing import TYPE_CHECKING

import numpy as np

from mdw.datasets.graph_data import GraphData

if TYPE_CHECKING:
    import pandas as pd
    from torch_geometric.data import Data


class Dataset(GraphData):
    def to_pyg(self) -> "list[Data]":
        """The graphs as PyG `Data`. x is the node labels one-hot, else attributes, else degrees.

        What else there is goes into `attributes`, `descriptors` (one-hot), `edge_type`,
        `edge_attr` (the type, one-hot), `edge_weight`, `smiles`, and the masks of its own folds.
        """
        from mdw.datasets.pyg import as_pyg  # which imports torch

        degrees = np.unique(self.degrees)
        return [as_pyg(self.graph(index), degrees) for index in range(len(self))]

    def table(self) -> "pd.DataFrame":
        """One row for each graph, or for each node of a network."""
        from mdw.datasets.display import dataset_frame  # which imports pandas, as no worker does

        return dataset_frame(self)

    def _repr_html_(self) -> str:
        from mdw.datasets.display import dataset_html

        return dataset_html(self)
