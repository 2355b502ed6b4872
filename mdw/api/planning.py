"""From a request to finished runs. A command waits for its plan; a page keeps a scheduler."""
# ruff: noqa: F401  (the faces reach the experiments and the engines only through these names)

import sys

from tqdm import tqdm

from mdw.api.datasets import is_interactive
from mdw.engines.compiled.cache import is_compiled
from mdw.errors import MDWError
from mdw.experiments.estimates import fold_times
from mdw.experiments.journal import SavedRequest, unfinished
from mdw.experiments.plan import Plan, plan_baselines, plan_comparison, plan_sweep, plan_training
from mdw.experiments.pool import InProcessPool, make_pool
from mdw.experiments.queue import Request
from mdw.experiments.scheduler import Scheduler
from mdw.experiments.spec import RunSpec, defaults_for
from mdw.store.run import Run
from mdw.words import spoken

MACHINE = ("workers", "scheduler", "progress")
START_SECONDS = {"torch": 4, "compiled": 0.7, "auto": 1.5}  # for a worker to load its engine
BRIEF_SECONDS = 2  # of training on the reference machine, which two new workers would not beat
LOG_EVERY = 15  # seconds between lines, where there is no terminal to redraw a bar in


def tell(sentence: str) -> None:
    print(sentence, file=sys.stderr, flush=True)


def run_plan(
    plan: Plan,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: bool | None = None,
) -> list[Run]:
    """Train what is not stored, and give the plan's runs, each once."""
    if not plan.specs:
        raise MDWError("Give at least one dataset and one model.")
    for note in sorted({note for spec in plan.specs for note in spec.notes}):
        tell(f"Note: {note}")
    here = workers is None and not scheduler and is_brief(plan)
    with Scheduler(InProcessPool() if here else make_pool(workers, scheduler)) as running:
        return finish(running, running.start(plan), progress)


def is_brief(plan: Plan) -> bool:
    """Is it done sooner without workers? Compiling is left to them, since Ctrl-C can stop those."""
    if any(spec.settings.engine != "compiled" for spec in plan.specs) or not is_compiled():
        return False
    return sum(fold_times(plan.specs)) < BRIEF_SECONDS


def finish(scheduler: Scheduler, request: Request, progress: bool | None) -> list[Run]:
    """Wait for a request, and with `progress` say how it goes."""
    if not (is_interactive() if progress is None else progress):
        return scheduler.wait(request)
    runs = [job.run for job in request.jobs]
    if request.over:
        tell("Already trained: these are stored results.")
        return runs
    start = max(START_SECONDS[run.settings.engine] for run in runs)
    time = spoken(start + scheduler.progress(runs)[1])
    about = f"Training, for about {time}. Ctrl-C stops, and asking again resumes."
    tell(f"{scheduler.waiting_note()} {about}".strip())
    with tqdm(
        total=sum(run.settings.folds for run in runs),
        bar_format="{bar:20} {n}/{total} folds{postfix}",
        mininterval=0.1 if is_interactive() else LOG_EVERY,
        miniters=0,
    ) as bar:

        def tick() -> None:
            left = scheduler.progress(runs)[1]
            bar.set_postfix_str(f"about {spoken(left)} left" if left else "", refresh=False)
            bar.update(sum(len(run.summary.scores) for run in runs) - bar.n)

        return scheduler.wait(request, tick)
