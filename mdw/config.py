"""Every setting once: default, bounds and help. Widgets and flags are made from these."""

from typing import Any, Literal, NamedTuple, get_args

from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator

from mdw.errors import MDWError

# Part of every run's id. Raise it whenever a change, a default's included, alters results.
METHOD_VERSION = 1

DEVICES = ("auto", "cpu", "cuda", "mps")

# Limits, all set above real use. Past one, MDW refuses at once.
MAX_UNPACKED_BYTES = 2 * 10**9
MAX_TABLE_BYTES = 200 * 10**6  # a table or GraphML file, which is read cell by cell
MAX_ATOMS = 2000  # in one molecule
MAX_NODES = 20_000_000
MAX_QUEUED_FOLDS = 20_000
MAX_WORKERS = 256
MAX_REPEATS = 10
MAX_KERNEL_GRAPHS = 10_000  # the WL kernel holds a number for every pair of graphs


class Model(NamedTuple):
    """A named model. A network is convolution × degree weighting × layer fusion."""

    label: str
    colour: str  # from palettes that colour-blind readers can tell apart
    summary: str
    layer: str = ""  # a network's layer, as "module:Class" in mdw.models
    degree_weights: bool = False
    reads: Literal["last", "all", "fused"] = "last"  # which layers the prediction is made from
    variant: tuple[tuple[str, Any], ...] = ()  # fixed arguments of the layer
    options: tuple[str, ...] = ()  # settings that go to the layer, or that the fitter reads
    fitter: str = ""  # in place of a layer: "module:function" in mdw.training
    cost: float = 1.0  # the time of one layer, as a multiple of GIN's

    def uses(self, name: str) -> bool:
        """Can this setting affect this model?"""
        if name in ("model", "task", "folds", "seed", "split", *self.options):
            return True
        special = {
            "input_head": self.reads != "last",
            "weight_form": self.degree_weights,
            "fusion_form": self.reads == "fused",
            "heads": False,
        }
        return bool(self.layer) and special.get(name, True)


GIN = "gin:GINLayer"
SAGE = "sage:SAGELayer"
# fmt: off
MODELS = {
    "gcn": Model("GCN", "#009E73", "Averages neighbours, and reads the last layer.",
                 "gcn:GCNLayer", cost=0.45),
    "gin": Model("GIN", "#0072B2", "Sums neighbours, and reads every layer.", GIN, reads="all"),
    "mdw-gcn": Model("MDW-GCN", "#D55E00", "GIN with degree weights and cosine fusion.",
                     GIN, degree_weights=True, reads="fused", cost=1.3),
    "d-gcn": Model("D-GCN", "#E69F00", "GIN with degree weights.",
                   GIN, degree_weights=True, reads="all"),
    "a-gcn": Model("A-GCN", "#CC79A7", "GIN with cosine fusion.", GIN, reads="fused", cost=1.25),
    "gin-eps": Model("GIN-ε", "#6F63D2", "GIN that learns the weight of a node's own state.",
                     GIN, reads="all", variant=(("learn_eps", True),), cost=1.1),
    "sage": Model("GraphSAGE", "#56B4E9", "A node's state beside its neighbours' mean.",
                  SAGE, cost=0.7),
    "sage-gcn": Model("GraphSAGE-GCN", "#44AA99", "The mean of a node and its neighbours.",
                      SAGE, variant=(("aggregator", "gcn"),), cost=0.45),
    "sage-pool": Model("GraphSAGE-pool", "#3B8F4F", "A node beside its neighbours' maximum.",
                       SAGE, variant=(("aggregator", "pool"),), cost=3),
    "sage-lstm": Model("GraphSAGE-LSTM", "#CC6677", "An LSTM reads a node's neighbours in turn.",
                       SAGE, variant=(("aggregator", "lstm"),), cost=11),
    "gat": Model("GAT", "#AA4499", "Learns how much attention to pay to each neighbour.",
                 "gat:GATLayer", options=("heads", "attention_dropout"), cost=2.5),
    "wl": Model("WL", "#999933", "The WL subtree kernel and an SVM; rounds and C from validation.",
                fitter="wl:svm", options=("layers", "features")),
    "majority": Model("Majority", "#8A8F98", "Always gives the commonest class.",
                      fitter="baselines:majority"),
    "size": Model("Size", "#A08C78", "Logistic regression on the number of nodes.",
                  fitter="baselines:size"),
    "counts": Model("Counts", "#708AA0", "Logistic regression on the summed node features.",
                    fitter="baselines:counts", options=("features",)),
}
# fmt: on
NEURAL_MODELS = tuple(name for name, model in MODELS.items() if model.layer)
MAIN_MODELS = ("gcn", "gin", "mdw-gcn")
BASELINES = ("majority", "size", "counts")
DEPTHS = (1, 2, 3, 5, 8)
METRICS = {
    "accuracy": "Accuracy",
    "balanced_accuracy": "Balanced accuracy",
    "macro_f1": "Macro-F1",
    "roc_auc": "ROC-AUC",
}


# Where the node and link tasks depart from the defaults below, which are graph classification's.
TASK_DEFAULTS: dict[str, dict[str, Any]] = {
    "node": {"layers": 2, "hidden": 16, "epochs": 200, "weight_decay": 5e-4},
    "node gat": {"hidden": 64, "heads": 8, "dropout": 0.6, "learning_rate": 0.005},
    "link": {"layers": 2, "epochs": 200, "dropout": 0.0, "folds": 1},
}
NOT_IN_TASK = {
    "graph": ("embedding",),
    "node": ("embedding", "batch_size", "readout", "input_head"),
    "link": ("batch_size", "readout", "input_head", "split"),
}


def setting(default: Any, title: str, description: str, **bounds: Any) -> Any:
    return Field(default, title=title, description=description, **bounds)


class Settings(BaseModel):
    """All that decides a run's result, besides its data."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    model: str = setting("mdw-gcn", "Model", "The model to train.")
    task: Literal["graph", "node", "link"] = setting(
        "graph", "Task", "Classify graphs, classify the nodes of one network, or predict its links."
    )
    layers: int = setting(5, "Layers", "Rounds of message passing.", ge=1, le=64)
    hidden: int = setting(32, "Hidden width", "Numbers in each node's state.", ge=1, le=1024)
    epochs: int = setting(50, "Epochs", "Passes over the training data.", ge=1, le=5000)
    folds: int = setting(
        10, "Folds", "Cross-validation folds; 1 is a quick single split.", ge=1, le=100
    )
    seed: int = setting(0, "Seed", "Fixes the folds and the training.", ge=0, le=10**9)
    batch_size: int = setting(64, "Batch size", "Most graphs in one step.", ge=2, le=8192)
    learning_rate: float = setting(0.01, "Learning rate", "Adam's first step size.", ge=1e-6, le=1)
    dropout: float = setting(0.5, "Dropout", "Share of values hidden in training.", ge=0, le=0.95)
    weight_decay: float = setting(0.0, "Weight decay", "Pulls weights towards zero.", ge=0, le=1)
    features: Literal["auto", "labels", "attributes", "both", "degree", "constant", "identity"] = (
        setting("auto", "Node features", "auto takes node labels, else attributes, else degrees.")
    )
    readout: Literal["auto", "sum", "mean", "max"] = setting(
        "auto", "Read-out", "How nodes become a graph; auto is sum in the GIN family, else mean."
    )
    input_head: bool = setting(
        True, "Input head", "GIN family: also predict straight from the input features."
    )
    weight_form: Literal["linear", "log"] = setting(
        "linear", "Degree-weight form", "linear is 1 + degree; log is log(2 + degree)."
    )
    fusion_form: Literal["cosine", "softmax"] = setting(
        "cosine", "Fusion form", "The cosines as they are, or their softmax over the layers."
    )

    heads: int = setting(4, "Heads", "GAT: attention heads, which share the width.", ge=1, le=64)
    embedding: int = setting(16, "Embedding", "Link task: the width of z.", ge=1, le=1024)
    tune: bool = setting(
        False, "Tune", "Try two widths and two rates in each fold; validation decides."
    )
    split: Literal["auto", "stratified", "duplicates", "group", "scaffold", "given"] = setting(
        "auto",
        "Split",
        "Keep duplicates, groups or scaffolds on one side. auto takes the data's own folds or "
        "groups, else stratifies.",
    )

    @field_validator("model")
    @classmethod
    def known_model(cls, name: str) -> str:
        if name.lower() not in MODELS:
            raise ValueError(f"choose from {', '.join(MODELS)}")
        return name.lower()

    @property
    def spec(self) -> Model:
        return MODELS[self.model]

    def ignored(self) -> set[str]:
        """The settings that can't affect this model."""
        unused = {name for name in Settings.model_fields if not self.spec.uses(name)}
        unused |= set(NOT_IN_TASK[self.task])
        return unused | ({"readout"} if self.readout == self.usual_readout else set())

    def grid(self) -> list[dict[str, Any]]:
        """The changes to try in each fold."""
        if not self.tune:
            return [{}]
        widths = dict.fromkeys([self.hidden, min(2 * self.hidden, bounds("hidden")[1])])
        rates = dict.fromkeys(
            [self.learning_rate, max(self.learning_rate / 10, bounds("learning_rate")[0])]
        )
        return [{"hidden": width, "learning_rate": rate} for width in widths for rate in rates]

    @property
    def attention_dropout(self) -> float:
        return self.dropout if self.task == "node" else 0.0

    @property
    def score_name(self) -> str:
        return "AUC" if self.task == "link" else "Accuracy"

    @property
    def usual_readout(self) -> str:
        return "mean" if self.spec.reads == "last" else "sum"

    def but(self, **changes: Any) -> "Settings":
        return make_settings(**(self.model_dump() | changes))


def usual_settings(task: str = "graph", model: str = "mdw-gcn") -> dict[str, Any]:
    defaults = {name: field.default for name, field in Settings.model_fields.items()}
    special = TASK_DEFAULTS.get(task, {}) | TASK_DEFAULTS.get(f"{task} {model.lower()}", {})
    return defaults | special | {"task": task, "model": model}


def make_settings(**values: Any) -> Settings:
    """Validated settings. Ignored ones go back to their default, so equal requests are equal."""
    usual = usual_settings(str(values.get("task", "graph")), str(values.get("model", "mdw-gcn")))
    try:
        given = Settings(**usual | values)
    except ValidationError as error:
        first = error.errors()[0]
        name = first["loc"][0]
        reason = first["msg"].removeprefix("Value error, ")
        if first["type"] == "extra_forbidden":
            raise MDWError(f"There is no setting called {name}.") from None
        raise MDWError(f"{name} can't be {first['input']!r}: {reason}.") from None
    if given.task != "graph" and not given.spec.layer:
        raise MDWError(
            f"{given.spec.label} classifies whole graphs, so it has no {given.task} task."
        )
    if given.spec.uses("heads") and given.hidden % given.heads:
        raise MDWError(
            f"GAT's {given.heads} heads can't share a width of {given.hidden} equally. Make the "
            "hidden width a multiple of the heads."
        )
    return Settings(**given.model_dump(exclude=given.ignored()))


def choices(name: str) -> tuple[str, ...]:
    """The values a setting may take, or nothing if it is a number or a switch."""
    return tuple(MODELS) if name == "model" else get_args(Settings.model_fields[name].annotation)


def bounds(name: str) -> tuple[float, float]:
    low, high = Settings.model_fields[name].metadata
    return low.ge, high.le
