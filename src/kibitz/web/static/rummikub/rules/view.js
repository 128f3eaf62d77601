// The rules in a minute's reading.

import { capital, h, linkButton } from "../../lib/html.js";
import { worded } from "../notation.js";
import { picture } from "../tiles.js";

/** @import {View} from "../../lib/html.js" */

/** @type {(text: string) => View} */
const text = (text) => h("p", {}, worded(text));
/** @type {(items: string[]) => View} */
const list = (items) =>
  h(
    "ul",
    {},
    items.map((item) => h("li", {}, worded(item))),
  );
/** @type {(melds: string, caption: string) => View} */
const figure = (melds, caption) =>
  h("figure", {}, picture(melds), h("figcaption", { class: "small" }, worded(caption)));

/** @param {import("../settings/view.js").Presets | null} presets */
export function view(presets) {
  const { options = {}, labels = {} } = presets?.standard ?? {};
  const switches = Object.keys(options).filter((rule) => typeof options[rule] === "boolean");
  const sets = Object.entries(presets ?? {});
  return h(
    "article",
    { class: "panel stack narrow prose rk-rules" },
    h("h1", {}, "How to play Rummikub"),
    text(`Be the first to empty your rack. The tiles run from 1 to 13 in four colours, two of each,
      with two jokers. Everyone starts with 14; the rest lie face down in the pool.`),
    h("h2", {}, "Melds"),
    h(
      "div",
      { class: "rk-figures" },
      figure("b4 b5 b6 b7", "A run: three or more in a row, of one colour."),
      figure("k9 o9 r9", "A group: three or four of a number, each in another colour."),
      figure("r10 j=r11 r12", "A joker stands for any tile."),
    ),
    h("h2", {}, "Your turn"),
    list([
      `First you must open: lay melds from your own rack whose numbers add up to 30 or more.
        You may not touch the table in that turn.`,
      `From then on, add tiles and rearrange the whole table as you like. When you end your turn
        it must be all melds again, with at least one of your tiles added.`,
      "If you cannot play, or would rather not, draw one tile.",
      `With a clock, whoever runs out of time draws one tile. If they have disturbed the table,
        it is put back and they draw three.`,
    ]),
    figure("r1 r2 r3 r4, →, r1 r2 r3, k4 b4 r4", "Holding two 4s, borrow a third from the run."),
    h("h2", {}, "Freeing a joker"),
    text(`Once you have opened, you may free a joker on the table, by putting the tile it stands for
      in its place or by rearranging. You must then play it in the same turn, as any tile you like.`),
    figure(
      "r10 j=r11 r12, →, r10 r11 r12, k5 b5 j=o5",
      "Your tile frees the joker, which then completes your two 5s.",
    ),
    h("h2", {}, "The score"),
    text(`When someone goes out, the others lose the sum of their tiles, a joker counting 30, and
      the winner gains it all.`),
    text(`Once the pool is empty, whoever does not play passes. When all pass in a row, the lowest
      rack wins: each of the others loses what their rack counts above it, and the winner gains the
      sum. With racks of 5, 8 and 12, the scores are +10, −3 and −7. Tied winners share.`),
    text(`In a match the players take turns to start. The highest total wins it or, if you so
      choose, the most rounds won.`),
    h("h2", {}, "Rule sets"),
    list(sets.map(([name, { about }]) => `${capital(name.replace("-", " "))}: ${about}.`)),
    h("h2", {}, "House rules"),
    text("Besides the numbers above, a game or the Solver can switch any of these:"),
    list(switches.map((rule) => `${labels[rule]}${options[rule] ? " (as is usual)" : ""}`)),
    h(
      "p",
      {},
      "With playing cards, the suits are the colours, and A, J, Q and K are 1, 11, 12 and 13.",
    ),
    linkButton("Play", "#/rummikub/play", { class: "button primary" }),
  );
}
