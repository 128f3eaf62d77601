// Choosing a preset and house rules. The server says what each preset holds, and what is allowed.

import { capital, checkbox, field, fill, h, select } from "../lib/dom.js";
import { recall, remember } from "../lib/page.js";

/** @typedef {import("../lib/api.js").Answer<"GET", "/rummikub/presets">} Presets */
/** @typedef {Record<string, number | string | boolean>} Options */
/** @typedef {{preset: string, changes: Options}} Choice */

const STORE = "rummikub.rules";

/**
 * The rules last chosen, in Play or in the solver.
 * @returns {Choice}
 */
export function houseRules() {
  const standard = { rules: { preset: "standard", changes: {} } };
  // The first release kept a choice with each of the two pages.
  const earlier = ["solver", "setup"].map((page) => recall(`rummikub.${page}`, standard).rules);
  const chosen = earlier.find((rules) => rules && spec(rules) !== "standard");
  return recall(STORE, chosen ?? standard.rules);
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
 * @param {HTMLSelectElement} notation follows the preset, to cards and back
 * @param {() => unknown} changed
 */
export function rulesPicker(presets, choice, notation, changed) {
  const about = h("p", { class: "quiet small" });
  const summary = h("summary");
  const form = h("div", { class: "rk-options" });

  function describe() {
    const changes = Object.keys(choice.changes).length;
    remember(STORE, choice);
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
    const { options, labels } = presets[choice.preset];
    const controls = Object.entries(options).map(([key, usual]) => {
      const value = choice.changes[key] ?? usual;
      if (typeof usual === "boolean") {
        return checkbox(labels[key], Boolean(value), (on) => set(key, on));
      }
      const input = h("input", { inputmode: "numeric", value });
      input.addEventListener("input", () => set(key, input.value));
      return field(labels[key], input);
    });
    fill(form, controls);
    describe();
  }

  const named = Object.keys(presets).map(
    (name) => /** @type {[string, string]} */ ([name, capital(name.replace("-", " "))]),
  );
  const preset = select(named, choice.preset, (preset) => {
    if ([preset, choice.preset].includes("cards")) {
      notation.value = preset === "cards" ? "cards" : "tiles";
      notation.dispatchEvent(new Event("change"));
    }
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
