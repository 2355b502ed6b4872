"""Files as other tools write them, from Python, from a command and on the upload page."""

import runpy
import shlex
import shutil
from pathlib import Path

import numpy as np
import pytest
from streamlit.testing.v1 import AppTest

import mdw
from mdw.audit.facts import facts
from mdw.datasets.loading import read_path
from mdw.datasets.options import ChoiceNeeded, Reading, flag
from tests.ui.reading import words

CUT = {"target": "Standard Value", "threshold": 1000}
SIX = {"nodes": 6, "edges": 7}
# The file, what is said at first, the first answer that a question offers, and the result.
EXPORTS = [
    ("chembl-relation.csv", CUT, None, {"classes": {"at most 1000": 6, "above 1000": 3}}),
    ("chembl-units.csv", CUT, "Standard Units holds nM 8, ug.mL-1 2, % 2", {"graphs": 8}),
    ("chembl-api.csv", {"target": "standard_value"}, None, {"graphs": 12}),
    ("chembl-api.csv", {"target": "pchembl_value"}, None, {"graphs": 12}),
    ("chembl-api.csv", {"target": "value"}, "units holds nM 6, uM 6", {"graphs": 6}),
    ("chembl-repeats.csv", {"target": "pChEMBL Value"}, None, {"graphs": 36}),
    ("solute-solvent.csv", {"target": "peak"}, None, {"graphs": 12}),
    ("bounds-unicode.csv", {}, "bounds such as >=100", {"graphs": 12}),
    (
        "bounds-at-threshold.csv",
        {"threshold": 100},
        None,
        {"classes": {"at most 100": 6, "above 100": 3}},
    ),
    ("pubchem.csv", {"target": "PUBCHEM_ACTIVITY_OUTCOME"}, None, {"graphs": 12}),
    ("semi-3dec.csv", {}, "5.013 could be a decimal", {"graphs": 12, "target_kind": "number"}),
    ("split-column.csv", {}, None, {"folds": [[6, 3, 3]]}),
    ("split-group.csv", {}, None, {"folds": [[6, 3, 3]]}),
    ("masks", {}, None, SIX | {"folds": [[2, 2, 2]], "features": 2}),
    ("konect-bip.txt", {}, None, {"nodes": 6, "edges": 6}),
    (
        "ratings.csv",
        {"edge_from": "userId", "edge_to": "movieId"},
        "two sets of ids",
        {"nodes": 6, "edges": 6},
    ),
    ("r-na.csv", {}, None, {"nodes": 6, "edges": 2}),
    ("pandas-words.csv", {}, None, {"nodes": 4, "edges": 3}),
    ("count-first.txt", {}, "numbers of nodes and of edges", SIX),
    ("link-labels.csv", {}, "label is 0 in 3", SIX),
    ("tab-among-spaces.txt", {}, None, {"nodes": 5, "edges": 4}),
    ("first-edge-alone.csv", {}, "an edge, or a header", {"nodes": 5, "edges": 4}),
    ("r-rownames.tsv", {}, None, SIX),
    ("numhead", {}, None, SIX | {"features": 3, "classes": {"x": 3, "y": 3}}),
    ("bylabel", {}, "names 0 of the 6 nodes", SIX | {"classes": {"x": 3, "y": 3}}),
    ("musae", {"target": "mature"}, "names 0 of the 6 nodes", SIX),
    ("nx-default.edgelist", {}, None, SIX | {"edge_weights": None}),
    ("nx-weight-dict.edgelist", {}, None, SIX | {"inputs": ["identity", "edge_weights"]}),
    ("nx-two-attrs.edgelist", {}, None, SIX | {"inputs": ["identity", "edge_weights"]}),
    *((name, {}, None, SIX) for name in ("matrix.csv", "net.gexf", "net.net", "net.mtx")),
    ("net.sif", {}, None, {"nodes": 6, "edges": 4}),
    ("mols.parquet", {}, None, {"graphs": 12}),
    ("ogbg", {}, None, {"graphs": 3, "nodes": 10, "edges": 8, "folds": [[1, 1, 1]]}),
]
each_export = pytest.mark.parametrize(
    ("name", "how", "asks", "right"), EXPORTS, ids=[row[0] for row in EXPORTS]
)


@pytest.fixture
def exports(real_data):
    return real_data.parent / "inputs/exports"


def typed(how):
    return [word for option in how.items() for word in shlex.split(flag(*option))]


@each_export
def test_each_export_is_right_from_python_and_from_a_command(cli, exports, name, how, asks, right):
    if asks:
        with pytest.raises(ChoiceNeeded, match=asks) as question:
            mdw.load_dataset(exports / name, **how)
        _, option, value = question.value.answers[0]
        assert flag(option, value) in cli("info", exports / name, *typed(how), fails=True)
        how = how | {option: value}
    for found in (
        facts(mdw.load_dataset(exports / name, **how)),
        cli("import", exports / name, *typed(how), "--json"),
    ):
        assert {key: found[key] for key in right} == right


def upload_page():
    import streamlit as st

    from mdw.datasets.options import Reading
    from mdw.ui.components.upload import read_with_corrections

    st.session_state.found = read_with_corrections(st.session_state.files, Reading())


class Uploaded:
    def __init__(self, path):
        self.name, self.file_id, self.getvalue = path.name, str(path), path.read_bytes


@each_export
def test_each_export_is_right_on_the_upload_page(exports, tmp_path, name, how, asks, right):
    path = exports / name
    if name == "ogbg":
        path = Path(shutil.make_archive(tmp_path / name, "zip", path))
    app = AppTest.from_function(upload_page, default_timeout=60)
    app.session_state.files = files = list(map(Uploaded, sorted(path.glob("*")) or [path]))
    chosen = {option: [value] if option == "target" else value for option, value in how.items()}
    app.session_state["columns-" + ",".join(file.file_id for file in files)] = chosen
    app.run()
    if asks:
        assert "--" not in words(app)
        app.button("answer-0").click().run()
    assert not app.exception
    found = facts(app.session_state.found)
    assert {key: found[key] for key in right} == right


def test_of_several_likely_targets_one_is_asked_for(exports):
    with pytest.raises(ChoiceNeeded, match=r": pchembl_value, standard_value, value\.$"):
        mdw.load_dataset(exports / "chembl-api.csv")


def test_every_column_is_accounted_for_wherever_a_dataset_is_shown(cli, exports):
    path = exports / "solute-solvent.csv"
    found = cli("import", path, "--target", "peak", "--name", "peaks", "--json")["columns"]
    roles = {"smiles": "smiles", "solvent": "not used", "peak": "target"}
    assert found == [{"file": path.name, "column": c, "role": role} for c, role in roles.items()]
    assert ["solvent", "not", "used"] in [
        line.split()[1:] for line in cli("info", "peaks").splitlines()
    ]
    assert "<td>solvent</td>" in mdw.load_dataset("peaks")._repr_html_()
    said = cli("train", path, "--target", "peak", "--model", "size", "--folds", 2)
    assert "Target: peak. Not used: solvent. The folds are random, with repeats" in said


def test_a_table_given_as_the_nodes_is_the_nodes(exports):
    data = mdw.load_dataset(
        exports / "snap-email/edges.txt", nodes=exports / "snap-email/departments.txt"
    )
    assert (len(data.edges), data.targets.tolist()) == (7, [0, 0, 0, 1, 1, 1])


def test_the_page_asks_which_of_two_bare_lists_has_the_nodes(exports):
    app = AppTest.from_function(upload_page, default_timeout=60)
    app.session_state.files = list(map(Uploaded, (exports / "snap-email").glob("*")))
    app.run().button("answer-0").click().run()
    assert app.session_state.found.class_counts.tolist() == [3, 3]


def test_a_decimal_point_among_semicolons(exports):
    targets = mdw.load_dataset(exports / "semi-3dec.csv", decimal=".").targets
    assert (targets.min(), targets.max()) == (5.013, 7.4)
    assert mdw.load_dataset(exports / "semi-3dec.csv", decimal=",").targets.max() == 7400


def test_molecules_to_predict_need_no_header(exports):
    data = read_path(exports / "no-header.csv", Reading(labelled=False))
    assert data.names.graphs == ["CCO", "c1ccccc1", "CCN"]


def test_pyg_objects(exports):
    network = runpy.run_path(exports / "pyg_adj_t.py")["d"]
    np.testing.assert_equal(network.edges, [[0, 1], [1, 2], [3, 4]])
    molecules = runpy.run_path(exports / "pyg_from_smiles.py")["d"]
    assert molecules.node_types == ["C", "N", "O"]
    assert facts(molecules)["edge_types"] == {"aromatic": 6, "single": 4, "double": 1, "triple": 1}
    with pytest.raises(ChoiceNeeded, match="y has a row for each node"):
        runpy.run_path(exports / "pyg_node_y.py")
