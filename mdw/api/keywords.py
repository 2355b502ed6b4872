"""The keywords of train, compare and depth, for editors. A test holds them to the flags."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Literal, TypedDict

from pandas import DataFrame

from mdw.config.settings import MetricName


class Keywords(TypedDict, total=False):
    # Settings, besides the model and its layers.
    task: Literal["graph", "node", "link"]
    metric: MetricName
    hidden: int
    epochs: int
    folds: int
    seed: int
    batch_size: int
    learning_rate: float
    dropout: float
    weight_decay: float
    features: Literal["auto", "labels", "attributes", "both", "degree", "constant", "identity"]
    descriptors: bool
    edge_types: bool
    edge_weights: bool
    readout: Literal["auto", "sum", "mean", "max"]
    input_head: bool
    norm: Literal["auto", "batch", "none"]
    residual: bool
    degree_power: float
    degree_weight: str | Callable
    weight_form: Literal["linear", "log"]
    similarity: str | Callable
    fusion_form: Literal["cosine", "softmax"]
    heads: int
    embedding: int
    tune: bool
    grid: str | Sequence[str] | Mapping[str, Sequence[float]]
    engine: Literal["auto", "compiled", "torch"]
    split: Literal["auto", "stratified", "duplicates", "group", "scaffold", "given"]

    # How to read a file.
    target: str | Sequence[str]
    target_kind: Literal["class", "number"]
    threshold: float
    smiles_column: str
    edge_from: str
    edge_to: str
    edge_weight: str
    edge_type: str
    graph_id: str
    node_id: str
    node_type: str
    group: str
    split_column: str | Sequence[str]
    relation_column: str
    unit: str
    bipartite: bool
    ignore: str | Sequence[str]
    keep: str | Sequence[str]
    header: bool
    separator: str
    decimal: Literal[".", ","]
    encoding: str
    nodes: str | Path | DataFrame
    graphs: str | Path | DataFrame
    splits: str | Path

    # Where to train.
    device: Literal["auto", "cpu", "cuda", "mps"]
    workers: int | None
    scheduler: str | None
    progress: bool  # by default, a bar is shown in a terminal or a notebook


class KeywordsWithLayers(Keywords, total=False):
    layers: int
