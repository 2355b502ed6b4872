// Shows a pyvis network with vis-network, and reports clicks on nodes to Python.

function loadVis() {
  window.mdwVis ??= new Promise((resolve, reject) => {
    const script = document.createElement("script");
    script.src = new URL("mdw-vis-network.js", document.baseURI);
    script.onload = () => resolve(window.vis);
    script.onerror = (error) => {
      window.mdwVis = null; // a dropped connection: try again with the next drawing
      reject(error);
    };
    document.head.append(script);
  });
  return window.mdwVis;
}

function element(tag, className, text = "") {
  return Object.assign(document.createElement(tag), { className, textContent: text });
}

function showLegend(box, legend) {
  box.replaceChildren(element("span", "title", legend.title));
  if (legend.scale) {
    const ramp = element("span", "ramp");
    ramp.style.background = `linear-gradient(to right, ${legend.scale.join(", ")})`;
    const scale = element("span", "scale");
    scale.append(element("span", "", legend.low), ramp, element("span", "", legend.high));
    box.append(scale);
  }
  for (const [name, colour] of legend.swatches ?? []) {
    const swatch = element("span", "swatch", name);
    swatch.style.setProperty("--colour", colour);
    box.append(swatch);
  }
  for (const [name, colour] of legend.lines ?? []) {
    const line = element("span", "swatch line", name);
    line.style.setProperty("--colour", colour);
    box.append(line);
  }
}

// The middle of these places, and the zoom at which they fill an element but for a margin.
function framing(places, box, margin, mostZoom) {
  const [xs, ys] = [places.map(({ x }) => x), places.map(({ y }) => y)];
  const [left, right, top, bottom] = [Math.min(...xs), Math.max(...xs), Math.min(...ys), Math.max(...ys)];
  const scale = Math.min(box.clientWidth / (right - left + 2 * margin), box.clientHeight / (bottom - top + 2 * margin), mostZoom);
  return { position: { x: (left + right) / 2, y: (top + bottom) / 2 }, scale };
}

// vis's own fit leaves room for labels under the nodes, and ours are inside them.
function fit({ network, canvas }) {
  const places = Object.values(network.getPositions());
  const mostZoom = Math.min(Math.max(1.2, canvas.clientHeight / 350), canvas.clientHeight / 150);
  if (places.length && canvas.clientWidth) network.moveTo(framing(places, canvas, 42, mostZoom));
}

// vis draws one line for an edge, so double, triple and aromatic bonds are drawn here.
function drawStrands(pen, edge, a, b) {
  const length = Math.hypot(b.x - a.x, b.y - a.y) || 1;
  const [acrossX, acrossY] = [(a.y - b.y) / length, (b.x - a.x) / length];
  for (const [offset, dashed] of edge.strands) {
    pen.setLineDash(dashed ? [5, 4] : []);
    pen.beginPath();
    pen.moveTo(a.x + offset * acrossX, a.y + offset * acrossY);
    pen.lineTo(b.x + offset * acrossX, b.y + offset * acrossY);
    pen.stroke();
  }
  pen.setLineDash([]);
}

function drawBonds(view, pen) {
  for (const edge of view.bonds) {
    Object.assign(pen, { strokeStyle: edge.ink, lineWidth: Math.min(edge.width, 6) });
    drawStrands(pen, edge, view.network.getPosition(edge.from), view.network.getPosition(edge.to));
  }
}

// vis measures a border in pixels and draws half of it inside, so on a small node it hides the
// fill. A border wider than a hairline is drawn here instead: outside, and shrinking with the node.
const hasRing = (node) => node.borderWidth > 1;

function drawRings(view, pen) {
  for (const { id, size, borderWidth, color } of view.ringed) {
    const { x, y } = view.network.getPosition(id);
    Object.assign(pen, { strokeStyle: color.border, lineWidth: borderWidth });
    pen.beginPath();
    pen.arc(x, y, size + borderWidth / 2, 0, 2 * Math.PI);
    pen.stroke();
  }
}

// vis's labels shrink with the drawing. These keep a size that can be read, and where a node is too
// small for that, it drops its number and then its symbol. Both remain in the tooltip.
const SMALLEST_TEXT = 14; // in pixels

function drawLabels(view, pen) {
  const smallest = SMALLEST_TEXT / view.network.getScale();
  const places = view.network.getPositions();
  const { fontFamily } = getComputedStyle(view.canvas);
  const setFont = (font) => (pen.font = `${Math.max(font?.size ?? 0, smallest)}px ${fontFamily}`);
  Object.assign(pen, { textAlign: "center", textBaseline: "middle" });
  for (const { from, to, label, font } of view.edges.get({ filter: (edge) => edge.label })) {
    const [a, b] = [places[from], places[to]];
    if (!a || !b) continue;
    setFont(font);
    const [x, y, width, height] = [(a.x + b.x) / 2, (a.y + b.y) / 2, pen.measureText(label).width + 4, parseFloat(pen.font)];
    if (width > 0.7 * Math.hypot(b.x - a.x, b.y - a.y)) continue;
    pen.fillStyle = "#ffffff";
    pen.fillRect(x - width / 2, y - height / 2, width, height);
    pen.fillStyle = "#111111";
    pen.fillText(label, x, y);
  }
  for (const { id, label, font, size } of view.nodes.get({ filter: (node) => node.label && !node.hidden })) {
    if (3 * size < smallest) continue;
    setFont(font);
    const fits = (text) => pen.measureText(text).width <= (/\d$/.test(text) ? 2.1 : 3) * size;
    pen.fillStyle = font?.color ?? "#111111";
    pen.fillText([label, label.replace(/·?\d+$/, "")].find(fits) ?? "", places[id].x, places[id].y);
  }
}

function create(vis, canvas) {
  const view = { canvas, nodes: new vis.DataSet(), edges: new vis.DataSet(), bonds: [], ringed: [], sent: new Map() };
  view.network = new vis.Network(canvas, { nodes: view.nodes, edges: view.edges }, {});
  // Just after this event vis puts its old camera back. It also rescues a drawing made in a hidden tab.
  view.network.on("resize", () => queueMicrotask(() => fit(view)));
  view.network.on("doubleClick", () => fit(view));
  view.network.on("click", ({ nodes }) => nodes.length && view.pick?.(nodes[0]));
  view.network.on("beforeDrawing", (pen) => drawBonds(view, pen));
  view.network.on("afterDrawing", (pen) => drawRings(view, pen));
  view.network.on("afterDrawing", (pen) => drawLabels(view, pen));
  const hover = (node) => {
    canvas.style.cursor = view.pick && node !== null ? "pointer" : "";
    view.hovered = node;
    view.hover?.(node);
  };
  view.network.on("hoverNode", ({ node }) => hover(node));
  view.network.on("blurNode", () => hover(null));
  canvas.addEventListener("mouseleave", () => hover(null));
  // A plain wheel scrolls the page; with Ctrl, or as a pinch, it zooms the drawing.
  canvas.addEventListener("wheel", (e) => e.ctrlKey || e.stopPropagation(), { capture: true });
  return view;
}

// Updates are what takes time in vis, so it is told only of the items that differ.
function replace(items, wanted, sent) {
  const ids = new Set(wanted.map((item) => item.id));
  items.remove(items.getIds().filter((id) => !ids.has(id)));
  const changed = wanted.filter((item) => {
    const text = JSON.stringify(item);
    return (sent.get(item.id) !== text || !items.get(item.id)) && sent.set(item.id, text);
  });
  items.update(changed.map((item) => ({ ...item, title: item.title ?? undefined })));
}

function update(view, data) {
  const sameLayout = view.id === data.id;
  view.id = data.id;
  if (!sameLayout) {
    view.bonds = view.ringed = []; // vis may draw at once, and their nodes are about to go
    view.edges.clear();
    view.nodes.clear();
    view.network.setOptions(data.options);
  }
  const placed = sameLayout ? view.network.getPositions() : {};
  const edges = data.edges.map((edge) => (edge.strands ? { ...edge, ink: edge.color, color: "rgba(0,0,0,0)" } : edge));
  const nodes = data.nodes.map((node) => ({ ...node, ...placed[node.id], borderWidth: hasRing(node) ? 0 : 1 }));
  replace(view.nodes, nodes, view.sent);
  view.ringed = data.nodes.filter((node) => hasRing(node) && !node.hidden);
  view.bonds = edges.filter((edge) => edge.strands);
  replace(view.edges, edges, view.sent);
  if (!sameLayout) fit(view);
  // vis writes a tooltip once, and it would go on showing a value that has changed.
  const [tooltip, pointed] = [view.canvas.querySelector(".vis-tooltip"), nodes.find(({ id }) => id === view.hovered)];
  if (tooltip && pointed?.title) tooltip.innerText = pointed.title;
}

// The canvas with its legend below, on white.
function savePicture(canvas, legend) {
  const drawn = canvas.querySelector("canvas");
  const unit = drawn.width / drawn.clientWidth;
  const page = Object.assign(document.createElement("canvas"), { width: drawn.width, height: drawn.height + 30 * unit });
  const pen = page.getContext("2d");
  pen.fillStyle = "white";
  pen.fillRect(0, 0, page.width, page.height);
  pen.drawImage(drawn, 0, 0);
  pen.font = `${SMALLEST_TEXT * unit}px sans-serif`;
  let x = 8 * unit;
  const y = page.height - 10 * unit;
  const write = (text) => {
    pen.fillStyle = "#222";
    pen.fillText(text, x, y);
    x += pen.measureText(text).width + 8 * unit;
  };
  const swatch = (colour) => {
    pen.fillStyle = colour;
    pen.fillRect(x, y - 11 * unit, 12 * unit, 12 * unit);
    x += 12 * unit;
  };
  write(legend.title);
  if (legend.scale) write(legend.low), legend.scale.forEach(swatch), write(` ${legend.high}`);
  for (const [name, colour] of legend.swatches ?? []) swatch(colour), write(` ${name}`);
  Object.assign(document.createElement("a"), { href: page.toDataURL(), download: "graph.png" }).click();
}

// A drawing with its legend, inside `box`. Call `show` with new data as often as you like.
function createGraph(box) {
  const [frame, canvas, note, legend] = ["frame", "mdw-graph", "note", "legend"].map((name) => element("div", name));
  const picture = Object.assign(element("button", "picture", "PNG"), { title: "Save this view as a picture" });
  canvas.role = "img";
  frame.append(canvas, note, picture);
  box.append(frame, legend);
  let closed = false;
  return {
    async show(data, { pick, hover } = {}) {
      canvas.style.height = `calc(${data.height}px + var(--spare, 0px) * ${data.grows ?? 0})`;
      canvas.ariaLabel = `A graph of ${data.nodes.length} nodes`;
      showLegend(legend, data.legend);
      note.textContent = data.legend.note ?? "";
      Object.assign(picture, { hidden: !pick, onclick: () => savePicture(canvas, data.legend) });
      const vis = await loadVis();
      if (closed) return;
      canvas.view = Object.assign(canvas.view ?? create(vis, canvas), { pick, hover });
      update(canvas.view, data);
    },
    close() {
      closed = true;
      canvas.view?.network.destroy();
      frame.remove();
      legend.remove();
    },
  };
}

function renderGraph({ data, parentElement, setTriggerValue }) {
  const box = parentElement.querySelector(".mdw");
  const pick = (node) => setTriggerValue("pick", { id: data.id, node });
  box.graph ??= createGraph(box);
  box.graph.show(data, data.clickable ? { pick } : {});
  return () => {
    box.graph?.close();
    box.graph = null;
  };
}
