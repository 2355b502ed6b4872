// The tour, for the Learn page and the saved file alike. All steps are here, so a turn never waits.

const TURNS = { ArrowRight: 1, PageDown: 1, ArrowLeft: -1, PageUp: -1 }; // a clicker sends the Page keys

function button(className, text, onclick) {
  return Object.assign(element("button", className, text), { onclick });
}

// `report` hears each step that is turned to, and `leave` a lesson that is chosen.
function createTour(parent, { steps, lessons = {} }, first, { report, leave }) {
  const [root, stage, text, figure, frame, bar, dots] = ["", "-stage", "-text", "-figure", "-frame", "-bar", "-dots"].map((name) =>
    element("div", `tour${name}`),
  );
  const [heading, caption, count] = ["heading", "caption", "count"].map((name) => element("div", `tour-${name}`));
  const pictures = { graph: graphPicture(), chart: chartPicture() };
  const back = button("tour-back", "Back", () => turnTo(place - 1));
  const next = button("tour-next", "Next", () => turnTo(place + 1));
  const enlarge = button("tour-enlarge", "Full screen", () => (document.fullscreenElement ? document.exitFullscreen() : root.requestFullscreen()));
  let place = Math.max(0, steps.findIndex((step) => step.id === first));

  dots.append(...steps.map(({ title }, i) => Object.assign(button("", "", () => turnTo(i)), { title, ariaLabel: title, tabIndex: -1 })));
  enlarge.hidden = !document.fullscreenEnabled;
  text.ariaLive = "polite";
  frame.role = "img";
  frame.append(pictures.graph.box, pictures.chart.box);
  figure.append(heading, frame, caption);
  bar.append(enlarge, dots, count, back, next);
  stage.append(text, figure, bar);
  root.append(stage);
  parent.append(root);

  async function draw() {
    const step = steps[place];
    const picture = step.picture.graph ? pictures.graph : pictures.chart;
    for (const each of Object.values(pictures)) each.box.hidden = each !== picture;
    const library = await picture.load();
    if (step !== steps[place] || !frame.clientHeight) return; // turned or left in the meantime
    await picture.draw(library, step.picture);
    root.dataset.drawn = step.id;
  }

  function show() {
    const { title, words, picture, lesson } = steps[place];
    text.replaceChildren(element("h2", "", title), written("p", "", words));
    if (lessons[lesson]) text.append(button("tour-trip", `Side trip: ${lessons[lesson]}`, () => leave(steps[place].id, lesson)));
    heading.textContent = frame.ariaLabel = picture.title;
    caption.replaceChildren(written("span", picture.graph ? "large" : "", picture.caption));
    count.textContent = `${place + 1} / ${steps.length}`;
    [...dots.children].forEach((dot, i) => dot.classList.toggle("passed", i <= place));
    [back.disabled, next.disabled] = [place === 0, place === steps.length - 1];
    return draw();
  }

  function turnTo(wanted) {
    if (!steps[wanted] || wanted === place) return;
    place = wanted;
    show();
    report(steps[place].id);
  }

  function onKey(event) {
    const taken = event.altKey || event.ctrlKey || event.metaKey || event.target.closest("input, textarea, [role=dialog], [role=menu]");
    if (taken || !TURNS[event.key]) return;
    event.preventDefault();
    turnTo(place + TURNS[event.key]);
  }

  const watcher = new ResizeObserver(draw);
  watcher.observe(frame);
  window.addEventListener("keydown", onKey);
  show().then(loadPlotly); // after the first picture, and long before the first chart
  return {
    root,
    open: (id) => turnTo(steps.findIndex((step) => step.id === id)),
    close() {
      window.removeEventListener("keydown", onKey);
      watcher.disconnect();
      Object.values(pictures).forEach((picture) => picture.close());
      root.remove();
    },
  };
}

// In the saved file the step is the address's #fragment. The lessons need the server.
function renderSavedTour({ data, parentElement }) {
  const linked = () => location.hash.slice(1);
  const report = (step) => history.replaceState(null, "", `#${step}`);
  const tour = createTour(parentElement.querySelector(".mdw"), data, linked(), { report });
  window.addEventListener("hashchange", () => tour.open(linked()));
}

// The tour takes the height that the rest of Streamlit's page leaves free.
function fillPage(root) {
  const page = root.closest("[data-testid=stMain]");
  const content = root.closest("[data-testid=stMainBlockContainer]");
  const watcher = new ResizeObserver(() => {
    if (!document.fullscreenElement) root.style.height = `${page.clientHeight - (content.offsetHeight - root.offsetHeight) - 1}px`;
  });
  [page, content].forEach((box) => watcher.observe(box));
  return watcher;
}

// On the Learn page, Python hears of a step afterwards and writes it into the URL. Its answer may
// be several turns old, so only the first one is followed.
function renderTour({ data, parentElement, setTriggerValue }) {
  const box = parentElement.querySelector(".mdw");
  if (!box.tour) {
    const send = (choice, delay) => {
      clearTimeout(box.timer);
      box.timer = setTimeout(() => setTriggerValue("choice", choice), delay);
    };
    box.tour = createTour(box, data, data.step, { report: (step) => send({ step }, 150), leave: (step, lesson) => send({ step, lesson }, 0) });
    box.watcher = fillPage(box.tour.root);
  }
  return () => {
    clearTimeout(box.timer);
    box.watcher.disconnect();
    box.tour?.close();
    box.tour = null;
  };
}
