"""No fault loses a finished fold, shows a traceback or passes a partial result off as whole."""

import errno
import json
import os
import pickle
import shutil
import subprocess
import sys
from dataclasses import replace

import numpy as np
import psutil
import pytest

import mdw
from mdw.config.settings import make_settings
from mdw.disk import write_whole
from mdw.experiments import worker
from mdw.store.checksums import sealed
from mdw.store.runs import list_runs
from tests.support import alive, create_run, plan_of, same_results, wait_until, write_tu

SLOW = {"epochs": 400, "folds": 6, "layers": 3}
COMMAND = [sys.executable, "-m", "mdw", "train", "generated-hubs", "--json", "--workers=1"]
COMMAND += [f"--{name}={value}" for name, value in SLOW.items()]
FILES = ["run.json", "dataset.safetensors", "splits.safetensors"]
FILES += ["fold-1.json", "fold-1.safetensors"]


@pytest.fixture(scope="module")
def undisturbed(train, hubs):
    return train(hubs, **SLOW)


def command():
    return psutil.Popen(COMMAND, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


def first_fold_finished():
    return wait_until(lambda: next((run for run in list_runs() if run.finished()), None))


def stamps(run):
    return {path: path.stat().st_mtime_ns for path in run.folder.glob("fold-*.json")}


def test_a_result_crosses_the_pipe_in_one_write_that_no_kill_can_cut(undisturbed):
    sent = worker.ByFile(result := undisturbed.result(0))
    message = pickle.dumps(sent)
    assert len(message) < 512 < len(pickle.dumps(result))  # POSIX's least for an atomic write
    assert pickle.loads(message).scores == result.scores
    assert not sent.path.exists()


def test_a_killed_worker_costs_only_time(scheduler, hubs, undisturbed):
    request = scheduler.start(plan_of([(hubs, make_settings(**SLOW))]))
    first_fold_finished()
    for pid in list(scheduler.pool.executors[0]._processes):
        psutil.Process(pid).kill()
    same_results(scheduler.wait(request)[0], undisturbed)
    assert max(request.jobs[0].tries.values()) > 1


@pytest.mark.parametrize("signal", ["kill", "interrupt"])
def test_a_killed_command_leaves_no_process_and_resumes_to_the_same_result(
    train, hubs, undisturbed, signal
):
    process = command()
    run = first_fold_finished()
    family = process.children(recursive=True)
    process.kill() if signal == "kill" else process.send_signal(2)
    assert "Traceback" not in process.communicate()[1]
    wait_until(lambda: not any(map(alive, family)))
    assert run.status == "interrupted"
    with pytest.raises(mdw.MDWError, match="finished only"):
        _ = run.accuracy
    before = stamps(run)
    same_results(train(hubs, **SLOW), undisturbed)
    assert before.items() < stamps(run).items()


def test_two_processes_asking_for_one_run_train_it_once(scheduler, hubs, undisturbed, monkeypatch):
    process = command()
    first_fold_finished()
    monkeypatch.setattr(scheduler.pool, "submit", lambda *_: 1 / 0)
    (run,) = scheduler.wait(scheduler.start(plan_of([(hubs, make_settings(**SLOW))])))
    assert json.loads(process.communicate()[0])["run"] == run.id
    same_results(run, undisturbed)


def test_a_full_disk_keeps_the_finished_folds(train, hubs, undisturbed, monkeypatch):
    def full_after_two_folds(path, data, durable=True):
        if any(len(run.finished()) >= 2 for run in list_runs()):
            raise OSError(errno.ENOSPC, "No space left on device")
        write_whole(path, data, durable)

    with monkeypatch.context() as patch:
        for module in ("files", "runs"):
            patch.setattr(f"mdw.store.{module}.write_whole", full_after_two_folds)
        with pytest.raises(mdw.MDWError, match="No space left"):
            train(hubs, **SLOW)
        with pytest.raises(mdw.MDWError, match="No space left"):
            train(hubs, seed=1)
    (run,) = list_runs()
    assert (run.status, len(run.finished()), list(run.folder.glob(".*"))) == ("failed", 2, [])
    same_results(train(hubs, **SLOW), undisturbed)


@pytest.mark.parametrize("name", FILES)
def test_a_truncated_file_flags_one_row_and_training_again_repairs_it(cli, train, hubs, name):
    broken, sound = train(hubs), train(replace(hubs, name="other"), seed=1)
    accuracy, kept = broken.accuracy, (broken.folder / "fold-0.json").stat().st_mtime_ns
    os.truncate(broken.folder / name, 40)
    rows = {row["run"]: row for row in cli("runs", "--json")}
    assert (rows[broken.id]["status"], rows[sound.id]["status"]) == ("damaged", "done")
    assert name in rows[broken.id]["problem"]
    assert rows[broken.id].get("accuracy") is None
    assert name in cli("runs")
    assert train(hubs).accuracy == accuracy
    assert (broken.folder / "fold-0.json").stat().st_mtime_ns == kept


def zeroed(data):
    return bytes(len(data))


def one_digit_changed(data):
    """Near the end, where the file still parses."""
    at = max(data.rfind(digit) for digit in (b"1", b"2", b"\x01"))
    return data[:at] + bytes([data[at] ^ 3]) + data[at + 1 :]


@pytest.mark.parametrize("spoil", [zeroed, one_digit_changed])
@pytest.mark.parametrize("name", FILES)
def test_a_file_changed_at_its_old_size_is_noticed_and_repaired(train, hubs, name, spoil):
    run = train(hubs)
    before, path = [run.result(fold).weights for fold in range(3)], run.folder / name
    path.write_bytes(spoil(path.read_bytes()))
    assert run.status == "damaged"
    assert name in run.problem
    with pytest.raises(mdw.MDWError, match=name):
        _ = mdw.load_run(run.id).score
    np.testing.assert_equal([train(hubs).result(fold).weights for fold in range(3)], before)


@pytest.mark.parametrize("noticed_by", ["opening", "asking"])
def test_rot_that_keeps_the_time_stamp_is_noticed_too(train, hubs, noticed_by):
    run = train(hubs)
    before, stat = run.result(1).weights, (path := run.folder / "fold-1.safetensors").stat()
    path.write_bytes(one_digit_changed(path.read_bytes()))
    os.utime(path, ns=(stat.st_atime_ns, stat.st_mtime_ns))
    if noticed_by == "opening":
        with pytest.raises(mdw.MDWError, match="damaged"):
            run.result(1)
        assert run.status == "damaged"
    np.testing.assert_equal(train(hubs).result(1).weights, before)


def test_damaged_splits_give_a_sentence_and_resume_repairs_them(scheduler, train, hubs):
    run = train(hubs)
    roles, path = run.roles, run.folder / "splits.safetensors"
    path.write_bytes(one_digit_changed(path.read_bytes()))
    with pytest.raises(mdw.MDWError, match=r"splits\.safetensors"):
        mdw.load_run(run.id).split(0)
    (run,) = scheduler.wait(scheduler.resume([mdw.load_run(run.id)]))
    assert (run.roles == roles).all()


def test_a_run_from_a_newer_version_is_flagged_and_never_overwritten(cli, train, hubs):
    path = train(hubs).folder / "run.json"
    path.write_text(newer := '{"format": 99, "shape": "unknown"}')
    assert "Upgrade MDW" in cli("runs")
    assert "Upgrade MDW" in cli("inspect", path.parent.name, fails=True)
    with pytest.raises(mdw.MDWError, match="Upgrade MDW"):
        train(hubs)
    assert path.read_text() == newer


def test_a_loss_that_turns_nan_fails_the_run_with_a_sentence(cli, train, hubs):
    data = replace(hubs, attributes=np.full((hubs.node_count, 1), np.inf, dtype="f"))
    with pytest.raises(mdw.MDWError, match="stopped being a number"):
        train(data, features="attributes")
    (row,) = cli("runs", "--json")
    assert (row["status"], row["accuracy"]) == ("failed", None)


def test_a_run_outlives_changes_to_its_dataset(train, tmp_path):
    folder = write_tu(tmp_path / "toy")
    run = train(mdw.load_dataset(folder))
    logits = mdw.inspect_graph(run, 0).logits
    write_tu(folder, A="1, 3\n")
    assert create_run(mdw.load_dataset(folder), run.settings).id != run.id
    shutil.rmtree(folder)
    assert mdw.load_run(run.id).dataset.edges.tolist() == [[0, 1], [1, 2], [3, 4]]
    assert (mdw.inspect_graph(mdw.load_run(run.id), 0).logits == logits).all()


def test_a_record_that_names_a_file_outside_its_folder_is_damaged(train, hubs):
    run = train(hubs)
    files = run.record.files | {"../other": run.record.files["splits.safetensors"]}
    (run.folder / "run.json").write_bytes(sealed(run.record.model_copy(update={"files": files})))
    assert "run.json" in mdw.load_run(run.id).problem
