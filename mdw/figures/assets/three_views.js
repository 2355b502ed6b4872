// Home's three views. vis-network draws the graphs, and what moves on them is SVG laid over it.
// A node is known here by its position among the drawn ones.

const MOST_MESSAGES = 240; // in a denser graph, only the ringed node's own are shown
const FEW = 16; // nodes; with more, each weight is written beside one node only
const STACK = 25; // half the side of a node that holds its layers
const GOLDEN = 0.618; // shuffles the nodes' turns to speak

function assign(shape, attributes) {
  for (const [name, value] of Object.entries(attributes)) shape.setAttribute(name, value);
  return shape;
}

function shape(tag, attributes, ...children) {
  const made = assign(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes);
  made.append(...children);
  return made;
}

const fontSize = (box) => parseFloat(getComputedStyle(box).fontSize);
const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);

// A graph that fills `place`. Whenever vis has moved it, `decorate` redraws the overlay.
class GraphView {
  constructor(place, point) {
    Object.assign(this, { place, point, graph: createGraph(place), overlay: shape("svg", { class: "overlay" }) });
    place.append(this.overlay);
  }

  async draw(drawing, nodes) {
    const interaction = { ...drawing.options.interaction, dragNodes: false, dragView: false, zoomView: false };
    const data = { ...drawing, nodes, options: { ...drawing.options, interaction }, height: this.place.clientHeight };
    const hover = (id) => id !== null && this.point(this.nodes.findIndex((node) => node.id === id));
    await this.graph.show(data, { hover });
    const { network } = this.place.querySelector(".mdw-graph")?.view ?? {};
    if (!network) return; // the page was left meanwhile
    if (!this.network) {
      network.on("click", ({ nodes }) => hover(nodes[0] ?? null)); // a finger can't hover
      for (const event of ["resize", "doubleClick"]) network.off(event); // graph.js would fit it, and leave the overlay behind
      this.place.querySelector("canvas").style.touchAction = "pan-y";
    }
    Object.assign(this, { network, nodes, edges: drawing.edges });
    this.fit();
  }

  // Closer than graph.js would, and without its limit, so that it grows with the screen.
  fit() {
    this.network.setSize("100%", "100%");
    const em = fontSize(this.place);
    const box = { clientWidth: this.place.clientWidth - this.margin * em, clientHeight: this.place.clientHeight - this.margin * em };
    this.network.moveTo(framing(this.nodes, box, STACK + 6, em / 14));
    this.scale = this.network.getScale();
    this.places = this.nodes.map((node) => ({ ...this.network.canvasToDOM(node), radius: node.size * this.scale }));
    this.decorate();
  }

  close() {
    this.graph.close();
    this.overlay.remove();
  }
}

class WeightsView extends GraphView {
  margin = 2; // in em, for the weights beside the outer nodes

  show({ drawing, weights, ringed }) {
    Object.assign(this, { weights, first: ringed, places: null }); // in a still picture, `first` is speaking
    const lettered = drawing.nodes.map((node) => ({ ...node, font: { ...node.font, size: 24 } }));
    return this.draw(drawing, lettered);
  }

  decorate() {
    const at = new Map(this.nodes.map((node, i) => [node.id, i]));
    this.pairs = this.edges.flatMap(({ from, to }) => [[at.get(from), at.get(to)], [at.get(to), at.get(from)]]);
    this.layers = ["messages", "marks"].map((name) => shape("g", { class: name }));
    this.overlay.replaceChildren(...this.layers);
    if (this.pairs.length <= MOST_MESSAGES) this.layers[0].append(...this.pairs.map((pair) => this.message(...pair)));
    this.ring(this.ringed);
  }

  ring(ringed) {
    this.ringed = ringed;
    if (!this.places) return;
    const { x, y, radius } = this.places[ringed];
    const ring = shape("circle", { class: "ring", cx: x, cy: y, r: radius + 0.16 * fontSize(this.place), "data-node": ringed });
    this.layers[1].replaceChildren(ring, ...this.labels());
    if (this.pairs.length <= MOST_MESSAGES) return;
    this.layers[0].replaceChildren(...this.pairs.filter((pair) => pair.includes(ringed)).map((pair) => this.message(...pair)));
  }

  // An arrowhead that goes from rim to rim. Its width is in proportion to its sender's weight.
  message(from, to) {
    const [a, b] = [this.places[from], this.places[to]];
    const width = this.scale * this.weights.widths[from];
    const length = Math.max(0.62 * width, 7 * this.scale);
    const way = Math.max(distance(a, b) - a.radius - b.radius - length / 2, 2);
    const [back, half] = [a.radius - length / 4, width / 2];
    const points = `${back},${-half} ${back + length},0 ${back},${half} ${back + length / 4},0`;
    const rank = (node) => (GOLDEN * (node - this.first + this.places.length * (node < this.first))) % 1;
    const style = `--way: ${way}px; --turn: ${rank(from) < rank(to) ? 0.25 : 0.75}`; // an edge's ends take turns
    const arrow = shape("polygon", { class: "message", points, style, "data-from": from, "data-width": width });
    return shape("g", { transform: `translate(${a.x} ${a.y}) rotate(${(Math.atan2(b.y - a.y, b.x - a.x) * 180) / Math.PI})` }, arrow);
  }

  // Each weight goes where there is most room beside its node. In a crowd the heaviest come first.
  labels() {
    const { places, pairs, weights } = this;
    const em = fontSize(this.place);
    const middles = pairs.length > MOST_MESSAGES ? [] : pairs.flatMap(([a, b]) => [0.35, 0.5].map((t) => between(places[a], places[b], t)));
    const taken = [...places, ...middles];
    const order = [...places.keys()].sort((a, b) => (b === this.ringed) - (a === this.ringed) || weights.values[b] - weights.values[a]);
    const written = new Set();
    const write = (text, { x, y }, node, ink = "") => {
      written.add(text);
      return shape("text", { class: "weight", x, y, style: `color: ${ink}`, "data-node": node }, text);
    };
    return order.flatMap((node) => {
      const text = `×${weights.values[node]}`;
      const [across, up] = [0.27 * em * text.length, 0.42 * em];
      if (!this.nodes[node].label.trim() && across < places[node].radius) return write(text, places[node], node, this.nodes[node].font.color);
      if (places.length > FEW && written.has(text)) return [];
      const room = ({ x, y }) =>
        Math.min(...taken.map((other) => Math.hypot(Math.max(Math.abs(other.x - x) - across, 0), Math.max(Math.abs(other.y - y) - up, 0)) - other.radius));
      const reach = places[node].radius + (node === this.ringed ? 0.4 : 0.15) * em;
      const spots = Array.from({ length: 24 }, (_, step) => {
        const [cos, sin] = [Math.cos((step * Math.PI) / 12), Math.sin((step * Math.PI) / 12)];
        return { x: places[node].x + (reach + across) * cos, y: places[node].y + (reach + up) * sin, radius: across };
      });
      const own = taken.splice(node, 1, { x: Infinity, y: 0, radius: 0 })[0];
      const [best, free] = spots.map((spot) => [spot, room(spot)]).reduce((a, b) => (b[1] > a[1] ? b : a));
      taken[node] = own;
      if (free < 0 && node !== this.ringed) return [];
      taken.push(best);
      return write(text, best, node);
    });
  }
}

const between = (a, b, share) => ({ x: a.x + share * (b.x - a.x), y: a.y + share * (b.y - a.y), radius: 1 });

class FusionView extends GraphView {
  margin = 0.5;

  show({ drawing, fusion }) {
    Object.assign(this, { colours: fusion.colours, places: null });
    const background = getComputedStyle(this.place).getPropertyValue("--st-background-color");
    const box = (node) => ({ ...node, shape: "square", size: STACK, label: "", color: { background, border: node.color.border } });
    return this.draw(drawing, drawing.nodes.map(box));
  }

  decorate() {
    const side = 1.7 * STACK * this.scale;
    const step = side / this.colours.length;
    this.side = side;
    this.stacks = this.places.map(({ x, y }) =>
      this.colours.map((fill, layer) => shape("rect", { fill, x: x - side / 2, y: y - side / 2 + (layer + 0.08) * step, height: 0.84 * step })),
    );
    this.mark = shape("rect", { class: "ring", rx: 3 });
    this.overlay.replaceChildren(...this.stacks.map((bars) => shape("g", { class: "stack" }, ...bars)), this.mark);
    this.ring(this.ringed);
    this.paint(this.values);
  }

  ring(ringed) {
    this.ringed = ringed;
    if (!this.places) return;
    const { x, y, radius } = this.places[ringed];
    assign(this.mark, { x: x - radius - 1, y: y - radius - 1, width: 2 * radius + 2, height: 2 * radius + 2, "data-node": ringed });
  }

  // `values` are [layer][node], or nothing before there is a recording.
  paint(values) {
    this.values = values;
    if (!this.places) return;
    this.stacks.forEach((bars, node) => bars.forEach((bar, layer) => assign(bar, { width: this.side * Math.max(values?.[layer][node] ?? 0, 0) })));
  }
}

// The ringed node's stack again, large and with its numbers. Gives the function that fills it.
function coefficientChart(box, colours) {
  const rows = colours.map((background, layer) => {
    const [track, bar, said] = [element("span", "track"), element("i", ""), element("b", "said")];
    bar.style.background = background;
    track.append(bar);
    return { cells: [element("span", "", `Layer ${layer + 1}`), track, said], bar, said };
  });
  box.replaceChildren(...rows.flatMap(({ cells }) => cells));
  return (values) =>
    rows.forEach(({ bar, said }, layer) => {
      bar.style.width = `${100 * Math.max(values[layer], 0)}%`;
      said.textContent = toDecimals[2](values[layer]);
    });
}

function drawDepth(svg, chart, { now, label }) {
  const em = fontSize(svg);
  const [width, height] = [svg.parentElement.clientWidth, svg.parentElement.clientHeight];
  const longest = Math.max(...chart.upwards.map(([text]) => text.length));
  const [left, right, top, bottom] = [(0.55 * longest + 1.1) * em, width - 0.7 * em, 2.2 * em, height - 2.5 * em];
  const x = (share) => left + share * (right - left);
  const y = (share) => bottom - share * (bottom - top);
  const text = (words, x, y, kind = "") => shape("text", { x, y, class: kind }, words);
  const level = (share, kind) => shape("line", { x1: left, x2: right, y1: y(share), y2: y(share), class: kind });
  const spreads = ({ marks, colour }) =>
    marks.map((mark) => shape("line", { class: "spread", stroke: colour, x1: x(mark.x), x2: x(mark.x), y1: y(mark.spread[0]), y2: y(mark.spread[1]) }));
  const line = ({ marks, colour }) => [
    shape("polyline", { class: "line", stroke: colour, points: marks.map((mark) => `${x(mark.x)},${y(mark.y)}`).join(" ") }),
    ...marks.map((mark) => shape("circle", { fill: colour, cx: x(mark.x), cy: y(mark.y), r: 0.27 * em }, shape("title", {}, mark.tip))),
  ];
  // The models stand a little apart, so that no line or bar hides another.
  const aside = (i) => (0.36 * em * (i - 1)) / (right - left);
  const lines = chart.lines.map(({ marks, colour }, i) => ({ colour, marks: marks.map((mark) => ({ ...mark, x: mark.x + aside(i) })) }));
  svg.ariaLabel = `${chart.title}, by the number of layers`;
  svg.replaceChildren(
    text(chart.title, 0, em, "left heading"),
    ...chart.upwards.flatMap(([words, share]) => [level(share, "grid"), text(words, left - 0.8 * em, y(share), "right")]),
    ...chart.across.map(([words, share]) => text(words, x(share), bottom + 0.8 * em)),
    text("layers", width, bottom + 1.8 * em, "right"),
    ...lines.flatMap(spreads),
    ...chart.guess.flatMap((share) => [level(share, "guess"), text("always the same answer", right, y(share) + (share > 0.14 ? 0.65 : -0.7) * em, "right")]),
    shape("line", { class: "now", x1: x(now), x2: x(now), y1: top, y2: bottom }),
    text(label, x(now), bottom + 1.8 * em, "now-label"),
    ...lines.flatMap(line),
  );
}
