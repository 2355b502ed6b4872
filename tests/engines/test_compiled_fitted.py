"""Without torch, a trained model gives the outputs and traces of its torch module."""

import numpy as np
import pytest
from hypothesis import Phase, given, settings

from mdw.datasets.masked import masked
from mdw.engines.compiled.fitted import FittedCompiled
from mdw.engines.compiled.learner import CompiledLearner
from mdw.engines.loading import load_fitted, load_on_torch
from tests.engines.twins import COVERED, problem_on, problems, random_graphs, unsettle

ARRAYS = "outputs", "predictions", "states", "degree_weights", "fusion", "contributions", "bias"


def both_models(problem):
    learner = CompiledLearner(problem)
    unsettle(learner)
    parts = (
        problem.settings.but(engine="compiled"),
        problem.encoding,
        learner.weights(),
        problem.outputs,
    )
    return load_fitted(*parts), load_on_torch(*parts)


def check_close(found, wanted, name=""):
    if wanted is None:
        assert found is None, name
    else:
        np.testing.assert_allclose(found, wanted, 0, 1e-3 * np.abs(wanted).max() + 1e-6, name)


@pytest.mark.parametrize("model", COVERED)
def test_outputs_and_traces_are_those_of_torch(model):
    @settings(max_examples=6, phases=[Phase.generate])
    @given(problems(model))
    def check(problem):
        shallow = problem.settings.but(layers=min(problem.settings.layers, 3))
        (ours, theirs), data = both_models(problem._replace(settings=shallow)), problem.dataset
        present = np.arange(data.node_count) % 3 > 0
        copies = [masked(data, np.arange(len(data)), present, cut, data) for cut in (False, True)]
        for graphs in (data, *copies):
            check_close(ours.outputs(graphs), theirs.outputs(graphs))
        for graph in (data.graph(0), data.graph(3)):  # the first is a single node
            found, wanted = ours.trace(graph), theirs.trace(graph)
            for name in ARRAYS:
                check_close(getattr(found, name), getattr(wanted, name), name)
            assert isinstance(ours, FittedCompiled)
            assert found.widths == wanted.widths

    check()


def test_a_graph_has_the_same_outputs_in_any_batch():
    data = random_graphs(0, [30] * 300, density=0.1)
    model, _ = both_models(problem_on(data))
    assert np.array_equal(model.outputs(data)[217], model.outputs(data.graph(217))[0])


def test_the_weights_of_another_model_are_refused():
    data = random_graphs(0, [5] * 8)
    model, _ = both_models(problem_on(data, hidden=8))
    with pytest.raises(ValueError, match="another model's"):
        model._replace(settings=model.settings.but(hidden=4)).outputs(data)
