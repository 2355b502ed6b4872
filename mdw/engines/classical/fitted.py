"""The classical models as FittedModels. They have no layers, and so no trace."""

from dataclasses import dataclass
from itertools import islice

import numpy as np

from mdw.config.settings import Settings
from mdw.datasets.assembly import joined
from mdw.datasets.dataset import Dataset
from mdw.datasets.masked import Masked
from mdw.engines.classical.fit import candidates
from mdw.engines.classical.fitting import ClassicalProblem
from mdw.engines.classical.forest import ask_forest, counts_among, morgan_counts
from mdw.engines.results import Weights
from mdw.errors import MDWError
from mdw.tasks.encoding import Encoding


class WithoutLayers:
    def predict(self, graphs: Dataset) -> np.ndarray:
        raise NotImplementedError

    def outputs(self, graphs: Dataset) -> np.ndarray:
        return self.predict(graphs)

    def trace(self, graph: Dataset) -> None:
        return None


@dataclass(eq=False)
class FittedForest(WithoutLayers):
    trees: Weights

    def predict(self, graphs: Dataset) -> np.ndarray:
        if isinstance(graphs, Masked):
            return ask_forest(self.trees, counts_among(graphs))
        if not graphs.smiles:
            raise MDWError("Forest predicts molecules. Give them as SMILES or in an SDF.")
        return ask_forest(self.trees, morgan_counts(tuple(graphs.smiles)))


@dataclass(eq=False)
class Refitted(WithoutLayers):
    """A model that stores nothing. It is fitted again to predict, which repeats exactly."""

    problem: ClassicalProblem
    candidate: int  # the one that validation chose, counting from 0

    def predict(self, graphs: Dataset) -> np.ndarray:
        problem = self.problem
        items = np.arange(graphs.node_count)  # a network is the one it was fitted on
        if not graphs.is_network:
            check_inputs(graphs, problem.settings, problem.encoding)
            items = len(problem.dataset) + np.arange(len(graphs))
            problem = problem._replace(dataset=joined(problem.dataset, graphs))
        return next(islice(candidates(problem), self.candidate, None)).fit().predict(items)


def check_inputs(new: Dataset, settings: Settings, encoding: Encoding) -> None:
    """Without these it would be another model than the one that was tested."""
    uses_descriptors = settings.uses("descriptors") and encoding.descriptors
    uses_edge_types = settings.uses("edge_types") and encoding.edge_types
    lacks = {
        "atom descriptors": uses_descriptors and new.descriptors is None,
        "edge types": uses_edge_types and new.edge_labels is None,
    }
    for what, lacking in lacks.items():
        if lacking:
            raise MDWError(f"This {settings.spec.label} run needs {what}, which {new.name} lacks.")
