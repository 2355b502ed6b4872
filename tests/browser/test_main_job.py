import psutil
from playwright.sync_api import expect

import mdw
from mdw.store.runs import list_runs
from tests.browser.driver import Server, Tab
from tests.support import alive, same_results, wait_until


def test_train_inspect_and_sweep_on_a_cold_server(browser, home, mutag, cli):
    with Server(home) as server:
        tab = Tab(browser, server)
        page = tab.page
        tab.open(
            "train?dataset=MUTAG&models=gin,mdw-gcn&folds=4&engine=torch"
        )  # slow enough to watch
        expect(page.get_by_test_id("stSidebarNav")).to_have_count(0)  # not the automatic menu
        listening = [
            c.laddr.ip for c in server.process.net_connections() if c.status == psutil.CONN_LISTEN
        ]
        assert listening == ["127.0.0.1"]

        tab.button("Train").click()
        tab.sees("folds done")
        wait_until(lambda: "runs" in tab.query)
        assert any(run.active for run in list_runs())
        page.reload()
        wait_until(lambda: not any(run.active for run in list_runs()))
        tab.sees("Accuracy on MUTAG: ")
        expect(tab.button("Cancel")).to_be_hidden()
        run = mdw.load_run(tab.query["runs"].split(",")[1])
        tab.sees(f"{100 * run.accuracy:.1f} ± {100 * run.accuracy_sd:.1f}%")
        for name in ("Folds", "Predictions", "Scores and curves"):
            tab.open_tab(name)
            tab.check_legible()
        assert run.id in cli("runs")

        tab.press("Inspect MDW-GCN")
        seen = mdw.inspect_graph(run, 0)
        for node in (12, 0):
            tab.click_node(node)
            tab.sees(
                f"degree weight {seen.degree_weights[node]:.0f}, fusion coefficient "
                f"{seen.fusion[1, node]:.3f} in layer 2"
            )
        before = tab.nodes()
        page.locator('.cell[data-node="7"][data-layer="3"]').click()
        tab.sees(f"fusion coefficient {seen.fusion[2, 7]:.3f} in layer 3")
        assert [n["x"] for n in before.values()] == [n["x"] for n in tab.nodes().values()]
        assert tab.nodes()[7]["color"]["border"] != before[7]["color"]["border"]
        page.reload()
        tab.sees("Node 7 (C)")
        tab.check_legible()
        for name in ("Datasets", "Predict"):
            tab.go(name)
            tab.drawing()
            tab.check_legible()

        tab.open("depth?dataset=MUTAG&models=gin&depths=1,2,5&folds=4&engine=torch")
        tab.sees("what is stored: 1 of 6 runs")
        tab.button("Run the sweep").click()
        wait_until(lambda: [r.status for r in list_runs()] == ["done"] * 9)  # two are baselines
        expect(tab.button("Cancel")).to_be_hidden()
        tab.settle()
        shallow = next(
            r for r in list_runs() if (r.settings.model, r.settings.layers) == ("gin", 2)
        )
        tab.sees("GIN shows no fall beyond noise")
        tab.check_legible()
        tab.click_point("depth", 1, shallow.accuracy)  # the axis counts doublings
        tab.sees("Effective rank")
        tab.press("Open this run")
        wait_until(lambda: tab.query.get("runs") == shallow.id)
        tab.sees("Solid: validation")
        tab.check_clean()
        tab.context.close()
        family = server.family()
    assert len(family) > 1
    wait_until(lambda: not any(map(alive, family)))


def test_home_leads_to_results_that_can_be_deleted(tab, mutag):
    tab.open()
    assert tab.nodes()
    tab.button("Train three models").click()
    wait_until(lambda: [run.status for run in list_runs()] == ["done"] * 3)
    tab.sees("Would something simpler do as well?")
    tab.settle()
    tab.check_legible()
    tab.open_tab("All runs")

    newest = list_runs()[0]
    tab.tick_row(0)
    tab.press("Delete")
    tab.press("Delete for good")
    wait_until(lambda: len(list_runs()) == 2)
    assert not newest.folder.exists()


def test_a_killed_server_resumes_to_the_same_result(browser, home, train, hubs, monkeypatch):
    with Server(home) as server:
        tab = Tab(browser, server)
        tab.open("train?dataset=generated-hubs&models=mdw-gcn&epochs=20&engine=torch")
        tab.button("Train").click()
        (run,) = wait_until(lambda: [r for r in list_runs() if r.settings.model == "mdw-gcn"])
        wait_until(run.finished)
        family = server.family()
        server.process.kill()
        wait_until(lambda: not any(map(alive, family)))
        tab.context.close()
    assert run.status == "interrupted"
    with Server(home) as server:
        tab = Tab(browser, server)
        tab.open(f"train?runs={run.id}")
        tab.sees("Training was interrupted")
        tab.sees("of 30 folds")  # with those of two baselines
        tab.button("Resume").click()
        wait_until(lambda: run.status == "done")
        tab.context.close()
    monkeypatch.setenv("MDW_HOME", str(home / "undisturbed"))
    same_results(run, train(hubs, **run.settings.model_dump()))
