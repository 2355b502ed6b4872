"""Training from Python."""

from pathlib import Path
from typing import Any

from mdw.config import make_settings
from mdw.datasets.dataset import Dataset
from mdw.datasets.loading import load_dataset
from mdw.runs.connect import make_pool
from mdw.runs.run import Run
from mdw.runs.scheduler import Scheduler


def train(
    dataset: str | Path | Dataset,
    model: str = "mdw-gcn",
    *,
    device: str = "auto",
    workers: int | None = None,
    scheduler: str | None = None,
    **settings: Any,
) -> Run:
    """Cross-validate a model and return the finished run. A stored run is returned at once.

    The settings are the flags of `mdw train`, such as `layers=3` or `batch_size=32`.
    """
    data = load_dataset(dataset)
    wanted = make_settings(model=model, **{"task": data.usual_task} | settings)
    with Scheduler(make_pool(workers, scheduler)) as trainer:
        return trainer.wait(trainer.start([(data, wanted)], device))[0]
