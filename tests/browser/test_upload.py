from playwright.sync_api import expect

import mdw
from mdw.datasets.loading import on_disk


def upload(tab, *paths):
    tab.open("datasets")
    tab.press("Add a dataset")
    tab.page.locator("input[type=file]").set_input_files(paths)


def test_other_text_with_several_targets_is_imported_once(tab, tmp_path):
    rows = [f"{'C' * n}O,{n % 2},{'' if n == 3 else n // 5},{n / 4}" for n in range(1, 9)]
    (path := tmp_path / "assays.csv").write_text("\n".join(["smiles,毒性,活性,logP", *rows]), "gbk")
    upload(tab, path)
    tab.sees("Choose its encoding.")
    tab.select("Encoding", "GBK (Simplified Chinese)")
    tab.sees("Which column")
    assert "--" not in tab.page.get_by_test_id("stMain").inner_text()
    tab.select("Target", "logP")
    tab.sees("logP is a number from 0.25 to 2")
    tab.page.get_by_role("spinbutton", name="Threshold").fill("1")
    tab.page.keyboard.press("Enter")
    tab.sees("above 1 (4)")
    tab.page.get_by_role("combobox", name="Target").first.press("Backspace")
    tab.press("Predict all 2")
    tab.sees("2 targets, each yes or no")
    before = set(on_disk())
    tab.button("Import").dblclick()
    tab.sees("Audit")
    expect(tab.page.get_by_text("already a dataset")).to_have_count(0)
    assert set(on_disk()) - before == {"assays"}
    assert mdw.load_dataset("assays").names.targets == ["毒性", "活性"]


def test_columns_are_left_out_and_a_catalogue_zip_becomes_that_dataset(tab, tmp_path, real_data):
    nodes = [f"n{i},{'ab'[i % 2]},{i * i % 7},{100 + i}" for i in range(12)]
    (tmp_path / "nodes.csv").write_text("\n".join(["id,class,age,staff no", *nodes]))
    edges = [f"n{i},n{(i + 1) % 12},{i + 1}" for i in range(12)]
    (tmp_path / "edges.csv").write_text("\n".join(["from,to,weight", *edges]))
    upload(tab, tmp_path / "edges.csv", tmp_path / "nodes.csv")
    tab.sees("Left out as an id: staff no")
    tab.page.get_by_role("combobox", name="Leave out").press("Backspace")
    tab.sees("The node attributes are age, staff no.")
    tab.select("Leave out", "age")
    tab.sees("The node attributes are staff no.")

    upload(tab, real_data.parent / "inputs/exports/first-edge-alone.csv")
    tab.press("It is an edge")
    tab.sees("edges, separated by commas, no header")
    tab.sees("5 nodes, 4 edges")
    tab.unfold("Other columns")
    tab.select("Header", "Yes")
    tab.sees("3 nodes, 3 edges")

    upload(tab, real_data / "tu/PTC_MR.zip")
    tab.sees("344 graphs")
    tab.press("Import")
    tab.sees("cancer in male rats")
    assert tab.query["dataset"] == "PTC_MR"
    assert len(mdw.load_dataset("PTC_MR", download=False)) == 344
