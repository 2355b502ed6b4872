// The things that a page needs of the browser and that Streamlit has no call for.

// Streamlit makes a history entry of every change to the query. Back should leave the page instead.
// Nodes & links only leads on to another page, so Back passes over it.
history.pushState = (state, title, url) => {
  const stays = new URL(url, location).pathname === location.pathname;
  History.prototype[stays || location.pathname.endsWith("/nodes") ? "replaceState" : "pushState"].call(history, state, title, url);
};

// On reconnecting, Streamlit enables the controls at once. But a restarted server drops a change to
// a control that it has not yet drawn, so they stay out of reach until it has drawn the page.
const LONGEST_WAIT = 20_000; // in milliseconds, in case no drawing follows
const app = document.querySelector("[data-testid=stApp]");
let stage = "ready";
let timer;

function enter(next) {
  stage = next;
  const main = document.querySelector("[data-testid=stMain]");
  main.inert = stage === "connected" || stage === "drawing";
  main.style.opacity = main.inert ? 0.6 : "";
  clearTimeout(timer);
  if (stage === "connected") timer = setTimeout(enter, LONGEST_WAIT, "ready");
}

new MutationObserver(() => {
  const { testConnectionState: connection, testScriptState: script } = app.dataset;
  if (connection !== "CONNECTED") return enter("lost");
  if (stage === "lost") enter("connected");
  else if (stage === "connected" && script === "running") enter("drawing");
  else if (stage === "drawing" && script === "notRunning") enter("ready");
}).observe(app, { attributeFilter: ["data-test-connection-state", "data-test-script-state"] });

export default function render() {}
