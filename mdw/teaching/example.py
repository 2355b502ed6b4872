"""The tour's worked example: a made-up graph of eight nodes, with numbers to follow on paper.

It is numpy, so that the tour waits for no torch. Tests hold each function to mdw/models.
"""

import numpy as np
from scipy.sparse.csgraph import shortest_path

NAMES = "ABCDEFGH"
A, B, C = range(3)  # the node that listens, the hub, and a node with one neighbour
EDGES = [(0, 1), (0, 2), (0, 3), (1, 4), (1, 5), (1, 6), (1, 7)]
STATES = np.array([1.0, 3, 5, 2, 4, 0, 6, 1])
PARAMETER = 2

# GCN's averaging is the everyday one only where all degrees are equal, as on a ring.
RING_STATES = np.array([1.0, 5, 0, 6, 2, 4])

# Fusion compares directions, so it needs two numbers on each node, and a parameter for each.
# These are chosen so that the third layer points away from the others.
PAIRS = np.column_stack([STATES, np.ones(len(NAMES))])
PAIR_PARAMETERS = np.array([[0.1, 0.03], [0.07, 0.26], [0.005, 0.14]])


def adjacency() -> np.ndarray:
    matrix = np.zeros((len(NAMES), len(NAMES)))
    matrix[tuple(zip(*EDGES))] = 1
    return matrix + matrix.T


def neighbours(node: int) -> list[int]:
    return np.flatnonzero(adjacency()[node]).tolist()


def degrees() -> np.ndarray:
    return adjacency().sum(axis=1)


def degree_weights() -> np.ndarray:
    return 1 + degrees()


def sums(states: np.ndarray) -> np.ndarray:
    """GIN's: each node's own state and its neighbours'."""
    return states + adjacency() @ states


def after_layer() -> np.ndarray:
    return PARAMETER * sums(STATES)


def layers_to_reach(node: int) -> np.ndarray:
    """For each node, the first layer in which its state affects this node's."""
    return shortest_path(adjacency(), indices=node).astype(int)


def averaged(rounds: int) -> np.ndarray:
    """GCN's averaging on the ring, again and again."""
    states = RING_STATES
    for _ in range(rounds):
        states = (np.roll(states, 1) + states + np.roll(states, -1)) / 3
    return states


def layer_states(node: int) -> np.ndarray:
    """This node's pair of numbers after each of MDW-GCN's layers: [K, 2]."""
    states, found = PAIRS, []
    for parameters in PAIR_PARAMETERS:
        states = parameters * sums(degree_weights()[:, None] * states)
        found.append(states[node])
    return np.array(found)


def fusion_coefficients(layers: np.ndarray) -> np.ndarray:
    """The cosine of each layer's state with their total: [K, H] to [K]."""
    total = layers.sum(axis=0)
    return layers @ total / (np.linalg.norm(layers, axis=1) * np.linalg.norm(total))
