import shutil
from functools import partial
from http.server import SimpleHTTPRequestHandler

import numpy as np
import pytest
from streamlit.testing.v1 import AppTest

from mdw import load_dataset
from mdw.audit.facts import facts
from mdw.datasets.loading import is_listed, save_dataset
from tests.samples import with_edges, with_numbers, with_yes_no
from tests.support import serving, write_tu
from tests.ui.reading import words


def gallery(app):
    labels = (button.label.replace("\\", "") for button in app.button)
    return [int(label.split()[1].rstrip(":")) for label in labels if label.startswith("Graph ")]


def test_numbers_are_browsed_in_order_and_answers_by_kind(show, hubs):
    numbers = save_dataset(with_numbers(hubs, 2, blanks=0.2), "numbers")
    app = show("datasets", dataset="numbers", target=1, order="low")
    assert gallery(app) == np.argsort(numbers.targets[:, 1])[:4].tolist()
    rmse = np.nanstd(numbers.targets, axis=0).mean()
    assert f"RMSE to beat: **{rmse:.3g}**" in words(app)
    answers = save_dataset(with_yes_no(hubs), "answers")
    app = show("datasets", dataset="answers", target=2, answer="blank")
    assert gallery(app) == np.flatnonzero(np.isnan(answers.targets[:, 2]))[:4].tolist()


@pytest.mark.parametrize("kind", [with_numbers, with_yes_no, with_edges])
def test_a_node_is_found_in_any_kind_of_network(show, kind):
    save_dataset(kind(load_dataset("karate")), "club")
    assert "Node 33 has 17 neighbours" in words(show("datasets", dataset="club", search=33))


def test_a_molecule_is_found_and_nobody_is_told_whose_data_it_is(show, home):
    (home / "datasets").mkdir(parents=True)
    (home / "datasets" / "few.csv").write_text("smiles,p_np\nCCO,1\nc1ccccc1,0\nCCN,1\n")
    app = show("datasets", dataset="few", search="C1=CC=CC=C1")
    assert gallery(app) == [1]
    assert "p_np = 0" in words(app)
    assert "own data" not in words(app)
    assert "No graph matches" in words(app.text_input("widget-search").set_value("CCCC").run())


def test_only_a_dataset_in_the_folder_can_be_deleted_and_only_after_asking(show, hubs):
    assert "Delete" not in [button.label for button in show("datasets", dataset=hubs.name).button]
    save_dataset(hubs, "mine")
    app = show("datasets", dataset="mine")
    next(button for button in app.button if button.label == "Delete").click().run()
    assert "mine.safetensors" in words(app)
    assert is_listed("mine")


def test_one_button_downloads_what_is_missing_and_names_what_failed(tmp_path, monkeypatch):
    def page():
        from mdw.ui.components.download import download_missing_button

        download_missing_button(["karate", "PTC", "COX2", "BZR", "DHFR"])

    shutil.make_archive(tmp_path / "BZR", "zip", write_tu(tmp_path / "toy"))
    app = AppTest.from_function(page, default_timeout=90).run()
    assert app.button[0].label == "Download the 3 missing datasets"
    with serving(partial(SimpleHTTPRequestHandler, directory=tmp_path), monkeypatch):
        app.button[0].click().run()
    assert is_listed("BZR")
    assert "COX2: the server answered 404" in words(app)
    assert "Also missing: DHFR" in words(app)


def test_info_counts_blanks_and_edges_as_pandas_and_networkx_do(cli, real_data):
    import networkx as nx
    import pandas as pd

    weights = [weight for *_, weight in nx.karate_club_graph().edges(data="weight")]
    assert facts(load_dataset("karate"))["edge_weights"]["mean"] == pytest.approx(np.mean(weights))
    path = real_data / "molecules" / "ESOL.csv"
    name = "measured log solubility in mols per litre"
    found, column = cli("info", path, "--target", name, "--json"), pd.read_csv(path)[name]
    assert found["targets"][0]["mean"] == pytest.approx(column.mean())
    assert found["trivial_score"] == pytest.approx(column.std(ddof=0))
    assert set(found["edge_types"]) == {"single", "double", "triple", "aromatic"}


def test_the_datasets_command_lists_renames_and_deletes(cli, hubs):
    save_dataset(with_yes_no(hubs), "mine")
    assert "Share of yes" in cli("info", "mine")
    assert "mine.safetensors" in cli("datasets")
    assert cli("datasets", "--rename", "mine", "ours", "--json")[0]["name"] == "ours"
    assert "no dataset called mine" in cli("datasets", "--delete", "mine", fails=True)
    assert "Deleted ours" in cli("datasets", "--delete", "ours")
    assert not is_listed("ours")
