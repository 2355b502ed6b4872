"""The command that tests the paper's claims."""

from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from mdw.cli.options import FOLDER, Commas, machine_flags
from mdw.cli.output import print_notes
from mdw.errors import MDWError
from mdw.reports.folders import check_empty

if TYPE_CHECKING:
    from mdw.datasets.dataset import Dataset
    from mdw.paper.results import Results

NAMES = Commas(click.STRING)


def among(typed: list[str] | None, known: Collection[str], flag: str) -> list[str] | None:
    spelled = {name.lower(): name for name in known}
    if strange := [name for name in typed or [] if name.lower() not in spelled]:
        raise MDWError(f"{flag} can't include {strange[0]!r}: choose from {', '.join(known)}.")
    return typed and [spelled[name.lower()] for name in typed]


def open_datasets(needed: set[str], flags: dict[str, Any]) -> dict[str, "Dataset"]:
    """Those that are needed, downloaded if possible, and those at hand that may have runs."""
    from mdw.cli.progress import load
    from mdw.datasets.loading import is_listed
    from mdw.paper.causes import CAUSES, cause_dataset
    from mdw.paper.experiments import PTC_HELP, SUITE

    datasets = {name: cause_dataset(name) for name in CAUSES}
    for name in SUITE:
        if name == "PTC" and not is_listed(name):
            print_notes([PTC_HELP] * (name in needed), stderr=True)
        elif name in needed:
            try:
                datasets[name] = load(name, flags)
            except MDWError as error:
                print_notes([f"{name} is left out. {error}"], stderr=True)
        elif is_listed(name):
            with suppress(MDWError):
                datasets[name] = load(name, flags)
    return datasets


@click.command()
@click.option("--stored", is_flag=True, help="Report the scores that come with MDW; train nothing.")
@click.option(
    "--out",
    type=FOLDER,
    help="Add the per-fold scores to those in this folder.",
)
@click.option(
    "--parts",
    type=NAMES,
    help="Train only these of suite, paper, seeds, causes, depth, readings, rivals and textbook.",
)
@click.option("--datasets", type=NAMES, help="Train only on these datasets.")
@click.option("--models", type=NAMES, help="Train only these models.")
@click.option("--seeds", type=Commas(click.IntRange(0, 2)), help="Train only with these seeds.")
@machine_flags
def paper(stored: bool, out: Path | None, **flags: Any) -> None:
    """Test the paper's ideas on nineteen datasets, and judge its claims. Long, but resumable.

    The report covers all that is trained so far, by this command or an earlier one.
    """
    from mdw.paper import results
    from mdw.paper.report import report

    if not stored:
        return click.echo(report(rerun(out, flags), stored=False), nl=False)
    if any(flags[name] for name in ("parts", "datasets", "models", "seeds")):
        raise click.UsageError("--stored trains nothing, so it takes no choice of what to train.")
    if out:
        check_empty(out)
        results.save(results.stored(), out)
    click.echo(report(results.stored()), nl=False)


def rerun(out: Path | None, flags: dict[str, Any]) -> "Results":
    """Part by part, with the scores saved after each."""
    from mdw.cli.progress import train_all
    from mdw.paper.causes import CAUSES
    from mdw.paper.experiments import EVERY_TRIAL, PARTS, SUITE, TABLE_MODELS, narrowed, plan
    from mdw.paper.results import check_replaceable, collect, joined, save, saved_in

    if out:
        check_replaceable(out)
    names = among(flags["datasets"], [*SUITE, *CAUSES], "--datasets")
    models = among(flags["models"], TABLE_MODELS, "--models")
    parts = {
        part: narrowed(PARTS[part], names, models, flags["seeds"])
        for part in among(flags["parts"], PARTS, "--parts") or PARTS
    }
    datasets = open_datasets({trial.dataset for part in parts.values() for trial in part}, flags)
    parts = {part: found for part in parts if (found := narrowed(parts[part], datasets))}
    if not parts:
        raise MDWError("No experiment fits that choice and the datasets at hand.")
    earlier = saved_in(out, datasets) if out else None
    done = earlier.trials if earlier else set()
    failures = []
    for number, (part, trials) in enumerate(parts.items(), 1):
        click.echo(f"Part {number} of {len(parts)}: {part}.", err=True)
        try:
            if missing := [trial for trial in trials if trial not in done]:
                train_all(plan(missing, datasets), flags)
        except MDWError as error:  # nobody watches a long rerun, so the other parts go on
            failures.append(f"The part “{part}” is unfinished. {error}")
        results = collect([trial for trial in EVERY_TRIAL if trial not in done], datasets)
        results = joined(earlier, results) if earlier else results
        if out and len(results.scores):
            save(results, out)
    if failures:
        raise MDWError(" ".join(failures))
    return results
