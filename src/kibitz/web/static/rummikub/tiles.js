// How tiles look and are called. A name is as the server writes it: `r7`, `j`, or `j=r7`.

import { capital, h, select, svg } from "../lib/dom.js";
import { recall, remember } from "../lib/page.js";

export const COLOURS = ["k", "b", "o", "r"];
export const RANKS = Array.from({ length: 13 }, (_, index) => index + 1);

const CARD_RANKS = ["A", ...RANKS.slice(1, 10), "J", "Q", "K"];
const NAME = /\b((?:j=)?[kbor](?:1[0-3]|[1-9])|j)\b/;

/** Each colour has a shape too, for eyes that cannot tell them apart. */
const LOOKS = /** @type {Record<string, Record<string, string>>} */ ({
  k: {
    colour: "black",
    suit: "clubs",
    sign: "♣",
    tiles: "M5 1.2a3.8 3.8 0 1 0 0 7.6 3.8 3.8 0 0 0 0-7.6",
    cards:
      "M5 0a2.3 2.3 0 0 0-1.9 3.6A2.3 2.3 0 1 0 4.6 6.8L3.6 10h2.8l-1-3.2a2.3 2.3 0 1 0 1.5-3.2A2.3 2.3 0 0 0 5 0",
  },
  b: {
    colour: "blue",
    suit: "spades",
    sign: "♠",
    tiles: "M1.5 1.5h7v7h-7z",
    cards:
      "M5 0C3 2.5.5 3.8.5 6a2.2 2.2 0 0 0 4 1.2L3.6 10h2.8l-.9-2.8a2.2 2.2 0 0 0 4-1.2C9.5 3.8 7 2.5 5 0",
  },
  o: {
    colour: "orange",
    suit: "diamonds",
    sign: "♦",
    tiles: "M5 .8l4.6 8H.4z",
    cards: "M5 0l4 5-4 5-4-5z",
  },
  r: {
    colour: "red",
    suit: "hearts",
    sign: "♥",
    tiles: "M5 .3L9.7 5 5 9.7.3 5z",
    cards: "M5 9.7C3 7 .2 5.4.2 3A2.45 2.45 0 0 1 5 2.3 2.45 2.45 0 0 1 9.8 3C9.8 5.4 7 7 5 9.7",
  },
});

let notation = recall("rummikub.notation", "tiles");

/** @param {() => unknown} changed */
export function notationPicker(changed) {
  /** @type {[string, string][]} */
  const choices = [
    ["tiles", "Tiles"],
    ["cards", "Playing cards"],
  ];
  return select(choices, notation, (chosen) => {
    notation = chosen;
    remember("rummikub.notation", notation);
    changed();
  });
}

/**
 * The tile itself, without what a joker stands for.
 * @param {string} name
 */
export function bare(name) {
  return name.split("=")[0];
}

/** @param {string} name */
export function rankOf(name) {
  return Number(name.slice(1));
}

/**
 * Text that names tiles, or speaks of them, in the notation that was chosen.
 * @param {string} text
 */
export function written(text) {
  if (notation === "tiles") return text;
  const card = (/** @type {string} */ name) =>
    name === "j" ? "joker" : `${numeral(name)}${LOOKS[name[0]].sign}`;
  return text
    .replace(new RegExp(NAME, "g"), (name) => name.split("=").map(card).join("="))
    .replace(/\btile(?=s?\b)/g, "card");
}

/**
 * A name as a screen reader should say it.
 * @param {string} name
 * @returns {string}
 */
export function spoken(name) {
  if (name.includes("=")) return name.split("=").map(spoken).join(" as ");
  if (name === "j") return "joker";
  const colour = spokenColour(name[0]);
  return notation === "tiles" ? `${colour} ${numeral(name)}` : `${numeral(name)} of ${colour}`;
}

/** @param {string} colour */
export function spokenColour(colour) {
  return LOOKS[colour][notation === "tiles" ? "colour" : "suit"];
}

/**
 * A tile: a button if it has an `onclick`, and otherwise a picture.
 * @param {string} name
 * @param {import("../lib/dom.js").Props} [props]
 */
export function drawTile(name, props = {}) {
  const [tile, face] = name.split("=");
  const all = {
    role: props.onclick ? null : "img",
    "aria-label": spoken(name),
    ...props,
    class: `rk-tile rk-${notation} rk-${tile[0]} ${props.class ?? ""}`,
  };
  const parts =
    tile === "j"
      ? [jester(), face && h("small", { class: `rk-${face[0]}` }, numeral(face), pip(face[0]))]
      : [h("b", {}, numeral(tile)), pip(tile[0])];
  return h(props.onclick ? "button" : "span", all, parts);
}

/**
 * Tiles side by side, to look at.
 * @param {string[]} names
 */
export function drawTiles(names) {
  const tiles = names.map((name) => drawTile(name));
  return h("span", { class: "rk-tiles-row" }, tiles);
}

/**
 * A sentence from the server, with the tiles that it names drawn small.
 * @param {string} text
 */
export function prose(text) {
  const sentence = text.search(NAME) ? capital(text) : text;
  const words = sentence.split(" ").map((word) => {
    const parts = word.split(NAME).map((part, index) => (index % 2 ? chip : written)(part));
    return [h("span", { class: "rk-word" }, parts), " "];
  });
  return h("span", {}, words);
}

/** @param {string} colour */
export function pip(colour) {
  const shape = svg("path", { d: LOOKS[colour][notation] });
  return svg("svg", { class: "rk-pip", viewBox: "0 0 10 10" }, shape);
}

/**
 * @param {number} number
 * @param {string} noun
 */
export function counted(number, noun) {
  return written(`${number} ${noun}${number === 1 ? "" : "s"}`);
}

/** @param {string} name */
function chip(name) {
  const [tile, face = tile] = name.split("=");
  return h(
    "span",
    { class: `rk-chip rk-${face[0]}`, role: "img", "aria-label": spoken(name) },
    tile === "j" && jester(),
    face !== "j" && [numeral(face), pip(face[0])],
  );
}

/** @param {string} name */
export function numeral(name) {
  return notation === "tiles" ? rankOf(name) : CARD_RANKS[rankOf(name) - 1];
}

function jester() {
  const bell = (/** @type {number} */ cx, /** @type {number} */ cy) =>
    svg("circle", { cx, cy, r: 1.8 });
  return svg(
    "svg",
    { class: "rk-jester", viewBox: "0 0 24 24" },
    svg("path", {
      d: "M6 18C6 13 5 10 2 9c4-2 6 0 7.5 3C9.5 8 10.5 5 12 3c1.5 2 2.5 5 2.5 9C16 9 18 7 22 9c-3 1-4 4-4 9zM5.5 19.3h13V22h-13z",
    }),
    [bell(2, 11), bell(12, 2.4), bell(22, 11)],
  );
}
