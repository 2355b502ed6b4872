import csv
import io
import pickle
import tracemalloc
import zipfile
from contextlib import suppress

import networkx as nx
import numpy as np
import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rdkit import Chem

import mdw
from mdw.datasets.loading import available
from mdw.datasets.options import ChoiceNeeded, Columns, Reading
from mdw.datasets.readers.files import in_memory
from mdw.datasets.readers.formats import look_at_files
from tests.support import small_datasets

MOLECULES = "name,smiles,class\nethanol,CCO,1\nbenzène,c1ccccc1,0\n水,O,1\n"
EDGES = "source,target\n007,NA\nNA,7\n7,007\n7,Zoë\n"
NODES = "id,class,age\n007,spy,1.5\nNA,spy,2.25\n7,cook,3\nZoë,cook,4.5\n"


def read(files, **columns):
    files = [
        in_memory(name, data if isinstance(data, bytes) else data.encode())
        for name, data in files.items()
    ]
    return look_at_files(files, files[0].name, Reading(Columns(**columns))).build()


def zipped(files):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return buffer.getvalue()


def workbook(**sheets):
    book = openpyxl.Workbook()
    for title, text in sheets.items():
        sheet = book.create_sheet(title)
        for row in csv.reader(text.splitlines()):
            sheet.append([int(cell) if cell in ("0", "1") else cell for cell in row])
    book.save(buffer := io.BytesIO())
    return buffer.getvalue()


@pytest.mark.parametrize(
    ("path", "more", "counts"),
    [
        ("networks/polbooks.gml", None, (105, 441, 3)),
        ("networks/quakers-network.graphml", None, (96, 162, 0)),
        ("networks/got-edges.csv", None, (107, 352, 0)),
        ("networks/got-edges.csv", "networks/got-nodes.csv", (107, 352, 0)),
    ],
)
def test_real_networks_give_their_published_counts(real_data, path, more, counts):
    data = mdw.load_dataset(real_data / path, nodes=more and real_data / more)
    assert (data.node_count, len(data.edges), len(data.classes)) == counts
    assert data.is_network
    assert data.attributes is None
    assert not data.rejected
    assert ("Weight" in " ".join(data.notes)) == ("got" in path)


def test_bbbp_reports_the_rows_that_rdkit_rejects(cli, real_data):
    found = cli("info", real_data / "molecules/BBBP.csv", "--target", "p_np", "--json")
    assert (found["graphs"], found["classes"]) == (2039, {"0": 479, "1": 1560})
    lines = (real_data / "molecules/BBBP.csv").read_text().splitlines()
    assert len(found["rejected"]) == 11
    assert "11 rows" in found["notes"][0]
    assert all(
        Chem.MolFromSmiles(lines[row["line"] - 1].split(",")[-1]) is None
        for row in found["rejected"]
    )


def test_esol_asks_for_its_column_and_keeps_its_rows_in_order(real_data):
    path, column = real_data / "molecules/ESOL.csv", "measured log solubility in mols per litre"
    with pytest.raises(ChoiceNeeded, match="Which column"):
        mdw.load_dataset(path)
    data = mdw.load_dataset(path, target=column)
    rows = list(csv.DictReader(path.read_text().splitlines()))
    assert data.targets[:, 0].tolist() == [float(row[column]) for row in rows]
    assert (data.target_kind, data.names.targets, data.classes) == ("number", [column], [])


def header(change):
    return lambda text: change(text.partition("\n")[0]) + "\n" + text.partition("\n")[2]


SAVED = {
    "semicolons": lambda text: text.replace(",", ";").replace(".", ","),
    "tabs": lambda text: text.replace(",", "\t"),
    "notepad": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "shouting": header(lambda line: " " + line.upper().replace(",", " , ")),
    "empty rows": lambda text: "\n" + text.replace("\n", "\n,,\n\n"),
    "title": lambda text: "My data, 2024\nname of the lab,,\n\n" + text,
    "floats": lambda text: text.replace(",1\n", ",1.0\n", 1),
    "quotes": lambda text: "\n".join(
        ",".join(f'"{c}"' for c in row.split(",")) for row in text.splitlines()
    ),
    "excel hint": lambda text: "sep=;\n" + text.replace(",", ";"),
}


@pytest.mark.parametrize("way", SAVED)
@pytest.mark.parametrize(
    "files", [{"m.csv": MOLECULES}, {"e.csv": EDGES, "n.csv": NODES}], ids=["molecules", "network"]
)
def test_files_as_people_save_them_give_the_clean_files_dataset(files, way):
    clean, saved = read(files), read({name: SAVED[way](text) for name, text in files.items()})
    assert (saved.fingerprint, saved.names.graphs, saved.names.nodes) == (
        clean.fingerprint,
        clean.names.graphs,
        clean.names.nodes,
    )
    assert not saved.rejected


def test_ids_stay_text_and_numbers_become_attributes():
    data = read({"n.csv": NODES, "e.csv": EDGES})
    assert (data.names.nodes, data.classes) == (["007", "NA", "7", "Zoë"], ["cook", "spy"])
    assert data.attributes[:, 0].tolist() == [1.5, 2.25, 3, 4.5]
    assert read({"book.xlsx": workbook(edges=EDGES, nodes=NODES)}).fingerprint == data.fingerprint
    assert read({"e.txt": "# a comment\n1 2\n2 3\n3 1\n"}).edges.tolist() == [
        [0, 1],
        [0, 2],
        [1, 2],
    ]


def test_molecules_read_alike_from_csv_xlsx_and_sdf():
    with Chem.SDWriter(text := io.StringIO()) as writer:
        for row in csv.DictReader(MOLECULES.splitlines()):
            molecule = Chem.AddHs(Chem.MolFromSmiles(row["smiles"]))
            molecule.SetProp("class", row["class"])
            writer.write(molecule)
    data = read({"m.csv": MOLECULES})
    assert (data.sizes.tolist(), data.graph(0).shown_types()) == ([3, 6, 1], ["C", "C", "O"])
    assert (
        read({"m.sdf": text.getvalue()}).fingerprint
        == read({"m.xlsx": workbook(a=MOLECULES)}).fingerprint
        == data.fingerprint
    )


@pytest.mark.parametrize("one", ["１", "١", "１.０"])
def test_a_class_in_other_digits_is_the_same_class(one):
    data = read({"molecules.csv": MOLECULES.replace("CCO,1", f"CCO,{one}")})
    assert dict(zip(data.classes, data.class_counts)) == {"0": 1, "1": 2}


def test_no_row_is_dropped_silently():
    data = read(
        {"m.csv": MOLECULES + "a,C1CC,1\nb,,0\nc,CC,\nd,CC,1,9\ne,CC C,1\nf,C(C)(C)(C)(C)C,0\n"}
    )
    assert len(data) == 3
    assert [row.line for row in data.rejected] == [5, 6, 7, 8, 9, 10]
    assert "valence" in data.rejected[-1][2]


@pytest.mark.parametrize(
    ("files", "columns", "cause"),
    [
        (
            {"m.csv": MOLECULES.replace("水", "").encode("cp1252")},
            {},
            "Choose its encoding .--encoding",
        ),
        ({"m.csv": MOLECULES}, {"target": "nope"}, "no column 'nope'"),
        ({"m.csv": MOLECULES}, {"node_type": "name"}, "doesn't apply"),
        ({"m.csv": MOLECULES + 'x,"CC,1\ny,CC,0\n'}, {}, "quotation mark"),
        ({"m.csv": "smiles,a,b\nC,1,0\n"}, {}, "Which column"),
        ({"m.csv": "smiles,class,Class \nC,1,0\n"}, {}, None),
        ({"m.csv": 'smiles,y\nC,"1,234"\nCC,"2,500"\n'}, {}, "decimal or thousands"),
        ({"t.csv": "left,right,km\nann,bo,3\n"}, {}, "--edge-from"),
        ({"e.csv": "graph,from,to,class\na,1,2,x\na,2,3,y\n"}, {}, "line 3: graph a has both"),
        ({"g.graphml": '<!DOCTYPE g [<!ENTITY a "b">]><graphml/>'}, {}, "entities"),
    ],
)
def test_what_is_ambiguous_gets_its_cause_named(files, columns, cause):
    with pytest.raises(mdw.MDWError, match=cause or "two columns called class"):
        read(files, **columns)


def test_a_continuous_target_is_a_number_unless_it_is_cut():
    table = {"m.csv": "smiles;logS\nC;-0,5\nCC;1,25\nCCC;3\n"}
    assert read(table).targets.tolist() == [[-0.5], [1.25], [3]]
    data = read(table, threshold=1.25)
    assert [data.classes[t] for t in data.targets] == ["at most 1.25", "at most 1.25", "above 1.25"]


def as_networkx(dataset):
    for index, part in enumerate(map(dataset.graph, range(len(dataset)))):
        graph = nx.Graph(**{"class": dataset.classes[dataset.targets[index]]})
        graph.add_nodes_from((v, {"type": t}) for v, t in enumerate(part.shown_types()))
        graph.add_edges_from(part.edges.tolist())
        yield graph


def written(dataset, form):
    graphs = list(as_networkx(dataset))
    if form == "tables":
        return {
            "e.csv": "graph,from,to\n"
            + "".join(f"g{i},{a},{b}\n" for i, g in enumerate(graphs) for a, b in g.edges),
            "n.csv": "graph,node,type\n"
            + "".join(
                f"g{i},{v},{t}\n" for i, g in enumerate(graphs) for v, t in g.nodes(data="type")
            ),
            "g.csv": "graph,class\n"
            + "".join(f"g{i},{g.graph['class']}\n" for i, g in enumerate(graphs)),
        }
    if form == "gin":
        lines = [len(graphs)]
        for g in graphs:
            lines += [
                f"{len(g)} {g.graph['class']}",
                *(" ".join(map(str, [t, g.degree[v], *g[v]])) for v, t in g.nodes(data="type")),
            ]
        return {"d.txt": "\n".join(map(str, lines))}
    if form == "stored":
        return {"d.safetensors": dataset.to_bytes()}
    if form == "graphml":
        return {
            "d.zip": zipped(
                {f"{i}.graphml": "\n".join(nx.generate_graphml(g)) for i, g in enumerate(graphs)}
            )
        }
    return {
        "d.zip": zipped(
            {
                f"{g.graph.pop('class')}/{i}.gml": "\n".join(nx.generate_gml(g))
                for i, g in enumerate(graphs)
            }
        )
    }


FORMS = ["tables", "gin", "stored", "graphml", "gml"]
varied = small_datasets(min_graphs=2).filter(lambda dataset: len(dataset.node_types) > 1)


@pytest.mark.parametrize("form", FORMS)
@given(dataset=varied)
def test_a_dataset_written_in_each_format_reads_back(form, dataset):
    assert read(written(dataset, form)).fingerprint == dataset.fingerprint


@given(dataset=varied)
def test_python_objects_read_back(dataset):
    assert mdw.load_dataset(list(as_networkx(dataset))).fingerprint == dataset.fingerprint
    back = mdw.load_dataset(dataset.to_pyg())
    assert all(
        np.array_equal(array, back.arrays()[name]) for name, array in dataset.arrays().items()
    )


@pytest.mark.parametrize("form", [*FORMS, "molecules", "xlsx", "network", "one graphml"])
@settings(max_examples=120)
@given(dataset=varied, data=st.data())
def test_a_damaged_file_gives_a_dataset_or_a_sentence(form, dataset, data):
    others = {
        "molecules": lambda: {"m.csv": MOLECULES},
        "xlsx": lambda: {"m.xlsx": BOOK},
        "network": lambda: {"e.csv": EDGES, "n.csv": NODES},
        "one graphml": lambda: {
            "g.graphml": "\n".join(nx.generate_graphml(next(as_networkx(dataset))))
        },
    }
    files = others.get(form, lambda: written(dataset, form))()
    name = data.draw(st.sampled_from(sorted(files)))
    whole = files[name] if isinstance(files[name], bytes) else files[name].encode()
    at, lost = (
        int(data.draw(st.integers(0, 999)) / 1000 * len(whole)),
        data.draw(st.sampled_from([0, 1, 5, 10**6])),
    )
    junk = data.draw(
        st.sampled_from(
            [b"", b",", b";", b"\n", b'"', b"-1", b"9" * 30, b"\xff", b"nan", b" ", b"<"]
        )
    )
    with suppress(mdw.MDWError):
        assert len(read(files | {name: whole[:at] + junk + whole[at + lost :]})) > 0


BOOK = workbook(a=MOLECULES)


def test_an_archive_writes_nothing_and_its_pickles_are_never_opened(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(pickle, "Unpickler", None)
    assert len(read({"a.zip": zipped({"../../m.csv": MOLECULES, "processed/data.pt": "x"})})) == 3
    for name in ("processed/data.pt", "graphs.pkl", "Cora/raw/ind.cora.graph"):
        with pytest.raises(mdw.MDWError, match="pickles"):
            read({"a.zip": zipped({name: pickle.dumps([])})})
    assert list(tmp_path.iterdir()) == []


def test_an_archive_that_swells_is_refused_or_cut_off():
    data = bytearray(zipped({"m.csv": b"C,1\n" * 5_000_000}))
    at = data.rindex(b"PK\x01\x02") + 24  # the declared size
    for declared, cause in ((3 * 10**9, "the limit is 500 MB"), (100, "can't be unpacked")):
        data[at : at + 4] = declared.to_bytes(4, "little")
        tracemalloc.start()
        with pytest.raises(mdw.MDWError, match=cause):
            read({"a.zip": bytes(data)})
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert peak < 2_000_000


@pytest.mark.parametrize(
    "name", ["<b>x</b>", "**x**", "[a](b)", "../x", "/etc/x", "=1+1", ".x", "a,b 50%", "分子"]
)
def test_an_import_keeps_its_name_stays_in_its_folder_and_is_never_overwritten(
    home, name, monkeypatch, tmp_path
):
    monkeypatch.chdir(tmp_path)  # where no name is also a path
    first = mdw.save_dataset(read({"m.csv": MOLECULES}), name)
    for taken in (name.upper(), "mutag", "karate"):
        with pytest.raises(mdw.MDWError, match="already"):
            mdw.save_dataset(read({"e.csv": EDGES}), taken)
    assert name in available()
    assert [p.parent for p in home.parent.rglob("*.safetensors")] == [home / "datasets"]
    again = mdw.load_dataset(name)
    assert (again.name, again.fingerprint, again.names.graphs) == (
        name,
        first.fingerprint,
        first.names.graphs,
    )


def test_a_failed_import_leaves_nothing(cli, home, tmp_path):
    (tmp_path / "m.csv").write_text("smiles,y\nC,a\nCC,a\n")
    assert "only one class" in cli("import", tmp_path / "m.csv", fails=True)
    assert not home.exists()


def test_a_graphs_class_repeated_on_its_nodes_is_its_class_and_no_feature():
    nodes = "graph,id,class,age\na,1,0,5\na,2,0,6\nb,1,1,7\nb,2,1,8\n"
    data = read({"e.csv": "graph,from,to\na,1,2\nb,1,2\n", "n.csv": nodes})
    assert (data.names.attributes, data.targets.tolist()) == (["age"], [0, 1])


@pytest.mark.parametrize(
    "text",
    ["a,b\nb,c\nu,v\nv,a\n", "u,v\nv,u\nu,b\nb,c\nc,d\n", "% sym\n1 2\n# comment\n2 3\n3 4\n4 1\n"],
)
def test_a_list_without_a_header_keeps_every_edge(text):
    assert len(read({"e.edges": text}).edges) == 4


def test_a_column_called_target_can_be_the_class():
    assert read(
        {"m.csv": "smiles,source,target\nCCO,chembl,1\nCCC,pubchem,0\n"}
    ).sizes.tolist() == [3, 3]
    data = read({"e.csv": "graph,from,to,target\na,1,2,x\nb,1,2,y\nb,2,3,y\n"})
    assert (data.sizes.tolist(), data.classes) == ([2, 3], ["x", "y"])


def test_a_bound_counts_only_where_it_settles_the_side():
    table = {"m.csv": "smiles,ic50\nC,1.5\nCC,>100\nCCC,>2\nCO,<1\n"}
    with pytest.raises(ChoiceNeeded):
        read(table)
    data = read(table, threshold=5)
    assert [data.classes[t] for t in data.targets] == ["at most 5", "above 5", "at most 5"]
    assert [row.line for row in data.rejected] == [4]


def test_one_id_spelled_two_ways_is_one_node_or_an_error():
    assert read({"e.csv": "from,to\nZo\u00eb,a\nZoe\u0308,b\n"}).node_count == 3
    with pytest.raises(mdw.MDWError, match=r"both the ids 2 and 2\.0"):
        read({"e.csv": "from,to\n1,2.0\n2,3.0\n"})


def test_graphml_defaults_count_and_attribute_names_confuse_nothing():
    graph = nx.path_graph(4)
    graph.graph["node_default"] = {"class": "plain"}
    graph.add_node(0, **{"class": "odd", "source": "x", "target": "y"})
    graph.add_edge(0, 1, file="f")
    text = "\n".join(nx.generate_graphml(graph))
    assert read({"g.graphml": text}).targets.tolist() == [0, 1, 1, 1]
    with pytest.raises(mdw.MDWError, match="more than one graph"):
        read({"g.graphml": text.replace("</graphml>", "<graph ></graph></graphml>")})
