"""Dropout, in place."""

import numpy as np

from mdw.engines.compiled.kernels.heads import dropout


class Dropout:
    def __init__(self, rate: float, random: np.random.Generator) -> None:
        self.rate, self.random = rate, random

    def forward(self, values: np.ndarray) -> np.ndarray:
        self.draws = self.random.bit_generator.random_raw(-(-values.size // 4)).view(np.uint16)
        return self.backward(values)

    def backward(self, d: np.ndarray) -> np.ndarray:
        dropout(d.ravel(), self.draws, self.rate)
        return d
