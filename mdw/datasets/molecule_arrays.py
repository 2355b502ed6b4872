"""The atoms and bonds of many molecules as flat arrays, a hundredth the size of RDKit's objects."""

from collections.abc import Callable, Iterable, Sequence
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
    bonds: np.ndarray  # [bonds, 2]
    orders: np.ndarray  # [bonds] 1.5 if aromatic, and 1 if dative

    def descriptor(self, name: str) -> np.ndarray:
        return self.descriptors[:, list(DESCRIPTORS).index(name)]

    def owners(self) -> np.ndarray:
        """Each atom's molecule."""
        return np.repeat(np.arange(len(self.sizes)), self.sizes)

    def bond_types(self) -> np.ndarray:
        """Positions in BONDS. Any other bond counts as single."""
        return np.select([self.orders == order for order in (2, 3, 1.5)], [1, 2, 3], 0)


def atoms_of(molecule: Chem.Mol) -> list[Chem.Atom]:
    """GetAtoms gives the same, several times more slowly."""
    return list(map(molecule.GetAtomWithIdx, range(molecule.GetNumAtoms())))


def bonds_of(molecule: Chem.Mol) -> Iterable[Chem.Bond]:
    return map(molecule.GetBondWithIdx, range(molecule.GetNumBonds()))


def asked(question: Callable, parts: list, kind: type) -> np.ndarray:
    """Each atom's or bond's answer. With no Python between the calls, each takes 0.1 µs."""
    return np.fromiter(map(question, parts), kind, len(parts))


def descriptor_values(atoms: list[Chem.Atom]) -> np.ndarray:
    return np.stack([asked(question, atoms, np.int16) for question, _ in DESCRIPTORS.values()], 1)


def as_arrays(molecules: Sequence[Chem.Mol]) -> MoleculeArrays:
    sizes = np.array([each.GetNumAtoms() for each in molecules], np.int32)
    atoms = list(chain.from_iterable(map(atoms_of, molecules)))
    bonds = list(chain.from_iterable(map(bonds_of, molecules)))
    symbols = list(map(Chem.Atom.GetSymbol, atoms))
    position = {symbol: i for i, symbol in enumerate(dict.fromkeys(symbols))}
    ends = [
        asked(end, bonds, np.int32) for end in (Chem.Bond.GetBeginAtomIdx, Chem.Bond.GetEndAtomIdx)
    ]
    firsts = sizes.cumsum(dtype=np.int32) - sizes
    return MoleculeArrays(
        sizes,
        asked(position.__getitem__, symbols, np.int32),
        list(position),
        descriptor_values(atoms),
        np.stack(ends, 1) + firsts.repeat([each.GetNumBonds() for each in molecules])[:, None],
        asked(Chem.Bond.GetBondTypeAsDouble, bonds, np.float32),
    )


def end_to_end(parts: Sequence[MoleculeArrays]) -> MoleculeArrays:
    symbols = list(dict.fromkeys(chain.from_iterable(part.symbols for part in parts)))
    position = {symbol: i for i, symbol in enumerate(symbols)}
    firsts = np.cumsum([0, *(len(part.elements) for part in parts)]).tolist()
    return MoleculeArrays(
        np.concatenate([part.sizes for part in parts]),
        np.concatenate([asked(position.get, p.symbols, np.int32)[p.elements] for p in parts]),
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
