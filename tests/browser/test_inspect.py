"""A walk through Inspect, and the file that it saves."""

import shutil

from playwright.sync_api import expect

import mdw
from mdw.inspection.edits import apply_edits, look_at_edited
from mdw.inspection.selection import fold_of
from mdw.store.mistakes import predictions
from mdw.store.models import fold_network
from tests.support import wait_until

NAME = "<img src=x onerror=alert(1)></script>"


def stage(page, name):
    return page.get_by_role("button", name=name, exact=True).first


def show_part(tab, name):
    tab.page.get_by_test_id("stButtonGroup").get_by_text(name, exact=True).click()
    tab.settle()


def shows(page, name, value):
    """The number beside a stage's name."""
    wait_until(
        lambda: abs(float(stage(page, name).locator(".value").inner_text() or 9) - value) < 1e-3
    )


def test_layers_epochs_edits_mistakes_and_the_saved_file(tab, browser, train, mutag, tmp_path):
    data = mutag.with_names(graphs=[f"{NAME} {i}" for i in range(len(mutag))])
    run, other = (train(data, model=model, epochs=6) for model in ("mdw-gcn", "gat"))
    page, fold = tab.page, fold_of(run, 0)[0]
    fusion = mdw.inspect_graph(run, 0).fusion
    untrained = fold_network(run, fold, 0).trace(mutag.graph(0)).fusion

    def glowing():
        return {v for v, node in tab.nodes().items() if node["shadow"]["enabled"]}

    tab.open(f"inspect?run={run.id}&pin={other.id}&tab=node")
    tab.click_node(3)
    expect(page.locator(".katex").last).to_contain_text(f"{fusion[1, 3]:.3f}")
    wait_until(lambda: glowing() == {1, 2, 3, 4, 5, 6, 8, 9, 10})
    assert tab.small_text() == []
    stage(page, "Layer 1").press("Enter")
    wait_until(lambda: glowing() == {2, 3, 4, 9})
    tab.sees(f"{fusion[0, 3]:.3f} in layer 1")
    assert [n["x"] for n in tab.nodes(0).values()] == [n["x"] for n in tab.nodes(1).values()]
    assert (
        len({tuple(tab.drawing(i).bounding_box()[k] for k in ("y", "width")) for i in (0, 1)}) == 1
    )
    assert "attends to" in tab.drawing(1).evaluate("el => el.view.edges.get('2-3').title")

    place = "el => el.view.network.canvasToDOM(el.view.network.getPosition(15))"
    tab.drawing().hover(position=tab.drawing().evaluate(place))
    wait_until(lambda: glowing() == {14, 15})
    shows(page, "Layer 2", fusion[1, 15])
    page.mouse.move(0, 0)

    tab.slide("Home")
    shows(page, "Layer 2", untrained[1, 3])
    wait_until(lambda: tab.query.get("epoch") == "0")
    tab.button("Play").click()
    expect(page.locator(".moment")).to_contain_text("chosen")
    wait_until(lambda: "epoch" not in tab.query)
    shows(page, "Layer 2", fusion[1, 3])

    show_part(tab, "Layers")
    page.get_by_test_id("stCheckbox").get_by_text("Fusion").click()
    shows(page, "Layer 2", 1)
    page.get_by_test_id("stCheckbox").get_by_text("Fusion").click()
    shows(page, "Layer 2", fusion[1, 3])

    tab.open_tab("Why")
    show_part(tab, "What if")
    tab.press("Remove edge")
    page.get_by_test_id("stPopoverBody").get_by_text("C9").click()
    edited = look_at_edited(fold_network(run, fold), apply_edits(mutag.graph(0), ["cut-3-9"]))
    tab.sees(f"({edited.probabilities.max():.0%}); the truth is unknown")
    wait_until(lambda: tab.drawing().evaluate("el => el.view.edges.length") == 18)
    tab.press("Undo")
    wait_until(lambda: tab.drawing().evaluate("el => el.view.edges.length") == 19)

    tab.open_tab("The whole model")
    tab.press("Pick nodes")
    tab.click_node(14, which=-1)
    tab.sees("Like node 14 of graph 0")
    page.keyboard.press("Escape")
    tab.press("188 graphs")
    page.get_by_test_id("stPopoverBody").get_by_text(NAME[:20]).nth(1).click()
    wait_until(lambda: tab.query.get("graph", "0") != "0" and "node" in tab.query)
    page.keyboard.press("Escape")

    show_part(tab, "Mistakes")
    wrong = predictions(run).query("truth != predicted").sort_values("item").iloc[0]
    tab.click_point("confusion", wrong.predicted, wrong.truth)
    wait_until(lambda: tab.query.get("graph", "0") == str(int(wrong["item"])))
    tab.sees("Showing 1 of")
    assert tab.download("PNG").read_bytes().startswith(b"\x89PNG")

    tab.slide("Home")
    for name in ("Read-out", "State"):
        stage(page, name).click()
    wait_until(lambda: tab.query.get("paint") == "state")
    tab.press("Save")
    assert tab.download("PDF").read_bytes().startswith(b"%PDF")
    assert "Untrained" in tab.download("CSV").read_text("utf-8")
    path = shutil.copy(tab.download("Download HTML"), tmp_path / "saved.html")
    check_saved(browser, path, run, int(wrong["item"]))


def check_saved(browser, path, run, graph):
    context = browser.new_context(offline=True)
    page, requests, errors = context.new_page(), [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("pageerror", lambda error: errors.append(error))
    page.goto(path.as_uri())
    size = run.dataset.sizes[graph]
    page.wait_for_function(f"document.querySelector('.mdw-graph').view?.nodes.length === {size}")
    expect(stage(page, "Importance")).to_have_attribute("aria-pressed", "true")
    expect(stage(page, "State")).to_have_attribute("aria-pressed", "true")
    expect(page.locator(".moment")).to_have_text("Untrained")
    stage(page, "Fusion").click()
    page.locator('.cell[data-node="4"][data-layer="1"]').click()
    for key, epoch in (("End", None), ("Home", 0)):
        page.get_by_role("slider").press(key)
        seen = fold_network(run, fold_of(run, graph)[0], epoch).trace(run.dataset.graph(graph))
        shows(page, "Layer 2", seen.fusion[1, 4])
    assert page.locator("option").first.inner_text() == f"Graph {graph}: {NAME} {graph}"
    page.get_by_role("combobox").select_option(index=3)
    expect(page.locator(".header")).to_contain_text("The truth is")
    assert not errors
    assert not page.locator("img").count()
    assert [url for url in requests if not url.startswith(("file:", "data:"))] == []
    context.close()
