"""From a molecule's text to a graph, by RDKit. Atoms are nodes, and bonds are edges."""

from array import array
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
from rdkit import Chem, rdBase

from mdw.config.limits import MAX_ATOMS, MAX_NODES
from mdw.datasets import chemistry
from mdw.datasets.assembly import CODED, Coded, Targets, assemble
from mdw.datasets.dataset import Dataset
from mdw.datasets.graph_data import SMILES
from mdw.errors import MDWError

BOND_CODES = {kind: code for code, kind in enumerate(chemistry.BONDS.values())}
Parser = Callable[[str], Any]


def from_smiles(text: str) -> Chem.Mol | None:
    # RDKit would quietly read only the part before a space or a foreign letter.
    if not SMILES.fullmatch(text) or not text.split()[0].isascii():
        return None
    return Chem.MolFromSmiles(text, sanitize=False)


def from_block(text: str) -> Chem.Mol | None:
    return Chem.MolFromMolBlock(text, sanitize=False)


def molecule(text: str, parse: Parser = from_smiles) -> Chem.Mol:
    """The molecule without hydrogens or atom maps, or a ValueError that says what is wrong."""
    if not text:
        raise ValueError("no molecule")
    if (found := parse(text)) is None or not found.GetNumAtoms():
        raise ValueError("RDKit can't read this molecule")
    if found.GetNumAtoms() > MAX_ATOMS:
        raise ValueError(f"over the limit of {MAX_ATOMS:,} atoms")
    try:
        for atom in chemistry.atoms_of(found):
            atom.SetAtomMapNum(0)
        Chem.SanitizeMol(found)
        Chem.AssignStereochemistry(found, cleanIt=True, force=True)
        return Chem.RemoveAllHs(found) if found.GetNumHeavyAtoms() else found
    except (ValueError, RuntimeError) as error:
        raise ValueError(f"RDKit rejects it: {str(error).strip().splitlines()[0]}") from None


def molecule_or_none(smiles: str) -> Chem.Mol | None:
    with rdBase.BlockLogs():
        try:
            return molecule(smiles.strip())
        except ValueError:
            return None


class Molecules:
    """Collects molecules as flat arrays, since RDKit's own objects are a hundred times larger."""

    def __init__(self) -> None:
        self.elements: dict[str, int] = {}
        self.atoms, self.bonds, self.sizes = array("i"), array("i"), array("i")
        self.descriptors = array("h")

    def add(self, found: Chem.Mol) -> None:
        first = len(self.atoms)
        for atom in chemistry.atoms_of(found):
            self.atoms.append(self.elements.setdefault(atom.GetSymbol(), len(self.elements)))
            self.descriptors.extend(chemistry.descriptor_values(atom))
        for bond in map(found.GetBondWithIdx, range(found.GetNumBonds())):
            ends = (first + bond.GetBeginAtomIdx(), first + bond.GetEndAtomIdx())
            self.bonds.extend((*ends, BOND_CODES.get(bond.GetBondType(), 0)))  # dative as single
        self.sizes.append(found.GetNumAtoms())
        if len(self.atoms) > MAX_NODES:
            raise MDWError(f"These molecules have more atoms than the limit of {MAX_NODES:,}.")

    def dataset(self, name: str, targets: Targets) -> Dataset:
        bonds = np.array(self.bonds).reshape(-1, 3)
        dataset = assemble(
            name,
            np.repeat(np.arange(len(self.sizes)), self.sizes),
            bonds[:, :2],
            targets,
            [Coded(np.array(self.atoms), list(self.elements))],
            edge_labels=Coded(bonds[:, 2], list(map(str, BOND_CODES.values()))),
        )
        values = np.array(self.descriptors).reshape(len(self.atoms), -1)
        return replace(
            dataset, edge_types=list(chemistry.BONDS), **chemistry.descriptor_fields(values)
        )


def rebuilt(dataset: Dataset, hydrogens: bool, kekule: bool) -> Dataset:
    """The same molecules as some TU sets have them: with hydrogens, or with no aromatic bond.

    A ring's double bonds can alternate in two ways. Starting from the canonical SMILES makes all
    spellings of a molecule get the same one.
    """
    molecules = Molecules()
    with rdBase.BlockLogs():
        for smiles in dataset.smiles:
            try:
                found = molecule(smiles)
                if kekule:
                    Chem.Kekulize(found)
            except ValueError as error:
                raise MDWError(f"{smiles[:80]} can't be given to this model: {error}.") from None
            molecules.add(Chem.AddHs(found) if hydrogens else found)
    graphs = molecules.dataset(dataset.name, Targets.of_classes(["?"] * len(dataset)))
    parts = ("node_starts", "edges", *CODED, *CODED.values())
    return replace(dataset, **{name: getattr(graphs, name) for name in parts})
