from mdw.comparison.comparison import compare_runs
from mdw.comparison.standing import standing
from tests.samples import with_numbers


def test_a_lower_error_is_ahead_and_a_clear_lead_is_called_so(train, hubs):
    data = with_numbers(hubs)
    mean, size = (train(data, model=model, folds=5) for model in ("mean", "size"))
    assert size.score < mean.score
    assert compare_runs([mean, size]).verdict("size", "mean").verdict == "better"
    finding, more = standing([mean, size])
    assert "Size is ahead" in finding
    assert "beyond chance" in more


def test_one_split_shows_no_lead_beyond_chance(train, hubs):
    runs = [train(with_numbers(hubs), model=model, folds=1) for model in ("mean", "size")]
    assert standing(runs)[1] == "The lead over Mean may be chance."


def test_runs_on_other_data_are_not_ranked(train, hubs):
    runs = [train(data, model="size") for data in (hubs, with_numbers(hubs))]
    assert "not tested alike" in standing(runs)[0]
