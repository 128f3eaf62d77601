// The sheet for what the advice assumes and aims at.

import { capital, field, h, select } from "../../lib/html.js";
import { worded } from "../notation.js";
import { sheet } from "../settings/view.js";
import { kindOf } from "./load.js";
import { grounds } from "./view.js";

/** @typedef {import("../settings/state.js").Assumptions} Assumptions */

/** @type {(numbers: number[], text: (n: number) => string) => Record<string, string>} */
const each = (numbers, text) => Object.fromEntries(numbers.map((n) => [n, text(n)]));

/** @type {[Exclude<keyof Assumptions, "kinds" | "against">, string, Record<string, string>][]} */
const FIELDS = [
  ["me", "From here I play", { person: "On my own", aided: "Asking Kibitz every turn" }],
  ["aim", "Play for", { win: "The win", score: "The score" }],
  [
    "max_steps",
    "A move may take",
    { 0: "Any number of steps", ...each([2, 3, 4, 6, 8], (n) => `At most ${n} steps`) },
  ],
  [
    "hold",
    "Draw by choice",
    { 0: "Never", ...each([14, 18, 24, 30], (n) => `With under ${n} tiles`), 100: "With any rack" },
  ],
  ["effort", "Think", { 1: "Briefly", 5: "For a moment", 10: "For long" }],
  ["goal", "“Most” means", { tiles: "The most tiles", points: "The most points" }],
];

/**
 * @param {import("./view.js").Page} page
 * @param {Pick<Assumptions, "me" | "aim">} usual what the game assumes unless the user has chosen
 */
export function assumptionsSheet({ state, data, act }, usual) {
  const chosen = state.settings.advice;
  const fields = FIELDS.map(([name, label, choices]) => {
    const fallback = /** @type {Record<string, string>} */ (usual)[name];
    // Choosing the usual again lets each page go back to its own.
    const read = (/** @type {string} */ text) =>
      typeof chosen[name] === "number" ? Number(text) : text === fallback ? "" : text;
    const options = Object.entries(choices).map(([value, text]) => [value, worded(text)]);
    const set = (/** @type {string} */ text) => act.assume({ [name]: read(text) });
    return field(label, select(options, `${chosen[name]}` || fallback, set));
  });
  const { opponents = [], kinds = [], weighed } = data.advice ?? {};
  const menu = kinds.map(({ kind, blurb }) => [kind, worded(`${capital(kind)}: ${blurb}`)]);
  const seats = opponents.map((name, seat) => {
    const set = (/** @type {string} */ kind) =>
      act.assume({ kinds: { ...chosen.kinds, [name]: kind } });
    const kind = select([["unknown", "Judged by their play"], ...menu], kindOf(chosen, name), set);
    const concluded = capital(worded(weighed?.opponents[seat].text ?? "…"));
    return [field(`${capital(name)} is`, kind), h("p", { class: "quiet small" }, concluded)];
  });
  const menus = h("div", { class: "rk-assumptions" }, seats, fields);
  return sheet(
    "What the advice assumes",
    () => act.showSheet(null),
    menus,
    weighed && grounds(weighed),
  );
}
