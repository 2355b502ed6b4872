from concurrent.futures import Future

import pytest

from mdw import MDWError
from mdw.config.settings import make_settings
from mdw.experiments.plan import Plan, plan_sweep
from mdw.experiments.scheduler import Scheduler
from mdw.experiments.worker import Hardware
from mdw.store.runs import delete_run, list_runs
from mdw.tasks.splits import Split, stratified_roles
from tests.support import plan_of, spec, train_fold, wait_until


class ByHand:
    """One worker, which finishes a fold only when the test says so."""

    size, pace, hardware = 1, 1.0, Hardware()

    def __init__(self, dataset):
        split = Split.from_roles(stratified_roles(dataset.targets, 1, 0)[0])
        self.result = train_fold(dataset, make_settings(epochs=1, layers=1), split, 0)
        self.started, self.futures, self.devices = [], [], []

    def submit(self, job, fold):
        self.started.append((job.run.settings.layers, fold))
        self.devices.append(job.device)
        self.futures.append(Future())
        return self.futures[-1]

    def finish(self, count):
        for _ in range(count):
            wait_until(lambda: self.futures)
            self.futures.pop().set_result(self.result)

    def check(self):
        pass

    def has_room(self, device):
        return True

    def tend(self):
        pass

    def close(self):
        pass


def wanted(dataset, depths, folds=2):
    return plan_sweep(dataset, ["gin"], depths, folds=folds)


def test_first_folds_come_first_and_a_short_run_cuts_in(hubs):
    with Scheduler(pool := ByHand(hubs)) as scheduler:
        scheduler.start(wanted(hubs, [1, 2, 3]))
        wait_until(lambda: pool.futures)
        scheduler.start(wanted(hubs, [9], folds=1))
        pool.finish(7)
    assert pool.started == [(1, 0), (9, 0), (2, 0), (3, 0), (1, 1), (2, 1), (3, 1)]


def test_baselines_wait_for_the_models_of_their_request(hubs):
    baseline = make_settings(model="size", folds=2)
    with Scheduler(pool := ByHand(hubs)) as scheduler:
        scheduler.start(Plan([spec(hubs, baseline), *wanted(hubs, [1]).specs]))
        pool.finish(4)
    assert pool.started == [(1, 0), (1, 1), (baseline.layers, 0), (baseline.layers, 1)]


@pytest.fixture
def long_runs(monkeypatch):
    monkeypatch.setattr("mdw.experiments.queue.LITTLE", 0)


def test_people_take_turns_however_often_they_press(hubs, long_runs):
    with Scheduler(pool := ByHand(hubs)) as scheduler:
        for depth in (1, 2, 3):
            scheduler.start(wanted(hubs, [depth]), owner="eager")
        wait_until(lambda: pool.futures)
        scheduler.start(wanted(hubs, [9]), owner="patient")
        assert (scheduler.place("patient"), scheduler.place("eager"), scheduler.place("idle")) == (
            1,
            2,
            None,
        )
        pool.finish(8)
    assert [depth for depth, _ in pool.started[:4]] == [1, 9, 2, 9]


def test_short_runs_end_one_by_one_and_a_long_one_keeps_its_turns(hubs):
    with Scheduler(pool := ByHand(hubs)) as scheduler:
        scheduler.start(wanted(hubs, [1], folds=3), owner="first")
        wait_until(lambda: pool.futures)
        scheduler.start(wanted(hubs, [2], folds=3), owner="second")
        (long,) = scheduler.start(wanted(hubs, [9], folds=4), owner="long").jobs
        for _ in range(10):
            wait_until(lambda: pool.futures)
            with scheduler.guard:
                pool.result.scores.seconds = 100 if pool.started[-1][0] == 9 else 0.01
                long.seconds = 100
                pool.finish(1)
    assert [depth for depth, _ in pool.started] == [1, 2, 9, 1, 1, 9, 2, 9, 2, 9]


def test_a_short_run_waits_for_the_short_ones_that_came_before_it(hubs):
    mine = wanted(hubs, [2], folds=3)
    with Scheduler(pool := ByHand(hubs)) as scheduler:
        alone = scheduler.estimate(mine, "me")
        (job,) = scheduler.start(wanted(hubs, [1], folds=6), owner="earlier").jobs
        wait_until(lambda: pool.futures)
        runs = [job.run for job in scheduler.start(mine, owner="me").jobs]
        scheduler.start(wanted(hubs, [3], folds=3), owner="later")
        assert scheduler.progress(runs, "me")[1] == pytest.approx(alone + 5 * job.seconds)
        assert [scheduler.place(owner) for owner in ("earlier", "me", "later")] == [1, 2, 3]


def test_pressing_twice_trains_once(hubs):
    with Scheduler(pool := ByHand(hubs)) as scheduler:
        requests = [scheduler.start(wanted(hubs, [1])) for _ in range(2)]
        pool.finish(2)
        assert [scheduler.wait(request)[0].status for request in requests] == ["done", "done"]
    assert pool.started == [(1, 0), (1, 1)]


def test_too_many_folds_are_refused_before_any_run_is_made(hubs, scheduler):
    with pytest.raises(MDWError, match="the limit is 20,000"):
        scheduler.start(Plan(wanted(hubs, range(1, 65), folds=100).specs * 4))
    assert list_runs() == []


@pytest.mark.parametrize("stop", ["cancel", "delete"])
def test_a_fold_stops_midway(hubs, scheduler, stop):
    request = scheduler.start(plan_of([(hubs, make_settings(epochs=5000))]))
    run = request.jobs[0].run
    wait_until(lambda: any(history.train_loss for history in run.live().values()))
    assert run.status == "training"
    run.cancel() if stop == "cancel" else delete_run(run)
    with pytest.raises(MDWError):
        scheduler.wait(request)
    assert run.finished() == {}
    assert not scheduler.futures
    assert [r.status for r in list_runs()] == (["cancelled"] if stop == "cancel" else [])


def test_resuming_right_after_cancelling_finishes_the_run(hubs, scheduler):
    run = scheduler.start(plan_of([(hubs, make_settings(epochs=300, folds=4))])).jobs[0].run
    wait_until(run.finished)
    run.cancel()
    assert scheduler.wait(scheduler.resume([run]))[0].status == "done"


def test_an_estimate_counts_the_turns_that_others_get(hubs, long_runs):
    mine = wanted(hubs, [2], folds=3)
    with Scheduler(pool := ByHand(hubs)) as scheduler:
        alone = scheduler.estimate(mine, "me")
        (job,) = scheduler.start(wanted(hubs, [8], folds=10), owner="other").jobs
        wait_until(lambda: pool.futures)
        assert scheduler.estimate(mine, "me") == pytest.approx(alone + 3 * job.seconds)
        runs = [job.run for job in scheduler.start(mine, owner="me").jobs]
        assert scheduler.progress(runs, "me") == pytest.approx((0, alone + 3 * job.seconds))
        assert scheduler.estimate(mine, "me") == 0


def test_a_fold_that_never_reads_back_is_not_trained_for_ever(hubs):
    with Scheduler(pool := ByHand(hubs)) as scheduler:
        pool.result.scores.history.validation_loss = [float("nan")]  # which JSON can't hold
        request = scheduler.start(wanted(hubs, [1], folds=1))
        pool.finish(3)
        wait_until(lambda: request.over or pool.futures)
        assert len(pool.started) == 3
        with pytest.raises(MDWError, match="trained 3 times"):
            scheduler.wait(request)
