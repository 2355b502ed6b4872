"""The library's keywords, for editors. `make keywords` writes them."""
# fmt: off
# ruff: noqa: E501

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, TypedDict


class Keywords(TypedDict, total=False):
    task: Literal['graph', 'node', 'link']
    metric: Literal['auto', 'accuracy', 'balanced_accuracy', 'macro_f1', 'roc_auc', 'average_precision', 'log_loss', 'rmse', 'mae', 'r2']
    hidden: int
    epochs: int
    folds: int
    seed: int
    batch_size: int
    learning_rate: float
    dropout: float
    weight_decay: float
    features: Literal['auto', 'labels', 'attributes', 'both', 'degree', 'constant', 'identity']
    descriptors: bool
    edge_types: bool
    edge_weights: bool
    readout: Literal['auto', 'sum', 'mean', 'max']
    input_head: bool
    norm: Literal['auto', 'batch', 'none']
    residual: bool
    degree_power: float
    degree_weight: str | Callable
    weight_form: Literal['linear', 'log']
    similarity: str | Callable
    fusion_form: Literal['cosine', 'softmax']
    heads: int
    embedding: int
    tune: bool
    grid: str | Sequence[str] | Mapping[str, Sequence[float]]
    engine: Literal['auto', 'compiled', 'torch']
    split: Literal['auto', 'stratified', 'duplicates', 'group', 'scaffold', 'given']
    target: str | Sequence[str]
    target_kind: Literal['class', 'number']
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
    decimal: Literal['.', ',']
    encoding: str
    nodes: Any
    graphs: Any
    splits: str | Path
    device: Literal['auto', 'cpu', 'cuda', 'mps']
    workers: int | None
    scheduler: str | None
    progress: bool


class KeywordsWithLayers(Keywords, total=False):
    layers: int
