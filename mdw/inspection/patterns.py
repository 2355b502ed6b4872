"""Substructures as such: where they occur, and what to call them. No model is needed here."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
from rdkit import Chem, rdBase
from scipy.sparse import csgraph, csr_array, eye_array

from mdw.datasets.chemistry import as_molecule
from mdw.datasets.dataset import Dataset
from mdw.datasets.graph_data import is_code
from mdw.datasets.molecule_arrays import atoms_of
from mdw.datasets.refinement import colours_of, neighbour_lists, on_entries, refine
from mdw.errors import MDWError
from mdw.inspection.edits import among, shown_edge_types
from mdw.words import counted, in_a_row

RADIUS = 2  # of the neighbourhoods that are tried
LARGEST = 16  # nodes in one, and in a pattern that is picked in a molecule
LARGEST_PICKED = 6  # in other graphs, which may be dense enough to make a search explode
MOST_MATCHES = 500  # in one graph
MOST_LETTERS = 300  # in a SMARTS pattern
SMALL_RING = 4  # a larger ring doesn't make its bonds another kind
BOND_WORDS = {2: "=", 3: "≡"}  # by RDKit's bond type
SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


class Traits(NamedTuple):
    """What tells substructures apart, besides the nodes' types. Outside molecules, mostly 0."""

    aromatic: np.ndarray  # [nodes]
    charge: np.ndarray  # [nodes]
    hydrogens: np.ndarray  # [nodes]
    owner: np.ndarray  # [nodes] a hydrogen that is a node belongs to its atom; others to themselves
    bond: np.ndarray  # [edges] RDKit's bond type, or else the edge's type
    ring: np.ndarray  # [edges] the size of a small ring that it lies in, or 0


def adjacency(edges: np.ndarray, nodes: int) -> csr_array:
    upper = csr_array((np.ones(len(edges)), tuple(edges.T)), (nodes, nodes))
    return upper + upper.T


def traits_of(graph: Dataset) -> Traits:
    """Of one graph."""
    zeros, owner = np.zeros(graph.node_count, int), np.arange(graph.node_count)
    if not graph.is_molecular:
        kinds = np.zeros(len(graph.edges), int) if graph.edge_labels is None else graph.edge_labels
        joined = adjacency(graph.edges, graph.node_count)
        shared = joined[graph.edges[:, 0]].multiply(joined[graph.edges[:, 1]]).sum(axis=1)
        return Traits(zeros, zeros, zeros, owner, kinds, 3 * (shared > 0))
    molecule = as_molecule(graph)
    atoms, rings = atoms_of(molecule), molecule.GetRingInfo()
    for atom in atoms:
        if atom.GetAtomicNum() == 1 and atom.GetDegree() == 1:
            [other] = atom.GetNeighbors()
            owner[atom.GetIdx()] = (other if other.GetAtomicNum() > 1 else atom).GetIdx()
    facts = [(a.GetIsAromatic(), a.GetFormalCharge(), a.GetTotalNumHs(True)) for a in atoms]
    bonds = [molecule.GetBondBetweenAtoms(a, b) for a, b in graph.edges.tolist()]
    kinds = np.array([int(bond.GetBondType()) for bond in bonds], int)
    sizes = np.array([rings.MinBondRingSize(bond.GetIdx()) for bond in bonds], int)
    aromatic, charge, hydrogens = np.array(facts, int).T
    return Traits(aromatic, charge, hydrogens, owner, kinds, sizes * (sizes <= SMALL_RING))


class Described(NamedTuple):
    data: Dataset
    traits: Traits  # of all its graphs, with `owner` counted through the whole set

    @property
    def heavy(self) -> np.ndarray:
        return self.traits.owner == np.arange(self.data.node_count)

    @property
    def heavy_edges(self) -> np.ndarray:
        return self.heavy[self.data.edges].all(axis=1)

    @property
    def typed(self) -> bool:
        return len(self.data.node_types) > 1 or self.data.is_molecular

    @property
    def centres(self) -> np.ndarray:
        """Not a hydrogen, nor an end on a node of a rarer type, which shows the whole group."""
        data, edges, centres = self.data, self.data.edges[self.heavy_edges], self.heavy
        if data.node_labels is not None:
            types, degrees = data.node_labels[:, 0], np.bincount(edges.ravel(), None, len(centres))
            commonest = np.bincount(types[centres]).argmax()
            for end, other in (edges.T, edges.T[::-1]):
                centres[
                    end[(degrees[end] == 1) & (degrees[other] > 1) & (types[other] != commonest)]
                ] = False
        return centres

    def neighbourhoods(self) -> Iterator[tuple[int, np.ndarray, csr_array]]:
        """For each radius: each node's colour, and a row of the nodes within that many steps.

        Nodes share a colour if all within the radius looks the same from them, as in the WL test.
        A row is empty where it would be too large, and for a node that is no `centre`.
        """
        data, traits, kept = self.data, self.traits, self.heavy_edges
        count, edges = data.node_count, data.edges[kept]
        own = data.node_labels if self.typed else data.degrees
        start = colours_of([own, traits.aromatic, traits.charge], count)
        kinds = colours_of([traits.bond[kept], traits.ring[kept]], len(edges))
        rounds = refine(start, *neighbour_lists(edges, count), on_entries(edges, count, kinds))
        step = adjacency(edges, count) + eye_array(count, format="csr")
        members, small = eye_array(count, format="csr"), self.centres
        for radius, colours in enumerate(islice(rounds, 1, RADIUS + 1), 1):
            small &= members @ step.sum(axis=1) <= LARGEST**2  # spares a hub's square
            members = (only_rows(members, small) @ step > 0).astype(float)
            small &= members.sum(axis=1) <= LARGEST
            yield radius, colours, only_rows(members, small)

    def words(self, centre: int, radius: int) -> str:
        """Such as "N⁺ with =O, O⁻ and aromatic C"."""
        data, traits = self.data, self.traits
        index = int(data.graph_of_node[centre])
        graph, first = data.graph(index), data.node_starts[index]
        own = slice(*data.edge_starts[index : index + 2])
        steps, types, heavy = graph.steps_from(centre - first), graph.shown_types(), self.heavy
        kinds = shown_edge_types(graph)

        def node_words(node: int) -> str:
            if not self.typed:
                return f"degree {graph.degrees[node]}"
            name = f"type {types[node]}" if is_code(types[node]) else types[node]
            if node + first == centre and (count := traits.hydrogens[centre]):
                name += "H" + (str(count).translate(SUBSCRIPTS) if count > 1 else "")
            name += {-1: "⁻", 0: "", 1: "⁺"}[int(np.sign(traits.charge[node + first]))]
            return f"aromatic {name}" if traits.aromatic[node + first] else name

        def joined_words(name: str, bond: int) -> str:
            if data.is_molecular:
                return BOND_WORDS.get(bond, "") + name
            return f"{name} by edge {kinds[bond]}" if len(kinds) > 1 else name

        shells: list[dict[int, str]] = [{} for _ in range(radius)]
        rings = set()
        for ends, bond, ring in zip(graph.edges.tolist(), traits.bond[own], traits.ring[own]):
            near, far = sorted(ends, key=steps.__getitem__)
            if steps[near] < steps[far] <= radius and heavy[far + first]:
                rings.add(int(ring))
                shells[int(steps[near])][far] = joined_words(node_words(far), bond)
        lists = [
            in_a_row(f"{n} × {name}" if n > 1 else name for name, n in sorted(tally.items()))
            for tally in (Counter(shell.values()) for shell in shells if shell)
        ]
        said = node_words(centre - first) + (" with " + ", then ".join(lists) if lists else "")
        if rings := rings - {0}:
            said += f", in a ring of {min(rings)}" if data.is_molecular else ", with triangles"
        return said[0].upper() + said[1:]


def only_rows(matrix: csr_array, rows: np.ndarray) -> csr_array:
    kept = csr_array(matrix.multiply(rows[:, None]))
    kept.eliminate_zeros()
    return kept


def example(graph: Dataset, nodes: np.ndarray) -> tuple[Dataset, list[int]]:
    """These nodes with their hydrogens and their rings, and which of those are their own."""
    owner, shown = traits_of(graph).owner, set(nodes.tolist())
    core = set(np.flatnonzero(np.isin(owner, nodes)).tolist()) | shown
    if graph.is_molecular:
        molecule = as_molecule(graph)
        rings = sorted(map(set, molecule.GetRingInfo().AtomRings()), key=len)
        for node in nodes.tolist():  # each atom's smallest ring, if it is part of the pattern
            aromatic = molecule.GetAtomWithIdx(node).GetIsAromatic()
            own = [ring for ring in rings if node in ring and (aromatic or len(ring & core) > 1)]
            if own and len(own[0]) <= LARGEST and not any(ring <= shown for ring in own):
                shown |= max(own, key=lambda ring: len(ring & core) - len(ring) / LARGEST)
    kept = np.array(sorted(shown | core))
    part = replace(among(graph, kept), smiles=[], positions=None, edge_weights=None)
    return part, np.flatnonzero(np.isin(kept, list(core))).tolist()


def read_smarts(data: Dataset, smarts: str) -> Chem.Mol:
    if not data.is_molecular:
        raise MDWError(f"SMARTS patterns are for molecules, which {data.name} doesn't have.")
    readable = len(smarts) <= MOST_LETTERS and smarts.isascii() and len(smarts.split()) == 1
    with rdBase.BlockLogs():
        pattern = Chem.MolFromSmarts(smarts.strip()) if readable else None
    if pattern is None or not pattern.GetNumAtoms():
        raise MDWError(f"RDKit can't read “{smarts[:60]}” as one SMARTS pattern.")
    if len(Chem.GetMolFrags(pattern)) > 1:  # whose parts would be tried in every combination
        raise MDWError(f"“{smarts[:60]}” has several parts. Ask about each on its own.")
    return pattern


def searchable(graph: Dataset) -> Chem.Mol:
    """RDKit searches any graph, once its types are dressed up as isotopes and bond types."""
    if graph.is_molecular:
        return as_molecule(graph)
    codes = (
        np.zeros(graph.node_count, int) if graph.node_labels is None else graph.node_labels[:, 0]
    )
    kinds = np.zeros(len(graph.edges), int) if graph.edge_labels is None else graph.edge_labels
    dressed = Chem.RWMol()
    for code in codes.tolist():
        dressed.GetAtomWithIdx(dressed.AddAtom(Chem.Atom(6))).SetIsotope(code + 1)
    for (a, b), kind in zip(graph.edges.tolist(), kinds.tolist()):
        dressed.GetBondWithIdx(dressed.AddBond(a, b) - 1).SetIntProp("kind", kind)
    return dressed


def picked_pattern(graph: Dataset, nodes: Sequence[int]) -> Chem.Mol:
    """The nodes' types and the edges among them."""
    most = LARGEST if graph.is_molecular else LARGEST_PICKED
    if max(nodes) >= graph.node_count:
        raise MDWError(f"That graph has nodes 0 to {graph.node_count - 1}, not {max(nodes)}.")
    if len(nodes) > most:
        raise MDWError(f"Pick up to {counted(most, 'node')}, not {len(nodes)}.")
    part = among(graph, np.unique(nodes))
    if csgraph.connected_components(adjacency(part.edges, part.node_count))[0] > 1:
        raise MDWError("Pick nodes that are joined to each other.")
    if not graph.is_molecular:
        return searchable(part)
    molecule = as_molecule(graph)
    spelled = [
        f"[#{a.GetAtomicNum()};{'a' if a.GetIsAromatic() else 'A'};{a.GetFormalCharge():+}]"
        for a in atoms_of(molecule)
    ]
    own = sorted(set(nodes))
    smarts = Chem.MolFragmentToSmiles(
        molecule, own, atomSymbols=spelled, isomericSmiles=False, allBondsExplicit=True
    )
    return Chem.MolFromSmarts(smarts)


def matches(graph: Chem.Mol, pattern: Chem.Mol) -> list[tuple[int, ...]]:
    """The sets of nodes that match. RDKit's own weeding of repeats would try them all."""
    options: Any = Chem.SubstructMatchParameters()
    options.uniquify, options.maxMatches, options.bondProperties = False, MOST_MATCHES, ["kind"]
    return sorted({tuple(sorted(match)) for match in graph.GetSubstructMatches(pattern, options)})
