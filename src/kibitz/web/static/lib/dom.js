// Building the page. Strings only ever become text nodes, so what users type stays text.

/** @typedef {Node | string | number | false | null | undefined} Leaf */
/** @typedef {Leaf | Leaf[] | (Leaf | Leaf[])[]} Child */
/** @typedef {Record<string, any>} Props */

/**
 * An HTML element. Props are attributes, but for `on…` handlers, `style` (an object), `value`,
 * `checked`, and `key`, which lets `fill` keep the keyboard's focus across a redraw.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Props} [props]
 * @param {Child[]} children
 */
export function h(tag, props = {}, ...children) {
  return build(document.createElement(tag), props, children);
}

/**
 * An SVG element.
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Props} [props]
 * @param {Child[]} children
 */
export function svg(tag, props = {}, ...children) {
  return build(document.createElementNS("http://www.w3.org/2000/svg", tag), props, children);
}

/**
 * Replace what an element holds. The focus goes to the same `key`, or else to `data-next`.
 * @param {Element} parent
 * @param {Child[]} children
 */
export function fill(parent, ...children) {
  const focused = parent.contains(document.activeElement) ? document.activeElement : null;
  parent.replaceChildren(...nodes(children));
  if (!focused) return;
  const key = CSS.escape(focused.getAttribute("data-key") ?? "");
  const successor = parent.contains(focused)
    ? focused
    : (parent.querySelector(`[data-key="${key}"]:not(:disabled)`) ??
      parent.querySelector("[data-next]:not(:disabled)"));
  if (successor instanceof HTMLElement || successor instanceof SVGElement)
    successor.focus({ preventScroll: true });
}

/**
 * @param {string} label
 * @param {(event: MouseEvent) => unknown} onclick
 * @param {Props} [props]
 */
export function button(label, onclick, props = {}) {
  return h("button", { type: "button", key: label, onclick, ...props }, label);
}

/**
 * A control under its label.
 * @param {string} label
 * @param {HTMLElement} control
 */
export function field(label, control) {
  return h("label", { class: "field" }, h("span", {}, label), control);
}

/**
 * @param {string} label
 * @param {boolean} checked
 * @param {(checked: boolean) => unknown} onchange
 */
export function checkbox(label, checked, onchange) {
  const box = h("input", { type: "checkbox", key: label, checked });
  box.addEventListener("change", () => onchange(box.checked));
  return h("label", { class: "check" }, box, label);
}

/**
 * @param {[string, string][]} options each value, with its label
 * @param {string} value
 * @param {(value: string) => unknown} onchange
 * @param {Props} [props]
 */
export function select(options, value, onchange, props = {}) {
  const choices = options.map(([value, label]) => h("option", { value }, label));
  const control = h("select", { ...props, value }, choices);
  control.addEventListener("change", () => onchange(control.value));
  return control;
}

/** @param {string} text */
export function capital(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** Whether the user has asked for less motion. That shortens no time to read. */
export function isStill() {
  return matchMedia("(prefers-reduced-motion: reduce)").matches;
}

/**
 * @template {HTMLElement | SVGElement} Built
 * @param {Built} element
 * @param {Props} props
 * @param {Child[]} children
 */
function build(element, props, children) {
  element.append(...nodes(children));
  for (const [name, value] of Object.entries(props)) {
    if (value === undefined || value === null) continue;
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "style") {
      for (const [key, setting] of Object.entries(value)) element.style.setProperty(key, setting);
    } else if (name === "value" || name === "checked") Object.assign(element, { [name]: value });
    else if (name.startsWith("aria-")) element.setAttribute(name, value);
    else if (value !== false) {
      element.setAttribute(name === "key" ? "data-key" : name, value === true ? "" : value);
    }
  }
  return element;
}

/** @param {Child[]} children */
function nodes(children) {
  return children
    .flat(2)
    .filter((child) => child || child === 0)
    .map((child) => (child instanceof Node ? child : String(child)));
}
