"""A request, resolved once. Nothing after this fills in, changes or drops a setting."""

from typing import Any, NamedTuple

from mdw.config.settings import DEVICES, TITLES, Settings, make_settings, usual_settings
from mdw.datasets.dataset import Dataset
from mdw.engines.choice import engine_for
from mdw.engines.classical.refusals import why_not
from mdw.engines.overflow import check_attributes
from mdw.errors import MDWError
from mdw.store.run import Run
from mdw.store.runs import find_run, set_up
from mdw.tasks.defaults import for_data, optional_inputs, usual_epochs
from mdw.tasks.targets import target_of

GPUS = ("cuda", "mps")


class RunSpec(NamedTuple):
    """One run, with every default filled in. Only `resolve` makes one from what a user typed."""

    dataset: Dataset
    settings: Settings
    device: str = "auto"  # no part of the run's id, and settled where the workers are known
    notes: tuple[str, ...] = ()  # on inputs that were asked for, and that this data lacks

    @property
    def run(self) -> Run:
        """The run that answers it. Its folder need not exist yet."""
        return find_run(self.dataset, self.settings)

    def create(self) -> Run:
        """The stored run, repaired if need be, or a new one without folds."""
        return set_up(self.run.folder, self.dataset, self.settings)


def defaults_for(dataset: Dataset, model: str, task: str | None = None) -> dict[str, Any]:
    """Every setting, before the user's own values."""
    return usual_settings(task or dataset.usual_task, model) | usual_epochs(dataset)


def resolve(dataset: Dataset, model: str = "mdw-gcn", **typed: Any) -> RunSpec:
    """The spec of one model on one dataset, or an error that says why there can't be one."""
    if (device := typed.pop("device", "auto")) not in DEVICES:
        raise MDWError(f"device can't be {device!r}: choose from {', '.join(DEVICES)}.")
    asked = make_settings(**defaults_for(dataset, model, typed.get("task")) | typed)
    settings = for_data(dataset, asked).model_copy(update={"engine": engine_on(device, asked)})
    check_trainable(dataset, settings)
    # That is no mistake, since another dataset of the same comparison may have them.
    lacking = [n for n, has in optional_inputs(dataset).items() if getattr(asked, n) and not has]
    notes = (f"{dataset.name} has no {TITLES[name].lower()}, so none are used." for name in lacking)
    return RunSpec(dataset, settings, device, tuple(notes))


def engine_on(device: str, settings: Settings) -> str:
    """Asking for a GPU means the torch engine."""
    if device not in GPUS or not settings.spec.layer:
        return engine_for(settings)
    if settings.engine == "compiled":
        raise MDWError(
            f"The compiled engine runs on the CPU only, not on {device}. Leave the engine or the "
            "device on auto."
        )
    return "torch"


def check_trainable(dataset: Dataset, settings: Settings) -> None:
    if len(dataset.classes) < 2 and target_of(dataset, settings.task).exclusive:
        hint = " Try the link task." if dataset.is_network else ""
        raise MDWError(
            f"{dataset.name} has fewer than two classes, so there is nothing to learn.{hint}"
        )
    if reason := why_not(dataset, settings):
        raise MDWError(reason)
    check_attributes(dataset, settings)
