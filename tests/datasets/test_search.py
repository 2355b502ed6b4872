from dataclasses import replace

import pytest

from mdw import load_dataset
from mdw.datasets.search import find_graphs, find_nodes

MOLECULES = {
    "Benzene": "c1ccccc1",
    "Cyclohexane": "C1CCCCC1",
    "Chlorobenzene": "Clc1ccccc1",
    "L-alanine": "C[C@H](N)C(=O)O",
    "D-alanine": "C[C@@H](N)C(=O)O",
    "1": "CCO",
}


@pytest.fixture
def molecules(tmp_path):
    rows = [f"{name},{smiles},{'ab'[i % 2]}" for i, (name, smiles) in enumerate(MOLECULES.items())]
    (tmp_path / "few.csv").write_text("\n".join(["name,smiles,class", *rows]))
    return replace(load_dataset(tmp_path / "few.csv"), smiles=list(MOLECULES.values()))


def test_a_graph_is_found_by_name_number_or_any_spelling_of_its_smiles(molecules):
    expected = {
        " Benzene ": [0],
        "benz": [0, 2],
        "C1=CC=CC=C1": [0],
        "[H]O[CH2:3]C": [5],
        "OC(=O)[C@H](N)C": [4, 3],
        "2": [2],
        "1": [5],
        "99": [],
        "C1CC(": [],
        "": [],
    }
    assert {text: find_graphs(molecules, text) for text in expected} == expected


def test_benzene_does_not_find_cyclohexane_where_smiles_are_the_names(molecules):
    rings = replace(molecules.graph(1), smiles=["C1CCCCC1"]).with_names(graphs=["C1CCCCC1"])
    assert find_graphs(rings, "c1ccccc1") == []


def test_a_node_is_found_by_its_name():
    club = load_dataset("karate").with_names(nodes=[f"Member {i + 1}" for i in range(34)])
    assert find_nodes(club, "Member 3") == [2]
    assert find_nodes(club, "member 3") == [2, 29, 30, 31, 32, 33]
    assert find_nodes(club, "3") == [3]
