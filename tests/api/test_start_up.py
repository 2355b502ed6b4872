"""Short work waits neither for workers nor for libraries that it doesn't use."""

import subprocess
import sys

import mdw
from mdw.engines.compiled.cache import compile_now
from mdw.experiments.pool import LocalPool
from tests.support import same_results

COMMANDS = """
import sys
from mdw.cli import main
for line in sys.argv[1:]:
    main.main(line.split(), standalone_mode=False)
print("Loaded:", *sorted({"torch", "sklearn", "plotly", "pyvis"} & sys.modules.keys()))
"""


def test_a_brief_run_starts_no_worker_and_has_a_workers_result(hubs, monkeypatch, tmp_path):
    compile_now()
    by_worker = mdw.train(hubs, folds=2, epochs=3, workers=1)
    monkeypatch.setenv("MDW_HOME", str(tmp_path / "second"))
    monkeypatch.delattr(LocalPool, "call")
    same_results(mdw.train(hubs, folds=2, epochs=3), by_worker)


def test_training_predicting_and_inspecting_load_no_torch_and_no_figures(train, hubs):
    run = train(hubs)
    lines = "train karate --epochs 2", f"inspect {run.id}", f"predict {run.id} generated-hubs"
    printed = subprocess.check_output([sys.executable, "-c", COMMANDS, *lines], text=True)
    assert printed.splitlines()[-1] == "Loaded:"
