// Choosing a preset and house rules. The server says what each preset holds, and what is allowed.

import { capital, checkbox, field, fill, h, select } from "../lib/dom.js";

/** @typedef {Record<string, number | string | boolean>} Options */
/** @typedef {Record<string, {about: string, options: Options}>} Presets */
/** @typedef {{preset: string, changes: Options}} Choice */

const NUMBERS = {
  opening: "Points to open",
  jokers: "Jokers",
  joker_points: "A joker costs",
  copies: "Copies of each tile",
  deal: "Tiles dealt",
};
export const SWITCHES = {
  single_meld_opening: "One meld alone must be worth the opening",
  play_after_opening: "The opening turn may go on to use the table",
  one_new_meld: "At most one new meld a turn",
  wrap: "Runs may pass from 13 to 1",
  locked_jokers: "A meld with a joker may not be split or robbed",
  take_back: "Table tiles may be taken onto the rack",
};

/** @returns {Choice} */
export function standard() {
  return { preset: "standard", changes: {} };
}

/**
 * The rules as the server reads them.
 * @param {Choice} choice
 */
export function spec({ preset, changes }) {
  return [preset, ...Object.entries(changes).map((pair) => pair.join("="))].join(",");
}

/**
 * @param {Presets} presets
 * @param {Choice} choice edited in place
 * @param {() => unknown} changed
 */
export function rulesPicker(presets, choice, changed) {
  const about = h("p", { class: "quiet small" });
  const summary = h("summary");
  const form = h("div", { class: "rk-options" });

  function describe() {
    const changes = Object.keys(choice.changes).length;
    about.textContent = `${capital(presets[choice.preset].about)}.`;
    summary.textContent = changes ? `House rules (${changes} changed)` : "House rules";
  }

  /** @type {(key: string, value: string | boolean) => void} */
  function set(key, value) {
    choice.changes[key] = value;
    if (String(value) === String(presets[choice.preset].options[key])) delete choice.changes[key];
    describe();
    changed();
  }

  function draw() {
    const values = { ...presets[choice.preset].options, ...choice.changes };
    const numbers = Object.entries(NUMBERS).map(([key, label]) => {
      const input = h("input", { inputmode: "numeric", value: values[key] });
      input.addEventListener("input", () => set(key, input.value));
      return field(label, input);
    });
    const switches = Object.entries(SWITCHES).map(([key, label]) =>
      checkbox(label, Boolean(values[key]), (on) => set(key, on)),
    );
    fill(form, numbers, switches);
    describe();
  }

  const named = Object.keys(presets).map(
    (name) => /** @type {[string, string]} */ ([name, capital(name.replace("-", " "))]),
  );
  const preset = select(named, choice.preset, (preset) => {
    Object.assign(choice, { preset, changes: {} });
    draw();
    changed();
  });
  draw();
  return h(
    "div",
    { class: "stack" },
    field("Rules", preset),
    about,
    h("details", {}, summary, form),
  );
}
