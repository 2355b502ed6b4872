"""The time that MDW estimates for a sweep, beside the time that it takes."""

import os
import time
from tempfile import TemporaryDirectory

from benchmarks.common import dataset, header, machine, row
from mdw.config.models import MAIN_MODELS
from mdw.experiments.plan import plan_sweep
from mdw.experiments.pool import LocalPool
from mdw.experiments.scheduler import Scheduler

SWEEPS = [
    ("MUTAG", MAIN_MODELS, (1, 2, 3, 5, 8), {}),
    ("MUTAG", ("mdw-gcn",), (2, 4), {"hidden": 128}),
    ("PROTEINS", MAIN_MODELS, (2, 16), {"folds": 4}),
    ("IMDB-BINARY", MAIN_MODELS, (2, 8), {"folds": 4}),
    ("NCI1", ("gcn", "gin"), (1, 4), {"folds": 2}),
    ("MUTAG", ("gat",), (2, 5), {"folds": 4}),  # on torch, which the workers first have to load
]


def main() -> None:
    print(machine())
    header("Dataset", "Runs", "Settings", "Estimated, s", "Taken, s")
    with TemporaryDirectory() as home, Scheduler(LocalPool()) as scheduler:
        os.environ["MDW_HOME"] = home
        scheduler.warm_up()
        scheduler.wait(scheduler.start(plan_sweep(dataset("MUTAG"), ["gin"], 1, epochs=1)))
        for name, models, depths, shared in SWEEPS:
            data = dataset(name)
            plan = plan_sweep(data, models, depths, None, False, **shared)
            estimated = scheduler.estimate(plan)
            started = time.perf_counter()
            scheduler.wait(scheduler.start(plan))
            settings = ", ".join(f"{key} {value}" for key, value in shared.items())
            row(
                name,
                len(plan.specs),
                settings,
                f"{estimated:.1f}",
                f"{time.perf_counter() - started:.1f}",
            )


if __name__ == "__main__":
    main()
