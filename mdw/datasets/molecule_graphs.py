"""From a molecule's text to a graph, by RDKit. Atoms are nodes, and bonds are edges."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from rdkit import Chem, rdBase

from mdw.config.limits import MAX_ATOMS, MAX_NODES
from mdw.datasets.assembly import CODED, Coded, Targets, assemble
from mdw.datasets.dataset import Dataset
from mdw.datasets.graph_data import SMILES
from mdw.datasets.molecule_arrays import (
    BONDS,
    MoleculeArrays,
    as_arrays,
    atoms_of,
    descriptor_fields,
    end_to_end,
)
from mdw.datasets.scaffolds import scaffolds
from mdw.errors import MDWError
from mdw.processes import in_batches

WORTH_A_WORKER = 3000  # molecules
# Bonds spelled as aromatic, an extension, or any chirality but a carbon's ordinary one.
UNUSUAL = re.compile(r"[:|]|[^C@]@|@[A-GI-Z]")
Parser = Callable[[str], Chem.Mol | None]


def from_smiles(text: str) -> Chem.Mol | None:
    # RDKit would quietly read only the part before a space or a foreign letter.
    if not SMILES.fullmatch(text) or not text.split()[0].isascii():
        return None
    found = Chem.MolFromSmiles(text, False)
    return unmapped(found) if ":" in text else found


def from_block(text: str) -> Chem.Mol | None:
    return unmapped(Chem.MolFromMolBlock(text, sanitize=False))


def unmapped(found: Chem.Mol | None) -> Chem.Mol | None:
    for atom in atoms_of(found) if found else []:
        atom.SetAtomMapNum(0)
    return found


def molecule(text: str, parse: Parser = from_smiles) -> Chem.Mol:
    """The molecule without hydrogens or atom maps, or a ValueError that says what is wrong."""
    if not text:
        raise ValueError("no molecule")
    if (found := parse(text)) is None or not (atoms := found.GetNumAtoms()):
        raise ValueError("RDKit can't read this molecule")
    if atoms > MAX_ATOMS:
        raise ValueError(f"over the limit of {MAX_ATOMS:,} atoms")
    try:
        Chem.SanitizeMol(found)
        Chem.AssignStereochemistry(found, True, True)
        heavy = found.GetNumHeavyAtoms()
        # Removing hydrogens also sanitises again, which is slow, and changes no usual molecule.
        settled = heavy == atoms and parse is from_smiles and not UNUSUAL.search(text)
        return found if settled or not heavy else Chem.RemoveAllHs(found)
    except (ValueError, RuntimeError) as error:
        raise ValueError(f"RDKit rejects it: {str(error).strip().splitlines()[0]}") from None


def molecule_or_none(smiles: str) -> Chem.Mol | None:
    with rdBase.BlockLogs():
        try:
            return molecule(smiles.strip())
        except ValueError:
            return None


class Parsed(NamedTuple):
    """Some texts' molecules. All but `problems` leave out those that can't be read."""

    problems: list[str]  # of each text, or ""
    arrays: MoleculeArrays
    smiles: list[str]  # canonical
    scaffolds: list[str]  # if they were asked for


def parse_batch(texts: Sequence[str], parse: Parser, with_scaffolds: bool) -> Parsed:
    molecules, problems = [], []
    with rdBase.BlockLogs():
        for text in texts:
            try:
                molecules.append(molecule(text, parse))
                problems.append("")
            except ValueError as error:
                problems.append(str(error))
        arrays, smiles = as_arrays(molecules), list(map(Chem.MolToSmiles, molecules))
        cores = scaffolds(molecules, arrays, smiles) if with_scaffolds else []
    return Parsed(problems, arrays, smiles, cores)


def parse_all(texts: Sequence[str], parse: Parser, with_scaffolds: bool) -> Parsed:
    parts, atoms = [], 0
    work = partial(parse_batch, parse=parse, with_scaffolds=with_scaffolds)
    for part in in_batches(work, texts, WORTH_A_WORKER):
        parts.append(part)
        if (atoms := atoms + len(part.arrays.elements)) > MAX_NODES:
            raise MDWError(f"These molecules have more atoms than the limit of {MAX_NODES:,}.")
    return Parsed(
        [problem for part in parts for problem in part.problems],
        end_to_end([part.arrays for part in parts]),
        [smiles for part in parts for smiles in part.smiles],
        [scaffold for part in parts for scaffold in part.scaffolds],
    )


def as_dataset(name: str, arrays: MoleculeArrays, targets: Targets) -> Dataset:
    elements = Coded(arrays.elements, arrays.symbols)
    bonds = Coded(arrays.bond_types(), list(map(str, range(len(BONDS)))))
    dataset = assemble(name, arrays.owners(), arrays.bonds, targets, [elements], edge_labels=bonds)
    return replace(dataset, edge_types=list(BONDS), **descriptor_fields(arrays.descriptors))


def redrawn(smiles: Sequence[str], hydrogens: bool, kekule: bool) -> MoleculeArrays:
    molecules = []
    with rdBase.BlockLogs():
        for each in smiles:
            try:
                found = molecule(each)
                if kekule:
                    Chem.Kekulize(found)
            except ValueError as error:
                raise MDWError(f"{each[:80]} can't be given to this model: {error}.") from None
            molecules.append(Chem.AddHs(found) if hydrogens else found)
    return as_arrays(molecules)


def rebuilt(dataset: Dataset, hydrogens: bool, kekule: bool) -> Dataset:
    """The same molecules as some TU sets have them: with hydrogens, or with no aromatic bond.

    A ring's double bonds can alternate in two ways. Starting from the canonical SMILES makes all
    spellings of a molecule get the same one.
    """
    work = partial(redrawn, hydrogens=hydrogens, kekule=kekule)
    arrays = end_to_end(list(in_batches(work, dataset.smiles, WORTH_A_WORKER)))
    graphs = as_dataset(dataset.name, arrays, Targets.of_classes(["?"] * len(dataset)))
    parts = ("node_starts", "edges", *CODED, *CODED.values())
    return replace(dataset, **{name: getattr(graphs, name) for name in parts})
