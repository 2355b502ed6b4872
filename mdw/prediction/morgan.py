"""Morgan fingerprints (Rogers & Hahn 2010), 2,048 bits of radius 2."""

from collections.abc import Sequence

import numpy as np
from rdkit import Chem, DataStructs
from rdkit.Chem.rdFingerprintGenerator import GetMorganGenerator

RADIUS, WIDTH = 2, 2048


def trusted(smiles: str) -> Chem.Mol:
    """A canonical SMILES says what is aromatic, except at a *, so it needs no slow sanitising."""
    molecule = Chem.MolFromSmiles(smiles, "*" in smiles)
    molecule.UpdatePropertyCache(False)
    Chem.FastFindRings(molecule)
    return molecule


def bits_set(smiles: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
    """Of canonical SMILES: how many bits each has, and all those bits end to end."""
    generator, molecules = (
        GetMorganGenerator(radius=RADIUS, fpSize=WIDTH),
        list(map(trusted, smiles)),
    )
    packed = b"".join(
        map(DataStructs.BitVectToBinaryText, map(generator.GetFingerprint, molecules))
    )
    places = np.flatnonzero(
        np.unpackbits(np.frombuffer(packed, np.uint8), bitorder="little").view(bool)
    )
    return np.bincount(places // WIDTH, minlength=len(smiles)), (places % WIDTH).astype(np.int32)
