"""The unit of work: train one fold. A pure function of its arguments."""

import time
from functools import partial

import numpy as np
import torch

from mdw.config import Settings
from mdw.datasets.dataset import Dataset
from mdw.training.devices import choose_device, time_step
from mdw.training.graph_task import GraphTask
from mdw.training.loop import fit
from mdw.training.results import FoldResult, FoldScores, Watch
from mdw.training.splits import Split


def train_fold(
    dataset: Dataset,
    settings: Settings,
    split: Split,
    fold: int,
    device: str = "cpu",
    watch: Watch = lambda history: None,
    worker: int = 0,
) -> FoldResult:
    started = time.perf_counter()
    if settings.spec.fitter:
        from mdw.training.classical import fit_classical  # scikit-learn takes a second to load

        result = fit_classical(dataset, settings, split, watch)
    else:
        seed = int(np.random.SeedSequence([settings.seed, fold]).generate_state(1)[0])
        make_task = partial(GraphTask, dataset, settings, split, seed)
        device = choose_device(device, worker, lambda candidate: time_step(make_task(candidate)))
        tried = (
            train_network(dataset, settings, choice, split, seed, device, watch)
            for choice in settings.grid()
        )
        result = max(tried, key=lambda each: each.scores.validation_score)
    result.scores.seconds = time.perf_counter() - started
    return result


def train_network(
    dataset: Dataset,
    settings: Settings,
    choice: dict[str, float],
    split: Split,
    seed: int,
    device: str,
    watch: Watch,
) -> FoldResult:
    settings = settings.but(**choice)
    torch.manual_seed(seed)
    task = GraphTask(dataset, settings, split, seed, device)
    history, epoch = fit(task, settings, watch)
    with torch.no_grad():
        score, probabilities = task.test_result()
        train_score, layers = task.train_score(), task.smoothness()
    scores = FoldScores(
        score=score,
        train_score=train_score,
        validation_score=history.validation_score[epoch - 1],
        epoch=epoch,
        history=history,
        parameters=sum(parameter.numel() for parameter in task.network.parameters()),
        device=device,
        choice=choice,
        energy=[layer.energy for layer in layers],
        distance=[layer.distance for layer in layers],
    )
    weights = {name: t.cpu().numpy().copy() for name, t in task.network.state_dict().items()}
    return FoldResult(scores, task.encoding, probabilities, weights)
