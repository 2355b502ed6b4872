"""The lecturer's walks through the node and link tasks."""

from playwright.sync_api import expect


def test_both_tasks_on_the_karate_club(tab):
    tab.open("nodes?node-folds=2&link-folds=2")
    tab.button("Train").click()
    tab.sees("Accuracy on karate: ")
    tab.sees("Solid: validation")
    tab.press("Inspect GCN")
    tab.click_node(33)
    tab.sees("the truth is Officer")
    # The click may have brought another fold's model, and the open tooltip follows it.
    tab.settle()
    expect(tab.page.locator(".vis-tooltip")).to_have_text(
        tab.nodes()[33]["title"], use_inner_text=True
    )

    tab.go("Train")
    tab.select("Predict", "Links")
    tab.button("Train").click()
    tab.sees("ROC-AUC on karate: ")
    assert tab.download("Likeliest missing links").read_text("utf-8-sig").startswith("rank,")
    tab.press("Inspect GCN")
    tab.sees("The top three are drawn")
    kinds = set(tab.drawing(1).evaluate("el => el.view.edges.map((edge) => edge.title)"))
    assert {"held-out edge", "sampled non-edge", "likeliest missing"} <= kinds
    tab.check_legible()
