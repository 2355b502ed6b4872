"""The default sweep of depths with its controls, in an empty home.

python -m benchmarks.depth           times it on MUTAG
python -m benchmarks.depth --cora    stores GCN's on Cora for the lesson, in the usual home
"""

import argparse
import json
import os
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import mdw
from benchmarks.common import dataset, machine
from mdw.comparison.diagnosis import diagnose, plan_remedies
from mdw.config.models import MAIN_MODELS
from mdw.experiments.plan import plan_sweep
from mdw.experiments.pool import LocalPool
from mdw.experiments.scheduler import Scheduler
from mdw.teaching.stored_sweep import CORA


def time_the_sweep() -> None:
    """On workers that are warm, as the dashboard's are."""
    with TemporaryDirectory() as home, Scheduler(LocalPool()) as scheduler:
        os.environ["MDW_HOME"] = home
        scheduler.warm_up()
        data = dataset("MUTAG")
        scheduler.wait(scheduler.start(plan_sweep(data, ["gin"], 1, epochs=1)))
        started = time.perf_counter()
        plan = plan_sweep(data, MAIN_MODELS, why=True)
        request = scheduler.start(plan)
        while not any(job.run.summary.scores for job in request.jobs[:3]):
            time.sleep(0.02)
        first = time.perf_counter() - started
        runs = scheduler.wait(request)
        if (remedies := plan_remedies(runs)).specs:
            scheduler.wait(scheduler.start(remedies))
        print(*(each.sentence for each in diagnose(runs)), sep="\n")
        print(f"First point: {first:.1f} s. All: {time.perf_counter() - started:.1f} s.")


def store_cora() -> None:
    source = Path(os.environ.get("MDW_TEST_DATA", ""), "planetoid", "Cora")
    sweep = mdw.depth(source if source.exists() else "Cora", "gcn", why=True)
    record = sweep.runs[0].record
    stored = {
        "sentence": sweep.diagnoses[0].sentence,
        "trivial": [record.trivial_score, record.trivial_name],
        "points": json.loads(sweep.table().to_json(orient="records", double_precision=4)),
    }
    CORA.write_text(json.dumps(stored, indent=1) + "\n", "utf-8")
    print(stored["sentence"])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cora", action="store_true")
    print(machine())
    store_cora() if parser.parse_args().cora else time_the_sweep()
