"""The commands that train a set of runs again."""

import re
import shlex
from contextlib import suppress
from functools import cache
from typing import Any

from mdw.comparison.comparison import Comparison
from mdw.comparison.score_table import benchmark_id
from mdw.comparison.sweep import is_control
from mdw.config.models import OWN_FUNCTION
from mdw.datasets.loading import BUILT_IN, read_path, shipped_mutag
from mdw.errors import MDWError
from mdw.experiments.plan import Plan, plan_comparison, plan_sweep
from mdw.store.naming import unusual
from mdw.store.run import Run


def file_name(text: str) -> str:
    """Safe on every system, and never a path."""
    return re.sub(r"[^\w-]+", "_", text).strip("_-")[:60] or "dataset"


def code_file(digest: str) -> str:
    return f"code/{file_name(digest)}.py"


@cache
def stock_mutag() -> str:
    return read_path(path).fingerprint if (path := shipped_mutag()) else ""


def dataset_argument(run: Run) -> str:
    """A name if it works on any fresh install, else the copy that the export holds."""
    record = run.record
    stock = record.source == "MUTAG" and stock_mutag() == record.fingerprint
    if run.dataset.roles is None and (stock or record.source in BUILT_IN):
        return record.source
    mark = benchmark_id(run)
    return f"data/{file_name(record.dataset)}-{mark[:4]}{mark[-4:]}.safetensors"


def typed(value: Any) -> str:
    """A setting as the command line takes it. Own code is named by its copy in the export."""
    if own := OWN_FUNCTION.search(str(value)):
        return f"{code_file(own['hash'])}:{own['name']}"
    return str(value)


def command(*words: str, **flags: Any) -> str:
    parts = ["mdw", *words]
    for name, value in flags.items():
        flag = name.replace("_", "-")
        if isinstance(value, bool):
            parts.append(f"--{flag}" if value else f"--no-{flag}")
        else:
            values = value if isinstance(value, list) else [value]
            parts += [f"--{flag}", ",".join(map(typed, values))]
    return shlex.join(parts)


def rerun_commands(comparison: Comparison) -> list[str]:
    """One `compare` or `depth` if that gives exactly these runs, else one `train` for each."""
    runs, entries = comparison.runs, comparison.entries.values()
    datasets = {dataset_argument(run): run.dataset for run in runs}
    data = list(datasets.values())
    models = list(dict.fromkeys(entry.model for entry in entries))
    chosen = list(dict.fromkeys(entry.model for entry in entries if not entry.baseline)) or models
    seeds, depths = (
        sorted({getattr(run.settings, key) for run in runs}) for key in ("seed", "layers")
    )
    shared = {key: value for run in reversed(runs) for key, value in unusual(run).items()}
    shared.pop("seed", None)
    shared |= {"seed": seeds[0]} if seeds[0] else {}

    def gives_these(plan: Plan) -> bool:
        return {run.id for run in plan.runs} == {run.id for run in runs}

    with suppress(MDWError):  # the settings of different runs may not go together
        if gives_these(plan_comparison(data, chosen, len(seeds), **shared)):
            extra: dict[str, Any] = {"repeats": len(seeds)} if len(seeds) > 1 else {}
            extra |= {"margin": comparison.margin} if comparison.margin else {}
            return [command("compare", *datasets, models=chosen, **shared, **extra)]
    shared.pop("layers", None)
    why: dict[str, Any] = {}
    if controls := [run for run in runs if is_control(run, runs)]:
        asked = [run for run in runs if run not in controls]
        models, why = list(dict.fromkeys(run.settings.model for run in asked)), {"why": True}
        shared = {key: value for run in reversed(asked) for key, value in unusual(run).items()}
        shared.pop("layers", None)
    with suppress(MDWError):
        if len(depths) > 1 and gives_these(plan_sweep(data[0], models, depths, **why, **shared)):
            return [command("depth", *datasets, models=models, layers=depths, **why, **shared)]
    return [
        command("train", dataset_argument(r), model=r.settings.model, **unusual(r)) for r in runs
    ]


def rerun_script(comparison: Comparison) -> str:
    warnings = {
        "# It runs the Python in code/, so read that first.": any(r.code for r in comparison.runs),
        "# An earlier version of the method made these, so scores will differ.": any(
            run.is_earlier for run in comparison.runs
        ),
    }
    lines = [
        "#!/bin/sh",
        "# Trains every run again, or finds it stored.",
        *(warning for warning, applies in warnings.items() if applies),
        "set -e",
        'cd "$(dirname "$0")"',
        "command -v mdw >/dev/null || {",
        '    echo "The mdw command is not on the path. In a clone: source .venv/bin/activate" >&2',
        "    exit 127",
        "}",
        *rerun_commands(comparison),
    ]
    return "\n".join(lines) + "\n"
