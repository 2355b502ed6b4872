// One choice of stage, epoch, node and paint, shown by several parts that repaint together.
// `whole` comes from computation.py.

// How many steps each drawn node is from `start`.
function stepsFrom(start, edges) {
  const steps = new Map(start === null ? [] : [[start, 0]]);
  for (let reach = 0, known = 0; steps.size > known; reach++) {
    known = steps.size;
    for (const { from, to } of edges) {
      if (steps.get(from) === reach && !steps.has(to)) steps.set(to, reach + 1);
      if (steps.get(to) === reach && !steps.has(from)) steps.set(from, reach + 1);
    }
  }
  return steps;
}

class Inspector {
  parts = new Set();
  choice = { stage: 1, epoch: null, node: null, paint: "" };
  hovered = null;
  report = () => {};

  add(part) {
    this.parts.add(part);
    if (this.whole) part.build(this.whole);
    this.repaint();
    return part;
  }

  load(whole) {
    if (whole.id === this.whole?.id) return;
    Object.assign(this, { whole, hovered: null });
    for (const part of this.parts) part.build(whole);
    this.repaint();
  }

  choose(change) {
    Object.assign(this.choice, change);
    this.repaint();
    this.report(change);
  }

  hover(node) {
    if (node === this.hovered) return;
    this.hovered = node;
    this.repaint();
  }

  repaint() {
    if (!this.whole) return;
    const { nodes, edges } = this.whole.drawing;
    const place = nodes.findIndex(({ id, hidden }) => id === (this.hovered ?? this.choice.node) && !hidden);
    const node = nodes[place]?.id ?? null;
    this.focus = { node, place, steps: stepsFrom(node, edges) };
    for (const part of this.parts) part.paint(this.whole);
  }

  paintsOf = (run) => Object.keys(this.whole.paints).filter((paint) => paint in run.scales);
  paintOf = (run) => this.paintsOf(run).find((paint) => paint === this.choice.paint) ?? this.paintsOf(run)[0];
  frameOf = (run) => run.frames.find(({ epoch }) => epoch === this.choice.epoch) ?? run.frames.at(-1);

  // A pinned run may be of another depth than the first.
  stageIn(run) {
    const pastLayers = this.choice.stage > this.whole.runs[0].depth;
    return pastLayers ? run.stages.length - 1 : Math.min(this.choice.stage, run.depth);
  }

  // The scale and the values that a stage is painted with.
  shown(run, stage) {
    const [frame, paint] = [this.frameOf(run), this.paintOf(run)];
    if (stage > run.depth) return { scale: run.scales.readout, values: frame.readout };
    const values = frame.layers[paint]?.[stage];
    return values ? { scale: run.scales[paint], values } : { scale: run.scales.input, values: run.still.input };
  }
}

// The large drawing of one run: its chosen stage, with the receptive field and any attention.
function largeDrawing(inspector, run, height) {
  const { drawing, glow } = inspector.whole;
  const { node: focus, steps } = inspector.focus;
  const stage = inspector.stageIn(run);
  const glows = run.stages[stage] !== "Importance"; // whose reds a glow would blur
  const reach = glows ? Math.min(stage, run.depth) : 0;
  const { scale, values } = inspector.shown(run, stage);
  const attention = inspector.frameOf(run).attention?.[stage - 1];
  const nodes = paintedNodes(drawing.nodes, scale, values).map((node) => {
    const lit = { ...node, shadow: steps.get(node.id) <= reach ? glow : { enabled: false } };
    if (node.id !== inspector.choice.node) return lit;
    if (node.borderWidth > 1) return { ...lit, borderWidth: 14 }; // its ring shows the truth
    return { ...lit, borderWidth: 6, color: { ...node.color, border: glow.color } };
  });
  const edges = drawing.edges.map((edge, i) => {
    const used = Math.min(steps.get(edge.from) ?? reach, steps.get(edge.to) ?? reach) < reach;
    const lit = used && !drawing.legend.lines ? { ...edge, color: glow.color } : edge;
    if (!attention) return lit;
    const [there, back] = attention[i];
    const paid = edge.from === focus ? there : edge.to === focus ? back : (there + back) / 2;
    const title = `${edge.from} attends to ${edge.to}: ${there}\n${edge.to} attends to ${edge.from}: ${back}`;
    return { ...lit, strands: null, width: 0.5 + 16 * paid, title };
  });
  const dead = inspector.frameOf(run).dead[stage - 1] && "Dead layer: nearly all its units are zero at every node";
  const stale = !glows && inspector.frameOf(run).epoch !== null && "Importance is that of the chosen epochs";
  const notes = [dead, stale, focus !== null && glows && "Glow: receptive field", attention && `Width: attention of head ${run.heads[stage - 1]}`];
  const title = `${run.stages[stage]}: ${scale.legend.title}`;
  const legend = { ...drawing.legend, ...scale.legend, title, note: notes.filter(Boolean).join(". ") };
  return { ...drawing, nodes, edges, legend, height, grows: 0.75 };
}

function drawingsPart(box, inspector, height) {
  const [toolbar, paints, row] = ["toolbar", "paints", "drawings"].map((name) => element("div", name));
  box.replaceChildren(toolbar, row);
  toolbar.append(paints);
  const frames = () => inspector.whole.runs[0].frames;
  const player = createPlayer(toolbar, (index) => inspector.choose({ epoch: frames()[index].epoch }));
  const events = { pick: (node) => inspector.choose({ node }), hover: (node) => inspector.hover(node) };
  let sides = [];
  return {
    build({ runs, paints: names }) {
      const buttons = inspector.paintsOf(runs[0]).map((paint) =>
        Object.assign(element("button", "", names[paint]), { name: paint, onclick: () => inspector.choose({ paint }) }),
      );
      paints.replaceChildren(...buttons);
      if (sides.length !== runs.length) {
        for (const { graph } of sides) graph.close();
        sides = runs.map(() => {
          const [side, name] = [element("div", ""), element("b", "run")];
          side.append(name);
          return { side, name, graph: createGraph(side) };
        });
        row.replaceChildren(...sides.map(({ side }) => side));
      }
    },
    paint({ runs }) {
      for (const button of paints.children) button.ariaPressed = button.name === inspector.paintOf(runs[0]);
      player.show(frames().map(({ label }) => label), frames().indexOf(inspector.frameOf(runs[0])));
      runs.forEach((run, i) => {
        const pinned = runs.length > 1;
        sides[i].name.textContent = sides[i].name.title = pinned ? `${run.name} · ${inspector.frameOf(run).label}` : "";
        sides[i].graph.show(largeDrawing(inspector, run, pinned ? 0.7 * height : height), events);
      });
    },
    close() {
      player.pause();
      for (const { graph } of sides) graph.close();
    },
  };
}

const PARTS = { stages: stagesPart, drawings: drawingsPart, heat: heatPart };
