"""What a worker loads, what it shows while it trains, and what becomes of own code there."""

import os
import shutil

import psutil
import pytest

import mdw
from mdw.config.settings import make_settings
from mdw.engines.results import History
from mdw.experiments import worker
from mdw.experiments.pool import LocalPool
from mdw.experiments.scheduler import Scheduler
from mdw.store.naming import describe, notes_of
from tests.support import create_run, plan_of, with_own_code

OWN = """import os, sys, torch
from torch_geometric.nn import global_add_pool

class Oops(Exception):
    def __init__(self, a, b): ...

class Net(torch.nn.Module):
    def __init__(self, in_channels, hidden_channels, num_layers, out_channels):
        super().__init__()
        self.linear = torch.nn.Linear(in_channels, out_channels)

    def forward(self, x, edge_index, batch):
        if int(batch.max()) > 20:
            pass
        return global_add_pool(self.linear(x), batch)
"""


def own_settings(path, line="pass"):
    path.write_text(OWN.replace("pass", line))
    return make_settings(**with_own_code({"model": f"{path}:Net", "epochs": 2, "folds": 2}))


def test_a_worker_of_the_compiled_engine_never_loads_torch(hubs):
    with Scheduler(pool := LocalPool(1)) as scheduler:
        scheduler.warm_up()
        (run,) = scheduler.wait(
            scheduler.start(plan_of([(hubs, make_settings(epochs=2, folds=2))]))
        )
        assert (run.settings.engine, run.summary.device) == ("compiled", "cpu")
        found = pool.call(
            0, eval, "[m for m in ('torch', 'numba') if m in __import__('sys').modules]"
        )
        assert found.result() == ["numba"]


def test_live_curves_say_which_candidate_of_a_grid_they_are(monkeypatch):
    monkeypatch.setattr(worker, "LOOK_EVERY", 0)
    shown = []
    watch = worker.Watcher(shown.append, lambda: False)
    for loss in (1.0, 2.0):
        watch(history := History(train_loss=[loss]))
        watch(history)
    assert [(live.candidate, live.train_loss) for live in shown] == [(0, [1.0]), (1, [2.0])]


def test_a_run_keeps_its_code_and_is_marked_once_that_is_edited(scheduler, hubs, tmp_path):
    settings = own_settings(tmp_path / "mine.py")
    (run,) = scheduler.wait(scheduler.start(plan_of([(hubs, settings)])))
    assert list(run.code.values()) == [OWN]
    assert "earlier" not in describe(run)
    assert all(str(tmp_path).encode() not in path.read_bytes() for path in run.folder.iterdir())
    edited = create_run(hubs, own_settings(tmp_path / "mine.py", "x = 2 * x"))
    assert edited.id != run.id
    assert not edited.finished()
    assert "earlier" not in describe(edited)
    assert "earlier version" in describe(run)
    assert "earlier version" in notes_of(run)[-1]


def test_a_copied_run_is_not_resumed_with_the_code_that_it_brought(
    scheduler, hubs, tmp_path, monkeypatch
):
    run = create_run(hubs, own_settings(tmp_path / "mine.py"))
    shutil.copytree(run.folder, tmp_path / "other" / "runs" / run.id)
    monkeypatch.setenv("MDW_HOME", str(tmp_path / "other"))
    with pytest.raises(mdw.MDWError, match="not in place"):
        scheduler.resume([mdw.load_run(run.id)])
    assert mdw.load_run(run.id).status == "interrupted"


@pytest.mark.parametrize(
    ("line", "said"),
    [("raise Oops(1, 2)", "line 14: Oops"), ("sys.exit(3)", "SystemExit"), ("os._exit(1)", "died")],
)
def test_a_crash_in_own_code_fails_that_run_alone(
    scheduler, hubs, tmp_path, monkeypatch, line, said
):
    monkeypatch.setattr("mdw.experiments.scheduler.MAX_TRIES", 1)  # each new worker loads torch
    crashing = own_settings(tmp_path / "mine.py", line).but(folds=1)
    request = scheduler.start(plan_of([(hubs, crashing), (hubs, make_settings(epochs=2, folds=3))]))
    with pytest.raises(mdw.MDWError, match=said):
        scheduler.wait(request)
    assert [job.run.status for job in request.jobs] == ["failed", "done"]


def test_the_command_says_why_it_waits_for_the_compiler(cli, hubs, monkeypatch, capsys):
    monkeypatch.setattr("mdw.experiments.scheduler.is_compiled", lambda: False)
    for model, told in (("gin", True), ("majority", False)):
        mdw.train(hubs, model, epochs=200, folds=2, progress=True)
        assert ("Compiling the engine" in capsys.readouterr().err) == told


def test_workers_have_the_usual_priority_so_that_a_busy_browser_cannot_starve_them():
    pool = LocalPool(1)
    try:
        assert psutil.Process(pool.call(0, os.getpid).result()).nice() == psutil.Process().nice()
    finally:
        pool.close()
