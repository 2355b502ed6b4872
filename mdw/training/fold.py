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
    seed = int(np.random.SeedSequence([settings.seed, fold]).generate_state(1)[0])
    make_task = partial(GraphTask, dataset, settings, split, seed)
    device = choose_device(device, worker, lambda candidate: time_step(make_task(candidate)))
    torch.manual_seed(seed)
    task = make_task(device)
    history, epoch = fit(task, settings, watch)
    with torch.no_grad():
        score, probabilities = task.test_result()
        train_score = task.train_score()
    scores = FoldScores(
        score=score,
        train_score=train_score,
        validation_score=history.validation_score[epoch - 1],
        epoch=epoch,
        history=history,
        parameters=sum(parameter.numel() for parameter in task.network.parameters()),
        seconds=time.perf_counter() - started,
        device=device,
    )
    weights = {name: t.cpu().numpy().copy() for name, t in task.network.state_dict().items()}
    return FoldResult(scores, task.encoding, probabilities, weights)
