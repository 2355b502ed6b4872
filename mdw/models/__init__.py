"""The equations. Axis letters: N nodes, B graphs, K layers, H width, F features, C classes."""

from mdw.models.network import MDWGCN, GraphNetwork, Trace
from mdw.models.node_network import NodeNetwork

__all__ = ["MDWGCN", "GraphNetwork", "NodeNetwork", "Trace"]
