"""Importance as an algorithm for PyG's Explainer."""

from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch_geometric.data import Data
from torch_geometric.explain import Explanation
from torch_geometric.explain.algorithm import ExplainerAlgorithm
from torch_geometric.explain.config import MaskType, ModelMode, ModelTaskLevel

from mdw.engines.pytorch.user_module import UserModule
from mdw.errors import MDWError
from mdw.inspection.importance import importance


class ShapleyExplainer(ExplainerAlgorithm):
    """Each node's importance as the `node_mask`, for one graph or one node's `index`.

    It needs `node_mask_type="object"` and no edge mask. A value is positive where the node speaks
    for the target class, against the mean of the other classes; in regression, for a higher output.

    >>> from torch_geometric.explain import Explainer
    >>> data = mdw.load_dataset("generated-hubs").to_pyg()[0]
    >>> model = mdw.models.MDWGCN(data.num_features, 8, 2, 2)
    >>> kind = dict(mode="multiclass_classification", task_level="graph", return_type="raw")
    >>> explain = Explainer(model, mdw.ShapleyExplainer(), "model", kind, node_mask_type="object")
    >>> explain(data.x, data.edge_index).node_mask.shape == (data.num_nodes, 1)
    True
    """

    def supports(self) -> bool:
        masks = self.explainer_config.node_mask_type, self.explainer_config.edge_mask_type
        is_of_edges = self.model_config.task_level == ModelTaskLevel.edge
        return masks == (MaskType.object, None) and not is_of_edges

    def forward(
        self,
        model: nn.Module,
        x: Tensor,
        edge_index: Tensor,
        *,
        target: Tensor,
        index: Tensor | None = None,
        **fields: Any,
    ) -> Explanation:
        fitted = UserModule(model, Data(x, edge_index, **fields))
        node = None
        if fitted.graph.is_network:
            if index is None or index.numel() != 1:
                raise MDWError("Give the index of one node to explain.")
            node = int(index)
        values = importance(fitted, fitted.graph, node).values
        weights = self.towards(target.flatten()[node or 0], fitted.width)
        return Explanation(node_mask=torch.tensor(values @ weights).float().to(x.device)[:, None])

    def towards(self, target: Tensor, width: int) -> np.ndarray:
        mode = self.model_config.mode
        if mode == ModelMode.multiclass_classification:
            return np.where(np.arange(width) == int(target), 1, -1 / max(width - 1, 1))
        if width > 1:
            raise MDWError(f"This model has {width} outputs. mdw.inspect_graph explains them all.")
        return np.array([-1.0 if mode == ModelMode.binary_classification and not target else 1.0])
