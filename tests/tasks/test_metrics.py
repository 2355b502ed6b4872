"""Each metric against scikit-learn's, and each loss against torch's."""

from dataclasses import replace

import numpy as np
import pytest
import torch
from hypothesis import example, given
from hypothesis import strategies as st
from sklearn import metrics as theirs

from mdw import MDWError
from mdw.config.settings import choices, make_settings
from mdw.engines.pytorch.losses import loss_of
from mdw.tasks.defaults import for_data
from mdw.tasks.metrics import METRICS
from mdw.tasks.targets import target_of
from tests.samples import with_edges, with_numbers, with_yes_no


def ours(name, truth, predictions):
    return pytest.approx(METRICS[name].compute(truth, predictions))


@given(seed=st.integers(0, 999), classes=st.integers(2, 4))
def test_scores_of_classes(seed, classes):
    random = np.random.RandomState(seed)
    truth = np.r_[np.arange(classes), random.randint(classes, size=20)]
    raised = 2.0 ** random.randint(3, size=(len(truth), classes))  # with many ties
    p = raised / raised.sum(axis=1, keepdims=True)
    guess, judged = p.argmax(axis=1), [1] if classes == 2 else range(classes)
    odds = (raised / (raised.sum(axis=1, keepdims=True) - raised)).round(9)
    p = p if classes == 2 else raised / 16  # exact in binary, so that ties stay ties
    for name, score in [
        ("roc_auc", theirs.roc_auc_score),
        ("average_precision", theirs.average_precision_score),
    ]:
        assert np.mean([score(truth == c, odds[:, c]) for c in judged]) == ours(name, truth, p)
    p = raised / raised.sum(axis=1, keepdims=True)
    assert theirs.accuracy_score(truth, guess) == ours("accuracy", truth, p)
    assert theirs.balanced_accuracy_score(truth, guess) == ours("balanced_accuracy", truth, p)
    assert theirs.f1_score(truth, guess, average="macro") == ours("macro_f1", truth, p)
    assert theirs.log_loss(truth, p) == ours("log_loss", truth, p)


@pytest.mark.parametrize(
    ("name", "score"),
    [
        ("rmse", theirs.root_mean_squared_error),
        ("mae", theirs.mean_absolute_error),
        ("r2", theirs.r2_score),
        ("roc_auc", theirs.roc_auc_score),
        ("average_precision", theirs.average_precision_score),
        ("log_loss", theirs.log_loss),
    ],
)
def test_several_columns_are_scored_without_their_blanks_and_averaged(name, score):
    random = np.random.RandomState(0)
    truth, p = random.choice([0, 1, np.nan], (60, 3)), random.rand(60, 3)
    each = [score(y[y == y], guess[y == y]) for y, guess in zip(truth.T, p.T)]
    assert np.mean(each) == ours(name, truth, p)


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3)), min_size=1, max_size=8))
@example([(0, 0), (0, 2), (1, 1), (1, 1)])
def test_macro_f1_counts_a_class_that_is_only_predicted(pairs):
    truth, guess = np.transpose(pairs)
    assert theirs.f1_score(truth, guess, average="macro") == ours(
        "macro_f1", truth, np.eye(4)[guess]
    )


def test_one_class_has_no_roc_auc_and_the_flags_know_every_metric():
    assert np.isnan(METRICS["roc_auc"].compute(np.zeros(3, int), np.full((3, 2), 0.5)))
    assert set(choices("metric")) == {"auto", *METRICS}


@pytest.mark.parametrize(
    "kind", [lambda data: data, lambda data: with_numbers(data, 2, 0.3), with_yes_no]
)
def test_the_recorded_loss_is_the_one_that_is_minimised(hubs, kind):
    target, items = target_of(kind(hubs)), np.arange(50)
    scaling, raw = target.scaling(items), np.random.RandomState(0).randn(50, target.width) * 5
    y = torch.tensor(target.to_learn(items, scaling))
    minimised = loss_of(target.loss, scaling.gain * torch.tensor(raw).float(), y)
    recorded = target.mean_loss(target.truth(items), scaling.outputs(raw), scaling)
    assert recorded == pytest.approx(minimised.item(), rel=1e-5)


def test_the_data_chooses_the_metric_and_the_inputs_unless_the_user_does(hubs):
    uneven = replace(hubs, targets=(np.arange(200) % 10 == 0).astype(np.int32))
    sets = hubs, uneven, with_numbers(hubs), with_yes_no(hubs)
    chosen = [for_data(data, make_settings()).metric for data in sets]
    assert chosen == ["accuracy", "roc_auc", "rmse", "roc_auc"]
    with pytest.raises(MDWError, match="Choose from rmse, mae, r2"):
        for_data(sets[2], make_settings(metric="accuracy"))
    found = for_data(with_edges(hubs), make_settings(edge_types=False, descriptors=True))
    assert (found.edge_types, found.edge_weights, found.descriptors) == (False, True, False)
