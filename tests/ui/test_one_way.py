"""The library, the commands and the pages ask the same question with the same runs."""

from unittest.mock import patch

import pytest

import mdw
from mdw import MDWError
from tests.samples import with_numbers
from tests.ui.reading import press

HUBS = "generated-hubs"
QUESTIONS = {
    "a training": (
        lambda: [mdw.train(HUBS, "gcn", layers=1, folds=2)],
        f"train {HUBS} --model gcn --layers 1 --folds 2",
        ("train", "Train", {"dataset": HUBS, "models": "gcn", "layers": 1, "folds": 2}),
    ),
    "a sweep": (
        lambda: mdw.depth("numbers", "gin,gcn", [1, 2], why=True, folds=2).runs,
        "depth numbers --models gin,gcn --layers 1,2 --folds 2 --why",
        ("depth", "Run the sweep", {"dataset": "numbers", "models": "gin,gcn", "depths": "1,2"}),
    ),
    "classes beside numbers": (
        lambda: mdw.compare([HUBS, "numbers"], "gin", layers=1, folds=2).runs,
        f"compare {HUBS} numbers --models gin --layers 1 --folds 2",
        ("compare", "Compare", {"datasets": f"{HUBS},numbers", "models": "gin", "layers": 1}),
    ),
    "models whose defaults differ": (
        lambda: mdw.compare("karate", "gcn,gat", epochs=2, folds=2).runs,
        "compare karate --models gcn,gat --epochs 2 --folds 2",
        ("compare", "Compare", {"datasets": "karate", "models": "gcn,gat", "node-epochs": 2}),
    ),
}


@pytest.mark.parametrize("question", QUESTIONS)
def test_one_question_has_one_set_of_runs(cli, show, scheduler, hubs, question):
    in_python, command, (page, button, query) = QUESTIONS[question]
    mdw.save_dataset(with_numbers(hubs), "numbers")
    ids = {run.id for run in in_python()}

    printed = cli(*command.split(), "--json")
    assert {result["run"] for result in printed.get("results", [printed])} == ids

    app = show(page, **{"folds": 2, "node-folds": 2} | query)
    with patch.object(scheduler, "start", side_effect=MDWError("Only looking.")) as start:
        press(app, button)
    specs = start.call_args.args[0].specs
    if page == "train":  # which fits the quick baselines beside the models
        specs = [spec for spec in specs if spec.settings.spec.layer]
    assert {spec.run.id for spec in specs} == ids
