"""One graph as RDKit's molecule: to match it, to draw it, and to describe it after an edit."""

from collections.abc import Collection
from dataclasses import replace
from functools import cache, lru_cache

import numpy as np
from rdkit import Chem, rdBase
from rdkit.Chem import rdDepictor

from mdw.datasets.dataset import Dataset
from mdw.datasets.molecule_arrays import (
    BONDS,
    as_arrays,
    atoms_of,
    descriptor_fields,
    set_hydrogens,
)

MAX_DRAWN_ATOMS = 400  # RDKit's layout takes seconds beyond this
Skeleton = tuple[tuple[str, ...], tuple[tuple[int, int, str], ...]]  # elements, and bonds


def skeleton(graph: Dataset) -> Skeleton:
    labels = np.zeros(len(graph.edges), int) if graph.edge_labels is None else graph.edge_labels
    names = [graph.names.edge_types.get(name, name) for name in graph.edge_types] or ["single"]
    bonds = ((a, b, names[label]) for (a, b), label in zip(graph.edges.tolist(), labels))
    return tuple(graph.shown_types()), tuple(bonds)


@cache
def atomic_numbers() -> dict[str, int]:
    return {Chem.GetPeriodicTable().GetElementSymbol(number): number for number in range(1, 119)}


def molecule_of(shape: Skeleton) -> Chem.RWMol:
    molecule, numbers = Chem.RWMol(), atomic_numbers()
    for element in shape[0]:
        molecule.AddAtom(Chem.Atom(numbers.get(element, 0)))
    for a, b, kind in shape[1]:
        molecule.AddBond(a, b, BONDS.get(kind, Chem.BondType.SINGLE))
    return molecule


def as_molecule(graph: Dataset) -> Chem.Mol:
    """One graph as RDKit's molecule, with its atoms in the order of the nodes."""
    if graph.smiles and graph.descriptors is not None:  # a stored SMILES has an order of its own
        found = Chem.MolFromSmiles(graph.smiles[0])
        if found and len(order := found.GetSubstructMatch(as_query(graph))) == found.GetNumAtoms():
            return Chem.RenumberAtoms(found, order)
    molecule = molecule_of(skeleton(graph))
    molecule.UpdatePropertyCache(strict=False)
    for atom in atoms_of(molecule):  # TU sets give no charges, without which a nitro is impossible
        if atom.GetAtomicNum() == 7 and not atom.GetIsAromatic():
            charge_if_crowded(atom)
    with rdBase.BlockLogs():
        perceive(molecule)
        if not any(atom.GetIsAromatic() for atom in atoms_of(molecule)):
            Chem.SetAromaticity(molecule)
    return molecule


def charge_if_crowded(nitrogen: Chem.Atom) -> None:
    """With four bonds it is positive, and an end atom on it that is a bond short is negative."""
    if sum(bond.GetBondTypeAsDouble() for bond in nitrogen.GetBonds()) != 4:
        return
    nitrogen.SetFormalCharge(1)
    for bond in nitrogen.GetBonds():
        end = bond.GetOtherAtom(nitrogen)
        usual = {7: 3, 8: 2}.get(end.GetAtomicNum(), 0)
        if end.GetDegree() == 1 and bond.GetBondTypeAsDouble() == usual - 1:
            end.SetFormalCharge(-1)
            return


def as_query(graph: Dataset) -> Chem.RWMol:
    """A pattern of the graph's atoms, each with its hydrogens and charge, joined by any bonds."""
    assert graph.descriptors is not None
    query = Chem.RWMol()
    for element, codes in zip(graph.shown_types(), graph.descriptors[:, 1:3].tolist()):
        query.AddAtom(query_atom(element, *(graph.descriptor_types[c].split()[1] for c in codes)))
    for a, b in graph.edges.tolist():
        query.AddBond(a, b, Chem.BondType.UNSPECIFIED)
    return query


@cache
def query_atom(element: str, hydrogens: str, charge: str) -> Chem.Atom:
    return Chem.AtomFromSmarts(
        f"[#{atomic_numbers().get(element, 0)};H{hydrogens};{int(charge):+}]"
    )


def coordinates(graph: Dataset) -> np.ndarray | None:
    """Where to draw one molecule's atoms, [atoms, 2], unless it is too large."""
    return None if graph.node_count > MAX_DRAWN_ATOMS else laid_out(skeleton(graph)).copy()


@lru_cache(maxsize=512)
def laid_out(shape: Skeleton) -> np.ndarray:
    molecule = molecule_of(shape)
    with rdBase.BlockLogs():
        perceive(molecule)
        rdDepictor.Compute2DCoords(molecule)
    return molecule.GetConformer().GetPositions()[:, :2] * [1, -1]  # a screen's y points down


def perceive(molecule: Chem.RWMol) -> None:
    """Find rings and hybridisation, without asking whether the molecule is possible."""
    molecule.UpdatePropertyCache(strict=False)
    Chem.GetSymmSSSR(molecule)
    Chem.SetConjugation(molecule)
    Chem.SetHybridization(molecule)


def redescribed(graph: Dataset, touched: Collection[int]) -> tuple[Dataset, bool]:
    """An edited molecule with its descriptors and SMILES made anew, and whether it is possible.

    `graph` still has the old descriptors. The `touched` atoms, whose element or bonds changed,
    get the hydrogens that their valence leaves room for. Where RDKit rejects the molecule, each
    atom is described by its own bonds, and there is no SMILES.
    """
    if graph.descriptors is None:
        return graph, True
    molecule = molecule_of(skeleton(graph))
    for atom, codes in zip(atoms_of(molecule), graph.descriptors):
        degree, hydrogens, charge = (int(graph.descriptor_types[c].split()[1]) for c in codes[:3])
        atom.SetFormalCharge(charge)
        if atom.GetIdx() not in touched:
            set_hydrogens(atom, hydrogens)
        elif atom.GetIsAromatic() and atom.GetSymbol() == "N":  # valence leaves its H open
            atom.SetNumExplicitHs(max(0, hydrogens + degree - atom.GetDegree()))
    with rdBase.BlockLogs():
        checked = sanitised(molecule) or sanitised(with_other_nitrogens(molecule, touched))
        possible = checked is not None
        if checked is None:
            checked = molecule
            perceive(molecule)
            for atom in atoms_of(molecule):
                atom.SetIsAromatic(atom.GetIsAromatic() and atom.IsInRing())
    values = as_arrays([checked]).descriptors
    smiles = [Chem.MolToSmiles(checked)] if possible else []
    return replace(graph, smiles=smiles, **descriptor_fields(values)), possible


def sanitised(molecule: Chem.RWMol) -> Chem.RWMol | None:
    """A copy that RDKit has checked, or None if it rejects the molecule."""
    copy = Chem.RWMol(molecule)
    return None if Chem.SanitizeMol(copy, catchErrors=True) else copy


def with_other_nitrogens(molecule: Chem.RWMol, touched: Collection[int]) -> Chem.RWMol:
    """A copy in which each touched aromatic nitrogen gains a hydrogen (pyrrole) or loses it."""
    copy = Chem.RWMol(molecule)
    for atom in (copy.GetAtomWithIdx(int(i)) for i in touched):
        if atom.GetIsAromatic() and atom.GetSymbol() == "N":
            atom.SetNumExplicitHs(1 - min(atom.GetNumExplicitHs(), 1))
    return copy
