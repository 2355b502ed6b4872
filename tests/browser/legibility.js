// Put into every page before it loads, for Tab.small_text and Tab.overflow.

// Text on a canvas leaves no element behind, so it is noted as it is drawn.
const { fillText, clearRect } = CanvasRenderingContext2D.prototype;
Object.assign(CanvasRenderingContext2D.prototype, {
  fillText(text, ...rest) {
    const size = parseFloat(this.font.match(/[\d.]+px/));
    const { a, b } = this.getTransform();
    (this.canvas.written ??= new Map()).set(String(text).trim(), size * Math.hypot(a, b));
    fillText.call(this, text, ...rest);
  },
  clearRect(...area) {
    this.canvas.written?.clear();
    clearRect.apply(this, area);
  },
});

function* everyElement(root = document) {
  for (const element of root.querySelectorAll("*")) {
    yield element;
    if (element.shadowRoot) yield* everyElement(element.shadowRoot);
  }
}

function isShown(element) {
  const { width, height } = element.getBoundingClientRect();
  const visible = element.checkVisibility({ opacityProperty: true, visibilityProperty: true });
  // Text for screen readers is a pixel wide or clipped, and plotly measures text off the page.
  return visible && width > 1 && height > 1 && !element.closest("#js-plotly-tester, .katex-mathml");
}

// Each piece of an element's own text, with its size on the screen.
function textOf(element) {
  if (element.written) {
    const unit = element.clientWidth / element.width;
    return [...element.written].map(([text, size]) => [text, size * unit]);
  }
  const own = [...element.childNodes].filter((node) => node.nodeType === Node.TEXT_NODE);
  const { a = 1, b = 0 } = element.getScreenCTM?.() ?? {}; // an SVG may be scaled
  const size = parseFloat(getComputedStyle(element).fontSize) * Math.hypot(a, b);
  return own.map((node) => [node.data.trim(), size]);
}

// Superscripts and subscripts are smaller by nature, and an icon is a letter of an icon font.
const EXEMPT = "sup, sub, .katex .mtight, tspan[style*='70%'], [translate=no][role=img], [data-testid=stIconMaterial]";

window.mdwSmallText = (floor) =>
  [...everyElement()]
    .filter((element) => isShown(element) && !element.closest(EXEMPT))
    .flatMap(textOf)
    .filter(([text, size]) => text && size > 0 && size < floor - 0.05)
    .map(([text, size]) => [text.slice(0, 60), Math.round(size * 10) / 10]);

window.mdwOverflow = () => {
  const page = document.querySelector("[data-testid=stMain]") ?? document.documentElement;
  return Math.max(page.scrollHeight - page.clientHeight, page.scrollWidth - page.clientWidth);
};
