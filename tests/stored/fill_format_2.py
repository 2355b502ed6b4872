"""Fills format-2/ from generated data. Run it with MDW 0.2.0 (829c161) on the path, from here."""
# ruff: noqa: I001  (these modules are where 0.2.0 had them)

import json
import os
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

import mdw
from mdw.classroom.room import Classroom
from mdw.runs.identity import identity

HOME = Path(__file__).resolve().with_name("format-2")
TINY = {"layers": 2, "hidden": 4, "epochs": 3, "folds": 2}
NEW = ["CCCO", "c1ccccc1CN", "CCCCCCCCCCCS"]
REQUESTS = [
    ("chains", "mdw-gcn", {}),
    ("chains", "gcn", {}),
    ("chains", "gat", {}),
    ("chains", "wl", {}),
    ("chains", "gin", {"metric": "macro_f1"}),
    ("lengths", "gin", {"grid": "hidden=4,6"}),
    ("karate", "gcn", {"task": "node"}),
    ("karate", "gcn", {"task": "link"}),
]


def import_molecules(folder):
    rows = [(f"{'C' * n}{end}", end == "O", n + 0.5) for n in range(2, 10) for end in "ONS"]
    lines = ["smiles,alcohol,length", *(",".join(map(str, row)) for row in rows), "C1CC,True,1.5"]
    (table := Path(folder, "chains.csv")).write_text("\n".join(lines))
    for name, target in (("chains", "alcohol"), ("lengths", "length")):
        mdw.save_dataset(mdw.load_dataset(table, target=target), name)


def main():
    shutil.rmtree(HOME, ignore_errors=True)
    os.environ["MDW_HOME"] = str(HOME)
    with TemporaryDirectory() as folder:
        import_molecules(folder)
    said = {}
    for name, model, more in REQUESTS:
        run = mdw.train(name, model, workers=1, **TINY | more)
        said[run.id] = {"request": [name, model, TINY | more], "scores": run.scores.tolist()}
        said[run.id] |= {"score": run.score, "first": run.result(0).predictions.tolist()}
        if name != "karate":
            table = mdw.predict(run, NEW)
            said[run.id]["new"] = table["value" if name == "lengths" else "p(True)"].tolist()
        if model in ("mdw-gcn", "gcn") and name == "chains":
            mdw.save_model(run, HOME / f"{run.id}.safetensors")
    shared = {"chains": identity(mdw.load_dataset("chains"))}
    Classroom(teacher_code="teacher", student_code="student", shared_data=shared).save()
    for hidden in (*HOME.glob("runs/.*"), *HOME.glob("runs/*/summary.json")):
        shutil.rmtree(hidden) if hidden.is_dir() else hidden.unlink()
    (HOME / "datasets" / ".lock").unlink(missing_ok=True)
    HOME.with_suffix(".json").write_text(json.dumps(said, indent=1) + "\n")


if __name__ == "__main__":
    main()
