import shutil
from pathlib import Path

import pandas as pd
from playwright.sync_api import expect

import mdw
from mdw.datasets.loading import available
from tests.support import wait_until

NASTY = "<b>x</b> **y** [a](b) :smile: $z$ www.a.org"


def test_from_a_table_of_numbers_to_a_downloaded_prediction(tab, tmp_path):
    rows = [
        f"{'C' * n}{end};{score + n},5"
        for n in range(1, 21)
        for end, score in (("O", 30), ("Cl", 2))
    ]
    (tmp_path / "mine.csv").write_text(
        "\n".join(["My molecules", "SMILES;score", *rows, "oops;1,5"])
    )
    page = tab.page
    tab.open("datasets")
    tab.press("Add a dataset")
    page.locator("input[type=file]").set_input_files(tmp_path / "mine.csv")
    tab.sees("40 graphs")
    assert [node["label"] for node in tab.nodes().values()] == ["C", "O"]
    tab.unfold("1 row left out")
    assert "mine.csv,43,RDKit" in Path(tab.download("Download the list")).read_text()
    page.get_by_role("textbox", name="Name").fill(NASTY)
    tab.press("Import")
    tab.sees("Audit")
    assert NASTY in available()
    assert NASTY in page.get_by_test_id("stMain").inner_text().replace("\u2060", "")
    expect(
        page.get_by_test_id("stMain").locator("b, a[href=b], a[href*='a.org'], .katex")
    ).to_have_count(0)

    tab.go("Predict")
    tab.button("Train MDW-GCN").click()
    page.get_by_role("textbox", name="SMILES").fill("CCCCO butanol")
    tab.press("Predict")
    tab.sees("for score")
    wait_until(lambda: len(tab.nodes()) == 5)
    assert "Importance" in tab.nodes()[4]["title"]
    tab.sees("90% interval: ")
    tab.check_legible()
    page.get_by_role("textbox", name="SMILES").fill("CCO ethanol")  # and Predict is not pressed
    assert pd.read_csv(tab.download("Download the table")).name.tolist() == ["ethanol"]
    run = mdw.load_run(tab.query["run"])
    saved = shutil.copy(tab.download("Save the model"), tmp_path / "model.safetensors")

    tab.press("Open a model file")
    page.locator("input[type=file]").set_input_files(saved)
    tab.sees("Model file model.safetensors")
    page.keyboard.press("Escape")
    tab.settle()
    tab.go("Depth")
    page.go_back()
    tab.sees("Model file model.safetensors")
    (tmp_path / "new.csv").write_text("Id,Smiles\nA1,CCCCO\nA2,oops\nA3,CCCCCl\nA4,c1ccccc1\n")
    page.get_by_text("Upload a file").click()
    tab.sees("Graphs or molecules to predict")
    page.get_by_test_id("stMain").locator("input[type=file]").set_input_files(tmp_path / "new.csv")
    tab.sees("1 of 4 rows is unfamiliar")
    table = pd.read_csv(tab.download("Download the table"))
    assert table.Id.tolist() == ["A1", "A2", "A3", "A4"]
    assert table.value[0] > table.value[2] + 10
    expected = mdw.predict(run, tmp_path / "new.csv")
    pd.testing.assert_frame_equal(table[["value", "spread"]], expected[["value", "spread"]])
