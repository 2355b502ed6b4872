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

    def with_any(name: str) -> np.ndarray:
        return np.bincount(arrays.owners(), arrays.descriptor(name) != 0, len(molecules)) > 0

    ringed, mixed = with_any("ring"), np.array(["." in each for each in smiles], bool)
    salt_like = ringed & (mixed | with_any("charge"))
    found = pruned(molecules, arrays, np.flatnonzero(ringed & ~salt_like))
    parents = [parent(molecules[i]) for i in np.flatnonzero(salt_like)]
    of_parents = iter(pruned(parents, as_arrays(parents), np.arange(len(parents))))
    own = iter(found)
    return [next(of_parents if s else own) if r else "" for r, s in zip(ringed, salt_like)]


def core_atoms(arrays: MoleculeArrays) -> np.ndarray:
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
    return degrees > 1


def pruned(molecules: Sequence[Chem.Mol], arrays: MoleculeArrays, wanted: np.ndarray) -> list[str]:
    """The SMILES of the `wanted` molecules, with hydrogens in place of their side chains."""
    bonds, core = arrays.bonds, core_atoms(arrays)
    kept = core.copy()
    # An atom that a double bond joins to the core stays, as the O of a ring's ketone does.
    kept[bonds[(arrays.orders == 2) & core[bonds].any(axis=1)]] = True
    cut, side = np.nonzero(kept[bonds] & ~kept[bonds[:, ::-1]])
    gained = np.bincount(bonds[cut, side], arrays.orders[cut].astype(int), len(kept)).astype(int)
    hydrogens = (arrays.descriptor("hydrogens") + gained).tolist()
    starts = np.append(0, arrays.sizes.cumsum())

    def by_molecule(atoms: np.ndarray) -> list[list[int]]:
        numbers, ends = atoms.tolist(), atoms.searchsorted(starts).tolist()
        return [numbers[ends[i] : ends[i + 1]] for i in wanted.tolist()]

    copies = [Chem.RWMol(molecules[i], True) for i in wanted.tolist()]
    stumps, lost = by_molecule(np.unique(bonds[cut, side])), by_molecule(np.flatnonzero(~kept))
    for copy, first, its_stumps, its_lost in zip(copies, starts[wanted].tolist(), stumps, lost):
        for atom in its_stumps:
            set_hydrogens(copy.GetAtomWithIdx(atom - first), hydrogens[atom])
        copy.BeginBatchEdit()
        for atom in its_lost:
            copy.RemoveAtom(atom - first)
        copy.CommitBatchEdit()
    return [Chem.MolToSmiles(copy, isomericSmiles=False) for copy in copies]
