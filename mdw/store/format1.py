"""Reading runs of format 1, which MDW 0.1 wrote. The files themselves are never changed."""

import json
from pathlib import Path
from typing import Any

from mdw.config.models import GAT, GCN, SAGE
from mdw.config.settings import Settings, as_stored, make_settings
from mdw.datasets.dataset import Dataset
from mdw.engines.results import Weights
from mdw.store.checksums import BROKEN
from mdw.store.identity import identity
from mdw.store.record import DATASET, FoldFile, Record
from mdw.tasks.defaults import data_defaults

# What every run was, before there was a choice.
THEN = {"engine": "torch", "descriptors": False, "edge_types": False, "edge_weights": False}
# A layer's parameters, as it called them and as PyG does. The other layers' have kept their names.
RENAMED = {
    GCN: {"weight": "lin.weight"},
    GAT: {"weight": "lin.weight", "a_receiver": "att_dst", "a_sender": "att_src"},
    SAGE: {
        "message.weight": "lin_l.weight",
        "message.bias": "lin_l.bias",
        "own.weight": "lin_r.weight",
    },
}


def record(fields: dict[str, Any], folder: Path) -> Record:
    task = fields["settings"]["task"]
    metric = "roc_auc" if task == "link" else "accuracy"
    usual = {"features": fields["usual_features"], "metric": metric} | THEN
    try:
        dataset = Dataset.from_bytes((folder / DATASET).read_bytes())
        known_as, usual = identity(dataset), usual | data_defaults(dataset, task)
    except BROKEN:  # the run is listed as damaged, and belongs to no dataset
        known_as = f"unknown {folder.name}"
    return Record.model_validate(
        fields
        | {
            "settings": make_settings(**as_stored(fields["settings"]), metric=metric, **THEN),
            "identity": known_as,
            "usual": usual,
            "majority_rate": None if task == "link" else fields["majority_rate"],
            "trivial_name": "chance" if task == "link" else "majority class",
            "trivial_score": fields["majority_rate"],
            "files": {name: [size] for name, size in fields["sizes"].items()},
        }
    )


def fold_file(data: bytes) -> FoldFile:
    """A link run's `average_precision` is dropped, since its predictions give it again."""
    fields = json.loads(data)
    return FoldFile.model_validate({"scores": fields["scores"], "arrays": [fields["size"]]})


def arrays(stored: Weights, settings: Settings) -> Weights:
    """The contents of fold-N.safetensors under today's names, snapshots included."""
    renamed = RENAMED.get(settings.spec.layer, {})
    today = {"predictions": stored.pop("probabilities")}
    for name, array in stored.items():
        if "layers." in name:
            *layer, parameter = name.split(".", 2)
            name = ".".join([*layer, renamed.get(parameter, parameter)])
        # PyG holds attention vectors as [1, heads, width].
        today[name] = array[None] if name.endswith(("att_src", "att_dst")) else array
    return today
