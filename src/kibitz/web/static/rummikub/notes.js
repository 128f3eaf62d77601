// What the server has to say of tiles that are still being moved about.

import { h } from "../lib/dom.js";
import { Task } from "../lib/task.js";
import { names } from "./layout.js";
import { prose, written } from "./tiles.js";

/** @typedef {import("../lib/api.js").Answer<"POST", "/rummikub/read">["rows"][number]} RowVerdict */

/** A task whose refusals name cards, if the game is played with cards. */
export class TileTask extends Task {
  /** @param {string} message */
  complain(message) {
    super.complain(written(message));
  }
}

/**
 * What is wrong with the first of these rows that is no meld, if any is.
 * @param {RowVerdict[]} rows
 */
export function brokenNote(rows) {
  const [first, ...others] = rows.filter((row) => row.problem);
  if (!first) return null;
  const more = others.length ? ` (and ${others.length} more to mend)` : "";
  return warning(`${first.tiles.join(" ")}: ${first.problem}${more}`);
}

/**
 * Each row's problem. Rows are matched by their tiles, so an older verdict serves until the next.
 * @param {import("./layout.js").Tile[][]} table
 * @param {RowVerdict[]} rows
 */
export function problemsOf(table, rows) {
  const known = new Map(
    rows.map(({ tiles, problem }) => [String(tiles), problem && written(problem)]),
  );
  return names(table).map((row) => known.get(String(row)) ?? null);
}

/** @param {string} text */
export function warning(text) {
  return h("span", { class: "rk-warning" }, prose(`${text}.`));
}
