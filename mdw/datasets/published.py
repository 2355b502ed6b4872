"""The published datasets that MDW knows, with names for their codes where those are known."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class PublishedSet:
    size: int  # graphs that have nodes, or a network's nodes
    edges: int
    digest: str  # see catalogue.digest; "" where no copy was at hand to take it from
    description: str
    credit: str
    classes: dict[str, str] = field(default_factory=dict)  # label in the file → name
    classed_by: str = ""  # without those names: "genre" shows the classes as genre 0, genre 1
    node_types: dict[str, str] = field(default_factory=dict)
    edge_types: dict[str, str] = field(default_factory=dict)
    attribute_names: tuple[str, ...] = ()
    benchmark: dict[str, str | bool] = field(default_factory=dict)  # settings that it comes with
    why: str = ""  # a note on what those defaults leave out
    archive: str = ""  # its name on the TU server, if that is another


def coded(names: str, prefix: str = "") -> dict[str, str]:
    """The names of the codes 0, 1, 2, …"""
    return {f"{prefix}{code}": name for code, name in enumerate(names.split())}


LABELS_ALONE: dict[str, str | bool] = {"features": "labels", "edge_types": False}
ACCURACY: dict[str, str | bool] = {"metric": "accuracy"}
NO_BONDS = "As in its usual benchmark, the bond types are used only if you switch them on."
POSITIONS = (
    "The node attributes are 3D positions, which change when a molecule is turned, so they are "
    "used only if you choose them."
)
IAM = "Riesen & Bunke 2008"


def ligands(size: int, edges: int, digest: str, target: str) -> PublishedSet:
    return PublishedSet(
        size,
        edges,
        digest,
        f"Molecules with their hydrogens, classed by their activity {target}.",
        "Sutherland et al. 2003",
        classed_by="activity class",
        attribute_names=("x", "y", "z"),
        benchmark=LABELS_ALONE,
        why=POSITIONS,
    )


# fmt: off
GRAPH_SETS = {
    "MUTAG": PublishedSet(
        188, 3721, "8308897ec545fc02",
        "Nitroaromatic molecules, classed by whether they cause mutations in a bacterium.",
        "Debnath et al. 1991; Kriege & Mutzel 2012",
        classes={"-1": "not mutagenic", "1": "mutagenic"},
        node_types=coded("C N O F I Cl Br"),
        edge_types=coded("aromatic single double triple"),
        benchmark=LABELS_ALONE, why=NO_BONDS,
    ),
    "PTC_MR": PublishedSet(
        344, 5054, "bac59683ee5c1e30",
        "Molecules, classed by whether they cause cancer in male rats.",
        "Helma et al. 2001; Kriege & Mutzel 2012",
        classes={"-1": "not carcinogenic", "1": "carcinogenic"},
        node_types=coded("In P O N Na C Cl S Br F K Cu Zn I Ba Sn Pb Ca"),
        edge_types=coded("triple double single aromatic"),
        benchmark=LABELS_ALONE, why=NO_BONDS,
    ),
    "PROTEINS": PublishedSet(
        1113, 81044, "f17b68035e7a762e",
        "Proteins as graphs of their helices, sheets and turns, classed as enzymes or not.",
        "Borgwardt et al. 2005; Dobson & Doig 2003",
        classes={"1": "enzyme", "2": "not an enzyme"},
        benchmark=LABELS_ALONE,
        why="As in its usual benchmark, the node attribute is used only if you choose it.",
    ),
    "IMDB-BINARY": PublishedSet(
        1000, 96531, "0f02a83775028670",
        "An actor's co-stars, joined if they shared a film; classed by genre, action or romance.",
        "Yanardag & Vishwanathan 2015",
        classed_by="genre",
    ),
    "IMDB-MULTI": PublishedSet(
        1500, 98903, "1188b7440ad48db4",
        "An actor's co-stars, joined if they shared a film; comedy, romance or science fiction.",
        "Yanardag & Vishwanathan 2015",
        classed_by="genre",
    ),
    "ENZYMES": PublishedSet(
        600, 37282, "428d343e08543200",
        "Enzymes as graphs of their secondary structure, in the six top-level EC classes.",
        "Borgwardt et al. 2005; Schomburg et al. 2004",
        classes={str(n): f"EC {n}" for n in range(1, 7)},
        benchmark={"features": "both"},
    ),
    "NCI1": PublishedSet(
        4110, 132753, "fb4ce3cd97c08f55",
        "Molecules screened for activity against a lung cancer cell line. Structure matters here.",
        "Wale & Karypis 2006; Shervashidze et al. 2011",
        classed_by="activity class",
        benchmark=LABELS_ALONE,
    ),
    "Mutagenicity": PublishedSet(
        4337, 133447, "43f32d3bee7c77c5",
        "Drug-like molecules with their hydrogens, classed by the Ames test for mutagenicity.",
        f"Kazius et al. 2005; {IAM}",
        classes={"0": "mutagenic", "1": "not mutagenic"},
        node_types=coded("C O Cl H N F Br S P I Na K Li Ca"),
        edge_types=coded("single double triple"),
    ),
    "AIDS": PublishedSet(
        2000, 32390, "8c0cd438c8945263",
        "Molecules screened for activity against HIV.",
        IAM,
        classes=coded("active inactive"),
        node_types=coded(
            "C O N Cl F S Se P Na I Co Br Li Si Mg Cu As B Pt Ru K Pd Au Te W Rh Zn Bi Pb Ge Sb Sn "
            "Ga Hg Ho Tl Ni Tb"
        ),
        edge_types=coded("single double triple"),
        attribute_names=("chem", "charge", "x", "y"),
        benchmark={"features": "labels"},
        why="Two of the four node attributes only say where an atom is drawn, so the attributes "
        "are used only if you choose them.",
    ),
    "BZR": ligands(405, 15535, "110ccd50198da919", "at the benzodiazepine receptor"),
    "COX2": ligands(467, 20289, "ca7d0157dc0be97c", "against cyclooxygenase-2"),
    "DHFR": ligands(756, 33676, "231fd0a9d866c290", "against dihydrofolate reductase"),
    "Tox21_AHR": PublishedSet(
        8169, 151094, "45559945e8413ee5",
        "Molecules screened for activity at the aryl hydrocarbon receptor.",
        "Tox21 Data Challenge 2014",
        classes={"-1": "inactive", "1": "active"},  # as MoleculeNet's Tox21 has the same molecules
        node_types=coded(
            "O C N F Cl S Br Si Na I Hg B K P Au Cr Sn Ca Cd Zn V As Li Cu Co Ag Se Pt Al Bi Sb Ba "
            "Fe Ti Tl Sr In Dy Ni Be Mg Nd Pd Mn Zr Pb Yb Mo Ge"
        ),
        edge_types=coded("single double aromatic triple"),
        archive="Tox21_AhR_training",
    ),
    "Cuneiform": PublishedSet(
        267, 11961, "10855841735e7d1f",
        "Hittite cuneiform signs as graphs of their wedges, classed by the sign.",
        "Kriege et al. 2018",
        classes=coded(
            "tu ta ti nu na ni bu ba bi zu za zi su sa si hu ha hi du da di ru ra ri ku ka ki "
            "lu la li"
        ),
        node_types=coded("depth tail left right", "1:")
        | coded("vertical Winkelhaken horizontal", "2:"),
        edge_types=coded("wedge arrangement"),
    ),
    "Letter-high": PublishedSet(
        2250, 10125, "f12e9e772829ed9d",
        "Strongly distorted line drawings of fifteen capital letters, classed by the letter.",
        IAM,
        classes=coded("N H M A W Y I F V T X Z K E L"),
        attribute_names=("x", "y"),
    ),
    "Fingerprint": PublishedSet(
        2149, 12378, "8d0bfac2f04f0ee2",
        "The ridges of fingerprints, classed by their pattern.",
        IAM,
        classes=coded("L TR A TA W R T WR TL LT AT RT WL RW AR"),
        attribute_names=("x", "y"),
        benchmark=ACCURACY,  # no class dominates, and most test folds lack the smallest
    ),
    "COIL-RAG": PublishedSet(
        3900, 11794, "38931d29b5fe0052",
        "Photographs of a hundred objects as graphs of adjoining regions, with their colours.",
        IAM,
        classed_by="object",
        benchmark={"edge_weights": False},
    ),
    "MSRC_21": PublishedSet(
        563, 111656, "878b3e2128aa8018",
        "Photographs as graphs of adjoining regions, classed by what they show.",
        "Neumann et al. 2016",
        classed_by="scene",
        benchmark=ACCURACY,  # twenty classes, of which none dominates
    ),
    "DBLP_v1": PublishedSet(
        19456, 382256, "218e5683c903ee75",
        "Computer-science papers as graphs of citations and keywords, in two fields.",
        "Pan et al. 2013",
        classed_by="field",
        edge_types=coded("paper–paper paper–word word–word"),
    ),
}
CORA_TOPICS = (
    "theory", "reinforcement learning", "genetic algorithms", "neural networks",
    "probabilistic methods", "case based", "rule learning",
)
NETWORKS = {
    "Cora": PublishedSet(
        2708, 5278, "ab7ebcb2124b39a8",
        "Machine-learning papers joined by citations, with their words and topic.",
        "McCallum et al. 2000",
        classes={str(code): topic for code, topic in enumerate(CORA_TOPICS)},
        benchmark=ACCURACY,
    ),
    "CiteSeer": PublishedSet(
        3327, 4552, "",
        "Computer-science papers joined by citations, with their words and field.",
        "Giles et al. 1998",
        classed_by="field",
        benchmark=ACCURACY,
    ),
    "PubMed": PublishedSet(
        19717, 44324, "",
        "Papers on diabetes joined by citations, with their words and type.",
        "Namata et al. 2012",
        classed_by="type",
        benchmark=ACCURACY,
    ),
}
# Known when it is met, but not on the TU server.
TEXT_FILES = {
    "PTC": PublishedSet(
        344, 8931, "2dbcd5095e054128",
        "The molecules of PTC_MR with their hydrogens, as the text file of DGCNN and GIN has them.",
        "Helma et al. 2001",
        classes={"0": "not carcinogenic", "1": "carcinogenic"},  # 192 and 152, as in PTC_MR
        benchmark=LABELS_ALONE,
    ),
}
# fmt: on
