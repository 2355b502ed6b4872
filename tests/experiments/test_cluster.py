"""A real Dask scheduler and two worker processes, on loopback, with a disk of their own."""

import os
import subprocess
import sys

import psutil
import pytest

import mdw
from mdw.config.settings import make_settings
from mdw.experiments.pool import make_pool
from mdw.experiments.scheduler import Scheduler
from tests.browser.driver import free_port
from tests.experiments.test_workers import own_settings
from tests.support import plan_of, same_results, wait_until

distributed = pytest.importorskip("distributed")
SETTINGS = {"epochs": 400, "folds": 6, "layers": 3}


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    folder, port = tmp_path_factory.mktemp("cluster"), free_port()
    address, local = (
        f"tcp://127.0.0.1:{port}",
        ["--host=127.0.0.1", "--no-dashboard", "--dashboard-address=127.0.0.1:0"],
    )

    def dask(*arguments):
        env = os.environ | {"MDW_HOME": str(folder / "elsewhere")}
        return psutil.Popen(
            [sys.executable, "-m", "dask", *arguments, *local],
            env=env,
            cwd=folder,
            stderr=subprocess.DEVNULL,
        )

    processes = [dask("scheduler", f"--port={port}")]
    processes += [dask("worker", address, "--nthreads=1", "--no-nanny") for _ in range(2)]
    try:
        with distributed.Client(address, timeout=60, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=60)
        yield address, processes[1:]
        assert not (folder / "elsewhere").exists()
    finally:
        for process in processes:
            process.kill()
            process.wait()


@pytest.fixture(scope="module")
def local(train, hubs):
    return train(hubs, **SETTINGS)


def test_the_command_gives_the_local_result(cluster, local):
    flags = [f"--{name}={value}" for name, value in SETTINGS.items()]
    subprocess.run(
        [sys.executable, "-m", "mdw", "train", "generated-hubs", *flags, "--scheduler", cluster[0]],
        check=True,
    )
    same_results(mdw.load_run(local.id), local)


def test_workers_load_torch_only_for_own_code_which_comes_by_value(cluster, hubs, tmp_path):
    with Scheduler(pool := make_pool(scheduler=cluster[0])) as scheduler:
        scheduler.wait(scheduler.start(plan_of([(hubs, make_settings(epochs=2, folds=4))])))
        assert not any(pool.client.run(lambda: "torch" in sys.modules).values())
        settings = own_settings(tmp_path / "mine.py").but(folds=1)
        (tmp_path / "mine.py").unlink()
        assert scheduler.wait(scheduler.start(plan_of([(hubs, settings)])))[0].result(0).weights


def test_curves_come_back_and_a_cancel_goes_out(cluster, hubs):
    with Scheduler(make_pool(scheduler=cluster[0])) as scheduler:
        request = scheduler.start(plan_of([(hubs, make_settings(epochs=5000))]))
        run = request.jobs[0].run
        wait_until(lambda: sum(bool(h.train_loss) for h in run.live().values()) == 2)
        run.cancel()
        with pytest.raises(mdw.MDWError, match="cancelled"):
            scheduler.wait(request)
        assert run.finished() == {}


def test_another_version_is_refused(cluster, monkeypatch):
    monkeypatch.setattr("mdw.store.record.__version__", "0.0.1")
    with pytest.raises(mdw.MDWError, match=r"but this is 0\.0\.1"):
        make_pool(scheduler=cluster[0])


def test_a_worker_killed_midway_changes_nothing(cluster, hubs, local, monkeypatch):
    with Scheduler(pool := make_pool(scheduler=cluster[0])) as scheduler:
        scatter, sent = pool.client.scatter, []
        monkeypatch.setattr(
            pool.client, "scatter", lambda *a, **k: sent.append(a) or scatter(*a, **k)
        )
        request = scheduler.start(plan_of([(hubs, make_settings(**SETTINGS))]))
        wait_until(request.jobs[0].run.finished)
        assert len(sent) == 1
        cluster[1][0].kill()
        same_results(scheduler.wait(request)[0], local)
    assert len(sent) <= 2  # Dask drops idle copies, so the killed worker may have held the last
