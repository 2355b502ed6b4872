"""Files that were once misread or refused, and their kinds."""

import gzip

import networkx as nx
import numpy as np
import pytest

import mdw
from mdw.datasets.loading import read_path
from mdw.datasets.options import ChoiceNeeded, Reading
from mdw.datasets.readers.files import in_memory
from mdw.datasets.readers.formats import look_at_files, read_smiles
from tests.datasets.test_own_data import read, zipped
from tests.support import write_tu

RING = "from,to\n" + "".join(f"n{i},n{(i + 1) % 12}\n" for i in range(12))


@pytest.fixture
def inputs(real_data):
    return real_data.parent / "inputs"


def people(**columns):
    rows = [
        [f"n{i}", "ab"[i % 2], *(str(value(i)) for value in columns.values())] for i in range(12)
    ]
    text = "\n".join(map(",".join, [["id", "class", *columns], *rows]))
    return {"e.csv": RING, "n.csv": text}


@pytest.mark.parametrize(
    ("name", "graphs", "nodes", "edges", "classes"),
    [
        ("labels-merged.csv", 8, 24, 16, ["11", "12", "1_1", "1_2", "A", "A'"]),
        ("target-is-a-protein.csv", 4, 12, 8, ["0", "1"]),
        ("headerless-smiles.csv", 4, 13, 9, ["0", "1"]),
        ("stereo-h.csv", 4, 9 + 9 + 8 + 8, 34, ["a", "b"]),
        ("cx.csv", 4, 18, 14, ["a", "b"]),
        ("peptide-1992-atoms.csv", 2, 1994, 2173, ["a", "b"]),
        ("comment-is-edge.txt", 1, 4, 3, []),
        ("comment-with-comma.txt", 1, 4, 3, []),
        ("yed-xy.graphml", 1, 6, 6, ["a", "b"]),
        ("cytoscape.graphml", 1, 6, 6, ["a", "b"]),
        ("yed-group.graphml", 1, 4, 2, ["a", "b"]),
        ("macos-folder-names.zip", 4, 8, 4, ["été", "有效"]),
    ],
)
def test_each_file_gives_its_right_result(inputs, name, graphs, nodes, edges, classes):
    data = mdw.load_dataset(inputs / name)
    assert (len(data), data.node_count, len(data.edges)) == (graphs, nodes, edges)
    assert data.classes == classes
    assert data.attributes is None
    assert data.positions is None
    assert not data.rejected


def test_a_gzipped_list_is_the_list(inputs, tmp_path, monkeypatch):
    plain = inputs / "comment-with-comma.txt"
    (packed := tmp_path / "list.txt.gz").write_bytes(gzip.compress(plain.read_bytes()))
    assert mdw.load_dataset(packed).fingerprint == mdw.load_dataset(plain).fingerprint
    monkeypatch.setattr("mdw.datasets.readers.formats.MAX_UNPACKED_BYTES", 20)
    with pytest.raises(mdw.MDWError, match="past the limit"):
        mdw.load_dataset(packed)


def test_a_name_may_start_with_a_hash_where_commas_separate():
    data = read({"e.csv": "from,to\n#cats,ann\n# a remark\nann,#dogs\n#dogs,bo\n"})
    assert data.names.nodes == ["#cats", "ann", "#dogs", "bo"]


def test_other_text_needs_its_encoding_named(inputs):
    with pytest.raises(ChoiceNeeded, match="--encoding") as error:
        mdw.load_dataset(inputs / "chinese-excel.csv")
    assert error.value.choice == "encoding"
    assert "--" not in error.value.sentence
    data = mdw.load_dataset(inputs / "chinese-excel.csv", encoding="gbk")
    assert (len(data), set(data.classes)) == (4, {"有效", "无效"})
    for wrong in ("klingon", "base64"):
        with pytest.raises(mdw.MDWError, match="is no encoding"):
            mdw.load_dataset(inputs / "chinese-excel.csv", encoding=wrong)


def test_the_encoding_also_reads_tu_files_and_the_names_in_a_zip(tmp_path):
    folder = write_tu(tmp_path, graph_labels="有效\n无效\n有效\n".encode("gbk"))
    assert set(mdw.load_dataset(folder, encoding="gbk").classes) == {"有效", "无效"}
    graph = "graph [ node [ id 0 ] ]"
    archive = zipped({"AAAA/a.gml": graph, "BBBB/b.gml": graph})
    archive = archive.replace(b"AAAA", "有效".encode("gbk")).replace(b"BBBB", "无效".encode("gbk"))
    assert set(read({"d.zip": archive}, encoding="gbk").classes) == {"有效", "无效"}
    assert len(read({"d.zip": archive}).classes) == 2


def test_labels_are_numbers_only_in_a_column_of_numbers(tmp_path):
    def classes(*labels):
        return read({"m.csv": "smiles,class\n" + "".join(f"C,{c}\n" for c in labels)}).classes

    assert classes("1", "1.0", "+1", "2") == ["1", "2"]
    assert classes("1", "1.0", "A", "B") == ["1", "1.0", "A", "B"]
    assert classes("10", "1E1", "20", "2E1") == ["10", "20", "1E1", "2E1"]
    folder = write_tu(tmp_path, graph_labels="A\nA'\nA\n", node_labels="5\n5'\n1_1\n11\n5\n5\n")
    data = mdw.load_dataset(folder)
    assert (data.classes, data.node_types) == (["A", "A'"], ["5", "11", "1_1", "5'"])


def test_a_blank_attribute_deletes_nothing(inputs):
    data = mdw.load_dataset(inputs / "gap-edges.csv", nodes=inputs / "gap-nodes.csv")
    np.testing.assert_equal(data.attributes[:, 0], [1, np.nan, 3, 4])
    assert len(data.edges) == 3
    assert "1 blank" in " ".join(data.notes)
    data = mdw.load_dataset(inputs / "igraph-nan.gml")
    np.testing.assert_equal(data.attributes[:, 0], [20, 21, np.nan, 23, 24, 25])
    assert len(data.edges) == 6


def test_ids_and_the_class_again_are_no_features_unless_kept():
    files = people(
        age=lambda i: 20 + i * i % 7,
        staff_no=lambda i: 1000 + 7 * i,
        line=lambda i: i + 1,
        code2=lambda i: 5 + i % 2,
        type=lambda i: ["spy", "cook"][i % 2],
        income=lambda i: 900 + i**3,
    )
    data = read(files)
    assert data.names.attributes == ["age", "income"]
    assert data.node_labels is None
    assert read(files, keep="line", ignore="age,income").names.attributes == ["line"]
    assert read(files, node_type="type").node_types == ["cook", "spy"]
    with pytest.raises(mdw.MDWError, match="no column 'aeg'"):
        read(files, ignore="aeg")
    with pytest.raises(mdw.MDWError, match="can't be left out"):
        read(files, ignore="class", target="class")


def test_a_numeric_target_in_other_units_is_no_feature():
    files = people(metres=lambda i: 1.5 + i * i / 100, cm=lambda i: 150 + i * i, z=lambda i: i % 5)
    assert read(files, target="metres").names.attributes == ["z"]


def test_a_graphs_class_under_another_name_is_no_feature_of_its_nodes_or_edges():
    edges = "graph,from,to,class,type\n" + "".join(
        f"g{i},1,2,{'ab'[i % 2]},t{i % 2}\n" for i in range(8)
    )
    nodes = "graph,id,flag,size\n" + "".join(
        f"g{i},{v},{i % 2},{i * v % 3}\n" for i in range(8) for v in (1, 2)
    )
    data = read({"e.csv": edges, "n.csv": nodes})
    assert data.names.attributes == ["size"]
    assert data.edge_labels is None


def test_coordinates_of_many_small_graphs_stay_features():
    graphs = [nx.Graph(nx.path_graph(2), label=label) for label in "ab"]
    for graph in graphs:
        nx.set_node_attributes(graph, {0: {"x": 0.5, "y": 1.5}, 1: {"x": 2.5, "y": 0.25}})
    assert mdw.load_dataset(graphs).names.attributes == ["x", "y"]


def test_data_to_predict_keeps_every_column_and_row(inputs):
    data = read_path(inputs / "ids-to-keep.csv", Reading(labelled=False))
    assert data.origin.input_columns == ["Molecule ChEMBL ID", "Smiles"]
    assert [
        (row.line, row.graph, row.cells[0], bool(row.problem)) for row in data.origin.inputs
    ] == [
        (2, 0, "ID-0001", False),
        (3, None, "ID-0002", True),
        (4, 1, "ID-0003", False),
    ]
    assert read_path(inputs / "cx.smi", Reading(labelled=False)).names.graphs == ["cpd-1", "cpd-2"]
    listed = read_smiles(["CCO", "", "C C", "O"], Reading(labelled=False), named=False)
    assert [row.graph for row in listed.origin.inputs] == [0, None, None, 1]
    with pytest.raises(mdw.MDWError, match="no usable molecule in the SMILES given"):
        read_smiles(["nonsense"], Reading(labelled=False))


def test_a_rejected_row_says_which_graph_it_cost_what():
    files = {"e.csv": "graph,from,to\na,1,2\na,1,\n", "g.csv": "note,graph\nx,b\ny,a\n"}
    files = [in_memory(name, text.encode()) for name, text in files.items()]
    data = look_at_files(files, "new", Reading(labelled=False)).build()
    assert [(row.graph, row.whole) for row in data.rejected] == [("a", False), ("b", True)]
    assert [(row.graph, row.cells) for row in data.origin.inputs] == [
        (None, ["b", "x"]),
        (0, ["a", "y"]),
    ]


def test_running_out_of_memory_is_a_sentence():
    def too_much():
        raise MemoryError

    with pytest.raises(mdw.MDWError, match=r"not enough memory to read e\.csv"):
        look_at_files([in_memory("e.csv", b"")._replace(read=too_much)], "e.csv", Reading())
