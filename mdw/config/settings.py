"""Every setting once: default, bounds and help. Widgets and flags are made from these."""

from collections.abc import Iterable
from itertools import product
from math import prod
from typing import Annotated, Any, Literal, get_args, get_origin

from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError, field_validator

from mdw.config.fields import About, setting
from mdw.config.limits import MAX_CANDIDATES
from mdw.config.models import MODELS, OWN_FUNCTION, Model, model_named
from mdw.errors import MDWError

# Part of every run's id. Raise it whenever a change, a default's included, alters results.
METHOD_VERSION = 2

DEVICES = ("auto", "cpu", "cuda", "mps")
DEPTHS = (1, 2, 4, 8, 16, 32)
SIMILARITIES = ("cosine", "projection", "tanimoto")
MetricName = Literal[
    "auto", "accuracy", "balanced_accuracy", "macro_f1", "roc_auc", "average_precision",
    "log_loss", "rmse", "mae", "r2",
]  # fmt: skip

COMPILED_MODELS = (
    *("gin", "gin-eps", "d-gcn", "a-gcn", "mdw-gcn"),
    *("gcn", "gcn-framed", "sage", "sage-framed", "gat", "gat-framed"),
)
DATA: dict[str, Any] = {"group": "Data and test", "compiled": True}
TRAINING: dict[str, Any] = {"group": "Training", "affects": "networks", "compiled": True}


class Settings(BaseModel):
    """All that decides a run's result, besides its data. Defaults are the graph task's."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    # fmt: off
    model: str = setting(
        "mdw-gcn", "Model", "The model to train.", affects="all", compiled=COMPILED_MODELS,
    )
    task: Literal["graph", "node", "link"] = setting(
        "graph", "Task", "Predict for whole graphs, for the nodes of one network, or its links.",
        affects="all", compiled=("node", "link"),
    )
    metric: MetricName = setting(
        "auto", "Metric",
        "Picks the epoch and scores the run. auto is accuracy for even classes, ROC-AUC for uneven "
        "ones, several yes/no targets and links, and RMSE for numbers.",
        affects="all", **DATA,
    )
    layers: int = setting(
        5, "Layers", "Rounds of message passing.", ge=1, le=64,
        affects="networks", usual={"node": 2, "link": 2}, sweep=DEPTHS, compiled=True,
    )
    hidden: int = setting(
        32, "Hidden width", "Numbers in each node's state.", ge=1, le=1024,
        affects="networks", usual={"node": 16, "node gat": 64}, sweep=(8, 16, 32, 64),
        compiled=True,
    )
    epochs: int = setting(
        50, "Epochs",
        "Passes over the training data. Graphs with numeric or yes/no targets start from 100.",
        ge=1, le=5000, usual={"node": 200, "link": 200}, sweep=(10, 25, 50, 100), **TRAINING,
    )
    folds: int = setting(
        10, "Folds", "Cross-validation folds; 1 is a quick single split.", ge=1, le=100,
        affects="all", usual={"link": 1}, **DATA,
    )
    seed: int = setting(
        0, "Seed", "Fixes the folds and the training.", ge=0, le=10**9, affects="all", **DATA,
    )
    batch_size: int = setting(
        64, "Batch size", "Most graphs in one step.", ge=2, le=8192,
        tasks=("graph",), sweep=(16, 32, 64, 128), **TRAINING,
    )
    learning_rate: float = setting(
        0.01, "Learning rate", "Adam's first step size.", ge=1e-6, le=1,
        usual={"node gat": 0.005}, sweep=(0.0003, 0.001, 0.003, 0.01, 0.03), **TRAINING,
    )
    dropout: float = setting(
        0.5, "Dropout", "Share of values hidden in training.", ge=0, le=0.95,
        group="Training", usual={"node gat": 0.6, "link": 0.0}, sweep=(0.0, 0.25, 0.5, 0.75),
        step=0.1, compiled=True,
    )
    weight_decay: float = setting(
        0.0, "Weight decay", "Pulls weights towards zero.", ge=0, le=1,
        usual={"node": 5e-4}, sweep=(0.0, 0.0001, 0.001, 0.01), **TRAINING,
    )
    features: Literal[
        "auto", "labels", "attributes", "both", "degree", "constant", "identity"
    ] = setting(
        "auto", "Node features", "auto takes what the nodes have, else their degrees.",
        affects="networks", **DATA,
    )
    descriptors: bool | None = setting(
        None, "Atom descriptors", "Use atoms' degree, hydrogens, charge, rings and hybridisation.",
        affects="networks", **DATA,
    )
    edge_types: bool | None = setting(None, "Edge types", "Use bond types or edge labels.", **DATA)
    edge_weights: bool | None = setting(None, "Edge weights", "Use the edges' weights.", **DATA)
    readout: Literal["auto", "sum", "mean", "max"] = setting(
        "auto", "Read-out", "How nodes become a graph; auto is sum in the GIN family, else mean.",
        tasks=("graph",), implied=lambda s: s.usual_readout, compiled=("sum", "mean"),
    )
    input_head: bool = setting(
        True, "Input head", "GIN family: also predict straight from the input features.",
        tasks=("graph",), needs=lambda s: s.reads_all, compiled=True,
    )
    norm: Literal["auto", "batch", "none"] = setting(
        "auto", "Normalisation",
        "BatchNorm before each activation. auto is batch, except that GCN, GraphSAGE and GAT have "
        "none in the node and link tasks. none gives the textbook GCN.",
        implied=lambda s: s.usual_norm, compiled=True,
    )
    residual: bool = setting(
        False, "Residual", "Add each hidden layer's result to the state before it.",
        compiled=True,
    )
    degree_power: float | None = setting(
        None, "Degree power", "p in the degree weight (1 + degree)^p: 0 is GIN and 1 the paper.",
        ge=-2, le=3, needs=lambda s: not s.degree_weight,
        implied=lambda s: float(s.spec.degree_weights), sweep=(-0.5, 0.0, 0.5, 1.0, 1.5),
        step=0.25, compiled=True,
    )
    degree_weight: str = setting(
        "", "Own degree weight", "FILE.py:function, from degrees [N] to weights [N].",
    )
    weight_form: Literal["linear", "log"] = setting(
        "linear", "Degree-weight form", "linear is 1 + degree; log is log(2 + degree).",
        needs=lambda s: not s.degree_weight and (s.weighted or "degree_power" in s.grid),
        compiled=("log",),
    )
    similarity: str = setting(
        "auto", "Similarity",
        f"How fusion compares a layer with all layers: {', '.join(SIMILARITIES)}, none, or "
        "FILE.py:function, from layers [K, N, H] to coefficients [K, N].",
        implied=lambda s: s.usual_fusion, compiled=("none", "cosine", "projection", "tanimoto"),
    )
    fusion_form: Literal["cosine", "softmax"] = setting(
        "cosine", "Fusion form", "The similarities as they are, or their softmax over the layers.",
        needs=lambda s: s.fusion, compiled=("softmax",),
    )
    heads: int = setting(
        4, "Heads", "GAT: attention heads, which share the width.", ge=1, le=64,
        affects="named", usual={"node gat": 8}, sweep=(1, 2, 4, 8), compiled=True,
    )
    embedding: int = setting(
        16, "Embedding", "Link task: the width of z.", ge=1, le=1024,
        affects="networks", tasks=("link",), sweep=(4, 8, 16, 32), compiled=True,
    )
    tune: bool = setting(
        False, "Tune", "Try two widths and two rates in each fold; validation decides.", **TRAINING,
    )
    grid: str = setting(
        "", "Grid", "Values to try in each fold, such as hidden=32,64. Validation decides.",
        **TRAINING,
    )
    engine: Literal["auto", "compiled", "torch"] = setting(
        "auto", "Engine", "auto is the compiled engine where it covers the model, else torch.",
        **TRAINING,
    )
    split: Literal["auto", "stratified", "duplicates", "group", "scaffold", "given"] = setting(
        "auto", "Split",
        "Keep duplicates, groups or scaffolds on one side. auto takes the data's own folds, "
        "else keeps its groups and repeated molecules together, else stratifies.",
        affects="all", tasks=("graph", "node"), **DATA,
    )
    # fmt: on

    @field_validator("model")
    @classmethod
    def known_model(cls, name: str) -> str:
        model_named(name)
        return name.lower() if name.lower() in MODELS else name

    @field_validator("degree_weight")
    @classmethod
    def known_degree_weight(cls, name: str) -> str:
        if name and not OWN_FUNCTION.fullmatch(name):
            raise ValueError("give FILE.py:function")
        return name

    @field_validator("similarity")
    @classmethod
    def known_similarity(cls, name: str) -> str:
        if name not in ("auto", "none", *SIMILARITIES) and not OWN_FUNCTION.fullmatch(name):
            raise ValueError(f"choose from {', '.join(SIMILARITIES)}, none or FILE.py:function")
        return name

    @field_validator("grid", mode="before")
    @classmethod
    def one_spelling(cls, grid: Any) -> str:
        """From {"hidden": [32, 64]}, or from "hidden=32,64", alone or in a list."""
        if isinstance(grid, dict):
            grid = [f"{name}={comma_separated(values)}" for name, values in grid.items()]
        axes = grid_axes(" ".join(map(str, grid)) if is_several(grid) else str(grid or ""))
        if "epochs" in axes:
            raise ValueError("validation already chooses the epoch")
        return " ".join(f"{name}={comma_separated(axes[name])}" for name in sorted(axes))

    @property
    def spec(self) -> Model:
        return model_named(self.model)

    @property
    def power(self) -> float:
        """The degree power in force."""
        return float(self.spec.degree_weights) if self.degree_power is None else self.degree_power

    @property
    def weighted(self) -> bool:
        """Are there degree weights?"""
        return bool(self.degree_weight or self.power)

    @property
    def usual_fusion(self) -> str:
        return "cosine" if self.spec.reads == "fused" else "none"

    @property
    def fusion(self) -> str | None:
        """The similarity in force, or None without fusion."""
        name = self.usual_fusion if self.similarity == "auto" else self.similarity
        return None if name == "none" else name

    @property
    def reads_all(self) -> bool:
        """Is the prediction made from every layer, or from the last alone?"""
        return self.spec.reads != "last" or self.fusion is not None

    @property
    def usual_norm(self) -> str:
        return "batch" if self.spec.has_mlp or self.task == "graph" else "none"

    @property
    def normalised(self) -> bool:
        """Do the layers have BatchNorm?"""
        return (
            self.uses("norm") and (self.usual_norm if self.norm == "auto" else self.norm) == "batch"
        )

    @property
    def usual_readout(self) -> str:
        return "sum" if self.reads_all else "mean"

    @property
    def pooling(self) -> str:
        """The read-out in force."""
        return self.usual_readout if self.readout == "auto" else self.readout

    @property
    def sums_nodes(self) -> bool:
        return self.uses("readout") and self.pooling == "sum"

    @property
    def attention_dropout(self) -> float:
        return self.dropout if self.task == "node" else 0.0

    @property
    def slower_rate(self) -> float:
        """A tenth of the learning rate, as far as its bounds allow."""
        return max(self.learning_rate / 10, bounds("learning_rate")[0])

    def uses(self, name: str) -> bool:
        """Can this setting affect the result?"""
        spec, about = self.spec, ABOUT[name]
        if self.task not in about.tasks:
            return False
        if about.affects == "all" or name in spec.options:
            return True
        affected = about.affects == "networks" or (about.affects == "layers" and not spec.opaque)
        return bool(spec.layer and affected and about.needs(self))

    def ignored(self) -> set[str]:
        """The settings that can't affect the result, or that repeat what the model does anyway."""
        return grid_axes(self.grid).keys() | {
            name
            for name, about in ABOUT.items()
            if not self.uses(name) or (about.implied and about.implied(self) == getattr(self, name))
        }

    def candidates(self) -> list[dict[str, Any]]:
        """The changes to try in each fold. Tuning is one ready grid."""
        axes: dict[str, list[float]] = {}
        if self.tune:
            wider = min(2 * self.hidden, bounds("hidden")[1])
            rates = [self.learning_rate, self.slower_rate]
            axes = {"hidden": [self.hidden, wider], "learning_rate": rates}
        axes |= grid_axes(self.grid)
        values = [dict.fromkeys(each) for each in axes.values()]
        return [dict(zip(axes, chosen)) for chosen in product(*values)]

    def chosen(self, choice: dict[str, Any]) -> "Settings":
        """The settings of one candidate."""
        return self.but(grid="", tune=False, **choice) if choice and self.spec.layer else self

    def departures(self) -> dict[str, Any]:
        """What names the method in a run's id. Adding a setting must not rename the stored runs.

        So defaults are left out, and the normalisation counts where it is not the published one.
        """
        named = self.model_dump(exclude={"norm"}, exclude_defaults=True)
        if self.uses("norm") and self.normalised != self.spec.has_mlp:
            named["norm"] = "batch" if self.normalised else "none"
        return named

    def but(self, **changes: Any) -> "Settings":
        return make_settings(**(self.model_dump() | changes))


ABOUT: dict[str, About] = {name: info.metadata[-1] for name, info in Settings.model_fields.items()}
TITLES = {name: str(info.title) for name, info in Settings.model_fields.items()}
SWEEPABLE = tuple(name for name, about in ABOUT.items() if about.sweep)


def as_stored(fields: Any) -> Any:
    """Settings that were stored before `norm` existed mean the layer as it was published."""
    if not isinstance(fields, dict) or "norm" in fields:
        return fields
    then = Settings.model_validate(fields)
    return fields | {"norm": "none"} if then.normalised and not then.spec.has_mlp else fields


StoredSettings = Annotated[Settings, BeforeValidator(as_stored)]


def is_several(value: Any) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str)


def comma_separated(values: Any) -> str:
    return ",".join(map(str, values)) if is_several(values) else str(values)


def grid_axes(grid: str) -> dict[str, list[float]]:
    """{"hidden": [32, 64]} from "hidden=32,64"."""
    axes: dict[str, list[float]] = {}
    for axis in grid.replace(", ", ",").split():
        name, _, values = axis.partition("=")
        if (name := name.replace("-", "_")) not in SWEEPABLE:
            raise ValueError(f"write NAME=A,B with a name from {', '.join(SWEEPABLE)}")
        try:
            numbers = [kind_of(name)(value) for value in values.split(",")]
        except ValueError:
            raise ValueError(f"{values!r} are not values of {name}") from None
        axes[name] = sorted({*axes.get(name, []), *numbers})
    if (count := prod(map(len, axes.values()))) > MAX_CANDIDATES:
        raise ValueError(f"that is {count:,} combinations, and the limit is {MAX_CANDIDATES}")
    return axes


def usual_settings(task: str = "graph", model: str = "mdw-gcn") -> dict[str, Any]:
    defaults = {
        name: ABOUT[name].usual.get(
            f"{task} {model.lower()}", ABOUT[name].usual.get(task, info.default)
        )
        for name, info in Settings.model_fields.items()
    }
    return defaults | {"task": task, "model": model}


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
    if given.task not in given.spec.tasks:
        raise MDWError(f"{given.spec.label} has no {given.task} task.")
    if given.uses("heads") and given.hidden % given.heads and not given.grid:
        raise MDWError(
            f"GAT's {given.heads} heads can't share a width of {given.hidden} equally. Make the "
            "hidden width a multiple of the heads."
        )
    if given.grid and given.spec.layer:
        if idle := [name for name in grid_axes(given.grid) if not given.uses(name)]:
            raise MDWError(
                f"The grid varies {idle[0]}, which can't affect {given.spec.label} here."
            )
        for choice in given.candidates():
            given.chosen(choice)  # raises if a value is out of bounds
    return Settings(**given.model_dump(exclude=given.ignored()))


def kind_of(name: str) -> type:
    """bool, int, float or str. None, where a setting allows it, leaves the value to MDW."""
    annotation: Any = Settings.model_fields[name].annotation
    return str if get_origin(annotation) is Literal else (*get_args(annotation), annotation)[0]


def choices(name: str) -> tuple[str, ...]:
    """The values that a setting may take, or nothing if they can't be listed."""
    annotation = Settings.model_fields[name].annotation
    return get_args(annotation) if get_origin(annotation) is Literal else ()


def bounds(name: str) -> tuple[float, float]:
    low, high, _ = Settings.model_fields[name].metadata
    return low.ge, high.le
