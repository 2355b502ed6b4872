"""Zachary's karate club, which comes with networkx."""

from dataclasses import replace

import numpy as np

from mdw.datasets.assembly import assemble_network
from mdw.datasets.dataset import Dataset


def karate() -> Dataset:
    import networkx as nx

    club = nx.karate_club_graph()
    sides = [side for _, side in club.nodes(data="club")]
    return replace(
        assemble_network(
            "karate", np.array(club.edges), sides, notes=["The models ignore its edge weights."]
        ),
        source="karate",
        description="Friendships in a karate club, and the side each member took when it split.",
        credit="Zachary 1977, by way of networkx.",
    )
