// The plotly.js that comes in plotly's Python package. A saved page has it already.

function loadPlotly() {
  if (window.Plotly) return Promise.resolve(window.Plotly);
  window.mdwPlotly ??= new Promise((resolve, reject) => {
    const script = document.createElement("script");
    script.src = new URL("mdw-plotly.js", document.baseURI);
    script.onload = () => resolve(window.Plotly);
    script.onerror = (error) => {
      window.mdwPlotly = null; // a dropped connection: try again with the next chart
      reject(error);
    };
    document.head.append(script);
  });
  return window.mdwPlotly;
}
