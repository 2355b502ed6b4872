"""Molecules are read many at a time, and a long list by several processes."""

import csv
import os
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rdkit import Chem

import mdw
from mdw import processes
from mdw.datasets import molecule_graphs
from mdw.datasets.molecule_graphs import from_smiles, parse_all, parse_batch
from mdw.errors import MDWError

ODD = [
    *("C", "[H][H]", "[2H]O[2H]", "*c1ccccc1", "[CH2]C1CC1", "[CH3:4]c1ccccn1", "C1=CC=CC=C1"),
    *("F[S@](F)(F)F", "c1ccccc1:C", "C[C@H](C)C1CC1", "C/C=C/C1CC1=O", "Cl[Pt@SP1](Cl)Cl"),
    *("c1ccccn1->[Fe]", "[Fe]<-N1CCCC1", "C1CC1~C", "[Mo]$[Mo]", "C" * 120 + "C1CC1"),
    *("c1ccccc1N(=O)=O", "Cc1cccc[nH+]1.[Cl-]", "CCCCCCCC.C1CC1", "[Na+].[Cl-]"),
]


def slowly(smiles):
    found = Chem.MolFromSmiles(smiles, sanitize=False)
    for atom in found.GetAtoms():
        atom.SetAtomMapNum(0)
    Chem.SanitizeMol(found)
    Chem.AssignStereochemistry(found, cleanIt=True, force=True)
    return Chem.RemoveAllHs(found) if found.GetNumHeavyAtoms() else found


def check_against_each_atom_and_bond(smiles):
    parsed, molecules = parse_all(smiles, from_smiles, False), list(map(slowly, smiles))
    arrays, atoms, bonds = parsed.arrays, [], set()
    for each in molecules:
        for b in each.GetBonds():
            ends = sorted([len(atoms) + b.GetBeginAtomIdx(), len(atoms) + b.GetEndAtomIdx()])
            bonds.add(
                (*ends, {"DOUBLE": 1, "TRIPLE": 2, "AROMATIC": 3}.get(b.GetBondType().name, 0))
            )
        atoms += each.GetAtoms()
    assert parsed.smiles == list(map(Chem.MolToSmiles, molecules))
    assert [arrays.symbols[code] for code in arrays.elements] == [a.GetSymbol() for a in atoms]
    assert arrays.descriptors.tolist() == [
        [
            *(a.GetDegree(), a.GetTotalNumHs(), a.GetFormalCharge()),
            *(a.GetIsAromatic(), a.GetHybridization(), a.IsInRing()),
        ]
        for a in atoms
    ]
    own = np.column_stack([np.sort(arrays.bonds), arrays.bond_types()]).tolist()
    assert sorted(map(tuple, own)) == sorted(bonds)


@given(st.lists(st.sampled_from(ODD), min_size=1, max_size=8))
def test_odd_molecules_are_read_as_rdkit_describes_each_atom_and_bond(smiles):
    check_against_each_atom_and_bond(smiles)


def test_real_molecules_are_too(real_data):
    rows = csv.DictReader((real_data / "molecules/BBBP.csv").read_text().splitlines())
    smiles = [row["smiles"] for row in rows][::5]
    check_against_each_atom_and_bond(list(filter(molecule_graphs.molecule_or_none, smiles)))


@given(st.lists(st.sampled_from([*ODD, "nonsense"]), max_size=8))
def test_a_scaffold_does_not_depend_on_the_others_in_its_batch(smiles):
    alone = [own for each in smiles for own in parse_batch([each], from_smiles, True).scaffolds]
    assert parse_batch(smiles, from_smiles, True).scaffolds == alone


def generated_table():
    smiles = [*ODD, "nonsense", "", "C(C)(C)(C)(C)C"] * 3
    return pd.DataFrame({"smiles": smiles, "y": np.resize([0.5, 1.5, np.nan, 7, 2.5], len(smiles))})


def test_workers_give_the_same_dataset(monkeypatch):
    alone, shared, share = mdw.load_dataset(generated_table()), [], processes.shared_map
    monkeypatch.setattr(molecule_graphs, "WORTH_A_WORKER", 10)
    monkeypatch.setattr(processes, "BATCH", 2)
    monkeypatch.setattr(processes, "spare_cores", lambda: 1)
    monkeypatch.setattr(processes, "shared_map", lambda *all: shared.append(all) or share(*all))
    assert mdw.load_dataset(generated_table()).to_bytes() == alone.to_bytes()
    assert shared


def test_a_few_hundred_molecules_start_no_worker(monkeypatch):
    monkeypatch.delattr(processes, "shared_map")
    assert len(parse_all(["CCO"] * 900, from_smiles, True).smiles) == 900


def test_too_many_atoms_are_refused(monkeypatch):
    monkeypatch.setattr(molecule_graphs, "MAX_NODES", 500)
    with pytest.raises(MDWError, match="more atoms than the limit"):
        parse_all(["CCO"] * 200, from_smiles, True)


def test_a_script_without_a_main_guard_runs_once_and_gets_its_results_in_order(tmp_path):
    (script := tmp_path / "script.py").write_text(
        "import os\n"
        "from mdw.processes import shared_map\n"
        "done = list(shared_map(lambda job: (job, os.getpid()), range(20), 1))\n"
        "print([job for job, _ in done] == list(range(20)), len({pid for _, pid in done}))\n"
    )
    env = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    assert subprocess.check_output([sys.executable, script], env=env, text=True) == "True 2\n"


def test_the_jobs_of_a_worker_that_dies_are_done_here():
    here = os.getpid()

    def fatal_elsewhere(job):
        return job if os.getpid() == here else os._exit(1)

    assert list(processes.shared_map(fatal_elsewhere, range(9), 1)) == list(range(9))
