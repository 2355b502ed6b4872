"""Estimates follow the engine and the size of the job. Their values are checked in benchmarks/."""

import math

import pytest

from mdw.config.models import MODELS
from mdw.config.settings import make_settings
from mdw.datasets.loading import load_dataset
from mdw.engines.choice import engine_for
from mdw.engines.cost import fold_seconds
from tests.samples import with_numbers


def seconds(dataset, **values):
    settings = make_settings(**values)
    return fold_seconds(dataset, settings.but(engine=engine_for(settings)))


def test_the_estimate_follows_the_engine(hubs):
    assert seconds(hubs) == seconds(hubs, engine="compiled") < seconds(hubs, engine="torch") / 5
    assert seconds(hubs, model="sage-pool") == seconds(hubs, model="sage-pool", engine="torch")


@pytest.mark.parametrize("engine", ["compiled", "torch"])
@pytest.mark.parametrize("more", [{"epochs": 100}, {"layers": 10}, {"hidden": 96}, {"tune": True}])
def test_more_work_takes_longer(hubs, engine, more):
    assert seconds(hubs, engine=engine, **more) > 1.3 * seconds(hubs, engine=engine)


@pytest.mark.parametrize("model", ["wl", "forest"])
def test_a_fitted_model_pays_for_each_column(hubs, model):
    one, three = (seconds(with_numbers(hubs, columns), model=model) for columns in (1, 3))
    assert three == pytest.approx(3 * one)


def test_every_model_has_an_estimate_for_each_of_its_tasks(hubs):
    network = load_dataset("karate")
    for model, spec in MODELS.items():
        for task in spec.tasks:
            data = hubs if task == "graph" else network
            assert 0 < seconds(data, model=model, task=task) < math.inf
