// The rules in a minute's reading.

import { fill, h } from "../lib/dom.js";
import { Task } from "../lib/task.js";
import { drawTiles } from "./tiles.js";

/** @param {import("../lib/page.js").Visit} visit */
export async function showRules({ root, leaving }) {
  const task = new Task(leaving);
  const switches = h("div", {}, task.element);
  const list = (/** @type {string[]} */ items) =>
    h(
      "ul",
      {},
      items.map((item) => h("li", {}, item)),
    );
  const page = [
    h("h1", {}, "How to play Rummikub"),
    h(
      "p",
      {},
      "Be the first to empty your rack. The tiles run from 1 to 13 in four colours, two of each, " +
        "with two jokers. Everyone starts with 14; the rest lie face down in the pool.",
    ),
    h("h2", {}, "Melds"),
    h(
      "div",
      { class: "rk-figures" },
      figure("A run: three or more in a row, of one colour.", "b4 b5 b6 b7"),
      figure("A group: three or four of a number, each in another colour.", "k9 o9 r9"),
      figure("A joker stands for any tile.", "r10 j=r11 r12"),
    ),
    h("h2", {}, "Your turn"),
    list([
      "First you must open: lay melds from your own rack whose numbers add up to 30 or more. " +
        "You may not touch the table in that turn.",
      "From then on, add tiles and rearrange the whole table as you like. When you end your turn " +
        "it must be all melds again, with at least one of your tiles added.",
      "If you cannot play, or would rather not, draw one tile.",
    ]),
    h(
      "div",
      { class: "rk-figures" },
      figure(
        "Holding the black and the blue 4, borrow the red one.",
        "r1 r2 r3 r4",
        "→",
        "r1 r2 r3",
        "k4 b4 r4",
      ),
    ),
    h("h2", {}, "Freeing a joker"),
    h(
      "p",
      {},
      "Once you have opened, you may free a joker on the table, by putting the tile it stands for " +
        "in its place or by rearranging. You must then play it in the same turn, as any tile you like.",
    ),
    h(
      "div",
      { class: "rk-figures" },
      figure(
        "Your red 11 frees the joker, which then completes your two 5s.",
        "r10 j=r11 r12",
        "→",
        "r10 r11 r12",
        "k5 b5 j=o5",
      ),
    ),
    h("h2", {}, "The score"),
    h(
      "p",
      {},
      "When someone goes out, the others lose the sum of their tiles, a joker counting 30, and the " +
        "winner gains it all.",
    ),
    h(
      "p",
      {},
      "Once the pool is empty, whoever does not play passes. When all pass in a row, the lowest " +
        "rack wins: each of the others loses what their rack counts above it, and the winner gains " +
        "the sum. With racks of 5, 8 and 12, the scores are +10, −3 and −7. Tied winners share.",
    ),
    h("p", {}, "In a match, the scores of its rounds add up, and the players take turns to start."),
    h("h2", {}, "House rules"),
    h("p", {}, "Besides the numbers above, a game or the solver can switch any of these:"),
    switches,
    h(
      "p",
      {},
      "With playing cards, the suits are the colours, and A, J, Q and K are 1, 11, 12 and 13.",
    ),
    h("a", { class: "button primary", href: "#/rummikub/play" }, "Play"),
  ];
  fill(root, h("article", { class: "panel stack narrow prose" }, page));
  const presets = await task.ask("GET", "/rummikub/presets");
  if (!presets) return;
  const { options, labels } = presets.standard;
  const named = Object.keys(options).filter((key) => typeof options[key] === "boolean");
  fill(switches, list(named.map((key) => `${labels[key]}${options[key] ? " (as is usual)" : ""}`)));
}

/**
 * @param {string} caption
 * @param {string[]} melds or an arrow between them
 */
function figure(caption, ...melds) {
  const parts = melds.map((meld) =>
    meld === "→" ? h("span", {}, meld) : drawTiles(meld.split(" ")),
  );
  const picture = h("div", { class: "rk-picture" }, parts);
  return h("figure", {}, picture, h("figcaption", { class: "small" }, caption));
}
