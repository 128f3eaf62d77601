// The forms for the notation and the rules, and the sheet that shows a form over the page.

import { button, capital, checkbox, field, h, select, textBox } from "../../lib/html.js";
import { COLOUR_NAMES, readColours } from "../notation.js";

/** @import {Child, View} from "../../lib/html.js" */
/** @import {Rules, Settings} from "./state.js" */
/** @typedef {import("../../lib/api.js").Answer<"GET", "/rummikub/presets">} Presets */

const NOTATIONS = [
  ["tiles", "Tiles"],
  ["cards", "Playing cards"],
];
const WINNERS = [
  ["total", "The highest total"],
  ["rounds", "The most rounds won"],
];

/** @type {(winner: string, set: (winner: "total" | "rounds") => unknown) => View} */
export const winnerField = (winner, set) =>
  field(
    "The match goes to",
    select(WINNERS, winner, (by) => set(by === "rounds" ? by : "total")),
  );

/** @type {(settings: Settings, configure: (changes: Partial<Settings>) => unknown) => Child} */
export function notationForm({ notation, colours }, configure) {
  const usual = COLOUR_NAMES.join(", ");
  const box = textBox(colours, (colours) => configure({ colours }), { placeholder: usual });
  const isUnread = notation === "tiles" && colours.trim() && !readColours(colours);
  const choice = select(NOTATIONS, notation, (notation) => configure({ notation }));
  return [
    h(
      "div",
      { class: "rk-pair" },
      field("Play with", choice),
      notation === "tiles" && field("Your set’s colours", box),
    ),
    isUnread && h("p", { class: "small bad" }, `Give four different words, in place of ${usual}.`),
  ];
}

/**
 * @param {Presets} presets
 * @param {Rules} rules
 * @param {(preset: string) => unknown} onpreset
 * @param {(rule: string, value: string | boolean) => unknown} onrule
 */
export function rulesForm(presets, { preset, changes }, onpreset, onrule) {
  const { about, options, labels } = presets[preset] ?? presets.standard;
  const controls = Object.entries({ ...options, ...changes }).map(([rule, value]) => {
    if (typeof value === "boolean") return checkbox(labels[rule], value, (on) => onrule(rule, on));
    const props = {
      inputmode: "numeric",
      onchange: (/** @type {{target: HTMLInputElement}} */ { target }) =>
        onrule(rule, target.value.trim() || `${options[rule]}`),
      // A number counts once it is complete, so it is left alone while it is typed.
      drawn: (/** @type {HTMLInputElement} */ box) =>
        box === document.activeElement || Object.assign(box, { value }),
    };
    return field(labels[rule], h("input", props));
  });
  const changed = Object.keys(changes).filter((key) => `${changes[key]}` !== `${options[key]}`);
  const named = Object.keys(presets).map((name) => [name, capital(name.replace("-", " "))]);
  return [
    field("Rules", select(named, preset, onpreset)),
    h("p", { class: "quiet small" }, `${capital(about)}.`),
    h(
      "details",
      {},
      h("summary", {}, "House rules", changed.length > 0 && ` (${changed.length} changed)`),
      h("div", { class: "rk-options" }, controls),
    ),
  ];
}

/** @type {(title: string, close: () => unknown, ...parts: Child[]) => View} */
export function sheet(title, close, ...parts) {
  const props = {
    class: "rk-sheet",
    key: title,
    "aria-label": title,
    drawn: (/** @type {HTMLDialogElement} */ dialog) => dialog.open || dialog.showModal(),
    onclose: () => close(),
    onclick: (/** @type {Event} */ click) => click.target === click.currentTarget && close(),
    onkeydown: (/** @type {Event} */ press) => press.stopPropagation(), // The page's keys rest.
  };
  const head = h("div", { class: "row spread" }, h("h2", {}, title), button("Close", close));
  return h("dialog", props, h("div", { class: "panel stack" }, head, parts));
}
