"""What is known about the common TU and Planetoid datasets."""

from dataclasses import replace
from typing import NamedTuple

from mdw.datasets.dataset import Dataset


class Entry(NamedTuple):
    size: int
    description: str
    credit: str
    classes: tuple[tuple[str, str], ...] = ()  # (label in the file, name)
    node_types: str = ""  # the names of the node labels 0, 1, 2, …


GRAPH_SETS = {
    "MUTAG": Entry(
        188,
        "Nitroaromatic molecules, classed by whether they cause mutations in a bacterium.",
        "Debnath et al. 1991; Kriege & Mutzel 2012",
        (("-1", "not mutagenic"), ("1", "mutagenic")),
        "C N O F I Cl Br",
    ),
    "PTC_MR": Entry(
        344,
        "Molecules, classed by whether they cause cancer in male rats.",
        "Helma et al. 2001; Kriege & Mutzel 2012",
        (("-1", "not carcinogenic"), ("1", "carcinogenic")),
        "In P O N Na C Cl S Br F K Cu Zn I Ba Sn Pb Ca",
    ),
    "PROTEINS": Entry(
        1113,
        "Proteins as graphs of their helices, sheets and turns, classed as enzymes or not.",
        "Borgwardt et al. 2005; Dobson & Doig 2003",
        (("1", "enzyme"), ("2", "not an enzyme")),
    ),
    "IMDB-BINARY": Entry(
        1000,
        "An actor's co-stars, joined if they shared a film; classed by genre, action or romance.",
        "Yanardag & Vishwanathan 2015",
    ),
    "IMDB-MULTI": Entry(
        1500,
        "An actor's co-stars, joined if they shared a film; comedy, romance or science fiction.",
        "Yanardag & Vishwanathan 2015",
    ),
    "ENZYMES": Entry(
        600,
        "Enzymes as graphs of their secondary structure, in the six top-level EC classes.",
        "Borgwardt et al. 2005; Schomburg et al. 2004",
        tuple((str(n), f"EC {n}") for n in range(1, 7)),
    ),
    "NCI1": Entry(
        4110,
        "Molecules screened for activity against a lung cancer cell line. Structure matters here.",
        "Wale & Karypis 2006; Shervashidze et al. 2011",
    ),
    "Mutagenicity": Entry(
        4337,
        "Drug-like molecules with their hydrogens, classed by the Ames test for mutagenicity.",
        "Kazius et al. 2005; Riesen & Bunke 2008",
        (("0", "mutagenic"), ("1", "not mutagenic")),
        "C O Cl H N F Br S P I Na K Li Ca",
    ),
}
TU = "From the TUDataset collection (Morris et al. 2020)"
PLANETOID = "Split by Yang et al. 2016"
CORA_TOPICS = (
    *("theory", "reinforcement learning", "genetic algorithms", "neural networks"),
    *("probabilistic methods", "case based", "rule learning"),
)
NETWORKS = {  # for these, the size is of nodes
    "Cora": Entry(
        2708,
        "Machine-learning papers joined by citations, with their words and topic.",
        "McCallum et al. 2000",
        tuple((str(i), topic) for i, topic in enumerate(CORA_TOPICS)),
    ),
    "CiteSeer": Entry(
        3327,
        "Computer-science papers joined by citations, with their words and field.",
        "Giles et al. 1998",
    ),
    "PubMed": Entry(
        19717,
        "Papers on diabetes joined by citations, with their words and type.",
        "Namata et al. 2012",
    ),
}
CATALOGUE = GRAPH_SETS | NETWORKS


def catalogue_name(name: str) -> str:
    """The catalogue's spelling of a name, or the name itself."""
    return next((known for known in CATALOGUE if known.lower() == name.lower()), name)


def describe(dataset: Dataset) -> Dataset:
    """Add the catalogue's names and credit, unless other data has only borrowed the name."""
    entry = CATALOGUE.get(catalogue_name(dataset.name))
    if entry is None or entry.size != len(dataset.targets):
        return dataset
    return replace(
        dataset,
        description=entry.description,
        credit=f"{entry.credit}. {PLANETOID if dataset.is_network else TU}.",
        class_names=dict(entry.classes),
        type_names={str(i): name for i, name in enumerate(entry.node_types.split())},
    )
