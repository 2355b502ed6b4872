import os
import subprocess
import sys
from concurrent.futures import Future
from dataclasses import replace

import numpy as np
import pytest
import torch
from torch.torch_version import TorchVersion

import mdw
from mdw.config.settings import make_settings
from mdw.engines.learner import make_problem
from mdw.engines.pytorch import devices
from mdw.engines.pytorch.learners import learner_for
from mdw.experiments.pool import LocalPool
from mdw.experiments.scheduler import Scheduler
from mdw.experiments.worker import Hardware
from mdw.tasks.links import edge_roles
from mdw.tasks.splits import Split, make_roles
from tests.engines.second_device import CARD, SecondDevice
from tests.engines.twins import NEURAL_MODELS
from tests.experiments.test_scheduler import ByHand
from tests.samples import with_edges, with_numbers, with_yes_no
from tests.support import plan_of, resolved, same_results, spec, wait_until

needs_gpu = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA GPU")
ONE_CARD = Hardware(("cuda",), "cuda", 1)


def test_a_missing_device_is_a_clear_error_and_makes_no_run(home):
    absent = next(d for d in ("mps", "cuda") if d not in devices.accelerators())
    with pytest.raises(mdw.MDWError, match=f"{absent} is not available"):
        mdw.train("generated-hubs", device=absent)
    assert not home.exists()


@pytest.mark.parametrize(
    ("present", "version", "best"),
    [
        ([], "2.14.0", "cpu"),
        (["cuda"], "2.9.0", "cuda"),
        (["mps"], "2.9.1", "cpu"),
        (["mps"], "2.13.0", "cpu"),
        (["mps"], "2.14.0", "mps"),
    ],
)
def test_auto_never_takes_mps_on_a_torch_that_is_wrong_there(monkeypatch, present, version, best):
    monkeypatch.setattr(devices, "accelerators", lambda: present)
    monkeypatch.setattr(torch, "__version__", TorchVersion(version))
    assert devices.best_device() == best


@pytest.mark.parametrize(
    ("values", "device", "engine", "chosen"),
    [
        ({"hidden": 512}, "auto", "compiled", "cpu"),
        ({"model": "sage-pool", "hidden": 8}, "auto", "torch", "cpu"),
        ({"model": "sage-pool", "hidden": 512}, "auto", "torch", "cuda"),
        ({"model": "sage-pool", "hidden": 512}, "cpu", "torch", "cpu"),
        ({}, "cuda", "torch", "cuda"),
        ({"model": "wl"}, "cuda", "auto", "cpu"),
    ],
)
def test_the_engine_and_the_device_follow_a_rule(hubs, values, device, engine, chosen):
    settings = make_settings(**values)
    with Scheduler(pool := ByHand(hubs)) as scheduler:
        pool.hardware = ONE_CARD
        (job,) = scheduler.start(plan_of([(hubs, settings)], device)).jobs
    assert (job.run.settings.engine, job.device) == (engine, chosen)
    assert job.run == spec(hubs, settings, device).run


def test_the_compiled_engine_on_a_gpu_is_refused(hubs):
    with pytest.raises(mdw.MDWError, match="CPU only"):
        spec(hubs, make_settings(engine="compiled"), "cuda")


def test_a_resumed_run_keeps_its_kind_of_device(hubs):
    with Scheduler(pool := ByHand(hubs)) as scheduler:
        pool.hardware, pool.result.scores.device = ONE_CARD, "cuda:1"
        run = scheduler.start(plan_of([(hubs, make_settings(hidden=4))], "cuda")).jobs[0].run
        pool.finish(1)
        wait_until(run.finished)
    with Scheduler(pool := ByHand(hubs)) as scheduler:
        with pytest.raises(mdw.MDWError, match="no cuda here"):
            scheduler.resume([run])
        pool.hardware = ONE_CARD
        with pytest.raises(mdw.MDWError, match="begun on cuda"):
            scheduler.resume([run], "cpu")
        scheduler.resume([run])
        assert wait_until(lambda: pool.devices) == ["cuda"]


def test_two_workers_share_a_card_and_the_rest_stay_off_it(monkeypatch):
    monkeypatch.setattr(devices, "cuda_cards", lambda: ["cuda:0", "cuda:1"])
    pool = LocalPool(10)
    pool.hardware = ONE_CARD._replace(cards=2)
    slots = pool.free_slots("cuda")
    assert sorted(devices.card_for("cuda", slot) for slot in slots) == 2 * ["cuda:0"] + 2 * [
        "cuda:1"
    ]
    pool.training = {slot: Future() for slot in slots}
    assert pool.has_room("cpu")
    assert not pool.has_room("cuda")


@pytest.fixture
def cards(monkeypatch):
    """Pretend cards of these generations. torch has no kernels for those before 7.5."""
    ones = torch.ones

    def pretend(*generations):
        def on_card(size, device):
            if generations[int(device[-1])] < (7, 5):
                raise RuntimeError("CUDA error: no kernel image is available for execution")
            return ones(size)

        monkeypatch.setattr(torch, "ones", on_card)
        monkeypatch.setattr(torch.backends.mps, "is_available", lambda: False)
        monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
        monkeypatch.setattr(torch.cuda, "device_count", lambda: len(generations))
        monkeypatch.setattr(torch.cuda, "get_device_capability", generations.__getitem__)
        monkeypatch.setattr(devices, "cuda_cards", devices.cuda_cards.__wrapped__)

    return pretend


def test_auto_leaves_a_card_that_torch_has_no_kernels_for(cards):
    cards((6, 1))
    assert devices.best_device() == "cpu"


def test_workers_use_only_the_cards_that_work(cards):
    cards((6, 1), (8, 0), (8, 0))
    assert {devices.card_for("cuda", worker) for worker in range(4)} == {"cuda:1", "cuda:2"}


def test_a_card_adds_in_a_fixed_order_and_only_while_it_trains(monkeypatch):
    monkeypatch.setattr(os, "environ", {})
    with devices.repeatable("cuda:0"):
        assert torch.are_deterministic_algorithms_enabled()
        assert os.environ["CUBLAS_WORKSPACE_CONFIG"] == ":4096:8"
    assert not torch.are_deterministic_algorithms_enabled()


def test_running_out_of_memory_gives_a_sentence():
    with pytest.raises(mdw.MDWError, match="smaller batch size"), devices.memory_of("cuda:0"):
        raise torch.OutOfMemoryError


def problem_of(dataset, **values):
    settings = resolved(dataset, make_settings(layers=2, hidden=8, engine="torch", **values))
    link = settings.task == "link"
    roles = edge_roles(dataset, 1, 0) if link else make_roles(dataset, settings)
    return make_problem(dataset, settings, Split.from_roles(roles[0]), 0)


def with_wide_labels(dataset):
    """Several labels a node, of so many kinds that the features stay sparse."""
    labels = np.random.RandomState(0).randint(30, size=(dataset.node_count, 20)) + 30 * np.arange(
        20
    )
    types = [str(i) for i in range(600)]
    return replace(dataset, node_labels=labels.astype(np.int32), node_types=types, attributes=None)


def test_the_pretend_card_notices_a_tensor_left_behind():
    with SecondDevice(), pytest.raises(AssertionError, match="mixes"):
        torch.ones(2, device=CARD)[:] * 2 + torch.ones(2)


@pytest.mark.parametrize("task", ["graph", "node", "link"])
@pytest.mark.parametrize("model", ["mdw-gcn", "gcn", "sage", "sage-pool", "sage-lstm", "gat"])
def test_all_of_a_fold_happens_on_the_card_and_the_data_stays_there(hubs, task, model, monkeypatch):
    monkeypatch.setattr("mdw.engines.pytorch.learners.can_replay", lambda problem: False)
    plain = hubs if task == "graph" else mdw.load_dataset("karate")
    for dataset in (with_yes_no(plain), with_edges(with_wide_labels(with_numbers(plain)))):
        problem = problem_of(dataset, task=task, model=model, epochs=1)
        with SecondDevice() as card:
            learner = learner_for(problem, str(CARD))
            before = card.uploaded
            learner.train_epoch(0.01, lambda: None)
            learner.held_out()
            assert card.uploaded - before <= 2 * len(dataset) < before  # only the graphs' order
            learner.keep()
            learner.restore()
            assert np.isfinite(learner.on_training_part()).all()
            assert learner.weights()
    assert problem.encoding.width > 256
    assert problem.encoding.edge_types


@needs_gpu
@pytest.mark.parametrize("task", ["graph", "node"])
@pytest.mark.parametrize("model", [name for name in NEURAL_MODELS if name != "sage-lstm"])
def test_cpu_and_gpu_agree(hubs, model, task):
    dataset = with_edges(hubs if task == "graph" else mdw.load_dataset("karate"))
    # Where all nodes look alike, BatchNorm and Adam magnify rounding without limit.
    problem = problem_of(dataset, task=task, model=model, dropout=0, features="degree")
    cpu, gpu = (learner_for(problem, d).train_epoch(1e-4, lambda: None) for d in ("cpu", "cuda"))
    np.testing.assert_allclose(gpu, cpu, rtol=1e-2, atol=1e-2 * np.abs(cpu).max())


@needs_gpu
@pytest.mark.parametrize("model", ["mdw-gcn", "gat"])
def test_a_run_on_a_card_repeats_exactly(hubs, model, monkeypatch, tmp_path):
    runs = []
    for home in ("first", "second"):
        monkeypatch.setenv("MDW_HOME", str(tmp_path / home))
        runs.append(mdw.train(hubs, model, device="cuda", folds=2, epochs=5))
    same_results(*runs)


@needs_gpu
def test_a_gpu_run_opens_on_a_machine_without_one():
    run = mdw.train("generated-hubs", device="cuda", folds=2, epochs=3)
    assert run.summary.device == "cuda"
    graph = run.split(0).test[0]
    code = f"import mdw; print(*mdw.inspect_graph(mdw.load_run('{run.id}'), {graph}).probabilities)"
    printed = subprocess.check_output(
        [sys.executable, "-c", code], env=os.environ | {"CUDA_VISIBLE_DEVICES": ""}
    )
    np.testing.assert_allclose(
        np.array(printed.split(), float), run.result(0).predictions[0], atol=1e-3
    )
