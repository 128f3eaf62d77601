// The controls that choose the rules. The server lists the rule sets and the options, with words.

import { checkbox, field, h, select } from "../lib/html.js";
import { withOption, withRuleSet } from "./position.js";

/** @import {Offer, Position} from "./types.js" */

/**
 * @param {Offer} offer
 * @param {Position} position
 * @param {(change: import("./position.js").Change) => unknown} onchange
 */
export function rulesForm({ rule_sets, wording, scorings }, position, onchange) {
  const { players, figures_each, scoring, teams, ...houseRules } = position.options;
  const set = (/** @type {string} */ name) => (/** @type {string | boolean} */ value) =>
    onchange(withOption(position, name, value));
  /** @type {(least: number, most: number) => string[][]} */
  const numbers = (least, most) =>
    Array.from({ length: most - least + 1 }, (_, at) => Array(2).fill(String(least + at)));
  const ruleSets = rule_sets.map((each) => {
    const onclick = () => onchange(withRuleSet(position, each));
    const props = { type: "button", "aria-pressed": each.title === position.rule_set, onclick };
    return h("button", props, h("strong", {}, each.title), h("span", {}, each.blurb));
  });
  const ticks = Object.entries(houseRules).map(([name, on]) =>
    checkbox(wording[name], Boolean(on), set(name)),
  );
  return [
    h("div", { class: "ludo-presets", role: "group", "aria-label": "Rules" }, ruleSets),
    ticks.length > 0 && h("details", { key: "house" }, h("summary", {}, "House rules"), ticks),
    h(
      "div",
      { class: "ludo-sizes" },
      field(
        "Players",
        select(numbers(2, position.layout.most_players), String(players), set("players")),
      ),
      field("Figures each", select(numbers(1, 4), String(figures_each), set("figures_each"))),
      field("Score", select(Object.entries(scorings), String(scoring), set("scoring"))),
    ),
    checkbox(wording.teams, Boolean(teams), set("teams")),
  ];
}
