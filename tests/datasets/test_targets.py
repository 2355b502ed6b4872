"""Classes, numbers and yes/no, from each kind of source."""

import shlex

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import torch
from torch_geometric.data import Data

import mdw
from mdw.datasets.options import ChoiceNeeded
from tests.datasets.test_own_data import read
from tests.support import write_tu

PATH = torch.stack([torch.arange(39), torch.arange(1, 40)])


def table(header, *rows):
    return {
        "m.csv": "\n".join([f"smiles,{header}", *(f"{'C' * i},{r}" for i, r in enumerate(rows, 1))])
    }


def test_whole_numbers_with_few_values_are_classes_unless_the_user_says_otherwise():
    few, many = table("rings", 0, 1, 2, 1), table("boils", *range(30, 90, 3))
    assert read(few).classes == ["0", "1", "2"]
    assert read(few, target_kind="number").targets.tolist() == [[0], [1], [2], [1]]
    assert read(many).target_kind == "number"
    assert len(read(many, target_kind="class").classes) == 20
    with pytest.raises(mdw.MDWError, match="holds words"):
        read(table("y", "a", "b"), target_kind="number")


def test_several_targets_keep_their_blanks_and_a_name_may_hold_a_comma():
    files = table('"IC50, nM",logP,toxic,sweet', "1.5,,yes,0", "NA,2,No,", ",,,", "4,-1,,1.0")
    for target in ("IC50, nM,logP", ["IC50, nM", "logP"]):
        data = read(files, target=target)
        assert (data.target_kind, data.names.targets) == ("number", ["IC50, nM", "logP"])
        np.testing.assert_equal(data.targets, [[1.5, np.nan], [np.nan, 2], [4, -1]])
        assert [(row.line, row.whole) for row in data.rejected] == [(4, True)]
    data = read(files, target="toxic,sweet")
    assert (data.target_kind, data.classes, data.targets.dtype) == ("yes/no", [], np.float64)
    np.testing.assert_equal(data.targets, [[1, 0], [0, np.nan], [np.nan, 1]])
    cut = read(files, target="IC50, nM,logP", threshold=1.75)
    np.testing.assert_equal(cut.targets, [[0, np.nan], [np.nan, 1], [1, 0]])


@pytest.mark.parametrize(
    ("files", "columns", "cause"),
    [
        (table("a,b", "1,0", "0,1"), {"target": "smiles"}, "holds the molecules"),
        (table("a,b", "1,0", "0,1"), {"target": "a,c"}, "no column 'c'"),
        (table("a,b", "1,x", "0,z"), {"target": "a,b"}, "b holds words"),
        (table("a,b", "1,-1", "0,1"), {"target": "a,b"}, "If -1 means unknown"),
        (table("class", "a", "a"), {}, "only one class, a"),
        (table("y", 1.5, 1.5), {}, "only one value"),
        (table("y", 1.5, 2.5), {"threshold": 9}, "another threshold"),
        (table("y", 1.5, '"1,234"'), {}, "decimal or thousands"),
    ],
)
def test_a_target_that_cannot_be_meant_is_refused(files, columns, cause):
    with pytest.raises(mdw.MDWError, match=cause):
        read(files, **columns)


def test_numbers_as_spreadsheets_show_them():
    cells = ['"1,234.5"', "(2.5)", "3-", "０．５", "1 000", "−4", "#DIV/0!", "about 2"]
    data = read(table("y", *cells))
    assert data.targets[:, 0].tolist() == [1234.5, -2.5, -3, 0.5, 1000, -4]
    assert [row.line for row in data.rejected] == [8, 9]
    edges = "graph,from,to,y\na,1,2,0.5\nb,1,2,1.25\nTotal,2,4,1.75\n"
    assert read({"e.csv": edges}).names.graphs == ["a", "b"]
    assert len(read({"e.csv": edges.replace("2,4,1.75", "1,2,9")})) == 3


def test_one_class_typed_in_several_ways_is_one_class():
    data = read(table("class", "ACTIVE", "active", "active.", "ａｃｔｉｖｅ", "inactive"))
    assert dict(zip(data.classes, data.class_counts)) == {"active": 4, "inactive": 1}


def test_the_message_shows_how_to_load_all_of_tox21(real_data, tmp_path):
    lines = (real_data / "molecules/Tox21.csv").read_text().splitlines()[:150]
    (path := tmp_path / "Tox21.csv").write_text("\n".join(lines))
    with pytest.raises(ChoiceNeeded) as error:
        mdw.load_dataset(path)
    shown = shlex.split(str(error.value).rpartition("(--target")[2].rstrip(")."))
    data = mdw.load_dataset(path, target=shown[0])
    expected = pd.read_csv(path).iloc[np.array(data.origin.lines) - 2, :12]
    assert data.target_kind == "yes/no"
    assert data.names.targets == list(expected)
    assert len(data) > 140
    np.testing.assert_equal(data.targets, expected.to_numpy())


def test_tu_numbers(real_data, tmp_path):
    data = mdw.load_dataset(real_data.parent / "inputs/regression-only")
    assert data.targets.tolist() == [[0.31], [1.7], [-2.2]]
    both = write_tu(tmp_path, graph_attributes="1, 0.5\n2, nan\n3, 7\n")
    assert mdw.load_dataset(both).classes == ["-1", "1"]
    numbers = mdw.load_dataset(both, target_kind="number").targets
    np.testing.assert_equal(numbers, [[1, 0.5], [2, np.nan], [3, 7]])
    assert mdw.load_dataset(both, target="graph_attributes 1").targets.tolist() == [[1], [2], [3]]


def test_edge_lists_have_numbers_for_graphs_or_nodes():
    edges = "graph,from,to\ng,1,2\nh,1,2\nh,2,3\n"
    data = read({"e.csv": edges, "g.csv": "graph,a,b\nh,0.5,\ng,2,3\n"}, target="a,b")
    np.testing.assert_equal(data.targets, [[2, 3], [0.5, np.nan]])
    nodes = "graph,id,mass,size\ng,1,0.5,1\ng,2,0.5,2\nh,1,7,3\nh,2,7,4\nh,3,7,4\n"
    data = read({"e.csv": edges, "n.csv": nodes}, target="mass")
    assert (data.targets.tolist(), data.names.attributes) == ([[0.5], [7]], ["size"])
    network = {"e.csv": "from,to\na,b\nb,c\nc,d\n", "n.csv": "id,income\na,1.5\nb,\nc,9\n"}
    np.testing.assert_equal(read(network, target="income").targets[:, 0], [1.5, np.nan, 9, np.nan])


def test_python_objects_have_numbers_and_blanks():
    ys = [[0.5, np.nan], [2.0, 1.25]]
    graphs = [nx.Graph(nx.path_graph(3), y=y) for y in ys]
    np.testing.assert_equal(mdw.load_dataset(graphs).targets, ys)
    graphs = [Data(edge_index=PATH, y=torch.tensor([y])) for y in [*ys, [np.nan, np.nan]]]
    data = mdw.load_dataset(graphs)
    np.testing.assert_equal(data.targets, ys)
    assert [row.graph for row in data.rejected] == ["2"]


def network(**more):
    return Data(x=torch.randn(40, 2), **{"edge_index": PATH, "y": torch.arange(40) % 2} | more)


def test_a_node_without_a_class_is_in_no_part_of_the_split():
    part, y = torch.arange(40) // 14, torch.arange(40) % 2
    y[[0, 35]] = -1
    masks = {f"{name}_mask": part == i for i, name in enumerate(["train", "val", "test"])}
    data = mdw.load_dataset(network(y=y, **masks))
    assert data.roles.tolist() == [torch.where(y < 0, -1, part).tolist()]


def test_masks_with_ten_columns_are_ten_folds_and_validation_is_carved_from_train():
    test = torch.arange(40)[:, None] % 10 == torch.arange(10)
    data = mdw.load_dataset(network(train_mask=~test, test_mask=test))
    assert np.array_equal(data.roles == 2, test.T)
    assert (data.roles == 1).sum(1).tolist() == [4] * 10
    assert "no val_mask" in " ".join(data.notes)
    with pytest.raises(mdw.MDWError, match="overlap"):
        mdw.load_dataset(network(train_mask=test, test_mask=test))


def test_y_has_a_row_for_each_node():
    assert mdw.load_dataset(Data(edge_index=PATH, y=torch.arange(44) % 2)).node_count == 44
    with pytest.raises(mdw.MDWError, match="44 rows for 40 nodes"):
        mdw.load_dataset(network(y=torch.arange(44) % 2))


def test_edges_as_rows_floats_or_nothing():
    for edges in (PATH.T, PATH.float(), PATH.T.tolist()):
        assert mdw.load_dataset(network(edge_index=edges)).edges.tolist() == PATH.T.tolist()
    assert len(mdw.load_dataset(network(edge_index=torch.tensor([]))).edges) == 0
    for wrong, cause in (
        (PATH + 0.5, "whole numbers"),
        (PATH.ravel(), "shape"),
        (PATH * 2, "outside"),
    ):
        with pytest.raises(mdw.MDWError, match=cause):
            mdw.load_dataset(network(edge_index=wrong))
