import numpy as np
import pytest
from playwright.sync_api import expect

import mdw
from mdw.config.models import MAIN_MODELS, MODELS
from mdw.config.settings import DEPTHS
from mdw.store.models import fold_network
from mdw.store.runs import list_runs
from mdw.teaching.playground.evidence import stored, stored_key
from mdw.teaching.playground.sample import sample_of
from tests.support import wait_until

VIEWS = (".weights .place", ".fusion .place", ".coefficients", ".depth .place")
BOTTOM = "el.getBoundingClientRect().bottom"
RING_OFF_CENTRE = """(el) => {
    const { network } = el.view, ring = el.getRootNode().querySelector(".weights .ring");
    const { x, y } = network.canvasToDOM(network.getPosition(Number(ring.dataset.node)));
    return Math.hypot(x - ring.getAttribute("cx"), y - ring.getAttribute("cy"));
}"""


def each(tab, selector, read):
    return tab.page.locator(selector).evaluate_all(f"all => all.map((el) => {read})")


def point_at(tab, node, which):
    where = "(el, id) => el.view.network.canvasToDOM(el.view.network.getPosition(id))"
    tab.drawing(which).hover(position=tab.drawing(which).evaluate(where, node))
    wait_until(lambda: each(tab, ".ring", "Number(el.dataset.node)") == [node, node])


def fill_screen(tab, width, height):
    tab.page.set_viewport_size({"width": width, "height": height})
    wait_until(lambda: 0 < each(tab, ".playground", f"{height} - {BOTTOM}")[0] < 30)
    tab.settle()


def charted(tab):
    """The depth chart's points, such as "GCN, 2 layers: 73.4"."""
    return {tip.partition(" ±")[0] for tip in each(tab, ".depth circle", "el.textContent")}


def points(score):
    return {
        f"{MODELS[model].label}, {depth} layer{'s' * (depth > 1)}: {100 * score(model, depth):.1f}"
        for model in MAIN_MODELS
        for depth in (*DEPTHS, 5)
    }


def test_three_views_fill_one_screen_with_the_librarys_numbers(tab, mutag, train):
    tab.open()
    tab.sees("Does this molecule damage DNA?")
    tab.page.get_by_role("slider", name="Epoch").fill("50")
    widths = []
    for width, height in ((1920, 1080), (1280, 720)):
        fill_screen(tab, width, height)
        tab.check_legible()
        for view in VIEWS:
            expect(tab.page.locator(view)).to_be_in_viewport(ratio=0.99)
        tab.drawing().dblclick(position={"x": 3, "y": 3})
        assert tab.drawing().evaluate(RING_OFF_CENTRE) < 2  # vis rounds its places
        widths.append(np.ptp(each(tab, ".stack", "el.getBoundingClientRect().x")))
    assert widths[0] > 1.3 * widths[1]  # the drawing grows with the screen
    assert not list_runs()

    graph = mutag.graph(sample_of(mutag).example)
    model = fold_network(train(mutag, layers=5, epochs=50, folds=1), 0, 50)
    trace = model.trace(graph)
    weights, fusion = np.asarray(trace.degree_weights), np.asarray(trace.fusion)
    written = dict(each(tab, ".weight", "[Number(el.dataset.node), el.textContent]"))
    assert written == {node: f"×{weight:g}" for node, weight in enumerate(weights)}
    senders, arrows = zip(*each(tab, ".message", "[+el.dataset.from, el.getBBox().height]"))
    assert np.bincount(senders).tolist() == graph.degrees.tolist()
    assert arrows / weights[list(senders)] == pytest.approx(arrows[0] / weights[senders[0]], 0.02)

    bars = np.reshape(each(tab, ".stack rect", "+el.getAttribute('width')"), (-1, 5)).T
    np.testing.assert_allclose(bars / bars.max(), fusion / fusion.max(), atol=0.005)
    for which, node in enumerate((int(weights.argmin()), graph.node_count - 1)):
        point_at(tab, node, which)
        said = each(tab, ".said", "Number(el.textContent)")
        assert said == pytest.approx(fusion[:, node], abs=0.006)
        tab.sees(f"= {weights[node]:g} times")
        tab.sees(f"layer {fusion[:, node].argmax() + 1} counts most")
    answers = each(tab, ".bar b", "parseFloat(el.textContent) / 100")
    assert answers == pytest.approx(model.predict(graph)[0], abs=0.006)

    tab.sees("Measured in advance.")
    tab.sees("now: 5")
    assert charted(tab) == points(stored().datasets[stored_key(mutag)].score)

    tab.page.set_viewport_size({"width": 390, "height": 800})
    wait_until(lambda: len(set(each(tab, ".views section", "el.getBoundingClientRect().x"))) == 1)
    assert tab.page.get_by_test_id("stMain").evaluate("el => el.scrollWidth <= el.clientWidth")


def test_it_plays_scrubs_retrains_and_fills_in_the_depths_of_other_data(tab, mutag):
    page = tab.page
    box, slider = page.locator(".playground"), page.get_by_role("slider", name="Epoch")

    def picture():
        return {
            "layers": each(tab, ".stack rect", "el.getAttribute('width')"),
            "bars": each(tab, ".bar i", "el.style.width"),
            "loss": box.locator(".curve").first.get_attribute("points"),
        }

    tab.open()
    wait_until(lambda: int(box.get_attribute("data-epoch") or 0) > 2)  # by itself
    slider.fill("1")
    early = picture()
    slider.fill("40")
    assert all(part != early[name] for name, part in picture().items())
    tab.button("One pass on").click()
    page.wait_for_timeout(400)  # it stays there
    tab.sees("Pass 41 of 50")
    tab.button("Play").click()
    tab.sees("Pass 50 of 50")
    expect(box.locator(".ghost")).to_have_count(0)

    page.get_by_role("radiogroup", name="Fusion").get_by_text("off").click()
    tab.sees("before: fusion on")
    expect(box.locator(".said")).to_have_text(["1.00"] * 5)
    expect(box.locator(".ghost")).to_have_count(2)
    wait_until(lambda: tab.query.get("play-fusion") == "off")

    mdw.save_dataset(mutag.subset(np.flatnonzero(mutag.sizes < 13)), "small")
    tab.press("Show a graph with hubs")
    expect(box.locator(".weight").filter(has_text="×10")).to_be_visible()
    tab.check_legible()

    page.emulate_media(reduced_motion="reduce")  # which leaves the cores to the workers
    tab.select("Dataset", "small")
    tab.sees("A quick look")
    expect(box.locator(".depth circle")).to_have_count(21, timeout=120_000)
    assert not list_runs()

    tab.button("Test fully").click()
    expect(box.locator(".source")).to_contain_text("Measured here. Bars", timeout=240_000)
    runs = {(run.settings.model, run.settings.layers): run for run in list_runs()}
    assert charted(tab) == points(lambda *point: runs[point].score)
    gain = 100 * (runs["d-gcn", 5].score - runs["gin", 5].score)
    said = f" {gain:+z.1f} percentage points".replace("-", "−")
    expect(box.locator(".weights .verdict")).to_contain_text(said)
