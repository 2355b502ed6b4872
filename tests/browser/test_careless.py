"""The careless user's walk: clicks at the wrong time, and a selection that must keep up."""

import json
import signal

from playwright.sync_api import expect

import mdw
from mdw.store.runs import list_runs
from tests.support import wait_until


def test_train_twice_then_switch_dataset_mid_run(tab):
    tab.open("train?dataset=generated-hubs&models=gin&epochs=2000&engine=torch")
    tab.button("Train").dblclick()
    tab.sees("Under way")
    (run,) = [run for run in list_runs() if run.settings.model == "gin"]

    # The curve grows in the chart that is there; a new chart each time would flicker.
    plot = tab.page.wait_for_selector(".st-key-loss-live .js-plotly-plot")
    points = "el => el.isConnected && el.querySelector('.js-line')?.__data__.length"
    first = wait_until(lambda: plot.evaluate(points))
    wait_until(lambda: (plot.evaluate(points) or 0) > first, 30)

    tab.select("Dataset", "generated-sums")
    tab.sees("Choose models and press")
    assert run.active
    assert "runs" not in tab.query
    tab.select("Dataset", "generated-hubs")
    tab.sees("folds done")

    tab.page.goto("about:blank")
    tab.server.process.send_signal(signal.SIGINT)
    assert tab.server.process.wait(30) == 0
    assert run.status == "interrupted"
    assert "Aborted" not in tab.server.log.read_text()


def test_the_selection_follows_from_page_to_page(tab, train, hubs):
    gcn, _ = train(hubs, model="gcn"), train(hubs)
    sums = train(mdw.load_dataset("generated-sums"), model="gin")
    club = train(mdw.load_dataset("karate"), task="node")
    tab.open(f"train?dataset={hubs.name}&runs={gcn.id}")
    tab.go("Inspect")
    wait_until(lambda: tab.query.get("run") == gcn.id)
    tab.sees("GCN has neither")

    def choose(run):
        tab.page.get_by_role("combobox", name="Run").fill(run.id[:6])
        tab.page.get_by_role("option", name=run.id[:6]).click()
        wait_until(lambda: tab.query.get("run") == run.id)
        tab.settle()

    choose(sums)
    choose(club)  # a network doesn't displace the set of graphs
    tab.go("Nodes & links")
    tab.sees("By the model of fold")
    tab.sees("MDW-GCN, 2 layers, epochs 3, folds 3.")
    assert "node-features" not in tab.query  # what "auto" came to is not pinned
    tab.go("Train")
    assert tab.query["dataset"] == "generated-sums"
    assert "runs" not in tab.query

    tab.go("Compare")
    tab.select("Datasets", hubs.name)
    tab.page.get_by_role("button", name="Remove generated-sums").click()
    tab.settle()
    tab.go("Depth")
    assert tab.query["dataset"] == hubs.name

    # Back takes one press for each page, and brings that page's selection with it.
    for page, dataset in [("Compare", hubs.name), ("Train", "generated-sums")]:
        tab.page.go_back()
        expect(tab.page).to_have_title(f"{page} · MDW")
        tab.settle()
        assert tab.query["dataset"] == dataset


def test_a_node_and_a_run_stay_with_their_own_data(tab, train, hubs):
    run = train(hubs)
    tab.open(f"inspect?dataset={hubs.name}&run={run.id}&node=3")
    tab.go("Nodes & links")
    assert "node" not in tab.query
    tab.open("datasets?dataset=generated-sums")
    tab.go("Inspect")
    tab.page.get_by_role("combobox", name="Run").fill(run.id[:6])
    tab.page.get_by_role("option", name=run.id[:6]).click()
    tab.sees("the truth is")
    tab.page.go_back()
    tab.sees("only a sum does")
    tab.go("Inspect")
    assert tab.query == {"dataset": "generated-sums"}


def test_a_link_carries_uploaded_folds(tab, tmp_path):
    tests = [list(range(0, 20)), list(range(20, 50))]
    (tmp_path / "folds.json").write_text(json.dumps([{"test": test} for test in tests]))
    tab.open("compare?dataset=generated-hubs&models=size")
    tab.press("Own folds")
    tab.page.locator("input[type=file]").set_input_files(tmp_path / "folds.json")
    tab.sees("Own folds: on")
    tab.page.keyboard.press("Escape")
    tab.go("Depth")
    tab.go("Compare")
    tab.sees("Own folds: on")
    tab.button("Compare").click()
    tab.sees("2 folds supplied with the data")
    tab.sees("too few folds (2)")
    run = mdw.load_run(wait_until(lambda: tab.query.get("folds-of")))
    assert [run.split(fold).test.tolist() for fold in range(2)] == tests

    table = tab.page.locator("table").first.inner_text()
    link = tab.page.evaluate("location.href")
    tab.select("Datasets", "generated-sums")
    tab.sees("Your own folds are for generated-hubs alone")
    tab.press("Go back to the usual folds")
    tab.sees("Is one model really better?")
    expect(tab.button("Own folds")).to_have_count(0)
    tab.open(link)
    expect(tab.page.locator("table").first).to_have_text(table, use_inner_text=True)
    tab.press("Own folds")
    tab.press("Go back to the usual folds")
    tab.sees("Is one model really better?")


def test_a_bad_number_is_refused_and_back_restores_the_page(tab, train, hubs):
    runs = train(hubs, model="gcn"), train(hubs, model="gin")
    tab.open(f"train?dataset={hubs.name}&models=gin&layers=2&epochs=3&folds=3")
    tab.type("Layers", 100)
    tab.press("Train")
    tab.sees("Layers can be from 1 to 64, not 100.")
    assert len(list_runs()) == 2
    tab.type("Layers", 2)
    tab.page.keyboard.press("Enter")
    tab.sees("Inspect this run")
    tab.settle()

    before = tab.query
    tab.go("Depth")
    tab.select("Models", "GCN")
    tab.press("Advanced")
    tab.type("Hidden width", 8)
    tab.page.keyboard.press("Enter")
    wait_until(lambda: tab.query.get("hidden") == "8")
    tab.page.go_back()
    expect(tab.page).to_have_title("Train · MDW")
    tab.sees("Inspect this run")
    assert tab.query == before
    tab.page.keyboard.press("Escape")

    table = tab.page.get_by_test_id("stDataFrame").last
    table.scroll_into_view_if_needed()
    table.click(position={"x": 16, "y": 17})  # the box that ticks every row
    tab.press("Delete")
    tab.sees("generated-hubs · GCN, 2 layers")
    tab.page.keyboard.press("Escape")
    tab.press("Overlay")
    assert set(tab.query["runs"].split(",")) == {run.id for run in runs}
    expect(tab.page.get_by_test_id("stMetric").first).to_be_in_viewport()
