// The tour's two kinds of picture. Each fills its box, and is drawn again when the box changes.

// Text in which **this** is bold.
function written(tag, className, text) {
  const made = element(tag, className);
  made.append(...text.split("**").map((part, i) => (i % 2 ? element("b", "", part) : part)));
  return made;
}

function pin(made, points) {
  for (const [name, { x, y }] of Object.entries(points)) {
    made.style.setProperty(`--${name}-x`, `${x}px`);
    made.style.setProperty(`--${name}-y`, `${y}px`);
  }
  return made;
}

// Notes and messages are HTML over the canvas, so they stay legible at any zoom and CSS moves them.
function overlaysOf(network, { graph, notes, messages }) {
  const at = (place) => network.canvasToDOM(place);
  const moving = messages.map(({ from, to, text }) => {
    const [a, b] = [graph.nodes[from], graph.nodes[to]];
    const share = 0.47 + (a.size - b.size) / 2 / Math.hypot(b.x - a.x, b.y - a.y); // clear of both
    const rest = { x: a.x + share * (b.x - a.x), y: a.y + share * (b.y - a.y) };
    return pin(element("span", "tour-message", text), { from: at(a), at: at(rest), to: at(b) });
  });
  const still = notes.map((note) => pin(written("span", `tour-note tour-${note.side}`, note.text), { at: at(note) }));
  return [...still, ...moving];
}

function graphPicture() {
  const [box, canvas, overlay] = ["tour-graph", "tour-canvas", "tour-overlay"].map((name) => element("div", name));
  box.append(canvas, overlay);
  return {
    box,
    load: loadVis,
    draw(vis, picture) {
      const view = (canvas.view ??= create(vis, canvas));
      update(view, { ...picture.graph, id: Symbol() }); // a new id: no edge keeps its last arrow
      for (const event of ["resize", "doubleClick"]) view.network.off(event); // graph.js would fit it, and never this large
      view.network.setSize("100%", "100%");
      view.network.moveTo(framing(picture.graph.nodes, canvas, 80, Infinity));
      overlay.replaceChildren(...overlaysOf(view.network, picture));
    },
    close: () => canvas.view?.network.destroy(),
  };
}

// The charts' lines and dots suit text of this size. With larger text, the whole chart is enlarged.
const CHART_TEXT = 24; // in pixels

function chartPicture() {
  const [box, plot] = [element("div", "tour-chart"), element("div", "")];
  box.append(plot);
  return {
    box,
    load: loadPlotly,
    draw(Plotly, { chart }) {
      const { fontSize, fontFamily } = getComputedStyle(box);
      const font = { size: Math.min(parseFloat(fontSize), CHART_TEXT), family: fontFamily };
      const scale = parseFloat(fontSize) / font.size;
      const size = { width: box.clientWidth / scale, height: box.clientHeight / scale };
      Object.assign(plot.style, { scale, transformOrigin: "0 0", width: `${size.width}px` });
      const { data, layout } = structuredClone(chart); // plotly writes into what it is given
      for (const axis of [layout.xaxis, layout.yaxis]) axis.title = { ...axis.title, font, standoff: 0.6 * font.size };
      return Plotly.newPlot(plot, data, { ...layout, ...size, font }, { staticPlot: true });
    },
    close: () => window.Plotly?.purge(plot),
  };
}
