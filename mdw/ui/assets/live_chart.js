// Updates a plotly chart in place. It needs load_plotly.js.

// The look that Streamlit gives its charts, in the page's current colours.
function template(box) {
  const { color, fontFamily } = getComputedStyle(box);
  const faded = (opacity) => color.replace("rgb(", "rgba(").replace(")", `, ${opacity})`);
  const axis = {
    gridcolor: faded(0.1),
    zerolinecolor: faded(0.1),
    tickfont: { color: faded(0.7) },
    title: { font: { color: faded(0.7) } },
  };
  return {
    layout: {
      font: { color, family: fontFamily },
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
  if (!data.layout) return void setTimeout(loadPlotly, 1500); // fetch ahead, once the page is drawn
  const box = parentElement.querySelector(".mdw-live");
  box.style.height = data.height;
  loadPlotly().then((Plotly) => {
    if (!box.isConnected) return;
    const layout = { ...data.layout, template: template(box), width: box.clientWidth, height: box.clientHeight };
    Plotly.react(box, data.data, layout, data.config);
    box.removeAllListeners("plotly_click");
    box.on("plotly_click", ({ points: [{ x, y, customdata }] }) => setTriggerValue("point", { x, y, customdata }));
  });
}
