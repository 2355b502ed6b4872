"""Bonds, atom descriptors, edge types and weights."""

import csv
from dataclasses import replace

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from rdkit import Chem
from rdkit.Chem.Scaffolds.MurckoScaffold import GetScaffoldForMol
from torch_geometric.data import Data

import mdw
from mdw.datasets import chemistry
from mdw.datasets.assembly import assemble
from mdw.datasets.graph_data import Names
from mdw.datasets.molecule_graphs import from_smiles, parse_batch
from mdw.datasets.options import ChoiceNeeded, Reading
from mdw.datasets.readers.formats import read_smiles
from tests.datasets.test_own_data import read
from tests.samples import with_edges, with_numbers
from tests.support import small_datasets, write_tu

DRUGS = [
    "CC(=O)Oc1ccccc1C(=O)[O-]",
    "Cn1cnc2c1c(=O)n(C)c(=O)n2C",
    "N#Cc1cc[nH]c1",
    "C/C=C/[C@H](N)O",
]


def molecules(*smiles):
    return read_smiles(smiles, Reading(labelled=False))


def with_targets(*smiles):
    table = pd.DataFrame({"smiles": smiles, "y": np.arange(len(smiles)) + 0.5})
    return mdw.load_dataset(table)


def described(graph):
    return [[graph.descriptor_types[code] for code in row] for row in graph.descriptors]


def labelled(graph):
    found = nx.Graph()
    for atom, (element, rest) in enumerate(zip(graph.shown_types(), described(graph))):
        found.add_node(atom, label=(element, *rest))
    for (a, b), bond in zip(graph.edges, graph.edge_labels):
        found.add_edge(a, b, label=graph.edge_types[bond])
    return found


def alike(a, b):
    return nx.is_isomorphic(labelled(a), labelled(b), dict.__eq__, dict.__eq__)


def weights(data):
    names = np.array(data.names.nodes)[data.edges]
    return {"".join(sorted(pair)): weight for pair, weight in zip(names, data.edge_weights)}


def test_atoms_and_bonds_are_described():
    data = molecules("[NH3+]CC#N", "c1ccccc1", "C1CCCCC1")
    first, benzene, cyclohexane = map(data.graph, range(3))
    assert ", ".join(described(first)[0]) == (
        "degree 1, hydrogens 3, charge 1, aromatic no, hybridisation sp3, ring no"
    )
    assert ", ".join(described(benzene)[0]) == (
        "degree 2, hydrogens 1, charge 0, aromatic yes, hybridisation sp2, ring yes"
    )
    assert [data.edge_types[b] for b in first.edge_labels] == ["single", "single", "triple"]
    assert first.charges().tolist() == [1, 0, 0, 0]
    assert not alike(benzene, cyclohexane)
    assert benzene.smiles == benzene.names.graphs == ["c1ccccc1"]


@given(
    smiles=st.sampled_from(DRUGS), seed=st.integers(1, 999), kekule=st.booleans(), hs=st.booleans()
)
def test_two_spellings_of_a_molecule_agree(smiles, seed, kekule, hs):
    other = Chem.MolFromSmiles(smiles)
    other = Chem.AddHs(other) if hs else other
    for atom in other.GetAtoms():
        atom.SetAtomMapNum(atom.GetIdx() * (seed % 2))
    data = with_targets(smiles, *Chem.MolToRandomSmilesVect(other, 1, seed, kekuleSmiles=kekule))
    assert alike(data.graph(0), data.graph(1))
    assert data.smiles == [Chem.CanonSmiles(smiles)] * 2
    assert data.scaffolds.tolist() == [0, 0]


def test_scaffolds_are_rdkits_and_a_salt_has_its_parents(real_data):
    rows = list(csv.DictReader((real_data / "molecules/ESOL.csv").read_text().splitlines()))
    smiles = [row["smiles"].strip() for row in rows[:400]]
    for each, own in zip(smiles, parse_batch(smiles, from_smiles, True).scaffolds, strict=True):
        theirs = Chem.MolToSmiles(GetScaffoldForMol(Chem.MolFromSmiles(each)), isomericSmiles=False)
        assert Chem.CanonSmiles(own) == Chem.CanonSmiles(theirs)
    salts = ["Cc1ccccn1", "Cc1cccc[nH+]1.[Cl-]", "Cc1ccccn1.Cc1ccc(cc1)S(=O)(=O)O", "c1ccccc1"]
    assert with_targets(*salts).scaffolds.tolist() == [1, 1, 1, 0]
    mapped = mdw.load_dataset(real_data.parent / "inputs/mapped.csv")
    assert len(set(mapped.smiles[:3])) == len(set(mapped.scaffolds[:3])) == 1


def with_element(graph, atom, element):
    labels = graph.node_labels.copy()
    labels[atom] = len(graph.node_types)
    return replace(graph, node_labels=labels, node_types=[*graph.node_types, element])


def test_an_edited_molecule_is_described_as_if_it_had_been_read():
    for smiles in [*DRUGS, "[CH3]", "[Na+].[Cl-]"]:
        graph = molecules(smiles)
        same, possible = chemistry.redescribed(graph, [])
        assert possible
        assert alike(same, graph)
    edits = [
        (replace(molecules("CCO"), edge_labels=np.array([0, 1])), [1, 2], "CC=O"),
        (with_element(molecules("c1ccccc1"), 0, "N"), [0], "c1ccncc1"),
        (with_element(molecules("o1cccc1"), 0, "N"), [0], "c1cc[nH]c1"),
        (molecules("Cn1cccc1").with_edges(slice(1, None)), [0, 1], "C.c1cc[nH]c1"),
    ]
    for graph, touched, result in edits:
        edited, possible = chemistry.redescribed(graph, touched)
        assert possible
        assert edited.smiles == [result]
        assert alike(edited, molecules(result))


def test_an_impossible_molecule_is_still_described_and_drawn():
    opened = molecules("c1ccccc1").with_edges(slice(1, None))
    edited, possible = chemistry.redescribed(opened, [0, 1])
    assert not possible
    assert not edited.smiles
    assert {"aromatic no", "ring no", "degree 1"} <= set(described(edited)[0])
    lengths = np.linalg.norm(np.diff(chemistry.coordinates(edited)[edited.edges], axis=1), axis=2)
    np.testing.assert_allclose(lengths, 1.5, atol=0.01)
    assert chemistry.coordinates(molecules("C" * 500)) is None


def test_zero_blank_and_repeated_weights():
    rows = "a,b,2\nb,a,2\nb,c,1\nb,c,3\nc,d,\nd,e,0\ne,f,5\nf,e,0.5\na,a,9\n"
    data = read({"e.csv": "from,to,Weight\n" + rows})
    assert weights(data) == {"ab": 2, "bc": 4, "cd": 1, "ef": 5}
    assert data.node_count == 6
    for said in ("1 edge of weight 0", "1 repeated edge", "is blank", "larger", "1 self loop"):
        assert said in " ".join(data.notes)
    plain = read({"e.csv": "from,to\na,b\n"}).fingerprint
    assert read({"e.csv": "from,to,weight,Type\na,b,1,Undirected\n"}).fingerprint == plain
    with pytest.raises(ChoiceNeeded, match="line 3 has the edge weight '-2'"):
        read({"e.csv": "from,to,weight\nb,c,1\na,b,-2\n"})
    assert read({"e.csv": "from,to,weight\na,b,-2\n"}, edge_weight="-").fingerprint == plain


def test_weights_and_types_read_alike_from_every_source():
    graph = nx.Graph()
    graph.add_edge(0, 1, weight=0.5, type=1)
    graph.add_edge(1, 2, weight=4.0, type=0)
    index = torch.tensor([[2, 1, 1, 0], [1, 2, 0, 1]])
    pyg = {"edge_weight": torch.tensor([4, 4, 0.5, 0.5]), "edge_attr": torch.eye(2)[[0, 0, 1, 1]]}
    for data in [
        mdw.load_dataset(graph),
        mdw.load_dataset(Data(edge_index=index, **pyg)),
        read({"g.graphml": "\n".join(nx.generate_graphml(graph))}),
        read({"g.gml": "\n".join(nx.generate_gml(graph))}),
        read({"e.csv": "u;v;km;road\n0;1;0,5;1\n2;1;4;0\n"}, edge_weight="km", edge_type="road"),
    ]:
        assert data.edges.tolist() == [[0, 1], [1, 2]]
        assert data.edge_types == ["0", "1"]
        assert (data.edge_weights.tolist(), data.edge_labels.tolist()) == ([0.5, 4], [1, 0])
    assert weights(read({"g.edgelist": "a b 0.5\nb c 4\n"})) == {"ab": 0.5, "bc": 4}


def test_tu_edge_labels_follow_their_edges_when_graphs_interleave(tmp_path):
    parts = {"A": "4, 2\n1, 3\n3, 1\n", "graph_indicator": "2\n1\n2\n1\n", "graph_labels": "a\nb\n"}
    folder = write_tu(
        tmp_path, **parts, edge_labels="7\n3\n3\n", node_labels=None, node_attributes=None
    )
    data = mdw.load_dataset(folder)
    assert [data.edge_types[data.graph(g).edge_labels[0]] for g in (0, 1)] == ["7", "3"]


@given(dataset=small_datasets(min_graphs=2).filter(lambda data: len(data.edges)))
def test_edge_features_and_numbers_survive_pyg_and_the_stored_file(dataset):
    data = with_numbers(with_edges(dataset), columns=2)
    data = replace(data, attributes=np.arange(data.node_count, dtype=np.float32)[:, None])
    assert read({"d.safetensors": data.to_bytes()}).fingerprint == data.fingerprint
    back = mdw.load_dataset(data.to_pyg())
    assert [int(back.edge_types[t]) for t in back.edge_labels] == data.edge_labels.tolist()
    for name in ("edges", "edge_weights", "targets", "attributes", "node_labels"):
        np.testing.assert_allclose(getattr(back, name), getattr(data, name), rtol=1e-5)


@pytest.mark.parametrize(
    "damage",
    [
        {"edge_labels": np.array([0, 9])},
        {"edge_weights": np.array([1.0, -1.0])},
        {"descriptor_types": []},
        {"smiles": ["C", "C"]},
        {"target_kind": "yes/no", "targets": np.array([[2.0]]), "names": Names(targets=["a"])},
    ],
)
def test_a_stored_file_whose_parts_do_not_fit_is_refused(damage):
    whole = molecules("CCO")
    assert read({"d.safetensors": whole.to_bytes()}).smiles == ["CCO"]
    with pytest.raises(mdw.MDWError, match="damaged"):
        read({"d.safetensors": replace(whole, **damage).to_bytes()})


def test_types_called_a_b_and_c_are_no_atoms(mutag):
    def typed(*types):
        return assemble("typed", np.zeros(3, int), np.array([[0, 1], [1, 2]]), ["x"], [types])

    assert mutag.is_molecular
    assert typed("C", "Cl", "N").is_molecular
    assert not typed("A", "B", "C").is_molecular
