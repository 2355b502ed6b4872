// Home's playground: puts what playground.py sends into playground.html, and plays its frames.

const PACE = 150; // milliseconds for an epoch
const BELOW = 14; // pixels that the page keeps under the playground

const QUESTIONS = { weights: "Do weights help?", fusion: "Does fusion help?", depth: "Does depth help?" };

// These two set a panel up, and return the function that paints an epoch in it.

function predictionPanel(find, { asked, bars }) {
  const rows = bars.map((bar) => {
    const [row, fill, said] = [element("div", "bar"), element("i", ""), element("b", "")];
    fill.style.background = bar.colour;
    row.append(fill, element("span", "", bar.name), element("em", "", bar.note), said);
    return { row, fill, said, bar };
  });
  find(".asked").textContent = asked;
  find(".bars").replaceChildren(...rows.map(({ row }) => row));
  return (epoch) => {
    for (const { fill, said, bar } of rows) {
      fill.style.width = `${100 * bar.shares[epoch]}%`;
      said.textContent = bar.said[epoch];
    }
  };
}

function lossPanel(find, { curves, ghosts, legend }) {
  const path = (heights, until) => heights.slice(0, until).map((y, i) => `${(i + 1) / heights.length},${1 - y}`).join(" ");
  const lines = curves.map(([, stroke]) => shape("polyline", { class: "curve", stroke }));
  const before = ghosts.map(([heights, stroke]) => shape("polyline", { class: "ghost", stroke, points: path(heights) }));
  find(".loss svg").replaceChildren(...before, ...lines);
  showLegend(find(".curves"), legend);
  return (epoch) => lines.forEach((line, i) => assign(line, { points: path(curves[i][0], epoch) }));
}

function showEvidence(find, { verdicts, chart, source, offer }) {
  for (const [view, [answer, reason]] of Object.entries(verdicts)) {
    const lead = element("b", "", `${QUESTIONS[view]} `);
    lead.append(element("em", "", answer));
    find(`.${view} .verdict`).replaceChildren(lead, ` ${reason}`);
  }
  const model = ({ name, role, colour }) => {
    const entry = element("span", "");
    entry.style.setProperty("--colour", colour);
    entry.append(element("b", "", name), role);
    return entry;
  };
  find(".models").replaceChildren(...chart.lines.map(model));
  find(".source").textContent = source;
  Object.assign(find(".offer"), { hidden: !offer, textContent: offer ?? "" });
}

class Playground {
  constructor(box) {
    this.box = box;
    this.find = (selector) => box.querySelector(selector);
    const point = (node) => this.ring(node);
    this.weights = new WeightsView(this.find(".weights .place"), point);
    this.fusion = new FusionView(this.find(".fusion .place"), point);
    this.player = createPlayer(this.find(".player"), (epoch) => this.paint(epoch), PACE);
    const stepper = (text, name, by) =>
      Object.assign(element("button", "play", text), { title: name, ariaLabel: name, onclick: () => this.step(by) });
    this.find(".scrub").before(stepper("‹", "One pass back", -1), stepper("›", "One pass on", 1));
    this.resizing = new ResizeObserver(() => requestAnimationFrame(() => this.resize()));
    const main = document.querySelector("[data-testid=stMain]");
    for (const each of [main, main.firstElementChild, ...box.querySelectorAll(".place")]) this.resizing.observe(each);
  }

  // It takes the height that the page leaves it, and the pictures take what the words leave them.
  resize() {
    if (this.closed) return;
    const main = document.querySelector("[data-testid=stMain]");
    const top = this.box.getBoundingClientRect().top + main.scrollTop;
    this.box.style.setProperty("--room", `${Math.floor(innerHeight - top - BELOW)}px`);
    const sizes = [...this.box.querySelectorAll(".place")].map((place) => [place.clientWidth, place.clientHeight]).join();
    if (sizes !== this.sizes) this.draw();
    this.sizes = sizes;
  }

  draw() {
    this.weights.show(this.data.graph);
    this.fusion.show(this.data.graph);
    drawDepth(this.find(".depth svg"), this.evidence.chart, this.data.graph.depth);
  }

  show(data) {
    const { find, data: old } = this;
    this.evidence = data.evidence;
    showEvidence(find, data.evidence);
    find(".status").textContent = data.status;
    this.box.classList.toggle("waiting", !data.animation);
    const sameGraph = data.graph.drawing.id === old?.graph.drawing.id;
    // Unless new frames have come, or another graph, the old frames stay: dimmed, if a knob has moved.
    if (data.animation ? data.id !== old?.id || !old.animation : !sameGraph) this.start(data, sameGraph);
    else drawDepth(find(".depth svg"), data.evidence.chart, old.graph.depth);
    if (!data.animation) this.player.pause();
  }

  start(data, sameGraph) {
    const { find } = this;
    const { graph, animation, loss } = (this.data = data);
    this.box.classList.toggle("empty", !animation);
    find(".weights .motto").textContent = graph.weights.motto;
    find(".weights .key").textContent = graph.weights.key;
    find(".fusion .motto").textContent = graph.fusion.motto;
    find(".fusion .about").textContent = graph.fusion.sentence;
    find(".coefficients b").textContent = `The marked ${graph.noun}`;
    this.weights.places = this.fusion.places = this.fusion.values = null;
    this.epoch = 0;
    this.coefficients = coefficientChart(find(".rows"), graph.fusion.colours);
    this.ring(sameGraph ? this.ringed : graph.ringed);
    this.sizes = null;
    this.resize();
    if (!animation) return;
    this.panels = [predictionPanel(find, animation), lossPanel(find, loss)];
    this.player.show(animation.labels, animation.labels.length - 1); // from its end, playing starts over
    if (matchMedia("(prefers-reduced-motion: reduce)").matches) this.paint(animation.labels.length - 1);
    else this.player.play();
  }

  ring(node) {
    const { weights, depth } = this.data.graph;
    this.ringed = node;
    this.weights.ring(node);
    this.fusion.ring(node);
    this.find(".weights .about").textContent = weights.sentences[node];
    this.find(".depth .about").textContent = depth.sentences[node];
    this.paintRinged();
  }

  paintRinged() {
    const { animation, graph } = this.data;
    let said = "One bar a layer.";
    if (animation) {
      const values = animation.fusion[this.epoch].map((layer) => layer[this.ringed]);
      this.coefficients(values);
      const most = Math.max(...values);
      if (most > Math.min(...values)) said += ` In the marked ${graph.noun}, layer ${values.indexOf(most) + 1} counts most.`;
    }
    this.find(".fusion .key").textContent = said;
  }

  step(by) {
    this.player.pause();
    this.paint(Math.min(Math.max(this.epoch + by, 0), this.data.animation.labels.length - 1));
  }

  paint(epoch) {
    const { id, animation } = this.data;
    this.epoch = epoch;
    this.player.show(animation.labels, epoch);
    this.fusion.paint(animation.fusion[epoch]);
    this.paintRinged();
    this.panels.forEach((paint) => paint(epoch));
    Object.assign(this.box.dataset, { animation: id, epoch });
  }

  close() {
    this.closed = true;
    this.resizing.disconnect();
    this.player.pause();
    this.weights.close();
    this.fusion.close();
    this.find(".player").replaceChildren();
  }
}

function renderPlayground({ data, parentElement, setTriggerValue }) {
  const box = parentElement.querySelector(".playground");
  (box.playground ??= new Playground(box)).show(data);
  box.querySelector(".offer").onclick = () => setTriggerValue("train", true);
  return () => {
    box.playground?.close();
    box.playground = null;
  };
}
