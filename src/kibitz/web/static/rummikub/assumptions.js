// What the advice assumes and aims at. The browser remembers it, for games and the solver alike.

import { field, h, select } from "../lib/dom.js";
import { recall, remember } from "../lib/page.js";
import { sheet } from "./controls.js";
import { written } from "./tiles.js";

const STORE = "rummikub.advice";
const USUAL = { against: "", aim: "win", hold: 18, effort: 5, goal: "tiles" };

/** @type {Record<keyof typeof USUAL, [string, [string | number, string][]]>} */
const FIELDS = {
  against: [
    "The opponents are",
    [
      ["", "Like the bots’ level; casual if people"],
      ["casual", "Casual: they lay what they see"],
      ["greedy", "Greedy: they lay all that can be laid"],
      ["expert", "Expert: they hold back"],
    ],
  ],
  aim: [
    "Play for",
    [
      ["win", "The win"],
      ["score", "The score"],
    ],
  ],
  hold: [
    "Draw by choice",
    [
      [0, "Never"],
      [14, "With fewer than 14 tiles"],
      [18, "With fewer than 18 tiles"],
      [24, "With fewer than 24 tiles"],
      [30, "With fewer than 30 tiles"],
      [100, "With any rack"],
    ],
  ],
  effort: [
    "Think",
    [
      [1, "Briefly: rough chances"],
      [5, "For a moment"],
      [10, "For long: the finest chances"],
    ],
  ],
  goal: [
    "The most you can play means",
    [
      ["tiles", "Most tiles"],
      ["points", "Most points"],
    ],
  ],
};

/** @type {typeof USUAL} */
export const assumptions = { ...USUAL, ...recall(STORE, {}) };

/** @param {() => unknown} changed is called when the form closes, if it was changed */
export function editAssumptions(changed) {
  const before = JSON.stringify(assumptions);
  const fields = Object.entries(FIELDS).map(([name, [label, choices]]) => {
    const key = /** @type {keyof typeof USUAL} */ (name);
    const set = (/** @type {string} */ value) => {
      Object.assign(assumptions, { [key]: typeof USUAL[key] === "number" ? Number(value) : value });
      remember(STORE, assumptions);
    };
    const named = choices.map(
      ([value, text]) => /** @type {[string, string]} */ ([`${value}`, written(text)]),
    );
    return field(label, select(named, `${assumptions[key]}`, set));
  });
  const why = "Holding back wins games, but a large rack is hard to handle and dear when you lose.";
  sheet("Advice", fields, h("p", { class: "quiet small" }, why)).addEventListener(
    "close",
    () => before === JSON.stringify(assumptions) || changed(),
  );
}
