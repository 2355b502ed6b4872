"""The atoms and bonds of many molecules as flat arrays, a hundredth the size of RDKit's objects."""

from collections.abc import Callable, Sequence
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from rdkit import Chem

BONDS = {
    "single": Chem.BondType.SINGLE,
    "double": Chem.BondType.DOUBLE,
    "triple": Chem.BondType.TRIPLE,
    "aromatic": Chem.BondType.AROMATIC,
}
MAX_MATRIX_ATOMS = 100
YES_OR_NO = ("no", "yes").__getitem__
# Each descriptor's name, how an atom is asked for it, and how a value is spelled.
DESCRIPTORS: dict[str, tuple[Callable[[Chem.Atom], Any], Callable[[int], object]]] = {
    "degree": (Chem.Atom.GetDegree, str),
    "hydrogens": (Chem.Atom.GetTotalNumHs, str),
    "charge": (Chem.Atom.GetFormalCharge, str),
    "aromatic": (Chem.Atom.GetIsAromatic, YES_OR_NO),
    "hybridisation": (
        Chem.Atom.GetHybridization,
        lambda value: Chem.HybridizationType.values[value].name.lower(),
    ),
    "ring": (Chem.Atom.IsInRing, YES_OR_NO),
}


class MoleculeArrays(NamedTuple):
    """Atoms are numbered through all the molecules."""

    sizes: np.ndarray  # [molecules] their atoms
    elements: np.ndarray  # [atoms] positions in `symbols`
    symbols: list[str]
    descriptors: np.ndarray  # [atoms, DESCRIPTORS] values
    bonds: np.ndarray  # [bonds, 2] in no order
    orders: np.ndarray  # [bonds] 1.5 if aromatic, and 1 if dative

    def descriptor(self, name: str) -> np.ndarray:
        return self.descriptors[:, list(DESCRIPTORS).index(name)]

    def owners(self) -> np.ndarray:
        """Each atom's molecule."""
        return np.repeat(np.arange(len(self.sizes), dtype=np.int32), self.sizes)

    def bond_types(self) -> np.ndarray:
        """Positions in BONDS. Any other bond counts as single."""
        return np.select([self.orders == order for order in (2, 3, 1.5)], [1, 2, 3]).astype(np.int8)


def atoms_of(molecule: Chem.Mol) -> list[Chem.Atom]:
    """GetAtoms gives the same, several times more slowly."""
    return list(map(molecule.GetAtomWithIdx, range(molecule.GetNumAtoms())))


def atom_answers(molecules: Sequence[Chem.Mol], questions: list[Callable]) -> list[list]:
    """To each question, every atom's answer. No Python runs between the calls into RDKit.

    Atoms are held for one molecule at a time, since more would keep the garbage collector busy.
    """
    answers: list[list] = [[] for _ in questions]
    for atoms in map(atoms_of, molecules):
        for own, question in zip(answers, questions):
            own += map(question, atoms)
    return answers


def bond_matrix(molecule: Chem.Mol) -> np.ndarray:
    """The bonds' orders [atoms, atoms], or nothing where that would be large."""
    small = molecule.GetNumAtoms() <= MAX_MATRIX_ATOMS
    return Chem.GetAdjacencyMatrix(molecule, useBO=True, force=True) if small else np.empty((0, 0))


def all_bonds(molecules: Sequence[Chem.Mol], sizes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Their atoms and their orders. Asking for a matrix is thrice as fast as asking each bond."""
    matrices, firsts = list(map(bond_matrix, molecules)), sizes.cumsum() - sizes
    starts = np.cumsum([0, *(matrix.size for matrix in matrices)])
    cells = np.concatenate([[], *matrices], axis=None)
    places = np.flatnonzero(cells != 0)
    owners = starts.searchsorted(places, "right") - 1
    ends = np.stack(np.divmod(places - starts[owners], sizes[owners]), 1) + firsts[owners, None]
    # A matrix has a dative bond in one direction only, and lacks a bond of no order.
    counts = np.array([each.GetNumBonds() for each in molecules], int)
    whole = np.bincount(owners, minlength=len(sizes)) == 2 * counts
    rows = np.column_stack([ends, cells[places]])[whole[owners] & (ends[:, 0] < ends[:, 1])]
    rest = [
        (first + bond.GetBeginAtomIdx(), first + bond.GetEndAtomIdx(), bond.GetBondTypeAsDouble())
        for i, first in zip(np.flatnonzero(~whole).tolist(), firsts[~whole].tolist())
        for bond in map(molecules[i].GetBondWithIdx, range(counts[i]))
    ]
    rows = np.vstack([rows, np.reshape(rest, (-1, 3))])
    return rows[:, :2].astype(np.int32), rows[:, 2].astype(np.float32)


def as_arrays(molecules: Sequence[Chem.Mol]) -> MoleculeArrays:
    questions = [Chem.Atom.GetSymbol, *(question for question, _ in DESCRIPTORS.values())]
    symbols, *values = atom_answers(molecules, questions)
    position = {symbol: i for i, symbol in enumerate(dict.fromkeys(symbols))}
    sizes = np.array([each.GetNumAtoms() for each in molecules], np.int32)
    return MoleculeArrays(
        sizes,
        np.fromiter(map(position.get, symbols), np.int32),
        list(position),
        np.stack([np.fromiter(each, np.int16, len(each)) for each in values], axis=1),
        *all_bonds(molecules, sizes),
    )


def end_to_end(parts: Sequence[MoleculeArrays]) -> MoleculeArrays:
    symbols = list(dict.fromkeys(chain.from_iterable(part.symbols for part in parts)))
    position = {symbol: i for i, symbol in enumerate(symbols)}
    firsts = np.cumsum([0, *(len(part.elements) for part in parts)]).tolist()
    return MoleculeArrays(
        np.concatenate([part.sizes for part in parts]),
        np.concatenate(
            [np.fromiter(map(position.get, p.symbols), np.int32)[p.elements] for p in parts]
        ),
        symbols,
        np.concatenate([part.descriptors for part in parts]),
        np.concatenate([part.bonds + first for part, first in zip(parts, firsts)]),
        np.concatenate([part.orders for part in parts]),
    )


def descriptor_fields(values: np.ndarray) -> dict[str, Any]:
    """From [atoms, descriptors] values to what a Dataset holds."""
    codes = np.empty(values.shape, np.int32)
    types: list[str] = []
    for column, (name, (_, spelled)) in enumerate(DESCRIPTORS.items()):
        distinct = np.unique(values[:, column])
        codes[:, column] = distinct.searchsorted(values[:, column]) + len(types)
        types += [f"{name} {spelled(value)}" for value in distinct.tolist()]
    return {"descriptors": codes, "descriptor_types": types}


def set_hydrogens(atom: Chem.Atom, count: int) -> None:
    atom.SetNoImplicit(True)
    atom.SetNumExplicitHs(count)
    atom.UpdatePropertyCache(False)
