"""What only a browser shows of a drawing. No server is needed."""

from dataclasses import replace

import networkx as nx
import numpy as np
import pytest

from mdw.datasets.assembly import assemble_network
from mdw.figures.drawing import draw
from mdw.figures.frames import numbers
from mdw.figures.offline import page
from mdw.figures.paint import by_class
from mdw.figures.scripts import asset, script
from tests.browser.driver import Tab

# For each node, the share of the pixels well within it that have its fill.
FILLED = """({ view }) => view.nodes.map(({ id, size, color }) => {
    const { x, y } = view.network.canvasToDOM(view.network.getPosition(id));
    const reach = Math.round(0.6 * size * view.network.getScale());
    const pen = view.canvas.querySelector("canvas").getContext("2d");
    const { data } = pen.getImageData(x - reach, y - reach, 2 * reach, 2 * reach);
    const fill = [1, 3, 5].map((at) => parseInt(color.background.slice(at, at + 2), 16));
    const filled = data.filter((_, at) => at % 4 === 0 && fill.every((v, i) => data[at + i] === v));
    return filled.length / (data.length / 4);
})"""


@pytest.fixture
def blank(browser):
    with browser.new_context(offline=True) as context:
        yield context.new_page()


def test_the_truths_ring_leaves_the_prediction_in_sight_among_many_nodes(blank):
    edges = np.array(nx.connected_watts_strogatz_graph(105, 8, 0.1, seed=0).edges)
    network = assemble_network("club", edges, ["a", "b", "c"] * 35)
    network = replace(network, targets=network.targets - 1)  # a third have no class
    wrong = by_class(network, np.full(105, 2))
    data = draw(network, wrong, numbered=False).data | {"height": 320}
    blank.set_content(page("", script("graph", entry="renderGraph"), data))
    canvas = blank.locator(".mdw-graph")
    blank.wait_for_function("document.querySelector('.mdw-graph')?.view?.nodes.length")
    canvas.evaluate("({ view }) => view.network.redraw()")
    assert min(canvas.evaluate(FILLED)) > 0.8


def test_a_long_graph_stays_whole_when_its_box_changes_shape(blank):
    chain = assemble_network("chain", np.array(nx.path_graph(9).edges), ["a", "b", "c"] * 3)
    data = draw(chain, by_class(chain)).data | {"height": 150}
    blank.set_content(page("", script("graph", entry="renderGraph"), data))
    blank.wait_for_function("document.querySelector('.mdw-graph')?.view?.nodes.length")
    widest = """async (box) => {
        const { network } = box.view;
        const resized = new Promise((done) => network.once("resize", done));
        Object.assign(box.style, { width: "300px", height: "600px" });
        network.setSize();
        await resized;
        await new Promise(requestAnimationFrame);
        const places = Object.values(network.getPositions()).map((at) => network.canvasToDOM(at).x);
        return Math.max(...places) - Math.min(...places);
    }"""
    assert 200 < blank.locator(".mdw-graph").evaluate(widest) < 300


def test_the_browser_rounds_a_coefficient_as_python_does(blank):
    ties = np.arange(1, 1000) / 1000 + 0.0005
    values = np.concatenate([ties - 4e-7, ties, ties + 4e-7, [0.0625, 0.3125]]).astype(np.float32)
    blank.add_script_tag(content=asset("frames.js"))
    said = blank.evaluate("all => all.map((v) => sayValue({ high: 1 }, v))", numbers(values))
    assert list(map(float, said)) == [float(f"{value:.3f}") for value in values]


def test_the_check_of_legibility_sees_each_kind_of_small_text_and_overflow(browser):
    tab = Tab(browser, None)
    html = """<p style="font-size:14px">fine</p><p style="font-size:13px">text</p>
    <div><template shadowrootmode="open"><b style="font-size:9px">shadow</b></template></div>
    <svg width="50" viewBox="0 0 100 100"><text y="50" font-size="20">scaled</text></svg>
    <canvas></canvas><script>document.querySelector("canvas").getContext("2d")
    .fillText("drawn", 9, 9)</script><div style="height:900px"></div>"""
    tab.page.goto(f"data:text/html,<!doctype html>{html}")
    assert dict(tab.small_text()) == {"text": 13, "shadow": 9, "scaled": 10, "drawn": 10}
    assert tab.overflow() > 180
    tab.context.close()
