"""A molecule's scaffold: its rings and the chains between them (Bemis & Murcko 1996).

Side chains are pruned here from their tips, since RDKit's way takes cubic time.
"""

from collections.abc import Sequence
from functools import cache

import numpy as np
from rdkit import Chem
from rdkit.Chem.MolStandardize.rdMolStandardize import Uncharger
from rdkit.Chem.SaltRemover import SaltRemover

from mdw.datasets.molecule_arrays import MoleculeArrays, as_arrays, set_hydrogens

salts, uncharger = cache(SaltRemover), cache(Uncharger)  # each takes long to make


def parent(molecule: Chem.Mol) -> Chem.Mol:
    """Without counter-ions and solvent, and neutral where a proton makes it so."""
    if len(Chem.GetMolFrags(molecule)) > 1:
        parts = Chem.GetMolFrags(salts().StripMol(molecule, True), asMols=True)
        molecule = max(parts, key=lambda part: (part.GetNumAtoms(), Chem.MolToSmiles(part)))
    return uncharger().uncharge(molecule)


def scaffolds(
    molecules: Sequence[Chem.Mol], arrays: MoleculeArrays, smiles: list[str]
) -> list[str]:
    """The SMILES of each one's parent's scaffold. All ringless ones share ""."""
    kept, owners = scaffold_atoms(arrays), arrays.owners()
    ringed = np.unique(owners[kept]).tolist()
    # Finding the parent is slow, and matters only to a mixture or to a charge in the scaffold.
    charged = set(owners[kept & (arrays.descriptor("charge") != 0)].tolist())
    parents = {i: parent(molecules[i]) for i in ringed if i in charged or "." in smiles[i]}
    found = pruned({i: molecules[i] for i in ringed if i not in parents}, arrays, kept)
    if parents:
        arrays = as_arrays(list(parents.values()))
        theirs = pruned(dict(enumerate(parents.values())), arrays, scaffold_atoms(arrays))
        found |= zip(parents, theirs.values())
    return [found.get(i, "") for i in range(len(molecules))]


def scaffold_atoms(arrays: MoleculeArrays) -> np.ndarray:
    """Whether each atom is left when the tips have been cut off again and again."""
    bonds, atoms = arrays.bonds, len(arrays.elements)
    degrees = np.bincount(bonds.ravel(), minlength=atoms)
    # A tip has one neighbour left, so the sum of its neighbours' numbers is that one's.
    neighbours = np.bincount(bonds.ravel(), bonds[:, ::-1].ravel(), atoms).astype(int)
    tips = np.flatnonzero(degrees == 1)
    while len(tips):
        bared = neighbours[tips]
        degrees[tips] = 0
        np.subtract.at(degrees, bared, 1)
        np.subtract.at(neighbours, bared, tips)
        tips = np.unique(bared[degrees[bared] == 1])
    kept = degrees > 1
    # An atom that a double bond joins to these stays, as the O of a ring's ketone does.
    kept[bonds[(arrays.orders == 2) & kept[bonds].any(axis=1)]] = True
    return kept


def pruned(
    molecules: dict[int, Chem.Mol], arrays: MoleculeArrays, kept: np.ndarray
) -> dict[int, str]:
    """The SMILES of some of the arrays' molecules, with hydrogens in place of what is not kept."""
    bonds, owners = arrays.bonds, arrays.owners()
    places = np.arange(len(kept)) - (arrays.sizes.cumsum() - arrays.sizes)[owners]
    cut, side = np.nonzero(kept[bonds] & ~kept[bonds[:, ::-1]])
    stumps, stump = np.unique(bonds[cut, side], return_inverse=True)
    gained = np.bincount(stump, arrays.orders[cut].astype(int)).astype(int)
    hydrogens = arrays.descriptor("hydrogens")[stumps] + gained

    copies = {i: Chem.RWMol(each, True) for i, each in molecules.items()}  # without properties
    for i, atom, count in np.stack([owners[stumps], places[stumps], hydrogens], 1).tolist():
        if i in copies:
            set_hydrogens(copies[i].GetAtomWithIdx(atom), count)
    lost, ends = places[~kept].tolist(), owners[~kept].searchsorted(range(len(arrays.sizes) + 1))
    for i, copy in copies.items():
        copy.BeginBatchEdit()
        for atom in lost[ends[i] : ends[i + 1]]:
            copy.RemoveAtom(atom)
        copy.CommitBatchEdit()
    return {i: Chem.MolToSmiles(copy, isomericSmiles=False) for i, copy in copies.items()}
