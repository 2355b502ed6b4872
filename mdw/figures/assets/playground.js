// Home's playground: plays the frames of playground.py in playground.html.

const PACE = 150; // milliseconds for an epoch

function assign(shape, attributes) {
  for (const [name, value] of Object.entries(attributes)) shape.setAttribute(name, value);
  return shape;
}

const shape = (tag, attributes) => assign(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes);

// Each of these three sets a panel up, and returns the function that paints an epoch in it.

function predictionPanel(find, { bars, scores }) {
  const rows = bars.map((bar) => {
    const [row, fill, aside, said] = [element("div", "bar"), ...["i", "small", "b"].map((tag) => element(tag, ""))];
    fill.style.background = bar.colour;
    row.append(fill, element("span", "", bar.name), element("em", "", bar.note && `(${bar.note})`), aside, said);
    return { row, fill, aside, said, bar };
  });
  find(".bars").replaceChildren(...rows.map(({ row }) => row));
  const [name, score, trivial] = find(".score").children;
  [name.textContent, trivial.textContent] = [scores.name, scores.trivial];
  return (epoch) => {
    score.textContent = scores.said[epoch];
    for (const { fill, aside, said, bar } of rows) {
      fill.style.width = `${100 * bar.shares[epoch]}%`;
      [aside.textContent, said.textContent] = [bar.asides[epoch] ?? "", bar.said[epoch]];
    }
  };
}

function lossPanel(find, { curves, ghosts, ticks, legend }) {
  const path = (heights, until) => heights.slice(0, until).map((y, i) => `${(i + 1) / heights.length},${1 - y}`).join(" ");
  const lines = curves.map(([, stroke]) => shape("polyline", { class: "curve", stroke }));
  const before = ghosts.map(([heights, stroke]) => shape("polyline", { class: "ghost", stroke, points: path(heights) }));
  find(".loss svg").replaceChildren(...before, ...lines);
  const label = ([text, height]) => Object.assign(element("span", "", text), { style: `bottom: ${100 * height}%` });
  find(".ticks").replaceChildren(...ticks.map(label));
  find(".last").textContent = curves[0][0].length;
  showLegend(find(".curves"), legend);
  return (epoch) => lines.forEach((line, i) => assign(line, { points: path(curves[i][0], epoch) }));
}

function embeddingPanel(find, { bytes, colours, example, legend }) {
  const places = atob(bytes); // [epochs, graphs, 2]
  const dots = colours.map((fill) => shape("circle", { fill, r: 4 }));
  find(".embedding svg").replaceChildren(...dots);
  find(".embedding svg").append(assign(dots[example], { class: "drawn", r: 7 })); // on top
  showLegend(find(".groups"), legend);
  const share = (at) => places.charCodeAt(at) / 2.55;
  return (epoch) =>
    dots.forEach((dot, graph) => {
      const at = 2 * (epoch * dots.length + graph);
      assign(dot, { cx: `${share(at)}%`, cy: `${100 - share(at + 1)}%` });
    });
}

class Playground {
  constructor(box) {
    this.box = box;
    this.find = (selector) => box.querySelector(selector);
    this.graph = createGraph(this.find(".graph"));
    this.player = createPlayer(this.find(".player"), (epoch) => this.paint(epoch), PACE);
    const stepper = (text, name, by) =>
      Object.assign(element("button", "play", text), { title: name, ariaLabel: name, onclick: () => this.step(by) });
    this.find(".scrub").before(stepper("‹", "One epoch back", -1), stepper("›", "One epoch on", 1));
  }

  show(data) {
    this.find(".status").textContent = data.status;
    this.box.classList.toggle("waiting", !data.animation);
    if (data.animation && data.id === this.data?.id) return; // the page has run again, and no knob moved
    this.player.pause();
    if (!data.animation && data.drawing.id === this.data?.drawing.id) return; // the old frames stay, dimmed
    this.data = data;
    this.box.style.setProperty("--height", `${data.drawing.height + 86}px`);
    this.box.classList.toggle("empty", !data.animation);
    this.find(".example").textContent = this.find(".example").title = data.title;
    if (data.animation) this.start(data.animation);
    else this.graph.show(data.drawing);
  }

  start(animation) {
    const { find } = this;
    this.panels = [predictionPanel(find, animation), lossPanel(find, this.data.loss), embeddingPanel(find, animation.embedding)];
    find(".hint").textContent = animation.nodes.hint;
    this.layers = animation.nodes.values[0].map((_, layer) => {
      const onclick = () => Object.assign(this, { layer }).paint(this.epoch);
      return Object.assign(element("button", "", layer + 1), { ariaLabel: `Show layer ${layer + 1}`, onclick });
    });
    find(".layers").replaceChildren(...this.layers);
    this.layer = this.layers.length - 1;
    this.player.show(animation.labels, animation.labels.length - 1); // from its end, playing starts over
    if (matchMedia("(prefers-reduced-motion: reduce)").matches) this.paint(animation.labels.length - 1);
    else this.player.play();
  }

  step(by) {
    this.player.pause();
    this.paint(Math.min(Math.max(this.epoch + by, 0), this.data.animation.labels.length - 1));
  }

  paint(epoch) {
    const { id, drawing, animation } = this.data;
    const { scale, values } = animation.nodes;
    this.epoch = epoch;
    this.player.show(animation.labels, epoch);
    this.layers.forEach((button, layer) => (button.ariaPressed = layer === this.layer));
    const nodes = paintedNodes(drawing.nodes, scale, values[epoch][this.layer]);
    this.graph.show({ ...drawing, nodes, legend: { ...scale.legend, note: drawing.legend.note } });
    this.panels.forEach((paint) => paint(epoch));
    Object.assign(this.box.dataset, { animation: id, epoch });
  }

  close() {
    this.player.pause();
    this.graph.close();
    this.find(".player").replaceChildren();
  }
}

function renderPlayground({ data, parentElement }) {
  const box = parentElement.querySelector(".playground");
  (box.playground ??= new Playground(box)).show(data);
  return () => {
    box.playground?.close();
    box.playground = null;
  };
}
