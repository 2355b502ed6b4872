// The saved page: a menu of graphs above the inspector's three parts.

function renderSaved({ data, parentElement }) {
  const inspector = (window.mdwInspector = new Inspector());
  Object.assign(inspector.choice, data.choice);
  const [header, stages, below, drawings, heat] = ["header", "", "below", "", ""].map((name) => element("div", name));
  const [menu, about] = [Object.assign(element("select", ""), { ariaLabel: "Graph" }), element("span", "")];
  menu.append(...data.graphs.map(({ title }) => element("option", "", title)));
  header.append(element("h1", "", data.title), menu, about);
  below.append(drawings, heat);
  const [{ depth, frames }] = data.graphs[0].whole.runs;
  const help = `Click a stage to draw it large, and a node to follow it through the layers.${frames.length > 1 ? " ▶ plays the training." : ""}`;
  parentElement.querySelector(".mdw").append(header, stages, below, element("p", "title", `${help} ${data.footer}`));
  inspector.add(PARTS.stages(stages, inspector));
  inspector.add(PARTS.drawings(drawings, inspector, 360));
  menu.hidden = !data.graphs[0].title;
  if (depth) inspector.add(PARTS.heat(heat, inspector));
  menu.onchange = () => {
    const graph = data.graphs[menu.selectedIndex];
    about.textContent = graph.about;
    inspector.load(graph.whole);
    inspector.choose({ node: graph.node });
  };
  menu.onchange();
  // In a notebook, the frame around the page grows to fit it.
  const frame = window.frameElement;
  if (frame) new ResizeObserver(() => (frame.style.height = `${document.body.offsetHeight + 32}px`)).observe(document.body);
}
