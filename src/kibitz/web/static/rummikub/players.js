// Who is at the table, and the score pad.

import { capital, h } from "../lib/html.js";
import { counted, signed } from "./notation.js";

/** @import {Child, View} from "../lib/html.js" */

const ONE_ROW = 4; // players, on a phone

/** @type {(players: View[], aside?: Child) => View} */
export function strip(players, aside) {
  const props = { class: players.length > ONE_ROW ? "rk-many" : "", role: "group" };
  return h(
    "div",
    { class: "rk-strip" },
    h("div", { ...props, "aria-label": "Players" }, players),
    aside,
  );
}

/** @type {(name: string, holds: {tiles: number, opened: boolean}, moves: boolean, onclick?: () => unknown) => View} */
export function player(name, { tiles, opened }, moves, onclick) {
  const noun = h("span", { class: "rk-noun" }, counted(tiles, "tile").replace(/\d+/, ""));
  // A long name is cut short, but never the number that tells like bots apart.
  const [stem, number] = capital(name).split(/( \d+)$/);
  return h(
    onclick ? "button" : "div",
    { class: "rk-player", "aria-current": moves, onclick, title: name },
    h("strong", {}, h("span", {}, stem), number),
    " ",
    h("span", {}, tiles, opened ? noun : h("small", {}, ", not open")),
  );
}

/** @type {(score: number) => View} */
export const scoreCell = (score) =>
  h("td", { class: `number ${score < 0 ? "bad" : "good"}` }, signed(score));

/** @param {import("../lib/api.js").Schema<"ScorePadJson">} pad */
export function scorePad({ players, scores, totals, won, leaders }) {
  /** @type {(head: string | number, cells: number[]) => View} */
  const line = (head, cells) =>
    h(
      "tr",
      { class: head === "Total" && "rk-total" },
      h("th", { scope: "row" }, head),
      cells.map(scoreCell),
    );
  const heads = players.map((name, seat) =>
    h(
      "th",
      { class: "number", scope: "col" },
      capital(name),
      scores.length > 0 && leaders.includes(seat) && " ★",
    ),
  );
  return h(
    "table",
    { class: "rk-pad", "aria-label": "Score pad" },
    h("tr", {}, h("th", {}, "Round"), heads),
    scores.map((round, index) => line(index + 1, round)),
    line("Total", totals),
    scores.length > 1 &&
      h(
        "tr",
        {},
        h("th", { scope: "row" }, "Won"),
        won.map((rounds) => h("td", { class: "number" }, rounds)),
      ),
  );
}
