"""The experiments that test the paper: which models meet on which datasets, in what order."""

from collections.abc import Collection, Iterable, Mapping
from itertools import product
from typing import Any, NamedTuple

from mdw.config.models import MAIN_MODELS, MODELS
from mdw.datasets.dataset import Dataset
from mdw.experiments.plan import Plan
from mdw.experiments.spec import resolve
from mdw.paper.causes import CAUSES

# MDW's defaults may be chosen on the development sets only. Each list has its small sets first.
DEVELOPMENT = (
    *("Cuneiform", "BZR", "COIL-RAG", "Fingerprint", "ENZYMES"),
    *("AIDS", "DHFR", "MSRC_21", "Mutagenicity", "DBLP_v1"),
)
CONFIRMATION = (
    *("MUTAG", "PTC_MR", "PTC", "Letter-high", "COX2"),
    *("IMDB-BINARY", "IMDB-MULTI", "PROTEINS", "NCI1", "Tox21_AHR"),
)
SUITE: tuple[str, ...] = (*CONFIRMATION, *DEVELOPMENT)  # PTC and PTC_MR count once
DOWNLOADS = tuple(name for name in SUITE if name != "PTC")
PAPER_SETS = ("MUTAG", "PTC", "PTC_MR", "PROTEINS", "IMDB-BINARY")
SMALL_SETS = (
    *("MUTAG", "PTC_MR", "Letter-high", "COX2", "IMDB-BINARY"),
    *("Cuneiform", "BZR", "Fingerprint", "ENZYMES", "DHFR"),
)
# WL's time grows with the square of the graphs, and it can't read a node's attributes.
WL_SETS = ("COX2", "IMDB-MULTI", "Cuneiform", "BZR", "ENZYMES", "DHFR", "MSRC_21")
PTC_HELP = (
    "PTC is the 19-label set that the paper describes, and is not in the TU collection. Put "
    "PTC.txt from github.com/muhanzhang/pytorch_DGCNN in the datasets folder to include it."
)

SHARED: dict[str, Any] = {"metric": "accuracy"}  # so that gaps can be compared across datasets
AS_THE_PAPER = {"descriptors": False, "edge_types": False, "edge_weights": False}
SEEDS = (0, 1, 2)
DEPTHS = (1, 2, 5, 8, 16)
DEPTH_SETS = ("PROTEINS", "NCI1", "DHFR")


class Variant(NamedTuple):
    name: str
    model: str
    changes: Mapping[str, Any] = {}


ABLATION = ("gin", "d-gcn", "a-gcn", "mdw-gcn")
RIVALS = ("gcn", "sage")
CHEAP = ("majority", "size", "counts")
TABLE_MODELS: tuple[str, ...] = (*RIVALS, "wl", *ABLATION, *CHEAP)
READINGS: dict[str, Variant] = {
    "power-minus-half": Variant("Degree power -0.5", "mdw-gcn", {"degree_power": -0.5}),
    "power-half": Variant("Degree power 0.5", "mdw-gcn", {"degree_power": 0.5}),
    "power-two": Variant("Degree power 2", "mdw-gcn", {"degree_power": 2}),
    "log": Variant("Log weights", "mdw-gcn", {"weight_form": "log"}),
    "softmax": Variant("Softmax fusion", "mdw-gcn", {"fusion_form": "softmax"}),
    "headless": Variant("MDW-GCN, no input head", "mdw-gcn", {"input_head": False}),
}
TEXTBOOK = {"textbook": Variant("GCN, no normalisation", "gcn", {"norm": "none"})}
PLAIN = {model: Variant(MODELS[model].label, model) for model in TABLE_MODELS} | READINGS | TEXTBOOK
COMMON_LINES = ("textbook", *MAIN_MODELS)
DEPTH_LINES = (*COMMON_LINES, "headless")


def at_depth(variant: str, depth: int) -> str:
    return f"{variant}@{depth}"


VARIANTS = PLAIN | {
    at_depth(key, depth): Variant(
        f"{PLAIN[key].name} at depth {depth}",
        PLAIN[key].model,
        {**PLAIN[key].changes, "layers": depth},
    )
    for key, depth in product(DEPTH_LINES, DEPTHS)
}


class Trial(NamedTuple):
    """One run of ten folds."""

    dataset: str
    variant: str
    seed: int


def trials(datasets: Iterable[str], variants: Iterable[str], seeds: Iterable[int]) -> list[Trial]:
    return [Trial(on, v, seed) for seed, on, v in product(seeds, datasets, variants)]


def depth_trials(
    datasets: Iterable[str], lines: Iterable[str], depths: Iterable[int]
) -> list[Trial]:
    return trials(datasets, [at_depth(*point) for point in product(lines, depths)], [0])


OTHER_SETS = tuple(name for name in SUITE if name not in PAPER_SETS)
# The most important first, so that a rerun that is stopped early still answers the main question.
PARTS = {
    "suite": trials(SUITE, ABLATION, SEEDS[:1]),
    "paper": trials(PAPER_SETS, TABLE_MODELS, SEEDS),
    "seeds": trials(OTHER_SETS, ABLATION, SEEDS[1:]),
    "causes": trials(CAUSES, ABLATION, [0]),
    "depth": [
        *depth_trials(["PROTEINS"], DEPTH_LINES, DEPTHS),
        *depth_trials(["DHFR"], COMMON_LINES, DEPTHS),
        *depth_trials(["NCI1"], COMMON_LINES, DEPTHS[:-1]),
        *depth_trials(["NCI1"], ["gcn"], DEPTHS[-1:]),
        # With these, the claim about depth meets enough datasets for a verdict over them.
        *depth_trials(["MUTAG", "PTC_MR", "Cuneiform", "BZR"], MAIN_MODELS, (2, 16)),
    ],
    "readings": trials(SMALL_SETS, READINGS, [0]),
    "rivals": trials(OTHER_SETS, (*RIVALS, *CHEAP), [0]) + trials(WL_SETS, ["wl"], [0]),
    "textbook": trials(PAPER_SETS, TEXTBOOK, SEEDS) + trials(OTHER_SETS, TEXTBOOK, [0]),
}
EVERY_TRIAL = list(dict.fromkeys(trial for part in PARTS.values() for trial in part))


def narrowed(
    chosen: Iterable[Trial],
    datasets: Collection[str] | None = None,
    models: Collection[str] | None = None,
    seeds: Collection[int] | None = None,
) -> list[Trial]:
    """None leaves that choice open."""
    return [
        trial
        for trial in chosen
        if (datasets is None or trial.dataset in datasets)
        and (models is None or VARIANTS[trial.variant].model in models)
        and (seeds is None or trial.seed in seeds)
    ]


def plan_paper(
    chosen: Iterable[Trial], datasets: Mapping[str, Dataset], device: str = "auto"
) -> Plan:
    """The paper's datasets get its features, and the others their catalogue defaults."""
    specs = []
    for on, key, seed in chosen:
        variant = VARIANTS[key]
        values = SHARED | (AS_THE_PAPER if on in PAPER_SETS else {}) | dict(variant.changes)
        specs.append(resolve(datasets[on], variant.model, device=device, seed=seed, **values))
    return Plan(specs)
