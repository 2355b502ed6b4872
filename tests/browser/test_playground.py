from playwright.sync_api import expect

from mdw.store.runs import list_runs
from tests.support import wait_until


def test_it_plays_scrubs_retrains_stores_nothing_and_leads_on(tab, mutag):
    page = tab.page
    box, slider = page.locator(".playground"), page.get_by_role("slider", name="Epoch")

    def picture():
        return {
            "nodes": [node["color"] for node in tab.nodes().values()],
            "bars": [bar.get_attribute("style") for bar in box.locator(".bar i").all()],
            "loss": box.locator(".curve").first.get_attribute("points"),
            "embedding": box.locator(".embedding svg").inner_html(),
        }

    tab.open()
    wait_until(lambda: int(box.get_attribute("data-epoch") or 0) > 2)  # by itself
    tab.sees("one fold of all 188 graphs in MUTAG")
    assert page.get_by_test_id("stMain").evaluate("el => el.scrollHeight <= el.clientHeight")

    slider.fill("1")
    early = picture()
    slider.fill("40")
    assert all(part != early[name] for name, part in picture().items())
    tab.button("One epoch on").click()
    page.wait_for_timeout(400)  # it stays there
    tab.sees("Epoch 41 of 50")
    last_layer = picture()["nodes"]
    tab.button("Show layer 1").click()
    assert picture()["nodes"] != last_layer
    tab.button("Play").click()
    tab.sees("Epoch 50 of 50")
    expect(box.locator(".ghost")).to_have_count(0)

    page.get_by_role("radiogroup", name="Fusion").get_by_text("off").click()
    tab.sees("before: fusion on")
    tab.sees("State length")
    expect(box.locator(".ghost")).to_have_count(2)
    wait_until(lambda: tab.query.get("play-fusion") == "off")
    assert not list_runs()

    tab.button("Train GCN, GIN and MDW-GCN").click()
    wait_until(lambda: "runs" in tab.query)
    assert [run.settings.folds for run in list_runs()] == [10] * 3
