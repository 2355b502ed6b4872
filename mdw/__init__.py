"""Train graph neural networks and see inside them."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__version__ = "0.2.0"

if TYPE_CHECKING:  # for editors; at run time the table below stands in for these
    from mdw import models as models
    from mdw.api.commands import compare as compare
    from mdw.api.commands import depth as depth
    from mdw.api.commands import export as export
    from mdw.api.commands import train as train
    from mdw.api.datasets import load_dataset as load_dataset
    from mdw.api.datasets import save_dataset as save_dataset
    from mdw.errors import MDWError as MDWError
    from mdw.inspection.traces import inspect_graph as inspect_graph
    from mdw.prediction.model_file import save_model as save_model
    from mdw.prediction.new_graphs import predict as predict
    from mdw.store.runs import list_runs as list_runs
    from mdw.store.runs import load_run as load_run

# Imported on first use, so that `import mdw` and `mdw --help` stay quick.
_HOMES = {
    "compare": "mdw.api.commands",
    "depth": "mdw.api.commands",
    "export": "mdw.api.commands",
    "train": "mdw.api.commands",
    "load_dataset": "mdw.api.datasets",
    "save_dataset": "mdw.api.datasets",
    "MDWError": "mdw.errors",
    "save_model": "mdw.prediction.model_file",
    "predict": "mdw.prediction.new_graphs",
    "inspect_graph": "mdw.inspection.traces",
    "list_runs": "mdw.store.runs",
    "load_run": "mdw.store.runs",
}


def __getattr__(name: str) -> Any:
    if name == "models":
        return import_module("mdw.models")
    if name in _HOMES:
        return getattr(import_module(_HOMES[name]), name)
    raise AttributeError(f"module 'mdw' has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted([*_HOMES, "models", "__version__"])
