// All stages side by side on one layout: the input, each layer, the read-out and the prediction.

// Fits the drawing into a small canvas, and gives each node's place there.
function placeSmall(canvas, nodes) {
  const [width, height] = [canvas.clientWidth, canvas.clientHeight];
  const { position, scale: zoom } = framing(nodes, canvas, 50, 0.3);
  const shift = [width / 2 - zoom * position.x, height / 2 - zoom * position.y];
  Object.assign(canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
  canvas.getContext("2d").scale(devicePixelRatio, devicePixelRatio);
  const places = new Map(nodes.map((n) => [n.id, [shift[0] + zoom * n.x, shift[1] + zoom * n.y]]));
  return { places, radius: Math.max(2, 32 * zoom) };
}

// `lit` tells which nodes belong to the receptive field at this stage.
function drawSmall(canvas, whole, { scale, values }, lit) {
  const nodes = whole.drawing.nodes;
  const { places, radius } = (canvas.placed ??= placeSmall(canvas, nodes)); // measuring is slow
  const pen = canvas.getContext("2d");
  pen.clearRect(0, 0, canvas.width / devicePixelRatio + 1, canvas.height / devicePixelRatio + 1);
  const dot = (node, size, colour) => {
    pen.beginPath();
    pen.arc(...places.get(node.id), size, 0, 2 * Math.PI);
    pen.fillStyle = colour;
    pen.fill();
  };
  const crowded = whole.drawing.edges.length > 100;
  pen.beginPath();
  for (const edge of whole.drawing.edges) {
    pen.moveTo(...places.get(edge.from));
    pen.lineTo(...places.get(edge.to));
  }
  Object.assign(pen, { strokeStyle: "#8a8f98", lineWidth: crowded ? 0.3 : 1 });
  pen.stroke();
  for (const node of nodes) if (lit(node.id)) dot(node, radius * 1.3 + 1.2, whole.glow.color);
  nodes.forEach((node, i) => {
    if (node.hidden) return;
    const [fill, , , ring] = lookOf(scale, values[i]);
    dot(node, radius + 0.4, ring ?? "#8a8f98");
    dot(node, ring ? radius * 0.65 : radius, fill);
  });
  canvas.nodeAt = ({ offsetX, offsetY }) => {
    const gap = (node) => Math.hypot(places.get(node.id)[0] - offsetX, places.get(node.id)[1] - offsetY);
    return nodes.filter((n) => !n.hidden && gap(n) < radius + 2).sort((a, b) => gap(a) - gap(b))[0]?.id ?? null;
  };
}

function showBars(box, bars) {
  box.replaceChildren(element("span", "name", "Prediction"));
  if (!bars.length) box.append(element("span", "title", "Click a node"));
  for (const bar of bars) {
    const row = Object.assign(element("div", "bar"), { title: `${bar.name}: ${bar.output}` });
    row.style.background = `linear-gradient(to right, ${bar.colour}99 ${100 * (bar.share ?? 0)}%, transparent 0)`;
    row.append(element("span", "", bar.name), element("b", "", bar.text));
    box.append(row);
  }
}

function stagePanel(inspector, title, stage) {
  const [panel, canvas, value] = [element("button", "stage"), element("canvas", ""), element("span", "value")];
  const heading = element("span", "heading");
  heading.append(element("span", "name", title), value);
  panel.ariaLabel = title;
  panel.append(heading, canvas);
  const nodeAt = (event) => (event.target === canvas ? canvas.nodeAt(event) : null);
  panel.onclick = (event) => inspector.choose(nodeAt(event) === null ? { stage } : { stage, node: nodeAt(event) });
  panel.onmousemove = (event) => inspector.hover(nodeAt(event));
  panel.onmouseleave = () => inspector.hover(null);
  return { panel, canvas, value };
}

function stagesPart(box, inspector) {
  let rows = [];
  const part = {
    build({ runs }) {
      box.replaceChildren();
      rows = runs.map((run) => {
        const [row, outcome] = [element("div", "stages"), element("div", "outcome")];
        const panels = run.stages.map((title, stage) => stagePanel(inspector, title, stage));
        const line = element("div", runs.length > 1 ? "computation pinned" : "computation");
        row.append(...panels.map(({ panel }) => panel));
        row.style.setProperty("--most", Math.max(...runs.map(({ stages }) => stages.length)));
        if (runs.length > 1) line.append(element("b", "run", run.name));
        line.append(row, ...(run.scales.readout ? [outcome] : []));
        box.append(line);
        return { run, panels, outcome };
      });
    },
    paint(whole) {
      const { place, steps } = inspector.focus;
      for (const { run, panels, outcome } of rows) {
        const chosen = inspector.stageIn(run);
        const top = Math.min(chosen, run.depth);
        panels.forEach(({ panel, canvas, value }, stage) => {
          const shown = inspector.shown(run, stage);
          drawSmall(canvas, whole, shown, (node) => steps.get(node) <= Math.max(0, top - stage));
          const dead = inspector.frameOf(run).dead[stage - 1] ?? false;
          value.textContent = dead ? "dead" : sayValue(shown.scale, shown.values[place]);
          value.classList.toggle("dead", dead);
          panel.ariaPressed = stage === chosen;
        });
        showBars(outcome, inspector.frameOf(run).bars);
      }
    },
    close: () => resizing.disconnect(),
  };
  const resizing = new ResizeObserver(() => {
    for (const canvas of box.querySelectorAll("canvas")) canvas.placed = null;
    inspector.repaint();
  });
  resizing.observe(box);
  return part;
}
