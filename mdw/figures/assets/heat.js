// The values of every node in every layer, as a heat map. Each row begins with its mean, which
// repeats from one training to the next far better than a single node's value does.

const CELL_WIDTH = 25; // pixels; a narrower cell has no room for its number
const ROW_TITLES = 110; // pixels

function shortNumber(value) {
  const size = Math.abs(value);
  if (size >= 1000) return value.toExponential(0).replace("+", "");
  return size < 0.995 ? toDecimals[2](value).replace("0.", ".") : toDecimals[size < 9.95 ? 1 : 0](value);
}

function heatPart(box, inspector) {
  let [cells, means] = [[], []];
  const [grid, legend] = [element("div", "heat"), element("div", "legend")];
  box.replaceChildren(grid, legend);
  grid.onmouseleave = () => inspector.hover(null);

  function cellFor(node, place, stage) {
    const cell = element("span", "cell");
    Object.assign(cell.dataset, { node: node.id, layer: stage });
    cell.onclick = () => inspector.choose({ node: node.id, stage });
    cell.onmouseenter = () => inspector.hover(node.id);
    cells.push({ cell, node, place, stage });
    return cell;
  }

  return {
    build({ drawing, runs: [run] }) {
      const present = [...drawing.nodes.entries()].filter(([, node]) => !node.hidden);
      const every = Math.ceil((present.length * CELL_WIDTH) / Math.max(200, (box.clientWidth || 580) - ROW_TITLES));
      cells = [];
      grid.classList.toggle("wide", every > 1);
      grid.style.gridTemplate = `auto repeat(${run.depth}, clamp(15px, (130px + var(--spare, 0px) / 2) / ${run.depth}, 34px + var(--spare, 0px) / 10))
        / max-content max-content repeat(${present.length}, minmax(0, 1fr))`;
      const names = present.map(([, node], i) => element("span", "node", i % every ? "" : node.label));
      grid.replaceChildren(element("span", "layer", ""), element("span", "mean", "Mean"), ...names);
      means = Array.from({ length: run.depth }, () => element("span", "mean"));
      for (let stage = 1; stage <= run.depth; stage++) {
        const row = present.map(([place, node]) => cellFor(node, place, stage));
        grid.append(element("span", "layer", run.stages[stage]), means[stage - 1], ...row);
      }
    },
    paint({ runs: [run] }) {
      const layers = run.stages.map((_, stage) => inspector.shown(run, stage));
      means.forEach((mean, k) => {
        const known = layers[k + 1].values.filter((value) => value !== null);
        mean.textContent = known.length ? shortNumber(known.reduce((a, b) => a + b) / known.length) : "";
      });
      for (const { cell, node, place, stage } of cells) {
        const { scale, values } = layers[stage];
        cell.classList.toggle("focus", node.id === inspector.focus.node);
        if (cell.values === values) continue; // a hover changes no number
        cell.values = values;
        const [background, color] = lookOf(scale, values[place]);
        Object.assign(cell.style, { background, color });
        cell.textContent = values[place] === null ? "" : shortNumber(values[place]);
        cell.title = `${node.label}, layer ${stage}: ${sayValue(scale, values[place])}`;
      }
      showLegend(legend, layers[1].scale.legend);
    },
  };
}
