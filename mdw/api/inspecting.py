"""Looking inside a trained model."""

from collections.abc import Callable, Sequence
from functools import cached_property, partial
from numbers import Integral
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from mdw.api.predicting import open_model
from mdw.api.runs import Run, describe, load_run
from mdw.config.limits import MAX_SAVED_GRAPHS
from mdw.engines.fitted import FittedModel
from mdw.engines.inspection import Inspection
from mdw.errors import MDWError
from mdw.inspection.edits import apply_edits, look_at_edited
from mdw.inspection.importance import importance
from mdw.inspection.results import Importance, adding_up
from mdw.inspection.scene import Scene, scenes_of
from mdw.inspection.selection import usual_items
from mdw.inspection.single_pass import single_pass
from mdw.prediction.alignment import aligned
from mdw.prediction.new_graphs import read_new
from mdw.prediction.predictor import Predictor, predictor_of
from mdw.store.models import fold_model
from mdw.tasks.targets import Target

# torch, pandas and the figures are imported where they are used: together they take seconds.
if TYPE_CHECKING:
    import pandas as pd
    from torch import nn


class GraphInspection(Inspection):
    """An inspection with its tables, which shows itself in a notebook."""

    explain: Callable[[], Importance]  # put off until it is asked for, since it costs the most
    title: str
    node: int | None
    model: FittedModel  # whose layers these are
    fuses: bool  # or is `fusion` only the cosines, which the model doesn't use?

    @cached_property
    def module(self) -> "nn.Module | None":
        return getattr(self.model, "network", None)

    @cached_property
    def explanation(self) -> Importance:
        return self.explain()

    @property
    def importance(self) -> np.ndarray:
        """[N, C] each node's Shapley value. With the baseline they add up to `mean_outputs`."""
        return self.explanation.values

    @property
    def importance_sd(self) -> np.ndarray:
        """[N, C] its standard deviation over the fold models."""
        return self.explanation.sd

    @property
    def baseline(self) -> np.ndarray:
        """[C] the outputs with every node absent."""
        return self.explanation.baseline

    @property
    def mean_outputs(self) -> np.ndarray:
        """[C] over all fold models, where `outputs` are one fold's."""
        return self.explanation.outputs

    @property
    def nodes(self) -> "pd.DataFrame":
        """A row for each node: its type, degree, degree weight and fusion coefficients."""
        import pandas as pd

        table = pd.DataFrame({"type": self.graph.shown_types(), "degree": self.graph.degrees})
        if self.graph.names.nodes:
            table.insert(0, "name", self.graph.names.nodes)
        if self.degree_weights is not None:
            table["degree_weight"] = self.degree_weights
        fusion = {
            f"fusion_{k}": c for k, c in enumerate([] if self.fusion is None else self.fusion, 1)
        }
        return table.assign(**fusion).rename_axis("node")

    @property
    def parts(self) -> "pd.DataFrame":
        """The contributions: a row for each layer (0 is the input) and node, a column an output."""
        import pandas as pd

        layers, nodes, width = self.contributions.shape
        rows = pd.MultiIndex.from_product([range(layers), range(nodes)], names=["layer", "node"])
        return pd.DataFrame(self.contributions.reshape(-1, width), rows, self.output_names)

    @property
    def weights(self) -> dict[str, np.ndarray]:
        """Copies of the learned parameters, by their names in the module."""
        named = self.module.named_parameters() if self.module else ()
        return {name: weight.detach().cpu().numpy().copy() for name, weight in named}

    def page(self, target: str | None = None) -> str:
        """As HTML that needs no server and no network."""
        from mdw.figures.offline import single_page

        column, found, about = column_of(self.target, target), None, ""
        try:
            found = self.explanation
        except MDWError as error:  # the layers are worth seeing all the same
            about = str(error)
        timeline = single_pass(self, self.node, column, found)
        if found and (contrast := timeline.contrast):
            about = adding_up(found, contrast)
        return single_page(timeline, self.title, about, self.fuses)

    def save(self, path: str | Path, target: str | None = None) -> None:
        """Write what a notebook shows as one file that works offline."""
        Path(path).expanduser().write_text(self.page(target), encoding="utf-8")

    def _repr_html_(self) -> str:
        from mdw.figures.offline import framed

        return framed(self.page())


def inspect_graph(
    model: "Run | str | Path | nn.Module",
    graph: Any = 0,
    *,
    node: int | None = None,
    epoch: int | None = None,
    edits: Sequence[str] = (),
    same_codes: bool = False,
) -> GraphInspection:
    """See what a model computes on one graph.

    Parameters:
        model: A run, its id, a model file, or any torch module that takes PyG's usual arguments.
        graph: A SMILES, a networkx graph or a PyG Data, which goes through all fold models. Or its
            number in a run's dataset, which goes through the fold that held it out.
        node: In a network, the node whose outputs `importance` explains.
        epoch: One of a run's stored epochs, in place of the one that validation chose.
        edits: Changes to make first to a run's graph, such as "cut-3-4", "join-3-4" or "drop-3".
        same_codes: As for `predict`.

    Returns: These fields, for K layers, N nodes, the width H and C outputs. In a network, outputs
        and predictions have a row for each node. `save(path)` writes them as an offline page.

        - `outputs`, `logits` [C]: logits, or numbers in the target's units.
        - `predictions` [C]: probabilities or numbers. `probabilities` is None for numbers, and
          for links, whose outputs are the nodes' embeddings.
        - `importance`, `importance_sd` [N, C]: the Shapley values' mean and SD over the folds.
        - `baseline`, `mean_outputs` [C]: the folds' mean outputs with no node, and with all.
        - `contributions` [1 + K, N, C], `bias` [C]: the outputs' terms, the input's first.
        - `states` [K, N, H], `degree_weights` [N], `fusion` [K, N]: the last two may be None.
        - `attention`, K of [entries, heads], and each entry's receiver and sender in `entries`.
        - `weights`: the learned parameters by name.
        - `nodes`, `parts`: frames of the nodes, and of the contributions.

    A new graph is read as `predict` reads it. Its outputs are the folds' mean, and its layers are
    those of fold 0. A model file or a module has no dataset, so an absent node takes this graph's
    mean features, and importance differs from the run's. If a module's `x` holds whole numbers,
    which have no mean, the node is only cut out.

    A module runs in evaluation mode, and is left as it was. It gets the fields of the Data that
    its `forward` names, or the whole Data if it takes only one, and must return one tensor. A
    SMILES or a networkx graph goes through PyG's converters. Its states are what each
    MessagePassing layer returns, its `fusion` has the cosines whether or not it uses them, and it
    has no contributions.

    >>> mdw.inspect_graph(run, 0).fusion.shape == (2, run.dataset.sizes[0])
    True
    """
    opened: Any = model if hasattr(model, "named_parameters") else open_model(model)
    if isinstance(opened, Run) and isinstance(graph, Integral):
        return of_own_graph(
            Scene(opened.dataset, int(graph), node, opened, epoch=epoch, edits=list(edits))
        )
    if edits or epoch is not None:
        raise MDWError("epoch and edits go with a run and the number of one of its graphs.")
    if isinstance(opened, Run | Predictor):
        return of_new_graph(opened, graph, same_codes)
    return of_module(opened, graph, node)


def inspection(
    seen: Inspection,
    explain: Callable[[], Importance],
    title: str,
    model: FittedModel,
    node: int | None = None,
) -> GraphInspection:
    found = GraphInspection(*seen)
    if node is not None and not 0 <= node < seen.graph.node_count:
        raise MDWError(f"This graph has nodes 0 to {seen.graph.node_count - 1}, not {node}.")
    found.explain, found.title, found.model, found.node = explain, title, model, node
    found.fuses = seen.fusion is not None
    return found


def of_own_graph(scene: Scene) -> GraphInspection:
    run, data = scene.run, scene.dataset
    assert run
    if scene.edits and data.is_network:
        raise MDWError("Only a graph can be edited, and this run is on one network.")
    fold = scene.fold  # of a network: the first, or the one that held the node out
    if data.is_network and not run.settings.spec.layer:
        raise MDWError(scene.obstacle)
    model = fold_model(run, fold, scene.epoch)
    title = f"{describe(run)} on {data.name}" + f", graph {scene.index}" * (not data.is_network)
    seen = look_at_edited(model, scene.edited)
    return inspection(seen, lambda: scene.importance, title, model, scene.node)


def of_new_graph(source: Run | Predictor, given: Any, same_codes: bool) -> GraphInspection:
    if isinstance(given, Integral):
        raise MDWError("A model file holds no graphs. Give a SMILES, a networkx graph or a Data.")
    model = predictor_of(source) if isinstance(source, Run) else source
    graph = aligned(model.vocabulary, read_new([given], model.reading()), same_codes)
    if len(graph) != 1:
        raise MDWError("Give one graph.")
    average = source.dataset if isinstance(source, Run) else None
    seen = look_at_edited(model, apply_edits(graph, []))
    title = f"{model.settings.spec.label} on {given if isinstance(given, str) else 'a new graph'}"
    explain = partial(importance, model, graph, average=average)
    return inspection(seen, explain, title, model.members[0])


def of_module(module: "nn.Module", graph: Any, node: int | None) -> GraphInspection:
    from mdw.engines.pytorch.user_module import UserModule

    model = UserModule(module, graph)

    def explain() -> Importance:
        if model.graph.is_network and node is None:
            raise MDWError("Each node has outputs of its own. For importance, give one as node=.")
        return importance(model, model.graph, node if model.graph.is_network else None)

    found = inspection(model.trace(model.graph), explain, model.name, model, node)
    found.module, found.fuses = module, model.fuses
    return found


def column_of(target: Target, name: str | None) -> int:
    names = target.questions
    if name and name not in names:
        raise MDWError(f"This model has no target {name!r}. It has {', '.join(names) or 'one'}.")
    return names.index(name) if name else 0


def save_inspection(
    run: Run | str, path: str | Path, graphs: Sequence[int] = (), target: str | None = None
) -> list[int]:
    """Write all layers, epochs and node values of some graphs as one page that works offline.

    It holds up to 50 graphs with their names, and its values have five digits.

    Parameters:
        run: A finished run or its id.
        path: The HTML file.
        graphs: Their numbers, or in a network nodes'. Left out, a few are chosen.
        target: Which of several targets to show.

    Returns: The numbers of the graphs in the file.

    >>> mdw.save_inspection(run, "inside.html", [0, 7])
    [0, 7]
    """
    run = load_run(run)
    column = column_of(run.target, target)
    run.whole_summary()  # an unfinished run says so
    items = list(dict.fromkeys(graphs)) or usual_items(run)
    page = offline_page(scenes_of(run, items, column))
    Path(path).expanduser().write_text(page, encoding="utf-8")
    return items


def offline_page(scenes: list[Scene], choice: dict[str, Any] | None = None) -> str:
    from mdw.figures.offline import inspection_page

    if len(scenes) > MAX_SAVED_GRAPHS:
        raise MDWError(f"One file takes 1 to {MAX_SAVED_GRAPHS} graphs, not {len(scenes)}.")
    timelines = [scene.timeline(explained=scene.task == "graph") for scene in scenes]
    return inspection_page(timelines, choice)
