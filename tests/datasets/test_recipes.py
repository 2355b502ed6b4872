"""Other files of the kinds that the exports stand for, and the flags that overrule each guess."""

import gzip
from dataclasses import FrozenInstanceError

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import torch
from torch_geometric import transforms
from torch_geometric.data import Data

import mdw
from mdw.audit.facts import fold_sizes
from mdw.datasets.options import ChoiceNeeded, Reading
from mdw.datasets.readers.files import in_memory
from mdw.datasets.readers.formats import look_at_files
from mdw.store.identity import identity
from tests.datasets.test_own_data import read, zipped

PATH = torch.tensor([[0, 1, 1, 2], [1, 0, 2, 1]])
PARTS = ("Train", "valid", "TEST")


def molecules(**columns):
    rows = ([f"{'C' * (i + 1)}O", *(str(cell(i)) for cell in columns.values())] for i in range(12))
    return {"m.csv": "\n".join(map(",".join, [["smiles", *columns], *rows]))}


def roles(dataset):
    return {row["column"]: row["role"] for row in dataset.origin.recipe.columns()}


def pairs(dataset):
    return {"".join(sorted(pair)) for pair in np.array(dataset.names.nodes)[dataset.edges]}


def test_a_recipe_is_there_before_building_and_cannot_be_changed():
    proposal = look_at_files([in_memory("m.csv", b"a;smiles;b\n1;C;2\n3;O;4")], "m", Reading())
    assert (
        str(proposal.recipe.tables[0])
        == "m.csv: molecules, separated by semicolons, header on line 1"
    )
    with pytest.raises(FrozenInstanceError):
        proposal.recipe.threshold = 1
    with pytest.raises(ChoiceNeeded, match="Which column"):
        proposal.build()


def test_the_recipe_is_stored_but_is_no_part_of_the_identity():
    data = read(molecules(y=lambda i: i % 2, note=lambda i: "x"))
    assert (
        mdw.save_dataset(data, "m").origin.recipe
        == mdw.load_dataset("m").origin.recipe
        == data.origin.recipe
    )
    assert identity(read(molecules(y=lambda i: i % 2))) == identity(data)


@pytest.mark.parametrize(
    ("columns", "how", "folds"),
    [
        ({"Set": lambda i: PARTS[i % 3]}, {}, [[4, 4, 4]]),
        ({"split": lambda i: PARTS[i % 3]}, {"split_column": "-"}, []),
        ({"split": lambda i: PARTS[i % 3], "lab": lambda i: i}, {"group": "lab"}, []),
        ({"split": lambda i: "test" if i < 3 else "train"}, {}, [[8, 1, 3]]),
        ({"split": lambda i: [*PARTS, "NA"][i % 4]}, {}, [[3, 3, 3]]),
        ({"Model": lambda i: PARTS[i % 3]}, {}, []),
        ({"Model": lambda i: PARTS[i % 3]}, {"split_column": "Model"}, [[4, 4, 4]]),
        ({"fold": lambda i: i % 3}, {}, [[7, 1, 4]] * 3),
        (
            {"split_0": lambda i: PARTS[i % 3], "split_1": lambda i: PARTS[i // 5]},
            {},
            [[4, 4, 4], [5, 5, 2]],
        ),
        ({"train_mask": lambda i: i < 9, "test_mask": lambda i: i >= 9}, {}, [[8, 1, 3]]),
    ],
)
def test_splits_become_folds_and_never_the_target(columns, how, folds):
    data = read(molecules(logd=lambda i: i / 4, **columns), **how)
    assert (data.names.targets, fold_sizes(data)) == (["logd"], folds)


def test_a_graphs_split_may_stand_on_its_edges():
    rows = "".join(f"g{i},1,2,{i % 2},{PARTS[i // 3]}\n" for i in range(8))
    data = read({"e.csv": "graph,from,to,class,split\n" + rows})
    assert data.roles.tolist() == [[0, 0, 0, 1, 1, 1, 2, 2]]


def test_a_split_that_is_only_offered_is_no_feature_either():
    nodes = "id,class,is_train,is_test\n" + "".join(
        f"{i},{'ab'[i % 2]},{int(i < 4)},{int(i > 3)}\n" for i in range(6)
    )
    data = read({"e.csv": "from,to\n0,1\n2,3\n4,5\n", "n.csv": nodes})
    assert (data.attributes, data.roles) == (None, None)
    assert '--split-column "is_train,is_test"' in " ".join(data.origin.recipe.summary())


def test_a_relation_is_the_targets_unless_it_may_be_another_columns():
    columns = {"qualifier": lambda i: "=>"[i > 8], "IC50": lambda i: 10.5 * i}
    assert [row.line for row in read(molecules(**columns), threshold=100).rejected] == [11]
    assert len(read(molecules(**columns), relation_column="-")) == 12
    both = molecules(**columns, pIC50=lambda i: 9 - i / 10)
    with pytest.raises(ChoiceNeeded, match="Does it apply to pIC50"):
        read(both, target="pIC50", threshold=8)
    assert len(read(both, target="IC50", target_kind="number", relation_column="qualifier")) == 9


def test_units_are_known_by_their_content():
    files = molecules(y=lambda i: i + 0.5, c=lambda i: ("nM", "µM", "uM")[i % 3])
    with pytest.raises(ChoiceNeeded, match="c holds µM 8, nM 4"):
        read(files)
    assert read(files, unit="nM").targets[:, 0].tolist() == [0.5, 3.5, 6.5, 9.5]
    with pytest.raises(ChoiceNeeded, match="units in its cells"):
        read(molecules(y=lambda i: f"{i} {'nu'[i % 2]}M"))


def test_na_is_a_blank_among_classes_and_ids_unless_it_is_kept():
    files = molecules(region=lambda i: ("EU", "AS", "NA", "n.d.")[i % 4])
    assert read(files).classes == ["AS", "EU"]
    assert read(files, keep="region").classes == ["AS", "EU", "NA", "n.d."]
    assert read({"e.csv": "from,to\nZA,NA\nZA,BW\n"}, keep="to").names.nodes == ["ZA", "NA", "BW"]


@pytest.mark.parametrize(
    ("text", "smiles"),
    [
        ("molecule,structure,y\nacid,CC(=O)O,1.5\nbenzene,c1ccccc1,2.5\n", "structure"),
        ("foo,bar\nCCO,active\nCCN,inactive\nCCC,active\n", "foo"),
        ("CCO,active\nCCN,inactive\nCCC,inactive\n", "column 1"),
    ],
)
def test_smiles_are_known_by_their_content(text, smiles):
    data = read({"m.csv": text})
    assert (roles(data)[smiles], data.rejected) == ("smiles", [])


@pytest.mark.parametrize(
    ("files", "how", "cause"),
    [
        ({"m.csv": "solute,solvent,y\nCCO,CC#N,1.5\nCCC,CCO,2.5\n"}, {}, "--smiles-column solute"),
        (
            molecules(activity=lambda i: i % 3, HIV_active=lambda i: i % 2),
            {},
            "activity, HIV_active",
        ),
        (
            molecules(y=float, a_split=lambda i: PARTS[i % 3], b_split=lambda i: PARTS[i // 4]),
            {},
            "several splits",
        ),
        (molecules(y=float, split=lambda i: [*PARTS, "extra"][i % 4]), {}, "holds 'extra'"),
        ({"e.csv": "user,item\n1,1\n1,2\n"}, {"header": True}, "--bipartite"),
        ({"e.csv": "0,1\n5,6\n6,7\n"}, {}, "numbers of the columns"),
        ({"e.csv": "from,to,exists\n1,2,True\n2,3,False\n"}, {}, "--edge-weight exists"),
        ({"e.csv": "from,to\na,b\n", "n.csv": "id,class\n1,x\n2,y\n"}, {}, "names 0 of the 2"),
        ({"e.csv": "from,to\na,a\nb,b\n"}, {}, "No edge is left"),
        ({"e.csv": "from,to\n1e+05,2\n3,100000\n"}, {}, "both the ids 100000"),
        (
            {
                "e.csv": "graph,from,to,y\ng,1,2,a\nh,7,8,b\n",
                "n.csv": "graph,id,f\ng,1,1\ng,2,2\nh,1,5",
            },
            {},
            "Graph h would lose all its edges",
        ),
        ({"m.csv": "smiles,y\nC,0.5\nO,1.5\n"}, {"decimal": ","}, "another decimal mark"),
        ({"p.mtx": "%%MatrixMarket matrix array real general\n200000 300000\n1\n"}, {}, "limit"),
        ({"p.net": "*Vertices 900000000\n*Edges\n1 2\n"}, {}, "limit"),
        ({"p.gexf": '<!DOCTYPE g [<!ENTITY a "b">]><gexf/>'}, {}, "entities"),
    ],
)
def test_what_nobody_could_have_meant_is_asked_or_refused(files, how, cause):
    with pytest.raises(mdw.MDWError, match=cause):
        read(files, **how)


@pytest.mark.parametrize(
    ("files", "how"),
    [
        ({"m.csv": ";a;b;c\na;0;1;0\nb;1;0;1\nc;0;1;0\n"}, {}),
        ({"m.csv": "name,c,b,a\na,,1,0\nb,1,0,1\nc,0,1,\n"}, {}),
        ({"m.csv": "a,b,c\n0,1,0\n1,0,1\n0,1,0\n"}, {}),
        ({"m.txt": '"a" "b" "c"\n"a" 0 1 0\n"b" 1 0 1\n"c" 0 1 0\n'}, {}),
        ({"e.tsv": "from\tto\n1\ta\tb\n2\tb\tc\n"}, {}),
        ({"e.csv": '"","V1","V2"\n"1","a","b"\n"2","b","c"\n'}, {}),
        ({"e.csv": "a:b\nb:c\n"}, {"separator": ":"}),
        ({"e.csv": "ann,bo\na,b\nb,c\n"}, {"header": True}),
        (
            {"p.net": '%\n*Vertices 3\n1 "a" .1 .2 .5\n2 b\n3 c\n*Arcs\n1 2\n*Edgeslist\n3 2\n'},
            {},
        ),
        ({"p.sif": "b pp a c\n"}, {}),
        ({"e.txt": "a b {'weight': np.float64(1.0)}\nb c {}\n"}, {}),
    ],
)
def test_one_path_in_many_forms(files, how):
    data = read(files, **how)
    assert (pairs(data), data.node_count, data.attributes) == ({"ab", "bc"}, 3, None)


def test_two_sets_of_ids():
    assert (
        read({"p.mtx": "%%MatrixMarket matrix coordinate real general\n2 3 1\n1 1 2\n"}).node_count
        == 5
    )
    assert read({"k.txt": "% bip\n1 1 2 99\n1 2 3 98\n"}).edge_weights.tolist() == [2, 3]
    assert read({"k.txt": "% bip\n1 2\n2 3\n"}, bipartite=False).node_count == 3


def test_data_frames_read_as_their_files_do():
    edges = pd.DataFrame({"from": [0, 1, 2, 3], "to": [1, 2, 0, None]})
    nodes = pd.DataFrame({"class": list("abab"), "f": [[0.5, 2], [3, 1], [0, 0], [9, 1.5]]})
    data = mdw.load_dataset(edges, nodes=nodes)
    assert (data.edges.tolist(), data.attributes[3].tolist()) == (
        [[0, 1], [0, 2], [1, 2]],
        [9, 1.5],
    )
    assert pairs(mdw.load_dataset(nx.to_pandas_adjacency(nx.path_graph([3, 1, 7])))) == {"13", "17"}


def test_a_parquet_file_is_refused_by_what_it_would_unpack_to(monkeypatch):
    data = pd.DataFrame({"from": [0] * 1000, "to": 1}).to_parquet()
    monkeypatch.setattr("mdw.datasets.readers.table.MAX_CELLS", 1999)
    monkeypatch.setattr("pyarrow.parquet.ParquetFile.read", lambda *_: pytest.fail("it was read"))
    with pytest.raises(mdw.MDWError, match="more cells than the limit"):
        read({"e.parquet": data})


def ogb(**parts):
    return {
        "set.zip": zipped(
            {f"set/{name}.csv.gz": gzip.compress(text.encode()) for name, text in parts.items()}
        )
    }


def test_ogb_networks_and_blank_targets():
    split = {f"split/time/{part}": f"{i}\n" for i, part in enumerate(["test", "valid", "train"])}
    raw = {"edge": "0,1\n1,2\n", "num-node-list": "3\n", "num-edge-list": "2\n"}
    raw |= {"node-feat": "0.5\n1.5\n2\n", "node-label": "0\n1\n0\n"}
    data = read(ogb(**{f"raw/{name}": text for name, text in raw.items()}, **split))
    assert (data.roles.tolist(), data.attributes.ravel().tolist()) == ([[2, 1, 0]], [0.5, 1.5, 2])
    raw = {"edge": "0,1\n" * 3, "num-node-list": "2\n2\n3\n", "num-edge-list": "1\n" * 3}
    data = read(ogb(**raw, **{"graph-label": "1.0,\n,\n0.0,1.0\n"}))
    np.testing.assert_equal(data.targets, [[1, np.nan], [0, 1]])
    assert (data.sizes.tolist(), data.edges.tolist()) == ([2, 3], [[0, 1], [2, 3]])


def graphs(**fields):
    return [Data(edge_index=PATH, y=torch.tensor([i]), **fields) for i in range(2)]


def test_a_field_of_pyg_is_used_or_asked_about():
    atoms = graphs(z=torch.tensor([6, 8, 1]), pos=torch.rand(3, 3), name="x")
    with pytest.raises(ChoiceNeeded, match="--ignore pos, or --keep pos"):
        mdw.load_dataset(atoms)
    data = mdw.load_dataset(atoms, ignore="pos")
    assert (data.graph(1).shown_types(), roles(data)["name"]) == (["C", "O", "H"], "not used")
    assert mdw.load_dataset(atoms, keep="pos").attributes.shape == (6, 3)


def test_weights_survive_a_sparse_or_a_padded_dense_matrix():
    weights = torch.tensor([2.0, 2, 3, 3])
    for change, field in [
        (transforms.ToSparseTensor(layout=torch.sparse_csr), "edge_weight"),
        (transforms.ToDense(5), "edge_attr"),
    ]:
        data = mdw.load_dataset(list(map(change, graphs(x=torch.rand(3, 2), **{field: weights}))))
        assert (data.sizes.tolist(), data.edge_weights.tolist()) == ([3, 3], [2, 3, 2, 3])


def test_molecules_and_their_split_come_back_from_pyg_whole():
    data = read(molecules(y=lambda i: i % 2, split=lambda i: PARTS[i % 3]))
    back = mdw.load_dataset(data.to_pyg())
    assert (back.smiles, back.descriptor_types) == (data.smiles, data.descriptor_types)
    np.testing.assert_equal(back.roles, data.roles)
