// Small tools for the document. Content only ever enters it as text nodes.

/**
 * @template {Element} T
 * @param {ParentNode} parent
 * @param {string} selector
 * @param {new () => T} kind
 * @returns {T}
 */
function part(parent, selector, kind) {
  const found = parent.querySelector(selector);
  if (found instanceof kind) return found;
  throw new Error(`the page has no ${selector}`);
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {...(Node | string)} children
 */
function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

/** @param {string} text in which backticks mark code */
function prose(text) {
  return text.split("`").map((stretch, index) => (index % 2 ? element("code", "", stretch) : stretch));
}

/** @param {Element} root */
function dataIn(root) {
  return JSON.parse(part(root, "script", HTMLScriptElement).text);
}

/**
 * Has a row of buttons choose one thing, and chooses the first.
 * @param {Element} tabs
 * @param {(index: number) => void} choose
 */
function wireTabs(tabs, choose) {
  const buttons = [...tabs.children];
  /** @param {number} chosen */
  const press = (chosen) => {
    buttons.forEach((button, index) => button.setAttribute("aria-pressed", String(index === chosen)));
    choose(chosen);
  };
  buttons.forEach((button, index) => button.addEventListener("click", () => press(index)));
  press(0);
}

const darkScheme = matchMedia("(prefers-color-scheme: dark)");

function isDark() {
  const chosen = document.documentElement.dataset.theme;
  return chosen ? chosen === "dark" : darkScheme.matches;
}

/**
 * Calls `draw` whenever the element's width or the theme changes.
 * @param {Element} root
 * @param {() => void} draw
 */
function keepDrawn(root, draw) {
  let width = 0;
  new ResizeObserver(() => {
    if (root.clientWidth !== width) requestAnimationFrame(draw);
    width = root.clientWidth;
  }).observe(root);
  darkScheme.addEventListener("change", draw);
  new MutationObserver(draw).observe(document.documentElement, { attributeFilter: ["data-theme"] });
}

/**
 * Sizes and clears a canvas, and gives a brush that counts in the page's pixels.
 * @param {HTMLCanvasElement} canvas
 * @param {number} width
 * @param {number} height
 */
function blank(canvas, width, height) {
  canvas.width = Math.max(1, Math.round(width * devicePixelRatio));
  canvas.height = Math.max(1, Math.round(height * devicePixelRatio));
  canvas.style.width = `${width}px`;
  const brush = /** @type {Brush} */ (canvas.getContext("2d"));
  brush.scale(devicePixelRatio, devicePixelRatio);
  brush.lineCap = brush.lineJoin = "round";
  return brush;
}

/** @type {(value: number, low: number, high: number) => number} */
const clamp = (value, low, high) => Math.max(low, Math.min(high, value));

/** @type {(from: number, to: number, share: number) => number} */
const mix = (from, to, share) => from + (to - from) * share;
