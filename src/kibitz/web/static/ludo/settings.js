// Choosing the rules. The server lists the presets and their options; this only has words for them.

import { button, capital, checkbox, field, h, select } from "../lib/dom.js";

/** @typedef {import("./types.js").Preset} Preset */

/** @type {Record<string, string>} */
const TITLES = { madn: "Mensch ärgere Dich nicht", english: "English", "two-dice": "Two dice" };

/** @type {Record<string, string>} */
export const HOUSE_RULES = {
  start_out: "One figure begins on the start square",
  three_tries: "Three tries for a six when nothing can move",
  must_capture: "A capture must be made",
  no_goal_jumping: "No jumping inside the goal",
  three_sixes: "A third six in a row is void",
  safe_squares: "No captures on start squares and stars",
  bonus_rolls: "Another roll for a capture or reaching home",
  no_blocks: "Two figures on a square do not block",
};

/** @param {string} preset */
export function presetTitle(preset) {
  return TITLES[preset] ?? capital(preset);
}

/**
 * The controls for a scene's rules. `onchange` is told the new spec, and whether the figures
 * could stay where they are.
 * @param {Preset[]} presets
 * @param {import("./types.js").Scene} scene
 * @param {(rules: string, sameBoard: boolean) => unknown} onchange
 */
export function rulesControls(presets, { options, layout }, onchange) {
  const { players, figures_each, scoring, ...houseRules } = options;
  const shared = { players, figures_each, scoring };
  /** @type {(name: string) => (value: unknown) => unknown} */
  const set = (name) => (value) =>
    onchange(
      spec(layout.preset, { ...options, [name]: value }),
      name in houseRules || name === "scoring",
    );
  /** @type {(label: string, name: string, choices: [string, string][]) => HTMLElement} */
  const menu = (label, name, choices) =>
    field(label, select(choices, String(options[name]), set(name), { key: name }));

  const boards = presets.map(({ layout: { preset } }) =>
    button(
      presetTitle(preset),
      () => preset === layout.preset || onchange(spec(preset, shared), false),
      {
        "aria-pressed": preset === layout.preset,
      },
    ),
  );
  return {
    preset: h("div", { class: "ludo-presets", role: "group", "aria-label": "Board" }, boards),
    sizes: h(
      "div",
      { class: "ludo-sizes" },
      menu("Players", "players", numbers(2, 3, 4)),
      menu("Figures each", "figures_each", numbers(1, 2, 3, 4)),
      menu("Score", "scoring", [
        ["win", "First home"],
        ["figures", "By figures"],
      ]),
    ),
    houseRules: Object.entries(houseRules).map(([name, on]) =>
      checkbox(HOUSE_RULES[name] ?? capital(name.replaceAll("_", " ")), Boolean(on), set(name)),
    ),
  };
}

/**
 * @param {string} preset
 * @param {Record<string, unknown>} options
 */
function spec(preset, options) {
  return [preset, ...Object.entries(options).map((setting) => setting.join("="))].join(",");
}

/**
 * @param {number[]} values
 * @returns {[string, string][]}
 */
function numbers(...values) {
  return values.map((value) => [String(value), String(value)]);
}
