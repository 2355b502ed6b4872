// Updates a plotly chart in place, with the plotly.js that comes in plotly's Python package.

function loadPlotly() {
  window.mdwPlotly ??= new Promise((resolve, reject) => {
    const script = document.createElement("script");
    script.src = new URL("mdw-plotly.js", document.baseURI);
    script.onload = () => resolve(window.Plotly);
    script.onerror = (error) => {
      window.mdwPlotly = null; // a dropped connection: try again with the next update
      reject(error);
    };
    document.head.append(script);
  });
  return window.mdwPlotly;
}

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
