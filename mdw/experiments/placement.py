"""Which kind of device trains a run. It follows from a rule, and holds for all the run's folds."""

from collections.abc import Callable

from mdw.config.settings import Settings
from mdw.datasets.dataset import Dataset
from mdw.errors import MDWError
from mdw.experiments.spec import GPUS
from mdw.experiments.worker import Hardware
from mdw.store.run import Run

# Numbers in one layer's states in one step. On fewer, a core or two do as well as a card, which
# mostly waits to be told what to do. `python -m benchmarks.gpu` measures it.
WORTH_A_GPU = 150_000


def check_device(device: str, hardware: Callable[[], Hardware]) -> None:
    """`hardware` is only called if need be, since finding out loads torch."""
    if device in GPUS and device not in hardware().gpus:
        found = " and ".join(["cpu", *hardware().gpus])
        raise MDWError(f"The device {device} is not available: torch can use only {found}.")


def step_size(dataset: Dataset, settings: Settings) -> float:
    share = min(1, settings.batch_size / len(dataset))
    return share * dataset.node_count * settings.hidden


def device_for(run: Run, wanted: str, hardware: Callable[[], Hardware]) -> str:
    """The kind of device for a run's missing folds."""
    settings = run.settings
    if not settings.spec.layer:
        return "cpu"
    begun_on = "cpu" if settings.engine == "compiled" else run.summary.device
    if not begun_on:
        if wanted != "auto":
            return wanted
        return hardware().best if step_size(run.dataset, settings) >= WORTH_A_GPU else "cpu"
    if begun_on in GPUS and begun_on not in hardware().gpus:
        advice = f"There is no {begun_on} here, so delete the run to train it anew."
    elif wanted not in ("auto", begun_on):
        advice = f"Resume it with the device auto, or delete it to train it on {wanted}."
    else:
        return begun_on
    raise MDWError(f"Run {run.id} was begun on {begun_on}, and so are all its folds. {advice}")
