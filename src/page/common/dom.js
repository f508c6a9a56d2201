// Building elements, and updating them in place. Text enters them only as text nodes.

/** @typedef {Record<string, string | number>} Attributes */

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {string} id */
export const field = (id) => /** @type {HTMLInputElement} */ (byId(id));

/**
 * @template {Element} T
 * @param {T} node
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, String(value));
  node.append(...children);
  return node;
}

/** @type {(tag: string, attributes?: Attributes, ...children: (Node | string)[]) => HTMLElement} */
export const html = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);

/** @type {(tag: string, attributes?: Attributes, ...children: (Node | string)[]) => SVGElement} */
export const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** @type {Record<string, string>} */
const ICON_PATHS = {
  x: "M6 6l12 12M18 6L6 18",
  o: "M5.4 12a6.6 6.6 0 1 0 13.2 0a6.6 6.6 0 1 0-13.2 0",
  desert: "M12 21V4M12 15H9a2.5 2.5 0 0 1-2.5-2.5V9M12 12h3a2.5 2.5 0 0 0 2.5-2.5V7M5 21h14",
  forest: "M12 3l5 7h-2.5l4.5 7H5l4.5-7H7zM12 17v4",
  grassland: "M12 20V7M9 20c0-4-1-7-4-9M15 20c0-4 1-7 4-9M4 20h16",
  lake: "M3 7q3-3 6 0t6 0t6 0M3 12.5q3-3 6 0t6 0t6 0M3 18q3-3 6 0t6 0t6 0",
  mountain: "M2 20L9.5 5l5 10 2.5-4 5 9zM7 10.5l2.5 2 2.5-2",
  fire: "M12 1c1 5 8 8 8 14a8 8 0 0 1-16 0c0-3 2-5 3-7 .5 2 1.5 3 2.5 3C9 7 10 3 12 1z",
};

/** A side's mark, a terrain or a fire. @param {string} name */
export const icon = (name) =>
  svg(
    "svg",
    { class: `icon ${name}`, viewBox: "0 0 24 24", "aria-hidden": "true" },
    svg("path", { d: ICON_PATHS[name] }),
  );

/**
 * `key` names the button across redraws, so that it stays the same element.
 * @param {string} key
 * @param {(event: MouseEvent) => unknown} onClick
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
export function button(key, onClick, attributes, ...children) {
  return Object.assign(html("button", { type: "button", "data-key": key, ...attributes }, ...children), {
    onclick: onClick,
  });
}

/** @param {Node} node */
const identityOf = (node) => `${node.nodeName} ${node instanceof Element ? node.getAttribute("data-key") : ""}`;

/** Makes `node` look and act like `model`. @param {Node} node @param {Node} model */
function patch(node, model) {
  if (!(node instanceof Element && model instanceof Element)) {
    if (node.nodeValue !== model.nodeValue) node.nodeValue = model.nodeValue;
    return;
  }
  for (const name of node.getAttributeNames()) if (!model.hasAttribute(name)) node.removeAttribute(name);
  for (const { name, value } of model.attributes) if (node.getAttribute(name) !== value) node.setAttribute(name, value);
  /** @type {HTMLElement} */ (node).onclick = /** @type {HTMLElement} */ (model).onclick;
  redraw(node, [...model.childNodes]);
}

/**
 * Gives an element these children. Those that it has already, by tag and `data-key`, are updated and not replaced,
 * so that a press, the focus and the scroll position all outlast the redraw.
 * @param {string | Element} target an element, or its id
 * @param {(Node | string)[]} children
 */
export function redraw(target, children) {
  const parent = typeof target === "string" ? byId(target) : target;
  /** @type {Map<string, ChildNode[]>} */
  const spare = new Map();
  for (const node of [...parent.childNodes].reverse()) {
    const alike = spare.get(identityOf(node)) ?? [];
    alike.push(node);
    spare.set(identityOf(node), alike);
  }
  const nodes = children.map((child) => {
    const model = typeof child === "string" ? new Text(child) : child;
    const node = spare.get(identityOf(model))?.pop();
    if (node) patch(node, model);
    return node ?? model;
  });
  for (const node of [...spare.values()].flat()) node.remove();
  let next = parent.firstChild;
  for (const node of nodes) {
    if (node === next) next = next.nextSibling;
    else parent.insertBefore(node, next);
  }
}
