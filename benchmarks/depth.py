"""Store GCN's sweep of depths on Cora for the lesson. Its runs go to the usual home."""

import json
import os
from pathlib import Path

import mdw
from mdw.teaching.stored_sweep import CORA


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
    store_cora()
