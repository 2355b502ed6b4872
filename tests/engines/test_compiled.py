"""The compiled engine computes what the torch model computes."""

from dataclasses import replace

import numpy as np
import pytest
import torch
from hypothesis import Phase, given, settings
from numpy.testing import assert_allclose, assert_array_equal
from scipy.stats import ks_2samp

from mdw.engines.compiled.learner import CompiledLearner
from mdw.engines.pytorch.builder import load_weights
from mdw.engines.pytorch.learners import learner_for
from tests.engines.twins import (
    COVERED,
    Reference,
    Step,
    active_units,
    gradients_of,
    problem_on,
    problems,
    random_graphs,
    unsettle,
)

SIZES = [1, 5, 8, 3, 9, 7, 2, 6, 9, 4, 8, 7, 5, 9, 6, 8]
TOLERANCE = 2e-4  # of an array's largest number


def largest(arrays):
    return max((np.abs(array).max() for array in arrays), default=0)


def rounded_otherwise(weights, random):
    return {name: a * (1 + 2e-7 * random.randn(*a.shape)) for name, a in weights.items()}


def compare(ours, exact, disturbed):
    """Assert that the engine's arrays are the reference's. Say for each if the test was sharp.

    BatchNorm over nearly equal nodes magnifies rounding, without limit in a deep model. So an
    array is also allowed a multiple of what float32's rounding does to the reference itself.
    """
    sharp = []
    for found, wanted, *others in zip(ours, exact, *disturbed):
        assert found.keys() >= wanted.keys()
        for name, array in wanted.items():
            size = max(largest([array]), largest(wanted.values()) / 100, 1e-4)
            if ".att_" in name:  # a sum of differences between messages, which may nearly cancel
                size = max(size, largest(wanted.values()) / 10)
            noise = 20 * largest(other[name] - array for other in others)
            sharp.append(noise < 10 * TOLERANCE * size)
            if noise < size:
                assert_allclose(found[name], array, 0, TOLERANCE * size + noise, err_msg=name)
    return sharp


def check_step(learner, references, graphs):
    exact, single = references
    weights, y = learner.weights(), learner.train_y[graphs]
    logits, loss = learner.find_gradient(graphs, y)
    ours = Step({"logits": logits, "loss": loss}, gradients_of(learner), learner.weights())
    nearby = rounded_otherwise(weights, np.random.RandomState(0))
    disturbed = exact.step(nearby, graphs, y), single.step(weights, graphs, y)
    wanted = exact.step(weights, graphs, y)
    if all(map(np.array_equal, active_units(learner, graphs), exact.active)):
        return compare(ours, wanted, disturbed)
    # Rounding has put a unit on the other side of a ReLU's corner, where the gradient jumps.
    return compare(ours, wanted._replace(gradients={}), disturbed) + [False] * len(ours.gradients)


@pytest.mark.parametrize("model", COVERED)
def test_ten_steps_have_the_loss_gradients_statistics_and_updates_of_torch(model):
    sharp = []

    @settings(max_examples=12, phases=[Phase.generate])  # shrinking would take minutes
    @given(problems(model))
    def check(problem):
        learner = CompiledLearner(problem)
        unsettle(learner)
        references = Reference(problem), Reference(problem, torch.float32)
        # Adam turns the sign of a rounding error into a whole step, so torch's gets our gradients.
        values = torch.tensor(learner.model.values, dtype=torch.float64)
        adam = torch.optim.Adam([values], weight_decay=problem.settings.weight_decay)
        random = np.random.RandomState(0)
        for step in range(10):
            graphs = random.permutation(learner.train)[: random.randint(3, 8)]
            graphs = learner.train[:1] if step == 1 else graphs  # a single node
            if step in (0, 1, 9):
                sharp.extend(check_step(learner, references, graphs))
            else:
                learner.find_gradient(graphs, learner.train_y[graphs])
            values.copy_(torch.tensor(learner.model.values))
            values.grad = torch.tensor(learner.model.gradient, dtype=torch.float64)
            if not values.grad.float().square().sum().isfinite():
                values.grad.zero_()
            adam.param_groups[0]["lr"] = rate = 0.01 / (1 + step)
            adam.step()
            learner.step(rate)
            apart = np.abs(learner.model.values - values.numpy())
            assert np.quantile(apart, 0.999) < 1e-6
            assert apart.max() < rate / 10

    check()
    assert np.mean(sharp) > 0.75, "too many examples were too ill-conditioned to tell anything"


def course_of(learner):
    """All that a learner says during twelve steps and after them."""
    said = [learner.train_epoch(rate, lambda: None) for rate in (0.003, 0.002, 0.001)]
    said += [part for part in learner.held_out() if part is not None]
    return [*said, learner.on_training_part()], learner.weights()


@pytest.mark.parametrize("model", COVERED)
@pytest.mark.parametrize(
    ("kind", "norm", "residual"),
    [
        ("class", "batch", False),
        ("class", "none", True),
        ("number", "batch", True),
        ("yes/no", "none", False),
    ],
)
def test_the_two_engines_train_side_by_side_and_end_alike(model, kind, norm, residual):
    dataset = random_graphs(1, SIZES, kind)
    dataset.edge_labels[:] = dataset.edge_labels % 2
    dataset.edge_labels[-3:] = 2  # a type that training never sees
    values = {"layers": 3, "hidden": 9, "heads": 3, "batch_size": 3, "weight_decay": 0.01}
    problem = problem_on(dataset, model=model, norm=norm, residual=residual, **values)
    ours = CompiledLearner(problem)
    unsettle(ours)
    start, random = ours.weights(), np.random.RandomState(0)
    said, weights = course_of(ours)

    # Over several steps, Adam can magnify one rounding error until torch disagrees with itself.
    # So the engine must match torch from some start that only rounding separates from its own.
    for _ in range(10):
        theirs = learner_for(problem)
        load_weights(theirs.network, rounded_otherwise(start, random))
        wanted, wanted_weights = course_of(theirs)
        if all(np.allclose(a, b, 2e-3, 2e-3) for a, b in zip(said, wanted, strict=True)):
            break
    else:
        pytest.fail("torch never took the engine's course")
    assert ours.parameters == theirs.parameters
    assert weights.keys() == wanted_weights.keys()
    for name, array in wanted_weights.items():
        assert_allclose(weights[name], array, rtol=1e-3, atol=2e-4, strict=True)


def test_a_wide_one_hot_and_batches_that_outgrow_the_arrays():
    dataset = random_graphs(2, [2, 3, 300, 400, 5, 5, 5, 5], density=0.01)
    labels = np.arange(dataset.node_count, dtype=np.int32)[:, None]
    dataset = replace(dataset, node_labels=labels, node_types=list(map(str, labels[:, 0])))
    problem = problem_on(dataset, features="labels", layers=2, hidden=130)
    learner = CompiledLearner(problem)
    unsettle(learner)
    references = Reference(problem), Reference(problem, torch.float32)
    for graphs in (learner.train[:2], learner.train):
        assert np.mean(check_step(learner, references, graphs)) > 0.9
        learner.step(0.01)


@pytest.mark.parametrize("model", COVERED)
@pytest.mark.parametrize(("kind", "norm"), [("class", "batch"), ("number", "none")])
def test_weights_start_as_torch_draws_them(model, kind, norm):
    def draws(make):
        starts = [make(problem._replace(seed=seed)).weights() for seed in range(12)]
        return {name: np.ravel([each[name] for each in starts]) for name in starts[0]}

    problem = problem_on(random_graphs(0, SIZES, kind), model=model, norm=norm, layers=2, hidden=40)
    ours = draws(CompiledLearner)
    for name, wanted in draws(learner_for).items():
        assert ks_2samp(ours[name], wanted, method="asymp").pvalue > 1e-4, name
        assert np.abs(ours[name]).max() == pytest.approx(np.abs(wanted).max(), rel=0.2), name


@pytest.mark.parametrize("rate", [0.1, 0.5, 0.95])
def test_dropout_hides_its_share_anew_each_step_and_the_gradient_follows(rate):
    problem = problem_on(random_graphs(3, SIZES), layers=2, hidden=64, dropout=rate)
    learner, reference = CompiledLearner(problem), Reference(problem)
    unsettle(learner)
    readout, graphs = learner.model.readout, learner.train
    masks = []
    for _ in range(20):
        learner.model.gradient[:] = 0
        logits, _ = learner.find_gradient(graphs, learner.train_y)
        masks.append(readout.pooled[: len(graphs)].reshape(len(graphs), -1) != 0)

    seen = []

    def same_mask(module, inputs, output):
        seen.append(inputs[0].detach().numpy() > 0)
        return inputs[0] * torch.tensor(masks[-1]) / (1 - rate)

    reference.network.dropout.register_forward_hook(same_mask)
    wanted = reference.step(learner.weights(), graphs, learner.train_y)
    assert 1 - np.array(masks)[:, seen[0]].mean() == pytest.approx(rate, abs=0.01)
    assert len({mask.tobytes() for mask in masks}) == 20
    compare([{"logits": logits}], [{"logits": wanted.outputs["logits"]}], [])
    compare([gradients_of(learner)], [wanted.gradients], [])
    assert_array_equal(learner.held_out().test, learner.held_out().test)


@pytest.mark.parametrize("bad", [np.nan, np.inf, 1e30])
def test_a_gradient_that_is_not_finite_is_counted_and_taken_as_zero(bad):
    learner = CompiledLearner(problem_on(random_graphs(0, SIZES)))
    before = learner.model.values.copy()
    learner.find_gradient(learner.train, learner.train_y)
    learner.model.gradient[-40] = bad
    learner.step(0.01)
    assert learner.skipped_steps == 1
    assert_array_equal(learner.model.values, before)
    learner.train_epoch(0.01, lambda: None)
    assert learner.skipped_steps == 1
    assert (learner.model.values != before).any()


@pytest.mark.parametrize("model", ["gcn", "mdw-gcn"])
def test_a_weight_that_is_not_a_number_reaches_the_outputs(model):
    learner = CompiledLearner(problem_on(random_graphs(0, SIZES), model=model))
    learner.entries[0].view[...] = np.nan
    assert np.isnan(learner.held_out().validation).all()


def test_restoring_brings_back_the_weights_and_statistics_that_were_kept():
    learner = CompiledLearner(problem_on(random_graphs(0, SIZES)))
    learner.train_epoch(0.01, lambda: None)
    learner.keep()
    kept = learner.held_out().test
    learner.train_epoch(0.01, lambda: None)
    assert (learner.held_out().test != kept).all()
    learner.restore()
    assert_array_equal(learner.held_out().test, kept)


def test_a_long_step_can_be_stopped_between_its_layers():
    def calls(hidden):
        made = []
        problem = problem_on(random_graphs(0, [40] * 8), layers=3, hidden=hidden)
        CompiledLearner(problem).train_epoch(0.01, lambda: made.append(1))
        return len(made)

    assert (calls(32), calls(1024)) == (1, 1 + 2 * 3)
