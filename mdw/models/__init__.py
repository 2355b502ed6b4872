"""The equations. Axis letters: N nodes, B graphs, K layers, H width, F features, C classes."""

from mdw.models.network import MDWGCN, GraphNetwork, Trace

__all__ = ["MDWGCN", "GraphNetwork", "Trace"]
