"""Shapley values (Shapley 1953): what each player adds, on average, to those who came before.

Nothing here knows of graphs. A design says which coalitions to ask about, and how to weigh the
answers. The first coalition is always nobody, and the last everybody.
"""

from math import comb
from typing import NamedTuple

import numpy as np


class Design(NamedTuple):
    coalitions: np.ndarray  # [S, players] True for those who take part
    weights: np.ndarray  # [players, S]; the Shapley values are weights @ the coalitions' worths


def exact(players: int) -> Design:
    """All 2^players coalitions."""
    coalitions = (np.arange(2**players)[:, None] >> np.arange(players) & 1).astype(bool)
    others = coalitions.sum(axis=1) - coalitions.T  # [players, S]
    chance = 1 / np.array([players * comb(players - 1, k) for k in range(players)])
    return Design(coalitions, np.where(coalitions.T, 1, -1) * chance[others])


def in_turn(turns: np.ndarray) -> Design:
    """The players arrive one by one. `turns` [orders, players] says when each does.

    In every order the gains add up to everybody's worth less nobody's, so the estimates do too.
    """
    players = turns.shape[1]
    arrived = np.arange(players + 1)
    coalitions = turns[:, None, :] < arrived[:, None]  # [orders, players + 1, players]
    when = turns.T[:, :, None]
    weights = (arrived == when + 1).astype(float) - (arrived == when)
    return Design(coalitions.reshape(-1, players), weights.reshape(players, -1) / len(turns))


def design(players: int, pairs: int, random: np.random.Generator) -> Design:
    """Random orders and their reverses, which cancel much noise. Exact if that costs no more."""
    if 2**players <= 2 * pairs * (players + 1):
        return exact(players)
    turns = random.permuted(np.tile(np.arange(players), (pairs, 1)), axis=1)
    return in_turn(np.vstack([turns, players - 1 - turns]))
