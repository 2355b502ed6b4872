"""The equations, as plain PyG.

Axis letters: N nodes, E edges, B graphs, K layers, H width, F features, C outputs, T edge types.

A layer is made as `Layer(in_channels, out_channels, edge_types=0, last=False, norm=…)`, and
called as `layer(x, edge_index, edge_weight=None, edge_type=None)`.

- It maps states [N, F] to [N, H]. The first layer's x may be a sparse tensor.
- Messages go from row 0 of edge_index to row 1. There are no self loops in it.
- A `last` layer gives a model's outputs, so it ends without an activation.
- `norm` puts a BatchNorm before each activation, in place of the bias. It starts as the layer was
  published: on in GIN, and off in the others. Those never normalise a `last` layer.
- A layer with attention returns that too: [E + N, heads], for the edges and then the self loops.
- If its neighbours meet in a weighted sum, that sum is its method `gather`, which pages can show.

A layer knows nothing of degree weights, residual connections or fusion. Those act on what goes into
it and on what comes out (stack.py), so they combine with any layer.
"""

from mdw.models.gat import GATLayer
from mdw.models.gcn import GCNLayer
from mdw.models.gin import GINLayer
from mdw.models.network import MDWGCN, GraphNetwork, Trace
from mdw.models.node_network import NodeNetwork
from mdw.models.sage import SAGELayer, SAGEPoolLayer

LAYERS = {
    "GCNLayer": GCNLayer,
    "GINLayer": GINLayer,
    "SAGELayer": SAGELayer,
    "SAGEPoolLayer": SAGEPoolLayer,
    "GATLayer": GATLayer,
}

__all__ = ["MDWGCN", "GraphNetwork", "NodeNetwork", "Trace"]
