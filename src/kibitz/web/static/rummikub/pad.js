// The score pad of a match: a line for each round, and the totals.

import { capital, h } from "../lib/dom.js";
import { signed } from "./words.js";

/**
 * @param {import("../lib/api.js").Schema<"ScorePadJson">} pad
 */
export function drawPad({ players, scores, totals, leaders }) {
  /** @type {(head: string | number, cells: number[]) => Element} */
  const line = (head, cells) =>
    h(
      "tr",
      {},
      h("th", { scope: "row" }, head),
      cells.map((score) =>
        h("td", { class: `number ${score < 0 ? "bad" : "good"}` }, signed(score)),
      ),
    );
  const heads = players.map((name, seat) =>
    h("th", { class: "number" }, capital(name), leaders.includes(seat) && " ★"),
  );
  return h(
    "table",
    { class: "rk-pad", "aria-label": "Score pad" },
    h("tr", {}, h("th", {}, "Round"), heads),
    scores.map((round, index) => line(index + 1, round)),
    line("Total", totals),
  );
}
