"""The researcher's walks: a verdict and its export, and the paper's answer."""

import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pandas as pd
import pytest


def test_from_two_models_to_a_verdict_to_an_export_that_reruns(tab, tmp_path):
    tab.open("compare?dataset=generated-sums&models=&epochs=15&folds=5&layers=2")
    for model in ("GCN", "GIN"):
        tab.select("Models", model)
    tab.button("Compare").click()
    tab.sees("GIN is better than GCN")
    tab.check_legible()
    tab.press("Options")
    tab.page.get_by_text("The GIN paper's protocol").click()
    tab.sees("Export always holds the held-out table")
    tab.page.keyboard.press("Escape")
    zipfile.ZipFile(tab.download("Export")).extractall(tmp_path / "export")

    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    env = os.environ | {"MDW_HOME": str(tmp_path / "empty"), "PATH": path}
    subprocess.run(["sh", tmp_path / "export" / "rerun.sh"], env=env, check=True)
    again = json.loads(
        subprocess.check_output([sys.executable, "-m", "mdw", "runs", "--json"], env=env)
    )
    exported = (
        pd.read_csv(tmp_path / "export" / "folds.csv", dtype={"run": str})
        .groupby("run")
        .accuracy.mean()
    )
    assert {row["run"]: row["accuracy"] for row in again} == pytest.approx(exported.to_dict())


def test_the_paper_fits_a_phone_and_a_rerun_appears_beside_the_stored_scores(tab, mutag):
    tab.open("paper")
    for name in ("Why", "The claims", "The answer"):
        tab.open_tab(name)
        tab.check_legible()
    height = "document.querySelector('.st-key-paper-forest .main-svg').clientHeight"
    on_projector = tab.page.evaluate(height)
    tab.page.set_viewport_size({"width": 1920, "height": 1080})
    tab.page.wait_for_function(f"{height} > {on_projector} + 200")
    tab.check_legible()
    tab.page.set_viewport_size({"width": 390, "height": 720})
    for section in "claims", "accuracy", "datasets":
        tab.open(f"paper?section={section}")
        tab.page.locator("table").first.wait_for()
        edges = "tables => tables.map(table => table.getBoundingClientRect().right)"
        assert max(tab.page.locator("table").evaluate_all(edges)) <= 390
    tab.open("paper?section=rerun&rerun-models=majority")
    tab.page.get_by_role("button", name="Rerun").click()
    tab.sees("identical")
