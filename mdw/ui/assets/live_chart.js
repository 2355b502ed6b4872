// Updates a plotly chart in place, with the copy of plotly that Streamlit's own charts load.

// The look that Streamlit gives its charts, in the page's current colours.
function template(box) {
  const { color, fontFamily } = getComputedStyle(box);
  const faded = (opacity) => color.replace("rgb(", "rgba(").replace(")", `, ${opacity})`);
  const axis = {
    gridcolor: faded(0.1),
    zerolinecolor: faded(0.1),
    tickfont: { color: faded(0.7), size: 11.25 },
    title: { font: { color: faded(0.7), size: 13.125 } },
  };
  return {
    layout: {
      font: { color, family: fontFamily, size: 11.25 },
      title: { x: 0, xanchor: "left", pad: { l: 4 }, font: { weight: "bold" } },
      margin: { pad: 7.5 },
      modebar: { bgcolor: "transparent", color: faded(0.3), activecolor: faded(0.7) },
      paper_bgcolor: "transparent",
      plot_bgcolor: "transparent",
      xaxis: { ...axis, showgrid: false, zeroline: false },
      yaxis: axis,
    },
  };
}

export default function render({ data, parentElement, setTriggerValue }) {
  const box = parentElement.querySelector(".mdw-live");
  const draw = () => {
    if (!box.isConnected) return;
    if (!window.Plotly) return void (box.retry = setTimeout(draw, 100));
    const layout = { ...data.layout, template: template(box), width: box.clientWidth };
    window.Plotly.react(box, data.data, layout, data.config);
    box.removeAllListeners("plotly_click");
    box.on("plotly_click", ({ points: [{ x, y, customdata }] }) => setTriggerValue("point", { x, y, customdata }));
  };
  clearTimeout(box.retry);
  draw();
}
