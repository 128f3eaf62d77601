// Who is at the table, and how they scored.

import { capital, h } from "../lib/dom.js";
import { counted, drawTiles } from "./tiles.js";
import { signed } from "./words.js";

/** @typedef {import("../lib/match.js").Match<import("../lib/api.js").Schema<"RummikubBoard">>} Match */

/** @param {Match} match */
export function drawPlayers({ names, mover, board }) {
  const players = names.map((name, seat) =>
    h(
      "li",
      { "aria-current": seat === mover ? "true" : null },
      h("strong", {}, capital(name)),
      h(
        "span",
        {},
        counted(board.rack_sizes[seat], "tile"),
        !board.opened[seat] && h("span", { class: "quiet" }, ", not opened"),
      ),
    ),
  );
  const pool = h("strong", {}, "Pool");
  return [...players, h("li", { class: "rk-pool" }, pool, h("span", {}, board.pool || "empty"))];
}

/** @param {Match} match */
export function drawScores({ names, scores, winners, board }) {
  const { left } = board;
  if (!scores || !left) return null;
  const rows = names.map((name, seat) => {
    const { rack, points } = left[seat];
    const score = scores[seat];
    return h(
      "tr",
      {},
      h("td", {}, h("strong", {}, capital(name), winners?.includes(seat) && " ★")),
      h("td", {}, rack.length ? drawTiles(rack) : h("span", { class: "quiet" }, "went out")),
      h("td", { class: "number" }, points),
      h("td", { class: `number ${score < 0 ? "bad" : "good"}` }, h("strong", {}, signed(score))),
    );
  });
  const heads = ["Player", "Left on the rack", "Points", "Score"].map((text, index) =>
    h("th", { class: index > 1 ? "number" : null }, text),
  );
  return h("table", { class: "rk-scores", "aria-label": "Scores" }, h("tr", {}, heads), rows);
}
