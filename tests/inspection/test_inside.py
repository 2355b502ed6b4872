"""What the inspector shows is what the models compute."""

import numpy as np
import pytest

from mdw.store.mistakes import only_first, predictions
from mdw.store.models import fold_network


def test_a_stored_epoch_is_the_network_as_it_was_then(train, hubs):
    run = train(hubs, epochs=10, folds=1)
    scores, test = run.all_folds()[0], run.split(0).test
    assert scores.stored_epochs == [0, 1, 2, 5, 10]
    for epoch in scores.stored_epochs[1:]:
        predicted = [fold_network(run, 0, epoch).trace(hubs.graph(g)).logits.argmax() for g in test]
        assert np.mean(predicted == hubs.targets[test]) == pytest.approx(
            scores.history.test_score[epoch - 1]
        )


def test_right_and_wrong(train, mutag):
    size, majority = (train(mutag, model=model) for model in ("size", "majority"))
    wrong_by_majority = only_first(predictions(size), predictions(majority), size.target)
    assert wrong_by_majority
    assert set(mutag.targets[wrong_by_majority]) == {0}
