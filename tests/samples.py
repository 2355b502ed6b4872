"""Generated variants of any dataset, with the other kinds of target and with edge features."""

from dataclasses import replace

import numpy as np


def counts(dataset):
    """Something that a model can learn about each graph or node."""
    if dataset.is_network:
        return dataset.degrees.astype(float)
    return np.add.reduceat(dataset.degrees == 1, dataset.node_starts[:-1]).astype(float)


def with_columns(dataset, kind, values, blanks):
    values = values.astype(float)
    hidden = np.random.RandomState(1).rand(*values.shape) < blanks
    hidden[:, 0] &= ~hidden.all(axis=1)
    values[hidden] = np.nan
    names = [f"target {i + 1}" for i in range(values.shape[1])]
    return (
        replace(
            dataset, name=f"{dataset.name} ({kind})", targets=values, classes=[], target_kind=kind
        )
        .with_names(classes={}, targets=names)
        .with_origin(source="")
    )


def with_numbers(dataset, columns=1, blanks=0.0):
    noise = np.random.RandomState(0).randn(len(dataset.targets), columns)
    values = (counts(dataset)[:, None] + noise) * 10.0 ** np.arange(columns) - 3
    return with_columns(dataset, "number", values, blanks)


def with_yes_no(dataset, columns=3, blanks=0.2):
    cuts = np.quantile(counts(dataset), np.linspace(0.3, 0.7, columns))
    return with_columns(dataset, "yes/no", counts(dataset)[:, None] > cuts, blanks)


def with_edges(dataset, types=True, weights=True):
    random, edges = np.random.RandomState(0), len(dataset.edges)
    return replace(
        dataset,
        edge_labels=random.randint(3, size=edges).astype(np.int32) if types else None,
        edge_types=["single", "double", "aromatic"] if types else [],
        edge_weights=random.uniform(0.2, 3, edges).astype(np.float32) if weights else None,
    ).with_origin(source="")
