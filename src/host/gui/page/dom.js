// Building elements. Text only ever enters the page as text nodes.

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {string} id */
export const field = (id) => /** @type {HTMLInputElement} */ (byId(id));

/**
 * @template {Element} T
 * @param {T} node
 * @param {Record<string, string | number>} attributes
 * @param {(Node | string)[]} children
 */
function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, String(value));
  node.append(...children);
  return node;
}

/** @type {(tag: string, attributes?: Record<string, string | number>, ...children: (Node | string)[]) => HTMLElement} */
export const html = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);

/** @type {(tag: string, attributes?: Record<string, string | number>, ...children: (Node | string)[]) => SVGElement} */
export const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** One of the symbols in index.html. @param {string} name */
export const icon = (name) => svg("svg", { class: `icon ${name}`, "aria-hidden": "true" }, svg("use", { href: `#icon-${name}` }));

/**
 * `key` names the button across redraws, so that it keeps the focus.
 * @param {string} key
 * @param {() => unknown} onClick
 * @param {Record<string, string | number>} attributes
 * @param {(Node | string)[]} children
 */
export function button(key, onClick, attributes, ...children) {
  const node = html("button", { type: "button", "data-key": key, ...attributes }, ...children);
  node.addEventListener("click", onClick);
  return node;
}

/** Replaces an element's children, and keeps the focus on the same button. @param {string} id @param {(Node | string)[]} children */
export function redraw(id, children) {
  const parent = byId(id);
  const focused = parent.contains(document.activeElement) && document.activeElement?.getAttribute("data-key");
  parent.replaceChildren(...children);
  if (focused) /** @type {HTMLElement | null} */ (parent.querySelector(`[data-key="${CSS.escape(focused)}"]`))?.focus();
}
