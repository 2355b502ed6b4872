"""GCN against depth on Cora, as `python -m benchmarks.depth` stored it."""

import json
from typing import NamedTuple

import pandas as pd

from mdw.home import APP_FOLDER

CORA = APP_FOLDER / "data" / "reference" / "depth-on-cora.json"


class StoredSweep(NamedTuple):
    sentence: str  # the diagnosis
    trivial: tuple[float, str]
    points: pd.DataFrame  # a `depth_table`


def cora_sweep() -> StoredSweep:
    stored = json.loads(CORA.read_bytes())
    return StoredSweep(stored["sentence"], stored["trivial"], pd.DataFrame(stored["points"]))
