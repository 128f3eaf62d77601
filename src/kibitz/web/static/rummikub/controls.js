// Buttons that are safe under a thumb: rows that ignore a double tap, and sheets over the page.

import { button, h, select } from "../lib/dom.js";
import { isSecond } from "../lib/taps.js";
import { counted } from "./tiles.js";

/** @import {Child} from "../lib/dom.js" */

/**
 * A row of buttons. A tap often replaces them, so the second half of a double tap is dropped,
 * unless it is on the same button and that is marked `data-repeats`.
 * @param {Child[]} buttons
 */
export function actionRow(...buttons) {
  const row = h("div", { class: "rk-actions" }, ...buttons);
  /** @type {{click: MouseEvent, key?: string} | null} */
  let last = null;
  const screen = (/** @type {MouseEvent} */ click) => {
    const data = click.target instanceof Element && click.target.closest("button")?.dataset;
    if (!data) return;
    const meant = "repeats" in data && data.key === last?.key;
    if (last && isSecond(last.click, click) && !meant) click.stopPropagation();
    else last = { click, key: data.key };
  };
  row.addEventListener("click", screen, { capture: true });
  return row;
}

/**
 * Show a form over the page, until it is closed or the page is left.
 * @param {string} title
 * @param {Child[]} parts
 */
export function sheet(title, ...parts) {
  const close = button("Close", () => dialog.close());
  const head = h("div", { class: "row spread" }, h("h2", {}, title), close);
  const dialog = h(
    "dialog",
    { class: "rk-sheet", "aria-label": title },
    h("div", { class: "panel stack" }, head, ...parts),
  );
  dialog.addEventListener("click", ({ target }) => target === dialog && dialog.close());
  dialog.addEventListener("keydown", (press) => press.stopPropagation()); // no shortcuts
  dialog.addEventListener("close", () => dialog.remove());
  document.querySelector("main")?.append(dialog);
  dialog.showModal();
  return dialog;
}

/**
 * @param {number[]} numbers
 * @param {string} noun
 * @param {number} value
 * @param {(number: number) => unknown} onchange
 */
export function numberPicker(numbers, noun, value, onchange) {
  const choices = numbers.map((n) => /** @type {[string, string]} */ ([`${n}`, counted(n, noun)]));
  return select(choices, `${value}`, (chosen) => onchange(Number(chosen)));
}
