"""What to call a run, in the pages, the commands and the exports."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from math import isnan
from typing import Any

from mdw.config.models import OWN_FUNCTION
from mdw.config.settings import TITLES, make_settings
from mdw.custom.sources import file_of, is_earlier_version
from mdw.engines.choice import not_compiled
from mdw.store.folder import RunFolder
from mdw.store.summary import summary_of
from mdw.tasks.metrics import METRICS
from mdw.words import counted, first_few

SPLITS = {
    "duplicates": "duplicates kept together",
    "group": "groups kept together",
    "scaffold": "scaffolds kept together",
    "given": "supplied with the data",
}
SHORT_SPLITS = {"auto": "random", "duplicates": "duplicate-grouped", "group": "grouped"}


@lru_cache(maxsize=1024)
def usual_for(model: str, task: str) -> dict[str, Any]:
    return make_settings(model=model, task=task).model_dump()


def changed_settings(run: RunFolder) -> dict[str, Any]:
    """The settings that differ from what the model, the task and the data would have chosen."""
    settings = run.settings
    usual = dict(usual_for(settings.model, settings.task))
    if settings.spec.layer:
        usual["engine"] = "torch" if not_compiled(settings) else "compiled"
    usual |= {name: value for name, value in run.record.usual.items() if settings.uses(name)}
    return {name: value for name, value in vars(settings).items() if value != usual[name]}


def unusual(run: RunFolder) -> dict[str, Any]:
    """The fewest settings that, with its model and data, ask for this run."""
    task = run.settings.task
    return changed_settings(run) | ({} if task == "graph" else {"task": task})


def describe(run: RunFolder, without: tuple[str, ...] = ()) -> str:
    """Such as "GIN, 3 layers, seed 2": the model, its depth, and whatever else is unusual."""
    settings = run.settings
    changed = changed_settings(run)
    if settings.split == "given":
        changed.pop("folds", None)
    words = [settings.spec.label]
    if settings.task == "link":
        words.append("links")
    if settings.uses("layers") and "layers" not in without:
        words.append(counted(settings.layers, "layer" if settings.spec.layer else "round"))
    for name, value in changed.items():
        if name not in ("layers", *without):
            words.append(setting_words(name, value))
    if run.is_earlier:
        words.append(f"from MDW {run.record.versions['mdw']}")
    if is_earlier_version(settings):
        words.append("earlier version of the code")
    return ", ".join(words)


def setting_words(name: str, value: Any) -> str:
    title = TITLES[name].lower()
    if isinstance(value, bool):
        return title if value else f"no {title}"
    if name == "norm":
        return f"{'no' if value == 'none' else value} {title}"
    if name == "metric":
        return f"by {METRICS[value].title}"
    shown = f"{value:g}" if isinstance(value, float) else str(value)
    return f"{title} {shown.partition('@')[0]}"  # own code's hash means nothing to a reader


def choice_words(choice: dict[str, float]) -> str:
    """Such as "hidden 64, learning rate 0.01"."""
    return ", ".join(f"{name.replace('_', ' ')} {value:g}" for name, value in choice.items())


def split_name(run: RunFolder) -> str:
    """One word, such as "stratified" or "scaffold", where there is no room for `split_words`."""
    return SHORT_SPLITS.get(run.settings.split, run.settings.split)


def split_words(run: RunFolder) -> str:
    """Such as "10 stratified folds" or "5 folds, scaffolds kept together"."""
    settings = run.settings
    count, thing = ("one", "split") if settings.folds == 1 else (settings.folds, "folds")
    if settings.task == "link":
        return f"{count} random split{'s' * (settings.folds > 1)} of the edges"
    if settings.split == "stratified":
        return f"{count} stratified {thing}"
    return f"{count} {thing}{' ' if settings.split == 'given' else ', '}{SPLITS[settings.split]}"


def unlearned_words(folds: int) -> str:
    return f"{counted(folds, 'fold')} did not learn"


def notes_of(run: RunFolder) -> list[str]:
    """What a reader should know beside the run's score."""
    notes = list(run.record.notes)
    if unscored := sum(map(isnan, summary_of(run).scores.values())):
        notes.append(
            f"{run.metric.title} can't be computed in {counted(unscored, 'fold')}, where the test "
            "items all have one answer. The mean is over the others."
        )
    if unlearned := summary_of(run).unlearned:
        notes.append(
            f"{describe(run)}: {unlearned_words(len(unlearned))} "
            f"({first_few(list(map(str, unlearned)), 10)}). Even on the training data, the score "
            f"there is no better than the trivial one ({run.record.trivial_name})."
        )
    if unread := [TITLES[name].lower() for name in run.record.unread]:
        label = run.settings.spec.label
        notes.append(f"{label} takes no {' or '.join(unread)}, so the model doesn't see them.")
    if skipped := summary_of(run).skipped_steps:
        notes.append(
            f"The gradient was not finite in {counted(skipped, 'training step')}, and counted as "
            "zero there. Fewer layers or a lower learning rate may help."
        )
    if run.is_earlier:
        notes.append(
            f"MDW {run.record.versions['mdw']} trained this run, by an earlier method. Asking for "
            "the same settings now makes a new run."
        )
    if is_earlier_version(run.settings):
        notes.append("This run is from an earlier version of your code, which you have edited.")
    return notes


def code_names(run: RunFolder) -> dict[str, str]:
    """What the run's model and own functions are called, by their values in its settings."""
    settings = run.settings
    functions = filter(OWN_FUNCTION.fullmatch, (settings.degree_weight, settings.similarity))
    return {settings.model: settings.spec.label} | {f: f.partition("@")[0] for f in functions}


def code_origins(runs: Sequence[RunFolder]) -> list[str]:
    """For each run, such as " (a.py)" if other code among the runs has the same name; else ""."""
    names = {code: name for run in runs for code, name in code_names(run).items()}
    uses = Counter(names.values())
    places = {code: place_of(code) for code, name in names.items() if uses[name] > 1}
    twins = Counter((names[code], place) for code, place in places.items())
    for code, place in places.items():
        if twins[names[code], place] > 1:  # versions of one file
            places[code] = f"{place}, {code.partition('@')[2][:6]}"
    said = (", ".join(filter(None, map(places.get, code_names(run)))) for run in runs)
    return [f" ({words})" if words else "" for words in said]


def place_of(code: str) -> str:
    if found := OWN_FUNCTION.search(code):
        return file_of(found["hash"]) or found["hash"][:6]
    return "PyG" if code.startswith("pyg:") else ""


def short_names(runs: Sequence[RunFolder]) -> list[str]:
    """Just the model's name, unless it has to be told from a run that differs in another way."""
    origins = code_origins(runs)
    labels = [run.settings.spec.label + origin for run, origin in zip(runs, origins)]
    described = [describe(run) + origin for run, origin in zip(runs, origins)]
    variants = Counter(label for label, _ in set(zip(labels, described)))
    names = [full if variants[label] > 1 else label for label, full in zip(labels, described)]
    if len(set(names)) < len(names):
        return [f"{name} ({run.id[:6]})" for name, run in zip(names, runs)]
    return names
