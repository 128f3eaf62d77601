// Describing a page as plain values. Strings only ever become text, so what users type stays text.

/** @typedef {Record<string, any>} Props */
/** @typedef {{tag: string, props: Props, children: (View | string)[]}} View */
/** @typedef {View | string | number | false | null | undefined | Children} Child */
/** @typedef {Child[]} Children */

/**
 * An HTML or SVG element. Props are attributes, except for these:
 * - `on…` are event handlers, `style` is an object, and `value` and `checked` are properties;
 * - `key` tells an element from its siblings, and the keyboard's focus follows it;
 * - `glide` names a piece, which slides from where the piece of that name was before;
 * - `drawn` is called with the element after every redraw.
 * @param {string} tag
 * @param {Props} [props]
 * @param {Children} children
 * @returns {View}
 */
export function h(tag, props = {}, ...children) {
  return { tag, props, children: flatten(children) };
}

/**
 * @param {Child} child
 * @returns {(View | string)[]}
 */
function flatten(child) {
  if (Array.isArray(child)) return child.flatMap(flatten);
  if (typeof child === "number") return [String(child)];
  return child ? [child] : [];
}

/** @type {(label: string, onclick: () => unknown, props?: Props) => View} */
export function button(label, onclick, props = {}) {
  return h("button", { type: "button", key: label, onclick: () => onclick(), ...props }, label);
}

/** @type {(label: string, href: string, props?: Props) => View} */
export function linkButton(label, href, props = {}) {
  return h("a", { class: "button", key: label, href, ...props }, label);
}

/** @type {(label: string, control: View) => View} */
export function field(label, control) {
  return h("label", { class: "field", key: label }, h("span", {}, label), control);
}

/** @type {(value: string, oninput: (text: string) => unknown, props?: Props) => View} */
export function textBox(value, oninput, props = {}) {
  const typed = (/** @type {{target: HTMLInputElement}} */ { target }) => oninput(target.value);
  const plain = { spellcheck: "false", autocomplete: "off", autocapitalize: "off" };
  return h(props.rows ? "textarea" : "input", { ...plain, value, oninput: typed, ...props });
}

/** @type {(label: string, checked: boolean, onchange: (on: boolean) => unknown, props?: Props) => View} */
export function checkbox(label, checked, onchange, props = {}) {
  const box = h("input", {
    type: "checkbox",
    checked,
    onchange: () => onchange(!checked),
    ...props,
  });
  return h("label", { class: "check", key: label }, box, label);
}

/**
 * @param {string[][]} options each value, with its label
 * @param {string} value
 * @param {(value: string) => unknown} onchange
 * @param {Props} [props]
 */
export function select(options, value, onchange, props = {}) {
  const chosen = (/** @type {{target: HTMLSelectElement}} */ { target }) => onchange(target.value);
  const choices = options.map(([value, label]) => h("option", { key: value, value }, label));
  return h("select", { ...props, value, onchange: chosen }, choices);
}

/** @type {(label: string, onfile: (file: File) => unknown, props: Props) => View} */
export function fileButton(label, onfile, props) {
  const onchange = (/** @type {{target: HTMLInputElement}} */ { target }) => {
    if (target.files?.length) onfile(target.files[0]);
    target.value = ""; // so that the same file can be chosen again
  };
  const input = h("input", { type: "file", class: "unseen", onchange, ...props });
  return h("label", { class: "button", key: label }, label, input);
}

/** @param {string} text */
export function capital(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** Whether the user has asked for less motion. That shortens no time to read. */
export function isStill() {
  return matchMedia("(prefers-reduced-motion: reduce)").matches;
}
