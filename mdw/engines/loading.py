"""From a network's weights to a FittedModel, on the engine that gives its outputs soonest."""

from functools import cache, partial
from typing import TYPE_CHECKING

from mdw.config.settings import Settings
from mdw.engines.choice import not_compiled
from mdw.engines.compiled.cache import compile_now
from mdw.engines.fitted import FittedModel
from mdw.engines.results import Weights
from mdw.tasks.encoding import Encoding

if TYPE_CHECKING:
    from mdw.engines.pytorch.fitted import FittedNetwork


def load_on_torch(
    settings: Settings, encoding: Encoding, weights: Weights, outputs: int
) -> "FittedNetwork":
    from mdw.engines.pytorch.fitted import load_network  # torch takes seconds to load

    return load_network(settings, encoding, weights, outputs)


def load_fitted(
    settings: Settings, encoding: Encoding, weights: Weights, outputs: int
) -> FittedModel:
    """A network that is ready to predict. `outputs` is its target's width.

    A model of whole graphs that the compiled engine trained runs there too.
    """
    on_torch = cache(partial(load_on_torch, settings, encoding, weights, outputs))
    if settings.engine != "compiled" or settings.task != "graph" or not_compiled(settings):
        return on_torch()
    compile_now()
    from mdw.engines.compiled.fitted import FittedCompiled  # a forest shouldn't wait for numba

    return FittedCompiled(settings, encoding, weights, outputs, on_torch)
