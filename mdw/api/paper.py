"""Testing the paper's claims."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from mdw.api.datasets import read
from mdw.api.planning import run_plan, tell
from mdw.datasets.dataset import Dataset
from mdw.datasets.loading import is_listed
from mdw.disk import check_empty
from mdw.errors import MDWError
from mdw.paper import experiments, results
from mdw.paper.causes import CAUSES, cause_dataset
from mdw.paper.experiments import EVERY_TRIAL, PARTS, SUITE, Trial, narrowed, plan_paper
from mdw.reports.paper import report


def check_paper(
    *,
    stored: bool = False,
    out: str | Path | None = None,
    parts: Sequence[str] | None = None,
    datasets: Sequence[str] | None = None,
    models: Sequence[str] | None = None,
    seeds: Sequence[int] | None = None,
    **machine: Any,
) -> str:
    """Train the experiments that test the paper, and judge its claims. Long, but resumable.

    Parameters:
        stored: Report the scores that come with MDW, and train nothing.
        out: Add the per-fold scores to those in this folder.
        parts, datasets, models, seeds: Train only these.
        machine: `device`, `workers`, `scheduler` and `progress`, as for `train`.

    Returns: The report in Markdown, on all that is trained so far.

    >>> "MDW-GCN" in mdw.check_paper(stored=True)
    True
    """
    folder = Path(out).expanduser() if out else None
    if not stored:
        names = among(datasets, [*SUITE, *CAUSES], "datasets")
        chosen = among(models, experiments.TABLE_MODELS, "models")
        trials = {
            part: narrowed(PARTS[part], names, chosen, seeds)
            for part in among(parts, PARTS, "parts") or PARTS
        }
        return report(rerun(trials, folder, **machine), stored=False)
    if parts or datasets or models or seeds:
        raise MDWError("stored trains nothing, so it takes no choice of what to train.")
    if folder:
        check_empty(folder)
        results.save(results.stored(), folder)
    return report(results.stored())


def among(typed: Sequence[str] | None, known: Collection[str], what: str) -> list[str] | None:
    spelled = {name.lower(): name for name in known}
    if strange := [name for name in typed or [] if name.lower() not in spelled]:
        raise MDWError(f"{what} can't include {strange[0]!r}: choose from {', '.join(known)}.")
    return [spelled[name.lower()] for name in typed] if typed else None


def open_datasets(needed: set[str]) -> dict[str, Dataset]:
    """Those that are needed, downloaded if possible, and those at hand that may have runs."""
    datasets = {name: cause_dataset(name) for name in CAUSES}
    for name in SUITE:
        if name not in needed:
            with suppress(MDWError):
                datasets[name] = read(name, download=False)
        elif name == "PTC" and not is_listed(name):
            tell(f"Note: {experiments.PTC_HELP}")
        else:
            try:
                datasets[name] = read(name)
            except MDWError as error:
                tell(f"Note: {name} is left out. {error}")
    return datasets


def rerun(
    parts: dict[str, list[Trial]], out: Path | None, device: str = "auto", **machine: Any
) -> results.Results:
    """Part by part, with the scores saved after each."""
    if out:
        results.check_replaceable(out)
    datasets = open_datasets({trial.dataset for part in parts.values() for trial in part})
    parts = {part: left for part in parts if (left := narrowed(parts[part], datasets))}
    if not parts:
        raise MDWError("No experiment fits that choice and the datasets at hand.")
    earlier = results.saved_in(out, datasets) if out else None
    done = earlier.trials if earlier else set()
    failures = []
    for number, (part, trials) in enumerate(parts.items(), 1):
        tell(f"Part {number} of {len(parts)}: {part}.")
        try:
            if missing := [trial for trial in trials if trial not in done]:
                run_plan(plan_paper(missing, datasets, device), **machine)
        except MDWError as error:  # nobody watches a long rerun, so the other parts go on
            failures.append(f"The part “{part}” is unfinished. {error}")
        found = results.collect([trial for trial in EVERY_TRIAL if trial not in done], datasets)
        found = results.joined(earlier, found) if earlier else found
        if out and len(found.scores):
            results.save(found, out)
    if failures:
        raise MDWError(" ".join(failures))
    return found
