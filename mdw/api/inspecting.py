"""Looking inside a trained model."""

from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from mdw.api.runs import Run, load_run
from mdw.config.limits import MAX_SAVED_GRAPHS
from mdw.engines.inspection import Inspection
from mdw.errors import MDWError
from mdw.figures.offline import inspection_page, notebook_view
from mdw.inspection.edits import apply_edits, look_at_edited
from mdw.inspection.importance import Importance
from mdw.inspection.scene import Scene, scenes_of
from mdw.inspection.selection import fold_of, network_seen_by, usual_items
from mdw.store.models import fold_model, fold_network


class GraphInspection(Inspection):
    """An inspection with its tables, which shows itself in a notebook."""

    explain: Callable[[], Importance]  # put off until it is asked for, since it costs the most

    @classmethod
    def of(cls, seen: Inspection, explain: Callable[[], Importance]) -> "GraphInspection":
        inspection = cls(*seen)
        inspection.explain = explain
        return inspection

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
    def nodes(self) -> pd.DataFrame:
        """A row for each node: its type, degree, degree weight and fusion coefficients."""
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
    def parts(self) -> pd.DataFrame:
        """The contributions: a row for each layer (0 is the input) and node, a column an output."""
        layers, nodes, width = self.contributions.shape
        rows = pd.MultiIndex.from_product([range(layers), range(nodes)], names=["layer", "node"])
        return pd.DataFrame(self.contributions.reshape(-1, width), rows, self.output_names)

    def _repr_html_(self) -> str:
        return notebook_view(self)


def inspect_graph(
    run: Run | str,
    graph: int = 0,
    *,
    node: int | None = None,
    epoch: int | None = None,
    edits: Sequence[str] = (),
) -> GraphInspection:
    """See what a run computes on one of its graphs, in the fold that held it out.

    Parameters:
        run: A run or its id. A network is seen by its first fold.
        graph: Its number in the run's dataset.
        node: In a network, the node whose outputs `importance` explains.
        epoch: One of the stored epochs, in place of the one that validation chose.
        edits: Changes to make first, such as "cut-3-4", "join-3-4" or "drop-3".

    Returns: The importance, states, coefficients and contributions, as arrays and as frames.

    >>> mdw.inspect_graph(run, 0).fusion.shape == (2, run.dataset.sizes[0])
    True
    """
    run = load_run(run)
    fold = fold_of(run, graph)[0] if run.settings.task == "graph" else 0
    scene = Scene(run.dataset, graph, node, run, epoch=epoch, edits=list(edits))
    if edits and run.dataset.is_network:
        raise MDWError("Only a graph can be edited, and this run is on one network.")
    classical = not run.settings.spec.layer and epoch is None and not run.dataset.is_network
    model = fold_model(run, fold) if classical else fold_network(run, fold, epoch)
    edited = apply_edits(network_seen_by(run, fold).graph(graph), scene.edits)
    return GraphInspection.of(look_at_edited(model, edited), lambda: scene.importance)


def save_inspection(
    run: Run | str, path: str | Path, graphs: Sequence[int] = (), target: str | None = None
) -> list[int]:
    """Write all layers, epochs and node values of some graphs as one page that works offline.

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
    names = run.target.questions
    if target and target not in names:
        raise MDWError(f"This run has no target {target!r}. It has {', '.join(names) or 'one'}.")
    run.whole_summary()  # an unfinished run says so
    items = list(dict.fromkeys(graphs)) or usual_items(run)
    page = offline_page(scenes_of(run, items, names.index(target) if target else 0))
    Path(path).expanduser().write_text(page, encoding="utf-8")
    return items


def offline_page(scenes: list[Scene], choice: dict[str, Any] | None = None) -> str:
    if len(scenes) > MAX_SAVED_GRAPHS:
        raise MDWError(f"One file takes 1 to {MAX_SAVED_GRAPHS} graphs, not {len(scenes)}.")
    return inspection_page([scene.timeline() for scene in scenes], choice)
