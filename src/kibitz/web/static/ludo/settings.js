// Choosing the rules. The server lists the rule sets and the options, with their words.

import { checkbox, field, h, select } from "../lib/dom.js";
import { YARD } from "./types.js";

/** @import {Offer, Position} from "./types.js" */
/** @typedef {{rules: string, figures: number[][] | null, mover: number}} Change */

/** Where the players sit, by their number. */
const SEATS = [[], [], [0, 2], [0, 1, 2], [0, 1, 2, 3]];

/**
 * The controls for a position's rules. On the same board, the figures stay where they are.
 * @param {Offer} offer
 * @param {Position} position
 * @param {(change: Change) => unknown} onchange
 */
export function rulesControls({ rule_sets, wording, scorings }, position, onchange) {
  const { options, layout, rule_set } = position;
  const { players, figures_each, scoring, teams, ...houseRules } = options;
  /** @type {(name: string) => (value: unknown) => unknown} */
  const set = (name) => (value) => {
    const chosen = { ...options, [name]: value };
    // Teams are for four who play to win, and whichever was chosen last stands.
    if (name === "teams" && value) Object.assign(chosen, { players: 4, scoring: "win" });
    else if (name === "players" || name === "scoring") chosen.teams = false;
    onchange({ rules: spec(layout.preset, chosen), ...refit(position, chosen) });
  };
  /** @type {(label: string, name: string, choices: [string, string][]) => HTMLElement} */
  const menu = (label, name, choices) =>
    field(label, select(choices, String(options[name]), set(name), { key: name }));
  const tick = (/** @type {string} */ name) =>
    checkbox(wording[name], Boolean(options[name]), set(name));

  const ruleSets = rule_sets.map(({ title, blurb, rules, preset }) => {
    const kept = preset === layout.preset ? refit(position, options) : { figures: null, mover: 0 };
    const onclick = () =>
      onchange({ rules: spec(rules, { players, figures_each, scoring, teams }), ...kept });
    return h(
      "button",
      { type: "button", key: title, "aria-pressed": title === rule_set, onclick },
      h("strong", {}, title),
      h("span", { class: "quiet" }, blurb),
    );
  });
  return {
    ruleSets: h("div", { class: "ludo-presets", role: "group", "aria-label": "Rules" }, ruleSets),
    sizes: h(
      "div",
      { class: "ludo-sizes" },
      menu("Players", "players", numbers(2, 3, 4)),
      menu("Figures each", "figures_each", numbers(1, 2, 3, 4)),
      menu("Score", "scoring", Object.entries(scorings)),
    ),
    teams: tick("teams"),
    houseRules: Object.keys(houseRules).map(tick),
  };
}

/**
 * A position for other numbers of players or figures. Each colour keeps its leading figures, and
 * new ones wait in the yard.
 * @param {Position} position
 * @param {Record<string, unknown>} options
 */
function refit({ figures, layout, mover, at_start }, options) {
  const [seats, each] = [SEATS[Number(options.players)], Number(options.figures_each)];
  const rows = seats.map((seat) =>
    [...Array(each).fill(YARD), ...(figures[layout.seats.indexOf(seat)] ?? [])].slice(-each),
  );
  const roller = Math.max(0, seats.indexOf(layout.seats[mover ?? 0]));
  return { figures: at_start ? null : rows, mover: roller };
}

/**
 * @param {string} rules
 * @param {Record<string, unknown>} options
 */
function spec(rules, options) {
  return [rules, ...Object.entries(options).map((setting) => setting.join("="))].join(",");
}

/**
 * @param {number[]} values
 * @returns {[string, string][]}
 */
function numbers(...values) {
  return values.map((value) => [String(value), String(value)]);
}
