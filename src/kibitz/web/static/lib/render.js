// Bringing the page into line with its description. Elements that are still described stay, and
// with them the focus, the scroll position and whatever a finger is pressing.

import { h, isStill } from "./html.js";

/** @import {Child, Props, View} from "./html.js" */

const SVG = "http://www.w3.org/2000/svg";
const GLIDE = { duration: 240, easing: "ease-out", composite: /** @type {const} */ ("add") };
/** For so many milliseconds, a button that took another's place ignores taps meant for that one. */
const FRESH = 350;

/** @type {WeakMap<Node, View | string>} */
const described = new WeakMap();

/**
 * @param {Element} root
 * @param {Child} content
 */
export function render(root, content) {
  const focused = root.contains(document.activeElement) ? document.activeElement : null;
  const before = places(root);
  /** @type {(() => unknown)[]} */
  const hooks = [];
  patchChildren(root, h("", {}, content).children, hooks);
  if (focused && focused !== document.activeElement) refocus(root, focused);
  for (const [name, { element, box }] of places(root)) {
    const from = before.get(name)?.box ?? box;
    const [x, y] = [from.x - box.x, from.y - box.y];
    if (Math.hypot(x, y) > 1) element.animate({ translate: [`${x}px ${y}px`, "0 0"] }, GLIDE);
  }
  for (const hook of hooks) hook();
}

/** @param {Element} root */
function places(root) {
  const pieces = isStill() ? [] : [...root.querySelectorAll("[data-glide]")];
  return new Map(
    pieces.map((element) => [
      element.getAttribute("data-glide"),
      { element, box: element.getBoundingClientRect() },
    ]),
  );
}

/** @type {(root: Element, lost: Element) => void} */
function refocus(root, lost) {
  const key = CSS.escape(lost.getAttribute("data-key") ?? "");
  const successor = lost.isConnected
    ? lost
    : (root.querySelector(`[data-key="${key}"]:not(:disabled)`) ??
      root.querySelector("[data-next]:not(:disabled)"));
  /** @type {HTMLElement | null} */ (successor)?.focus({ preventScroll: true });
}

/**
 * An element without a key is known by its first class.
 * @param {View | string} view
 */
function identity(view) {
  if (typeof view === "string") return "";
  return `${view.tag} ${view.props.key ?? classes(view.props.class)[0]}`;
}

/** @type {(parent: Element, views: (View | string)[], hooks: (() => unknown)[]) => void} */
function patchChildren(parent, views, hooks) {
  /** @type {Map<string, ChildNode[]>} */
  const spare = new Map();
  for (const node of parent.childNodes) {
    const view = described.get(node);
    if (view === undefined) continue;
    const name = identity(view);
    if (!spare.get(name)?.push(node)) spare.set(name, [node]);
  }
  const kept = views.map((view) => spare.get(identity(view))?.shift());
  const gone = [...spare.values()].flat();
  const lostControl = gone.some((node) => isControl(described.get(node)));
  for (const node of gone) node.remove();

  let next = parent.firstChild;
  for (const [index, view] of views.entries()) {
    const node = kept[index] ?? create(parent, view);
    if (lostControl && !kept[index] && isControl(view)) keepFresh(/** @type {Element} */ (node));
    if (node === next) next = next.nextSibling;
    else parent.insertBefore(node, next);
    patch(node, view, hooks);
  }
}

/** @param {View | string | undefined} view */
function isControl(view) {
  return typeof view === "object" && ["button", "a"].includes(view.tag) && !view.props.glide;
}

/** @param {Element} control */
function keepFresh(control) {
  control.setAttribute("data-fresh", "");
  setTimeout(() => control.removeAttribute("data-fresh"), FRESH);
}

/** @type {(parent: Element, view: View | string) => ChildNode} */
function create(parent, view) {
  if (typeof view === "string") return new Text();
  const isSvg = view.tag === "svg" || parent.namespaceURI === SVG;
  return isSvg ? document.createElementNS(SVG, view.tag) : document.createElement(view.tag);
}

/** @type {(node: ChildNode, view: View | string, hooks: (() => unknown)[]) => void} */
function patch(node, view, hooks) {
  const old = described.get(node);
  described.set(node, view);
  if (typeof view === "string") {
    if (old !== view) node.textContent = view;
    return;
  }
  const element = /** @type {HTMLInputElement} */ (node);
  const [was, now] = [/** @type {View | undefined} */ (old)?.props ?? {}, view.props];
  for (const name of Object.keys({ ...was, ...now })) {
    const isProperty = name === "value" || name === "checked" || name === "drawn";
    if (!isProperty && was[name] !== now[name]) setProp(element, name, was[name], now[name]);
  }
  patchChildren(element, view.children, hooks);
  const { value, checked, drawn } = now;
  // Setting an equal value would move the caret. A field with no `oninput` reports when it is left.
  const differs = element.value !== String(value) || view.tag === "option";
  const isBeingTyped = element === document.activeElement && view.tag !== "select";
  const isKept = isBeingTyped && was.value === value && !now.oninput;
  if (value !== undefined && differs && !isKept) element.value = value;
  if (checked !== undefined) element.checked = checked;
  if (drawn) hooks.push(() => drawn(element));
}

/** @type {(element: HTMLElement, name: string, was: any, now: any) => void} */
function setProp(element, name, was, now) {
  if (name.startsWith("on")) element.addEventListener(name.slice(2), dispatch, { passive: false });
  else if (name === "class") {
    element.classList.remove(...classes(was));
    element.classList.add(...classes(now));
  } else if (name === "style") {
    for (const key of Object.keys({ ...was, ...now })) {
      if (was?.[key] !== now?.[key]) element.style.setProperty(key, now?.[key] ?? null);
    }
  } else {
    const attribute = name === "key" || name === "glide" ? `data-${name}` : name;
    const isFlag = typeof now === "boolean" && !name.startsWith("aria-");
    if (isFlag || now === null || now === undefined) element.toggleAttribute(attribute, !!now);
    else element.setAttribute(attribute, now);
  }
}

/**
 * The one listener of every element: it calls the handler that was described last.
 * @param {Event} event
 */
function dispatch(event) {
  const view = /** @type {View} */ (described.get(/** @type {Node} */ (event.currentTarget)));
  const handler = view.props[`on${event.type}`];
  if (handler) handler(event);
}

/** @param {Props["class"]} names */
function classes(names) {
  return String(names || "").match(/\S+/g) ?? [];
}
