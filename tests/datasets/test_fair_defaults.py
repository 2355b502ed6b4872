"""What a reader hands to training: groups, repeats, and attributes that can be learned from."""

from dataclasses import replace

import networkx as nx
import numpy as np
import pytest
import torch
from torch_geometric.data import Data

import mdw
from mdw.config.settings import make_settings
from mdw.tasks.defaults import for_data
from mdw.tasks.splits import make_roles
from tests.datasets.test_own_data import read
from tests.support import write_tu


@pytest.fixture
def inputs(real_data):
    return real_data.parent / "inputs"


def test_each_blank_group_is_a_group_of_its_own(inputs):
    path = inputs / "training/blank-groups.csv"
    cells = [line.split(",")[2] for line in path.read_text().splitlines()[1:]]
    groups = mdw.load_dataset(path, group="series").groups
    assert len(np.unique(groups)) == cells.count("") + len(set(cells) - {""})


def usual_folds(dataset):
    return make_roles(dataset, for_data(dataset, make_settings(folds=3)))


def stay_together(labels, folds):
    return all(len(set(zip(labels, fold))) == len(set(labels)) for fold in folds.tolist())


def test_repeats_of_a_molecule_stay_in_one_part_of_a_fold(inputs):
    data = mdw.load_dataset(inputs / "exports/chembl-repeats.csv", target="pChEMBL Value")
    assert (len(data), len(set(data.smiles))) == (36, 12)
    assert stay_together(data.smiles, usual_folds(data))


def test_repeats_join_the_groups_that_they_are_in():
    rows = [f"{'C' * (1 + i // 2)}O,{i % 2},s{i // 4}" for i in range(40)]
    rows += ["OC,1,s5", "OCCCCC,0,", "OCCCCC,1,"]
    data = read({"m.csv": "\n".join(["smiles,class,series", *rows])}, group="series")
    assert stay_together(data.smiles, usual_folds(data))
    assert stay_together(data.groups.tolist(), usual_folds(data))


def test_groups_that_all_share_molecules_stay_as_given_and_the_run_says_so(cli, tmp_path):
    rows = [f"{'C' * (1 + i // 4)}O,{i // 4 % 2},lab{i % 4}" for i in range(24)]
    (path := tmp_path / "m.csv").write_text("\n".join(["smiles,class,lab", *rows]))
    said = cli("train", path, "--group", "lab", "--model", "majority", "--folds", 2)
    assert "The groups share too many molecules" in said


def test_without_repeats_and_in_the_catalogue_folds_are_stratified(mutag):
    for data in (mutag, read({"m.csv": "smiles,class\nCCO,a\nCCN,b\n"})):
        assert for_data(data, make_settings()).split == "stratified"


def test_the_library_says_which_rows_it_left_out(tmp_path):
    (path := tmp_path / "m.csv").write_text("smiles,class\nCCO,a\nC1CC,a\nCCN,b\n")
    with pytest.warns(UserWarning, match="Left out 1 row of m, such as line 3"):
        mdw.load_dataset(path)


@pytest.mark.parametrize("folds", [1, 3])
def test_a_networks_masks_survive_pyg(folds):
    roles = ((np.arange(34) + np.arange(folds)[:, None]) % 4 - 1).astype(np.int8)
    (data,) = replace(mdw.load_dataset("karate"), roles=roles).to_pyg()
    assert data.test_mask.shape == ((34,) if folds == 1 else (34, 3))
    np.testing.assert_equal(mdw.load_dataset(data).roles, roles)


def test_a_dataset_is_saved_by_its_name(mutag):
    mdw.save_dataset("MUTAG", "copy")
    assert mdw.load_dataset("copy").fingerprint == mutag.fingerprint


@pytest.mark.parametrize("engine", ["compiled", "torch"])
@pytest.mark.parametrize(("name", "how"), [("constant", {}), ("offset", {"keep": "f"})])
def test_a_constant_or_an_offset_hides_no_easy_task(inputs, train, name, how, engine):
    path = inputs / "training" / name
    data = mdw.load_dataset(f"{path}.csv", nodes=f"{path}-nodes.csv", **how)
    assert train(data, engine=engine, epochs=50, layers=5).accuracy == 1


def from_every_reader(values, folder):
    """Two graphs of three nodes, with one attribute."""
    parts = list(enumerate([values[:3], values[3:]]))
    graphs = [nx.Graph(nx.path_graph(3), label=g) for g, _ in parts]
    for g, part in parts:
        nx.set_node_attributes(graphs[g], dict(enumerate(part)), "f")
    gin = [f"3 {g}\n0 1 1 {a}\n0 1 2 {b}\n0 0 {c}\n" for g, (a, b, c) in parts]
    x, path = torch.tensor(values, dtype=torch.float64)[:, None], torch.tensor([[0, 1], [1, 2]])
    lines = "\n".join(map(str, values))
    return [
        mdw.load_dataset(graphs),
        mdw.load_dataset([Data(x[3 * g : 3 * g + 3], path, y=torch.tensor([g])) for g in (0, 1)]),
        mdw.load_dataset(write_tu(folder, node_labels=None, node_attributes=lines)),
        read({"gin.txt": "2\n" + "".join(gin)}),
    ]


def test_every_reader_keeps_timestamps_distinct_and_ordinary_numbers_small(tmp_path):
    stamps = [1_700_000_000 + i * i for i in range(6)]
    for data in from_every_reader(stamps, tmp_path / "stamps"):
        assert data.attributes[:, 0].tolist() == stamps
    for data in from_every_reader([0.1 * i for i in range(6)], tmp_path / "ordinary"):
        assert data.attributes.dtype == np.float32


def test_a_constant_gives_way_to_the_degrees_in_every_reader(tmp_path, hubs):
    stored = read({"old.safetensors": hubs.with_origin(credit="").to_bytes()})  # of one node label
    for data in [*from_every_reader([2.5] * 6, tmp_path), stored]:
        assert data.usual_features == "degree"
        assert "Left out as constant" in " ".join(data.notes)
    assert hubs.usual_features == "labels"
