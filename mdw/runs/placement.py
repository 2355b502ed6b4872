"""Which kind of device trains a run. It follows from a rule, and holds for all the run's folds."""

from collections.abc import Callable
from typing import NamedTuple

from mdw.config.settings import DEVICES, Settings
from mdw.datasets.dataset import Dataset
from mdw.errors import MDWError
from mdw.runs.run import Run

GPUS = ("cuda", "mps")
# Numbers in one layer's states in one step. On fewer, a GPU mostly waits to be told what to do.
WORTH_A_GPU = 100_000


class Hardware(NamedTuple):
    """What the workers have besides their processors."""

    gpus: tuple[str, ...] = ()  # the kinds that can be asked for
    best: str = "cpu"  # the one that "auto" may take
    cards: int = 0


def for_device(settings: Settings, device: str) -> Settings:
    """Asking for a GPU means the torch engine."""
    if device not in GPUS or not settings.spec.layer:
        return settings
    if settings.engine == "compiled":
        raise MDWError(
            f"The compiled engine runs on the CPU only, not on {device}. Leave the engine or the "
            "device on auto."
        )
    return settings.but(engine="torch")


def check_device(device: str, hardware: Callable[[], Hardware]) -> None:
    """`hardware` is only called if need be, since finding out loads torch."""
    if device not in DEVICES:
        raise MDWError(f"device can't be {device!r}: choose from {', '.join(DEVICES)}.")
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
