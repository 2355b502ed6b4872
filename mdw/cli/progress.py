"""Loading and training, with progress bars."""

from typing import Any

import click
from rich.progress import BarColumn, DownloadColumn, Progress, TextColumn

from mdw.cli.data_options import columns_given
from mdw.cli.output import console, print_notes
from mdw.datasets.dataset import Dataset
from mdw.datasets.loading import load_dataset
from mdw.experiments.connect import make_pool
from mdw.experiments.scheduler import Scheduler
from mdw.store.naming import TITLES
from mdw.store.run import Run
from mdw.store.runs import Wanted
from mdw.tasks.defaults import optional_inputs
from mdw.tasks.given_splits import with_splits
from mdw.words import spoken

START_SECONDS = {"torch": 4, "compiled": 1.5, "auto": 1.5}  # for a worker to load its engine
LABEL = TextColumn("{task.description}", markup=False)


def load(source: str, flags: dict[str, Any]) -> Dataset:
    with Progress(
        LABEL,
        BarColumn(),
        DownloadColumn(),
        console=console(True),
        transient=True,
        disable=not console(True).is_terminal,
    ) as bar:
        task = bar.add_task(f"Downloading {source}", visible=False)
        dataset = load_dataset(
            source,
            nodes=flags.get("nodes"),
            graphs=flags.get("graphs"),
            **columns_given(flags),
            progress=lambda done, total: bar.update(
                task, completed=done, total=total or None, visible=True
            ),
        )
    if path := flags.get("splits"):
        if flags.get("split") not in (None, "auto", "given") or flags.get("task") == "link":
            raise click.UsageError("--splits goes with neither another --split nor the link task.")
        return with_splits(dataset, path.read_bytes(), path.name)
    return dataset


def lacking(wanted: Wanted) -> list[str]:
    """A flag that asks for what a dataset lacks is no mistake, since another may have it."""
    return sorted(
        {
            f"{data.name} has no {TITLES[name]}, so none are used."
            for data, settings in wanted
            for name, present in optional_inputs(data).items()
            if getattr(settings, name) and not present
        }
    )


def train_all(wanted: Wanted, flags: dict[str, Any]) -> list[Run]:
    screen = console(stderr=True)
    print_notes(lacking(wanted), stderr=True)
    with Scheduler(make_pool(flags["workers"], flags["scheduler"])) as scheduler:
        request = scheduler.start(wanted, flags["device"])
        runs = [job.run for job in request.jobs]
        if request.over:
            click.echo("Already trained: these are stored results.", err=True)
            return runs
        if note := scheduler.waiting_note():
            click.echo(note, err=True)
        start = max(START_SECONDS[job.run.settings.engine] for job in request.jobs)
        time = spoken(start + scheduler.progress(runs)[1])
        click.echo(f"Training, for about {time}. Ctrl-C stops; the same command resumes.", err=True)
        folds = sum(run.settings.folds for run in runs)
        told = 0

        def tick() -> None:
            nonlocal told
            share, left = scheduler.progress(runs)
            done = sum(len(run.summary.scores) for run in runs)
            text = f"{done} of {folds} folds, about {spoken(left)} left"
            bar.update(task, completed=share, description=scheduler.waiting_note() or text)
            # A log has no bar, so it gets a line for each fifth.
            if not screen.is_terminal and folds > done >= told + folds / 5:
                click.echo(text, err=True)
                told = done

        with Progress(
            BarColumn(), LABEL, console=screen, transient=True, disable=not screen.is_terminal
        ) as bar:
            task = bar.add_task("Starting", total=1)
            return scheduler.wait(request, tick)
