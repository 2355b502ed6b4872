"""The models that have a name. A neural model is a layer × degree weights × layers read."""

import re
import zlib
from collections.abc import Iterable
from typing import Any, Literal, NamedTuple

from mdw.errors import MDWError

# The user's own code, as a run records it: its name, and the start of its source's hash.
OWN_FUNCTION = re.compile(r"(?P<name>\w+)@(?P<hash>[0-9a-f]{12})")
OWN_MODEL = re.compile(rf"(?P<kind>layer|network):{OWN_FUNCTION.pattern}|pyg:(?P<pyg>\w+)")
OWN_COLOURS = ("#882255", "#117733", "#B8860B", "#4477AA", "#EE6677")


class Model(NamedTuple):
    label: str
    colour: str  # from palettes that colour-blind readers can tell apart
    summary: str
    layer: str = ""  # of a neural model: its class's name in mdw.models, or the user's own
    degree_weights: bool = False
    reads: Literal["last", "all", "fused"] = "last"  # which layers the prediction is made from
    variant: tuple[tuple[str, Any], ...] = ()  # fixed arguments of the layer
    options: tuple[str, ...] = ()  # settings that go to the layer, or that a classical model reads
    tasks: tuple[str, ...] = ("graph", "node", "link")
    cost: float = 1.0  # the time of one layer on torch, as a multiple of GIN's
    framed: bool = False  # the layer stands in for GIN's sum, between GIN's norms and heads
    own: bool = False  # the user's code, or one of PyG's layers
    opaque: bool = False  # a whole module of the user's, whose layers MDW can't see

    @property
    def has_mlp(self) -> bool:
        """GIN's layer and its frame have one. Only they were published with BatchNorm."""
        return self.framed or self.layer == GIN


GRAPHS = ("graph",)
NODE_INPUTS = ("features", "descriptors")
GIN = "GINLayer"
GCN = "GCNLayer"
SAGE = "SAGELayer"
SAGE_POOL = "SAGEPoolLayer"
GAT = "GATLayer"
SMOOTHING = "sgc"
ATTENTION = ("heads", "attention_dropout")
# fmt: off
MODELS = {
    "gcn": Model("GCN", "#009E73", "Averages neighbours, and reads the last layer.",
                 GCN, cost=0.9),
    "gin": Model("GIN", "#0072B2", "Sums neighbours, and reads every layer.", GIN, reads="all"),
    "mdw-gcn": Model("MDW-GCN", "#D55E00", "GIN with degree weights and cosine fusion.",
                     GIN, degree_weights=True, reads="fused", cost=1.3),
    "d-gcn": Model("D-GCN", "#E69F00", "GIN with degree weights.",
                   GIN, degree_weights=True, reads="all"),
    "a-gcn": Model("A-GCN", "#CC79A7", "GIN with cosine fusion.", GIN, reads="fused", cost=1.25),
    "gin-eps": Model("GIN-ε", "#6F63D2", "GIN that learns the weight of a node's own state.",
                     GIN, reads="all", variant=(("learn_eps", True),), cost=1.1),
    "sage": Model("GraphSAGE", "#56B4E9", "A node's state beside its neighbours' mean.",
                  SAGE, cost=1.0),
    "sage-gcn": Model("GraphSAGE-GCN", "#44AA99", "The mean of a node and its neighbours.",
                      SAGE, variant=(("aggregator", "gcn"),), cost=0.9),
    "sage-pool": Model("GraphSAGE-pool", "#3B8F4F", "A node beside its neighbours' maximum.",
                       SAGE_POOL, cost=1.1),
    "sage-lstm": Model("GraphSAGE-LSTM", "#CC6677", "An LSTM reads a node's neighbours in turn.",
                       SAGE_POOL, variant=(("aggregator", "lstm"),), cost=4),
    "gat": Model("GAT", "#AA4499", "Learns how much attention to pay to each neighbour.",
                 GAT, options=ATTENTION, cost=1.9),
    "gcn-framed": Model("GCN in GIN's frame", "#00664A", "GIN with GCN's average for its sum.",
                        GCN, reads="all", framed=True, cost=1.1),
    "sage-framed": Model("GraphSAGE in GIN's frame", "#2A7FB0", "GIN with GraphSAGE's convolution.",
                         SAGE, reads="all", framed=True, cost=1.3),
    "gat-framed": Model("GAT in GIN's frame", "#7A2E6E", "GIN with GAT's attention for its sum.",
                        GAT, reads="all", variant=(("one_head_if_last", False),),
                        options=ATTENTION, framed=True, cost=2.2),
    "wl": Model("WL", "#999933", "The WL subtree kernel and an SVM; rounds and C from validation.",
                options=("layers", *NODE_INPUTS, "edge_types"), tasks=GRAPHS),
    SMOOTHING: Model("Smoothing alone", "#8A8F98", "GCN's averaging, then a linear model (SGC).",
                     options=("layers", *NODE_INPUTS, "edge_weights"), tasks=("graph", "node")),
    "majority": Model("Majority", "#8A8F98", "Always gives the commonest class.",
                      tasks=("graph", "node")),
    "mean": Model("Mean", "#8A8F98", "Always gives the mean of the training values.",
                  tasks=("graph", "node")),
    "size": Model("Size", "#A08C78", "A linear model on the number of nodes.",
                  tasks=GRAPHS),
    "counts": Model("Counts", "#708AA0", "A linear model on the summed node features.",
                    options=NODE_INPUTS, tasks=GRAPHS),
    "forest": Model("Forest", "#6B8E23", "A random forest on a molecule's Morgan counts.",
                    tasks=GRAPHS),
    "label-propagation": Model("Label propagation", "#708AA0",
                               "Spreads the known nodes' values along the edges.",
                               options=("edge_weights",),
                               tasks=("node",)),
    "adamic-adar": Model("Adamic-Adar", "#708AA0", "Counts shared neighbours, the rare ones most.",
                         tasks=("link",)),
}
# fmt: on
MAIN_MODELS = ("gcn", "gin", "mdw-gcn")
BASELINES = ("majority", "mean", "size", "counts", "forest", "label-propagation", "adamic-adar")


def own_code(values: Iterable[str]) -> list[str]:
    """Those of a model, a degree weight and a similarity that don't come with MDW."""
    return [v for v in values if OWN_MODEL.fullmatch(v) or OWN_FUNCTION.fullmatch(v)]


def model_named(name: str) -> Model:
    """A row of the table, or the description of the user's own model. No code is run."""
    if name.lower() in MODELS:
        return MODELS[name.lower()]
    if not (found := OWN_MODEL.fullmatch(name)):
        raise MDWError(
            f"model can't be {name!r}: choose from {', '.join(MODELS)}, or give pyg:Layer or "
            "FILE.py:Class."
        )
    label = found["name"] or found["pyg"]
    colour = OWN_COLOURS[zlib.crc32(label.encode()) % len(OWN_COLOURS)]
    if found["kind"] == "network":
        summary = "A whole model from the user's own code."
        return Model(label, colour, summary, name, tasks=GRAPHS, own=True, opaque=True)
    summary = f"{'A layer of PyG' if found['pyg'] else 'An own layer'}, in GIN's frame."
    return Model(label, colour, summary, name, reads="all", cost=2, framed=True, own=True)
