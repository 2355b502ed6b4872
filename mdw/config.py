"""Every setting once: default, bounds and help. Widgets and flags are made from these."""

from typing import Any, Literal, NamedTuple, get_args

from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator

from mdw.errors import MDWError

# Part of every run's id. Raise it whenever a change, a default's included, alters results.
METHOD_VERSION = 1

DEVICES = ("auto", "cpu", "cuda", "mps")

# Limits, all set above real use. Past one, MDW refuses at once.
MAX_UNPACKED_BYTES = 2 * 10**9
MAX_NODES = 20_000_000
MAX_QUEUED_FOLDS = 20_000
MAX_WORKERS = 256


class Model(NamedTuple):
    """A named model: convolution × degree weighting × layer fusion."""

    label: str
    colour: str  # from the Okabe-Ito palette, which colour-blind readers can tell apart
    summary: str
    layer: str  # "module:Class" in mdw.models
    degree_weights: bool = False
    reads: Literal["last", "all", "fused"] = "last"  # which layers the prediction is made from
    cost: float = 1.0  # the time of one layer, as a multiple of GIN's
    options: tuple[str, ...] = ()  # settings handed to the layer's constructor


GIN = Model("GIN", "#0072B2", "Sums neighbours, reads every layer.", "gin:GINLayer", reads="all")
MODELS = {
    "gcn": Model(
        "GCN", "#009E73", "Averages neighbours, reads the last layer.", "gcn:GCNLayer", cost=0.5
    ),
    "gin": GIN,
    "mdw-gcn": GIN._replace(
        label="MDW-GCN",
        colour="#D55E00",
        summary="GIN with degree weights and cosine fusion.",
        degree_weights=True,
        reads="fused",
        cost=1.3,
    ),
    "d-gcn": GIN._replace(
        label="D-GCN", colour="#E69F00", summary="GIN with degree weights.", degree_weights=True
    ),
    "a-gcn": GIN._replace(
        label="A-GCN", colour="#CC79A7", summary="GIN with cosine fusion.", reads="fused", cost=1.25
    ),
}
MAIN_MODELS = ("gcn", "gin", "mdw-gcn")
DEPTHS = (1, 2, 3, 5, 8)


def setting(default: Any, title: str, description: str, **bounds: Any) -> Any:
    return Field(default, title=title, description=description, **bounds)


class Settings(BaseModel):
    """All that decides a run's result, besides its data."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    model: str = setting("mdw-gcn", "Model", "The model to train.")
    layers: int = setting(5, "Layers", "Rounds of message passing.", ge=1, le=64)
    hidden: int = setting(32, "Width", "Numbers in each node's state.", ge=1, le=1024)
    epochs: int = setting(50, "Epochs", "Passes over the training data.", ge=1, le=5000)
    folds: int = setting(
        10, "Folds", "Cross-validation folds; 1 is a quick single split.", ge=1, le=100
    )
    seed: int = setting(0, "Seed", "Fixes the folds and the training.", ge=0, le=10**9)
    batch_size: int = setting(64, "Batch size", "Most graphs in one step.", ge=2, le=8192)
    learning_rate: float = setting(0.01, "Learning rate", "Adam's first step size.", ge=1e-6, le=1)
    dropout: float = setting(0.5, "Dropout", "Share of values hidden in training.", ge=0, le=0.95)
    weight_decay: float = setting(0.0, "Weight decay", "Pulls weights towards zero.", ge=0, le=1)
    features: Literal["auto", "labels", "attributes", "both", "degree", "constant"] = setting(
        "auto", "Node features", "auto takes node labels, else attributes, else degrees."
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
        matters = {
            "input_head": self.spec.reads != "last",
            "weight_form": self.spec.degree_weights,
            "fusion_form": self.spec.reads == "fused",
            "readout": self.readout != self.usual_readout,
        }
        return {name for name, used in matters.items() if not used}

    @property
    def usual_readout(self) -> str:
        return "mean" if self.spec.reads == "last" else "sum"

    def but(self, **changes: Any) -> "Settings":
        return make_settings(**(self.model_dump() | changes))


def make_settings(**values: Any) -> Settings:
    """Validated settings. Ignored ones go back to their default, so equal requests are equal."""
    try:
        given = Settings(**values)
    except ValidationError as error:
        first = error.errors()[0]
        name, reason = first["loc"][0], first["msg"].removeprefix("Value error, ")
        if first["type"] == "extra_forbidden":
            raise MDWError(f"There is no setting called {name}.") from None
        raise MDWError(f"{name} can't be {first['input']!r}: {reason}.") from None
    return Settings(**given.model_dump(exclude=given.ignored()))


def choices(name: str) -> tuple[str, ...]:
    """The values a setting may take, or nothing if it is a number or a switch."""
    return tuple(MODELS) if name == "model" else get_args(Settings.model_fields[name].annotation)


def bounds(name: str) -> tuple[float, float]:
    low, high = Settings.model_fields[name].metadata
    return low.ge, high.le
