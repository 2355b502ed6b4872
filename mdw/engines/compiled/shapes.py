"""How wide a model's layers and outputs are."""

from mdw.engines.compiled.storage import padded
from mdw.engines.learner import Problem


class Shapes:
    def __init__(self, problem: Problem) -> None:
        settings = problem.settings
        self.depth, self.hidden = settings.layers, settings.hidden
        self.outputs = settings.embedding if settings.task == "link" else problem.outputs
        self.has_heads = settings.task == "graph" or settings.reads_all
        self.padded = padded(max(self.hidden, self.width(self.depth)))  # of every layer's arrays

    def is_last(self, level: int) -> bool:
        """Does this layer give the model's outputs? Then it has no activation."""
        return level == self.depth and not self.has_heads

    def width(self, level: int) -> int:
        return self.outputs if self.is_last(level) else self.hidden
