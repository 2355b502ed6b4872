"""Finding a graph or a node by what people call it."""

import numpy as np

from mdw.datasets.dataset import Dataset
from mdw.datasets.graph_data import is_code

MAX_QUERY = 5000  # characters


def find_graphs(dataset: Dataset, text: str) -> list[int]:
    """The graphs with this name, SMILES or number; failing that, those whose name contains it."""
    if not 0 < len(text := text.strip()) <= MAX_QUERY:
        return []
    molecules = same_molecules(dataset, text)
    # In a SMILES the case counts: c1ccccc1 is benzene, and C1CCCCC1 is not.
    return matches(dataset.names.graphs, len(dataset), text, molecules or [], molecules is None)


def find_nodes(network: Dataset, text: str) -> list[int]:
    """The nodes with this name or number; failing that, those whose name contains it."""
    text = text.strip()
    return matches(network.names.nodes, network.node_count, text, [], True) if text else []


def matches(names: list[str], count: int, text: str, more: list[int], any_case: bool) -> list[int]:
    exact = [i for i, name in enumerate(names) if name == text] + more
    if not exact and is_code(text) and 0 <= int(text) < count:
        return [int(text)]
    if exact:
        return list(dict.fromkeys(exact))
    fold = str.casefold if any_case else str
    within = [i for i, name in enumerate(names) if fold(text) in fold(name)]
    return sorted(within, key=lambda i: len(names[i]))


def same_molecules(dataset: Dataset, text: str) -> list[int] | None:
    """The molecule in any spelling, then its stereoisomers. None if the text is no SMILES."""
    if not dataset.smiles or " " in text or not text.isascii():
        return None
    from rdkit import Chem  # slow to import

    from mdw.datasets.molecule_graphs import molecule_or_none

    if (wanted := molecule_or_none(text)) is None:
        return None
    of_its_size = np.flatnonzero(dataset.sizes == wanted.GetNumAtoms()).tolist()
    molecules = {i: m for i in of_its_size if (m := molecule_or_none(dataset.smiles[i]))}
    hits = []
    for stereo in (True, False):
        spelling = Chem.MolToSmiles(wanted, isomericSmiles=stereo)
        spelled = {i: Chem.MolToSmiles(m, isomericSmiles=stereo) for i, m in molecules.items()}
        hits += [i for i, own in spelled.items() if own == spelling]
    return hits
