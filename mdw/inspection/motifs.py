"""What a model has learned: the neighbourhoods that move its outputs, or switch a unit on.

After l rounds of WL, two nodes share a colour if all within l steps looks the same from them. So
grouping nodes by colour lists every kind of neighbourhood that layer l can see.
"""

from copy import deepcopy
from itertools import islice

import numpy as np
import pandas as pd
import torch

from mdw.datasets.dataset import Dataset
from mdw.datasets.refinement import colours_of, neighbour_lists, on_entries, refine
from mdw.engines.pytorch.fitted import FittedNetwork
from mdw.inspection.results import SHOWN, Motif, Motifs
from mdw.store.models import fold_network
from mdw.store.run import Run
from mdw.tasks.encoding import Encoding
from mdw.tasks.targets import Contrast

MAX_GRAPHS = 5000


def wl_colours(dataset: Dataset, encoding: Encoding, rounds: int) -> np.ndarray:
    """From the node types or degrees, and the edge types, that the model is given."""
    start = [
        dataset.node_labels if encoding.types else None,
        dataset.degrees if encoding.degrees else None,
        dataset.charges() if encoding.descriptors else None,
    ]
    kinds = None
    if encoding.edge_types and dataset.edge_labels is not None:
        kinds = on_entries(dataset.edges, dataset.node_count, dataset.edge_labels)
    entries = neighbour_lists(dataset.edges, dataset.node_count)
    each_round = refine(colours_of(start, dataset.node_count), *entries, kinds)
    return next(islice(each_round, rounds, None))


def nodes_of(dataset: Dataset, graphs: np.ndarray) -> np.ndarray:
    """The nodes of these graphs, in the dataset's order."""
    return np.flatnonzero(np.isin(dataset.graph_of_node, graphs))


def at_most(graphs: np.ndarray, count: int) -> np.ndarray:
    return np.sort(np.random.RandomState(0).permutation(graphs)[:count])


def decisive_motifs(run: Run, layer: int, contrast: Contrast, epoch: int | None = None) -> Motifs:
    """The motifs that move the outputs most, each graph seen by the fold that held it out.

    They rank by mean contribution × √graphs. By the mean alone, a freak hub that is in a few
    graphs would beat what decides most of them.
    A model that reads only its last layer has that layer's contributions, whatever the radius.
    """
    data, folds, tables = run.dataset, run.finished(), []
    for fold, scores in folds.items():
        model = fold_network(run, fold, epoch if epoch in scores.stored_epochs else None)
        if layer > model.settings.layers:
            continue
        read = layer if model.settings.reads_all else -1
        test = at_most(run.split(fold).test, MAX_GRAPHS // len(folds))
        parts = [model.contributions(trace)[read] for _, trace in model.passes(data, test)]
        values = np.concatenate(parts) @ contrast.weights
        tables.append(pd.DataFrame({"node": nodes_of(data, test), "value": values, "fold": fold}))
    return ranked(data, pd.concat(tables), wl_colours(data, model.encoding, layer), SHOWN, 0.5)


def switching_on(model: FittedNetwork, data: Dataset, layer: int, unit: int, inner: bool) -> Motifs:
    """The motifs with the highest mean in one unit. No target is used, so all graphs count."""
    graphs = at_most(np.arange(len(data)), MAX_GRAPHS)
    values = unit_values(model, data, graphs, layer, unit, inner)
    table = pd.DataFrame({"node": nodes_of(data, graphs), "value": values, "fold": 0})
    return ranked(data, table, wl_colours(data, model.encoding, layer), 2 * SHOWN, 0)


def unit_values(
    model: FittedNetwork, data: Dataset, graphs: np.ndarray, layer: int, unit: int, inner: bool
) -> np.ndarray:
    """A unit of the layer's state, or an inner one: what goes into its MLP's second Linear."""
    if not inner:
        states = [trace.stack.states[layer - 1][:, unit] for _, trace in model.passes(data, graphs)]
        return torch.cat(states).numpy()
    heard: list[torch.Tensor] = []
    model = model._replace(network=deepcopy(model.network))  # other threads use the cached one
    second = model.network.layers[layer - 1].linear2
    second.register_forward_pre_hook(lambda _, given: heard.append(given[0][:, unit]))
    list(model.passes(data, graphs))
    return torch.cat(heard).numpy()


def ranked(
    data: Dataset, table: pd.DataFrame, colours: np.ndarray, shown: int, power: float
) -> Motifs:
    """`table` has a node, its value and its fold in each row. The rank is mean × graphs^power."""
    table = table.assign(colour=colours[table.node], graph=data.graph_of_node[table.node])
    searched = table.graph.nunique()
    least = int(np.clip(searched // 30, 2, 10))  # a rarer one's mean says little about the model
    groups = table.groupby("colour")
    means, graphs = groups.value.mean(), groups.graph.nunique()
    ranks = (means * graphs**power)[graphs >= least]

    def motif(colour: int) -> Motif:
        rows, sign = groups.get_group(colour), np.sign(means[colour])
        by_fold = np.sign(rows.groupby("fold").value.mean())
        rows = rows.sort_values("value", ascending=sign < 0, kind="stable").drop_duplicates("node")
        places = np.column_stack([rows.graph, rows.node - data.node_starts[rows.graph]])
        return Motif(float(means[colour]), places, len(by_fold), int((by_fold == sign).sum()))

    high, low = ranks[ranks > 0].nlargest(shown), ranks[ranks < 0].nsmallest(shown)
    return Motifs(list(map(motif, high.index)), list(map(motif, low.index)), searched, least)
