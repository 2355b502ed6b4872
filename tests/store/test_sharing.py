"""Equal data shares its training and nothing else; a run knows who asked for it."""

import shutil
from dataclasses import fields, replace
from functools import partial
from pathlib import Path

import numpy as np
import pytest

import mdw
from mdw.config.settings import make_settings
from mdw.datasets.dataset import Dataset
from mdw.datasets.graph_data import Rejected
from mdw.experiments import journal
from mdw.experiments.scheduler import Scheduler
from mdw.store.identity import LEFT_OUT, identity
from mdw.store.runs import delete_run, list_runs
from tests.experiments.test_scheduler import ByHand, wanted
from tests.support import create_run, plan_of, same_results, wait_until

SMALL = make_settings(epochs=3, folds=3, layers=2)


@pytest.fixture
def secret(hubs):
    names = [f"SECRET-{i}" for i in range(len(hubs))]
    return (
        replace(hubs, name="SECRET")
        .with_names(graphs=names)
        .with_origin(source="SECRET", notes=["SECRET note"])
    )


def test_everything_that_people_see_but_mdws_sentences_is_part_of_the_identity(hubs):
    others = {str: "other", list: ["other"], dict: {"other": "x"}, bool: True, int: 7}
    groups = [
        (hubs, partial(replace, hubs)),
        (hubs.names, hubs.with_names),
        (hubs.origin, hubs.with_origin),
    ]
    for group, changed in groups:
        for name in {field.name for field in fields(group)} - {"names", "origin", "rejected"}:
            value = others.get(type(getattr(group, name)), np.full((3, 2), 7))
            differs = identity(changed(**{name: value})) != identity(hubs)
            assert differs == (name not in (*LEFT_OUT, "description", "credit", "notes")), name
    rows = [Rejected("a.csv", *row) for row in [(3, "why"), (3, "in other words"), (4, "why")]]
    left_out = [hubs.with_origin(rejected=[row]) for row in rows]
    assert len(set(map(identity, [hubs, *left_out]))) == 3
    assert identity(Dataset.from_bytes(hubs.to_bytes())) == identity(hubs)


@pytest.mark.parametrize("hard_links", [True, False])
def test_equal_data_takes_over_the_folds_and_none_of_the_names(
    train, scheduler, hubs, secret, monkeypatch, hard_links
):
    def refuse(*_):
        raise PermissionError

    if not hard_links:
        monkeypatch.setattr(Path, "hardlink_to", refuse)
    first = scheduler.wait(scheduler.start(plan_of([(secret, SMALL)]), owner="SECRET owner"))[0]
    monkeypatch.setattr(scheduler.pool, "submit", lambda *_: pytest.fail("it trained"))
    monkeypatch.setattr("mdw.store.runs.run_names", lambda: pytest.fail("it listed"))
    assert (
        scheduler.estimate(plan_of([(hubs, SMALL)]))
        == 0
        < scheduler.estimate(plan_of([(hubs, SMALL.but(seed=1))]))
    )
    second = train(hubs)
    same_results(first, second)
    assert (second.record.dataset, second.record.identity) == (hubs.name, identity(hubs))
    assert first.dataset.names.graphs == secret.names.graphs != second.dataset.names.graphs
    for path in second.folder.iterdir():
        assert b"SECRET" not in path.read_bytes()
        assert first.id.encode() not in path.read_bytes()
    delete_run(first)
    assert second.status == "done"
    assert second.result(0).weights


def test_a_damaged_fold_is_not_taken_over_and_a_shared_one_is_repaired(train, hubs, secret):
    first, second = train(secret), train(hubs)
    before = first.result(1).weights
    path = first.folder / "fold-1.safetensors"
    path.write_bytes(bytes(path.stat().st_size))  # in place, so through both links
    assert (first.status, second.status) == ("damaged", "damaged")
    assert list(create_run(replace(hubs, name="third"), SMALL).finished()) == [0, 2]
    np.testing.assert_equal(train(hubs).result(1).weights, before)
    assert create_run(secret, SMALL).status == "done"


def test_runs_share_one_copy_of_a_dataset_and_each_still_opens_alone(
    train, hubs, home, tmp_path, monkeypatch
):
    def copies():
        return {
            p.stat().st_ino for p in home.rglob("*") if p.is_file() and p.stat().st_size == size
        }

    runs = [train(hubs), *(create_run(hubs, SMALL.but(seed=seed)) for seed in (1, 2))]
    size = (path := runs[0].folder / "dataset.safetensors").stat().st_size
    assert len(copies()) == 1
    path.write_bytes(bytes(size))
    assert [run.status for run in runs] == ["damaged"] * 3
    assert train(hubs).status == "done"
    assert [run.problem for run in runs] == [""] * 3
    assert len(copies()) == 1

    score = runs[0].score
    shutil.copytree(runs[0].folder, tmp_path / "other" / "runs" / runs[0].id)
    for run in runs:
        delete_run(run)
    assert not copies()
    monkeypatch.setenv("MDW_HOME", str(tmp_path / "other"))
    (copied,) = list_runs()
    assert copied.score == score
    assert len(mdw.load_run(copied.id).dataset) == len(hubs)


def test_everybody_who_asks_for_a_run_is_recorded(scheduler, hubs):
    for owner in ("class A, seat 2", "odd\nname", "", "class A, seat 2"):
        (run,) = scheduler.wait(scheduler.start(plan_of([(hubs, SMALL)]), owner=owner))
    assert mdw.load_run(run.id).owners == {"class A, seat 2", "odd\nname"}


def test_an_unfinished_request_outlives_the_scheduler_until_it_is_done(hubs):
    context = {"page": "depth", "query": {"layers": "1,2,3"}}
    with Scheduler(pool := ByHand(hubs)) as scheduler:
        scheduler.start(wanted(hubs, [1, 2, 3]), owner="a", context=context)
        pool.finish(2)
        wait_until(lambda: pool.futures)
    assert journal.unfinished("b") == []
    (asked,) = journal.unfinished("a")
    assert asked.context == context
    assert [r.settings.layers for r in asked.runs] == [1, 2, 3]
    delete_run(asked.runs[2])
    with Scheduler(pool := ByHand(hubs)) as scheduler:
        request = scheduler.resume(asked.runs, owner="a")
        pool.finish(2)
        scheduler.wait(request)
    assert journal.unfinished("a") == []
    assert not asked.path.exists()
