// The rules in a minute's reading.

import { fill, h } from "../lib/dom.js";
import { SWITCHES } from "./options.js";
import { drawTiles } from "./tiles.js";

/** @param {import("../lib/page.js").Visit} visit */
export function showRules({ root }) {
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
    h("h2", {}, "The score"),
    h(
      "p",
      {},
      "When someone goes out, the others lose the sum of their tiles, a joker counting 30, and the " +
        "winner gains it all. If the pool is empty and everyone passes, the lowest rack wins.",
    ),
    h("h2", {}, "House rules"),
    h("p", {}, "Besides the numbers above, a game or the solver can switch on any of these:"),
    list(Object.values(SWITCHES)),
    h(
      "p",
      {},
      "With playing cards, the suits are the colours, and A, J, Q and K are 1, 11, 12 and 13.",
    ),
    h("a", { class: "button primary", href: "#/rummikub/play" }, "Play"),
  ];
  fill(root, h("article", { class: "panel stack narrow prose" }, page));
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
