"""Zachary's karate club, which comes with networkx."""

import numpy as np

from mdw.datasets.assembly import assemble_network
from mdw.datasets.dataset import Dataset


def karate() -> Dataset:
    import networkx as nx

    club = nx.karate_club_graph()
    sides = [side for _, side in club.nodes(data="club")]
    edges = np.array(list(club.edges(data="weight")))
    return assemble_network(
        "karate", edges[:, :2], sides, edge_weights=edges[:, 2].astype(float)
    ).with_origin(
        source="karate",
        description="Friendships in a karate club, weighted by how many settings the two met in, "
        "and the side each member took when it split.",
        credit="Zachary 1977, by way of networkx.",
    )
