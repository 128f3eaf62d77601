// The solver's one line of guidance: what is wrong with the tiles or in doubt, or else what to do.

import { button, h } from "../lib/dom.js";
import { brokenNote, warning } from "./notes.js";
import { prose, written } from "./tiles.js";

/** @import {Schema} from "../lib/api.js" */
/** @import {Entry} from "./entry.js" */
/** @import {Reading} from "./solver.js" */

/**
 * @param {Entry} entry
 * @param {Reading | null} reading
 * @param {Schema<"FollowedJson"> | null} followed
 * @param {{arrange: () => unknown, moveBack: (row: number) => unknown, score: () => unknown}} remedies
 */
export function prompt(entry, reading, followed, { arrange, moveBack, score }) {
  const surplus = reading?.problems[0];
  if (surplus) return warning(surplus.replaceAll("'", ""));
  const broken = brokenNote(finishedRows(entry, reading));
  if (broken) return [broken, button("Arrange", arrange, { title: "Make every row a meld" })];
  const row = reading?.doubts.findLast((row) => entry.firstTapped(row));
  if (reading && row) {
    const [tile, before] = [entry.firstTapped(row)?.name, reading.rows[row - 1].tiles.join(" ")];
    return [prose(`Or does ${tile} go with ${before}?`), button("Move it", () => moveBack(row))];
  }
  const out = followed?.out ?? null;
  if (out === null) return h("span", {}, written(nextStep(entry.now, followed?.mover)));
  return [`${out ? `${entry.now.players[out]} is` : "You are"} out.`, button("Score", score)];
}

/**
 * A row that is being tapped in is not yet told off for being short.
 * @param {Entry} entry
 * @param {Reading | null} reading
 */
export function finishedRows({ now, cursor }, reading) {
  return (reading?.rows ?? []).filter(
    ({ tiles }, row) => !(now.tapped.length && row === cursor?.row && tiles.length < 3),
  );
}

/**
 * @param {import("./entry.js").Moment} moment
 * @param {number} [mover]
 */
function nextStep({ cursor, players, log }, mover) {
  if (cursor === "drawn") return "Tap the tile you drew.";
  if (cursor === "rack") return "Photograph your rack, or tap its tiles.";
  if (mover) return `${players[mover]} to play: tap or photograph what is laid.`;
  return log.length || cursor === "none" ? "Your turn." : "Tap the melds, one after another.";
}
