// Moves, chances and scores in words.

import { h } from "../lib/dom.js";
import { lacking } from "./layout.js";
import { counted, prose } from "./tiles.js";

/** @import {Schema} from "../lib/api.js" */
/** @import {Solution} from "./frames.js" */

/** @param {number} chance */
export function percent(chance) {
  const rounded = Math.round(100 * chance);
  if (rounded === 100 && chance < 1) return ">99%";
  return rounded === 0 && chance > 0 ? "<1%" : `${rounded}%`;
}

/** @param {number} score */
export function signed(score) {
  const rounded = Number(score.toFixed(1));
  return rounded > 0 ? `+${rounded}` : `${rounded}`.replace("-", "−");
}

/**
 * What a move does, as in "Play 3 tiles, shedding 24 points".
 * @param {Solution} solution
 */
export function summary({ position, rack, points }) {
  const held = position?.rack ?? [];
  const [played, taken] = [lacking(held, rack), lacking(rack, held)];
  return [
    `${position?.opened ? "Play" : "Open with"} ${counted(played.length, "tile")}`,
    taken.length ? ` and take ${taken.length} back` : "",
    points < 0
      ? `, for ${counted(-points, "more point")}`
      : `, shedding ${counted(points, "point")}`,
    rack.length ? "" : ", and go out",
  ].join("");
}

/**
 * Playouts that all end alike do not make a result certain.
 * @param {Schema<"AdvisedMoveJson">} move
 */
export function winning({ chance, standard_error }) {
  return percent(standard_error ? Math.min(Math.max(chance, 0.001), 0.999) : chance);
}

/** @param {Schema<"AdvisedMoveJson">} move */
export function odds(move) {
  const { standard_error, score } = move;
  const error = standard_error ? ` ± ${Math.max(1, Math.round(100 * standard_error))}` : "";
  return `Wins ${winning(move)}${error}, scores ${signed(Math.round(score))}`;
}

/**
 * An advised move: what it is, what it is worth, and why.
 * @param {Schema<"AdvisedMoveJson">} move
 * @param {string} [label] what to call it first
 */
export function advised(move, label) {
  return h(
    "span",
    { class: "rk-advised" },
    h("strong", {}, label && `${label} `, prose(move.title)),
    h("span", { class: "rk-odds" }, odds(move)),
    h("span", { class: "small" }, prose(move.reason)),
  );
}
