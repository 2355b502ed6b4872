import io
import re

import numpy as np
import pandas as pd
import pytest

import mdw
from mdw import load_dataset
from mdw.api.exporting import figure_file
from mdw.config.settings import make_settings
from mdw.inspection.ideas import switched_off
from mdw.inspection.selection import fold_of
from mdw.store.models import fold_network
from mdw.tasks.splits import TRAIN
from tests.samples import with_edges, with_numbers, with_yes_no
from tests.support import create_run
from tests.ui.reading import words

# Each part's id, its tab, and words that only it shows.
PARTS = {
    "links": ("This graph", "was not shown an edge to"),
    "layers": ("This graph", "Click a cell to select it"),
    "agreement": ("This graph", ("fold models", "One fold can't show")),
    "degree": ("This graph", "of the sum at node"),
    "node": ("This graph", ("m is the message", "not a weighted sum")),
    "why": ("Why", "All nodes' importance takes that to"),
    "what-if": ("Why", "Only the graph changes"),
    "learned": ("The whole model", ("By their nodes' importance", "No neighbourhood is common")),
    "mistakes": ("The whole model", "Held-out"),
    "dataset": ("The whole model", "lie close"),
    "fusion": ("The whole model", "after shuffling"),
    "weights": ("Weights", "on one scale for all layers"),
}
LACKING = {
    "graph": (),
    "node": ("learned", "what-if"),
    "link": ("learned", "what-if", "why", "mistakes"),
}


def open_every_tab(show, run, lacking=(), **query):
    """Each link names a part as its tab, as older links do."""
    if run.settings.model != "mdw-gcn":
        lacking = (*lacking, "agreement", "degree", "fusion")
    if run.settings.task != "link":
        lacking = (*lacking, "links")
    parts = {key: part for key, part in PARTS.items() if key not in lacking}
    for key, (_, marks) in parts.items():
        app = show("inspect", run=run.id, tab=key, **query)
        assert [tab.label for tab in app.tabs] == list(dict(parts.values()))
        assert not app.error, words(app)
        assert any(mark in words(app) for mark in np.atleast_1d(marks)), (key, words(app))
    return app


@pytest.fixture
def on_screen(monkeypatch):
    """All that the Save menu has been offered."""
    found = {}
    monkeypatch.setattr(
        "mdw.ui.inspect.saving.save_menu",
        lambda scene, listed: found.update({name: make() for name, make in listed.items()}),
    )
    return found


def test_whatever_is_on_the_screen_saves_with_its_numbers(show, train, mutag, on_screen):
    run = train(mutag)
    open_every_tab(show, run, node=14, layer=1, paint="state", epoch=0)
    show("inspect", run=run.id, tab="dataset", overview="groups", layer=1, paint="state", epoch=0)
    assert len(on_screen) >= 11
    for name, shown in on_screen.items():
        assert len(pd.read_csv(io.BytesIO(figure_file(shown, "csv")))), name
        if shown.chart or shown.drawings:
            assert shown.title.split()[0].encode() in figure_file(shown, "svg"), name
    lengths = np.linalg.norm(mdw.inspect_graph(run, 0, epoch=0).states, axis=2)
    np.testing.assert_allclose(on_screen["The large drawing"].table.value, lengths[0], 1e-4)
    np.testing.assert_allclose(on_screen["The heat map"].table.value, lengths.ravel(), 1e-4)
    assert on_screen["Confusion matrix: MDW-GCN"].table.value.sum() == len(mutag)


def test_older_links_to_a_colouring_or_a_chart_land_on_it(show, train, hubs):
    run = train(hubs)
    assert "of the sum at node" in words(show("inspect", run=run.id, paint="degree"))
    assert "Boxes hold" in words(show("inspect", run=run.id, tab="dataset", overview="groups"))


@pytest.mark.parametrize(("part", "idea"), [("layers", "fusion"), ("degree", "degree weights")])
def test_a_switch_changes_the_prediction_beside_it_and_nowhere_else(show, train, hubs, part, idea):
    run = train(hubs)
    app = show("inspect", run=run.id, part=part, node=0)
    assert f"Without {idea}, " in words(app)
    app.toggle(f"widget-{idea}").set_value(False).run()
    made = switched_off(run, fold_of(run, 0)[0], (idea,)).predict(hubs.graph(0))[0]
    assert f"Without {idea}: **{run.target.say(made)}**" in words(app)
    assert re.search(r"(fusion coefficient|degree weight) \*\*1(.000)?\*\*", words(app))
    assert "Predicted **" in words(show("inspect", run=run.id, tab="weights", off=idea))


def test_degree_weights_show_before_any_run(show, hubs):
    app = show("inspect", dataset=hubs.name, node=0)
    assert f"degree weight **{hubs.degrees[0] + 1}**" in words(app)
    graph = hubs.graph(0)
    weights = graph.degrees[np.unique(graph.edges[(graph.edges == 0).any(axis=1)])] + 1
    assert f"gives {weights[1:].max() / weights.sum():.0%} of the sum at node 0" in words(app)


def test_a_model_without_fusion_says_so(show, train, hubs):
    assert "GCN has neither fusion nor degree weights" in words(
        show("inspect", run=train(hubs, model="gcn").id)
    )


@pytest.mark.parametrize(
    ("task", "model"),
    [
        ("graph", "mdw-gcn"),
        ("graph", "gat"),
        ("graph", "sage-lstm"),
        ("node", "gat"),
        ("link", "gcn"),
    ],
)
def test_every_tab_opens(show, train, model, task):
    data = load_dataset("generated-hubs" if task == "graph" else "karate")
    run, other = (train(data, model=name, task=task, folds=1) for name in (model, "gin"))
    query = {"pin": other.id, "node": 2, "layer": 2, "epoch": 0, "edits": "drop-1,join-2-9"}
    assert "**Node 2**" in words(open_every_tab(show, run, LACKING[task], **query))


@pytest.mark.parametrize("source", ["generated-hubs", "karate"])
@pytest.mark.parametrize("vary", [lambda data: with_numbers(data, 2), with_yes_no])
def test_every_tab_follows_the_chosen_target(show, train, source, vary):
    data = with_edges(vary(load_dataset(source)))
    run = train(data, task=data.usual_task, folds=2)
    item = int(np.flatnonzero(np.isfinite(data.targets[:, 1]))[0])
    query = {"node": item} if data.is_network else {"graph": item, "node": 0}
    app = open_every_tab(show, run, LACKING[data.usual_task], target=1, **query)
    fold = fold_of(run, item)[0]
    made = run.result(fold).predictions[run.split(fold).test.tolist().index(item)]
    assert f"Predicted **{run.target.say(made, 1)}**" in words(app)
    assert f"the truth is **{run.target.say_truth(item, 1)}**" in words(app)


@pytest.mark.parametrize(
    "extreme",
    [
        {"layers": 1, "hidden": 1, "epochs": 1, "folds": 1, "batch_size": 8192, "dropout": 0.95},
        {"layers": 64, "hidden": 2, "epochs": 1, "folds": 2, "weight_decay": 1, "seed": 10**9},
        {"grid": "layers=1,3", "folds": 3},
    ],
)
def test_runs_at_the_extremes_of_the_settings_open(show, train, hubs, extreme):
    open_every_tab(show, train(hubs, **extreme), node=0, paint="contribution")


def test_a_whole_own_model_has_what_can_be_shown_and_says_what_cannot(show, train, hubs, tmp_path):
    from tests.custom.test_own_code import WHOLE
    from tests.support import with_own_code

    (tmp_path / "whole.py").write_text(WHOLE)
    name = WHOLE.split("class ")[1].split("(")[0]
    run = train(hubs, folds=1, **with_own_code({"model": f"{tmp_path / 'whole.py'}:{name}"}))
    app = open_every_tab(
        show, run, set(PARTS) - {"why", "learned", "what-if", "mistakes"}, node=0, edits="drop-1"
    )
    assert "can't show its layers" in words(app)


def test_why_paints_importance_and_keeps_contributions_under_their_own_name(
    show, train, mutag, on_screen
):
    run = train(mutag)
    seen, app = mdw.inspect_graph(run, 0), show("inspect", run=run.id, tab="why")
    np.testing.assert_allclose(
        on_screen["The large drawing"].table.value, seen.importance @ [-1, 1], 1e-4
    )
    assert "a molecule of average atoms" in words(app)
    assert f"training data of {(run.roles[:, 0] == TRAIN).sum()}" in words(app)
    app.toggle("widget-by-layer").set_value(True).run()
    assert "the bars add up" in words(app)


def test_a_classical_model_has_importance_and_substructures(show, train, mutag):
    run = train(mutag, model="counts")
    assert "For a lone atom" in words(show("inspect", run=run.id, tab="why"))
    app = show("inspect", run=run.id, tab="learned", smarts="Cl", picked="0,14,15")
    assert "Like nodes 14 and 15 of graph 0" in words(app)
    for bad, said in [("0,1,16", "joined"), ("0,99", "nodes 0 to 16"), ("999,1", "no graph 999")]:
        assert said in words(show("inspect", run=run.id, tab="learned", picked=bad))


def test_an_own_layer_has_the_whole_inspector(show, train, hubs):
    open_every_tab(show, train(hubs, model="pyg:GraphConv", folds=1), node=0)


def test_mistakes_follow_the_epoch_and_agree_with_the_verdict(show, train, hubs):
    run = train(hubs, model="gin", epochs=25, folds=1)
    test, counts = run.split(0).test, set()
    for epoch in (0, None):
        model = fold_network(run, 0, epoch)
        wrong = [g for g in test if model.trace(hubs.graph(g)).logits.argmax() != hubs.targets[g]]
        app = show("inspect", run=run.id, tab="mistakes", epoch=epoch, graph=[*wrong, test[0]][0])
        assert app.selectbox("widget-among").options[0] == f"All mistakes ({len(wrong)})"
        assert ("[wrong]" in words(app)) == ("Showing" in words(app)) == bool(wrong)
        counts.add(len(wrong))
    assert len(counts) == 2


def test_only_the_heads_that_a_layer_has_are_offered(show, train):
    run = train(load_dataset("karate"), model="gat", task="node", folds=1)
    first, last = (show("inspect", run=run.id, layer=k, node=0, tab="node", head=8) for k in (1, 2))
    assert len(first.selectbox("widget-head").options) == 8
    assert "head 8's" in words(first)
    assert "Head" not in [box.label for box in last.selectbox]
    assert "head 1's" in words(last)


def test_what_if_shows_the_logit_and_offers_only_real_changes(show, train, mutag):
    run = train(mutag, edge_types=True, folds=1)
    app = show("inspect", run=run.id, tab="what-if", node=14, edits="drop-0")
    menus = [group for group in app.get("button_group") if group.key.startswith("edit")]
    offered = {group.key.split("-")[2]: group.options for group in menus}
    assert "C" in offered["Change type"]
    assert "N" not in offered["Change type"]
    assert r"O15\: single" in offered["Change bond"]
    assert r"O15\: double" not in offered["Change bond"]
    before = abs(np.diff(mdw.inspect_graph(run, 0).logits)[0])
    lead = app.metric[1]
    assert float(lead.value) - float(lead.delta) == pytest.approx(before, rel=0.02, abs=0.02)


def test_a_graph_is_found_by_name_or_smiles_and_named_as_in_its_file(show, tmp_path):
    (tmp_path / "m.csv").write_text("name,smiles,class\nwater,O,a\n\n*ether*,COC,b\n")
    for query in ("eth", "O(C)C"):
        app = show("inspect", dataset=tmp_path / "m.csv")
        app.text_input("find").set_value(query).run()
        next(button for button in app.button if "ether" in button.label).click().run()
        assert "***ether*** :gray[from line 4]" in words(app)


def test_a_model_without_degree_weights_is_never_painted_with_them(show, train, hubs):
    for model in ("wl", "gcn"):
        assert "degree weight *" not in words(
            show("inspect", run=train(hubs, model=model).id, node=0)
        )


@pytest.mark.parametrize("key", ["graph", "node"])
def test_a_mistyped_number_keeps_the_graph_the_node_and_the_edits(show, train, hubs, key):
    chosen = {"graph": "7", "node": "2", "edits": "drop-1"}
    app = show("inspect", run=train(hubs, folds=1).id, **chosen)
    app.number_input(f"widget-{key}").set_value(7777).run()
    assert "not 7777" in words(app)
    assert app.number_input(f"widget-{key}").value == int(chosen[key])
    assert chosen.items() <= app.session_state["view"].url.items()


def test_a_waiting_mdw_gcn_is_opened_before_a_finished_gcn(show, train, hubs, monkeypatch):
    gcn = train(hubs, model="gcn", folds=1)
    waiting = create_run(hubs, make_settings(model="mdw-gcn"))
    assert show("inspect", dataset=hubs.name).selectbox("widget-run").value == gcn.id  # abandoned
    monkeypatch.setattr("mdw.store.run.is_held", lambda lock: True)
    assert show("inspect", dataset=hubs.name).selectbox("widget-run").value == waiting.id
