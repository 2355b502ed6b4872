// Playing frames of node values on a drawing. The values and the scales come from frames.py.

// [fill, ink, size, ring] for a value.
function lookOf(scale, value) {
  if (value === null) return ["#d5d7db", "#111111", 18, null];
  const share = Math.min(1, Math.max(0, (value - scale.low) / (scale.high - scale.low || 1)));
  return scale.looks[Math.round(share * (scale.looks.length - 1))];
}

// Rounds as Python does, a tie to the even digit, so that a number reads the same all over a page.
const rounding = (digits) => new Intl.NumberFormat("en", { ...digits, roundingMode: "halfEven", useGrouping: false }).format;
const toDecimals = [0, 1, 2, 3].map((count) => rounding({ minimumFractionDigits: count, maximumFractionDigits: count }));
const toThreeDigits = rounding({ maximumSignificantDigits: 3 });

function sayValue(scale, value) {
  if (value === null || value === undefined) return "";
  if (scale.names) return scale.names[value];
  const slight = Math.abs(value) < 0.1 && scale.high >= 0.1; // further digits would say nothing
  return String(Number(slight ? toDecimals[3](value) : toThreeDigits(value)));
}

// A drawing's nodes with one frame's values, for `show` in graph.js.
function paintedNodes(nodes, scale, values) {
  return nodes.map((node, i) => {
    const [fill, ink, size, ring] = lookOf(scale, values[i]);
    const said = sayValue(scale, values[i]);
    return {
      ...node,
      size,
      color: { background: fill, border: ring ?? node.color.border },
      borderWidth: ring ? 7 : node.borderWidth,
      font: { ...node.font, color: ink },
      title: `${node.title}\n${scale.names ? said : `${scale.legend.title} ${said}`}`,
    };
  });
}

// Play, pause, step (the slider's arrow keys) and scrub. It calls `onFrame(index)`, and moves
// only when told to by `show(labels, index)`.
function createPlayer(box, onFrame, milliseconds = 700) {
  const [button, label] = [element("button", "play"), element("span", "moment")];
  const slider = Object.assign(element("input", "scrub"), { type: "range", min: 0, ariaLabel: "Epoch" });
  let timer = null;
  const atEnd = () => slider.valueAsNumber >= Number(slider.max);
  const setPlaying = (playing) => {
    clearInterval(timer);
    timer = playing ? setInterval(step, milliseconds) : null;
    Object.assign(button, { textContent: playing ? "❚❚" : "▶", ariaLabel: playing ? "Pause" : "Play" });
  };
  function step() {
    onFrame(atEnd() ? 0 : slider.valueAsNumber + 1);
    if (atEnd()) setPlaying(false);
  }
  const play = () => {
    setPlaying(true);
    step();
  };
  button.title = "Watch it learn";
  button.onclick = () => (timer ? setPlaying(false) : play());
  slider.oninput = () => {
    setPlaying(false);
    onFrame(slider.valueAsNumber);
  };
  setPlaying(false);
  box.append(button, slider, label);
  return {
    play,
    pause: () => setPlaying(false),
    show(labels, index) {
      Object.assign(slider, { max: labels.length - 1, value: index, ariaValueText: labels[index] });
      button.disabled = slider.disabled = labels.length < 2;
      button.hidden = slider.hidden = !labels[index]; // a single pass has no epochs
      label.textContent = labels[index];
    },
  };
}
