"""The saved page and the print figures hold the forward pass's own numbers."""

import json
from copy import deepcopy
from dataclasses import replace
from html import unescape

import numpy as np
import pytest
from matplotlib.figure import Figure

import mdw
from mdw.api.exporting import exported
from mdw.comparison.comparison import compare_runs
from mdw.figures import printed
from mdw.figures.computation import computation
from mdw.figures.printed_inside import inside_figures
from mdw.inspection.highlights import highlights_of
from mdw.inspection.scene import scenes_of
from mdw.inspection.selection import fold_of
from mdw.store.models import fold_network
from tests.samples import with_edges, with_numbers


def data_in(page):
    return json.loads(page.split('id="data">')[1].split("</script>")[0])


def test_the_saved_page_has_every_layer_and_epoch(cli, train, mutag, tmp_path):
    name = "</script><img src=x>"
    run = train(mutag.with_names(graphs=[name] * len(mutag)))
    cli("inspect", run.id, "--html", tmp_path / "a.html", "--graph", 7, "--graph", 2)
    page = (tmp_path / "a.html").read_text("utf-8")
    graphs = data_in(page)["graphs"]
    assert name not in page
    assert [g["title"] for g in graphs] == [f"Graph {g}: {name}" for g in (7, 2)]
    frames = graphs[0]["whole"]["runs"][0]["frames"]
    assert [frame["epoch"] for frame in frames] == [0, 1, 2, 3, None]
    importance = mdw.inspect_graph(run, 7).importance @ [-1, 1]
    for frame in frames:
        seen = fold_network(run, fold_of(run, 7)[0], frame["epoch"]).trace(mutag.graph(7))
        lead = seen.contributions[..., 1] - seen.contributions[..., 0]
        layers = frame["layers"]
        np.testing.assert_allclose(layers["fusion"][1:], seen.fusion, rtol=1e-4)
        np.testing.assert_allclose(layers["state"][1:], np.linalg.norm(seen.states, axis=2), 1e-4)
        np.testing.assert_allclose(layers["contribution"], lead, rtol=1e-4)
        np.testing.assert_allclose(frame["readout"], importance, rtol=1e-4)
        shares = [bar["share"] for bar in frame["bars"]]
        np.testing.assert_allclose(shares, seen.probabilities, atol=1e-4)
    assert "0 to 187" in cli("inspect", run.id, "--html", "b.html", "--graph", 188, fails=True)
    baseline = train(mutag, model="size").id
    assert "not a neural network" in cli("inspect", baseline, "--html", "b.html", fails=True)


def test_a_scale_spans_the_runs_values_and_is_the_same_for_all_graphs(train, mutag):
    run = train(mutag, layers=5)
    a, b = (
        computation([scene.timeline()])["runs"][0]["scales"]["fusion"]
        for scene in scenes_of(run, [0, 99])
    )
    values = np.hstack([mdw.inspect_graph(run, g).fusion for g in range(0, 188, 5)])
    assert a == b
    assert values.min() - 0.1 < a["low"] < a["high"] < values.max() + 0.1
    assert ((a["low"] <= values) & (values <= a["high"])).mean() > 0.9


def test_a_removed_node_is_hidden_and_has_no_value(train, mutag):
    [scene] = scenes_of(train(mutag), [0])
    whole = computation([replace(scene, edits=["drop-5"]).timeline()])
    assert [node["id"] for node in whole["drawing"]["nodes"] if node["hidden"]] == [5]
    assert whole["runs"][0]["frames"][-1]["layers"]["fusion"][1][5] is None


@pytest.mark.parametrize("task", ["graph", "node", "link"])
def test_a_notebook_gets_the_drawing_and_a_paper_its_figures(train, task):
    data = mdw.load_dataset("generated-hubs" if task == "graph" else "karate")
    run = train(with_edges(with_numbers(data)), task=task, folds=1)
    drawn = data_in(unescape(mdw.inspect_graph(run, 0)._repr_html_()))
    assert len(drawn["graphs"][0]["whole"]["drawing"]["nodes"]) == data.sizes[0]
    figures = {name: (plot, height) for name, plot, height in inside_figures(highlights_of(run))}
    learned = ["substructures"] if task == "graph" else []
    assert list(figures) == ["drawing", "fusion", "degree-weights", *learned]
    for figure in figures.values():
        assert b"MDW-GCN" in printed.render(*figure)["svg"]
    figures["fusion"][0](axes := Figure().subplots())
    graph = run.split(0).test[0] if task == "graph" else 0
    np.testing.assert_allclose(
        axes.collections[0].get_array(), mdw.inspect_graph(run, graph).fusion
    )


def test_dollar_signs_in_names_are_printed_as_they_are(train, hubs):
    name = r"$\oops_^$"
    for data in (
        replace(hubs, classes=[name, "b"]),
        with_numbers(hubs).with_names(targets=[name]),
    ):
        run = train(replace(data, name=name), folds=1, layers=1)
        figures = {
            key: file for key, file in exported(compare_runs([run])).items() if key.endswith(".svg")
        }
        assert len(figures) == 5  # the scores, the drawing, the two ideas and the substructures
        for key, file in figures.items():
            assert name.encode() in file, key


def test_an_export_draws_the_chosen_graph(cli, train, hubs, tmp_path):
    run = train(hubs, folds=1, layers=1)
    cli("export", run.id, "--out", tmp_path / "a", "--graph", 17)
    assert "graph 17" in next(tmp_path.glob("a/figures/*degree-weights.svg")).read_text()
    assert "0 to 199" in cli("export", run.id, "--out", tmp_path / "b", "--graph", 200, fails=True)


def test_a_dead_layer_is_marked_but_a_narrow_one_is_not(train, hubs):
    [scene] = scenes_of(train(hubs), [0])
    timeline, model = scene.timeline(), scene.model._replace(network=deepcopy(scene.model.network))
    model.network.layers[1].norm2.bias -= 1e6
    timeline.seen[None] = model.trace(scene.graph)
    assert computation([timeline])["runs"][0]["frames"][-1]["dead"] == [False, True]
    narrow = train(mdw.load_dataset("karate"), model="gcn", task="node", folds=1, hidden=64)
    assert mdw.inspect_graph(narrow).dead == [False, False]
