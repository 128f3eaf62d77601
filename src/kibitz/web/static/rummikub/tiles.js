// How tiles look, alone, in rows and inside sentences.

import { capital, h } from "../lib/html.js";
import { COLOUR_NAMES, COLOURS, notation, numeral, spoken, TILE_NAME, worded } from "./notation.js";

/** @import {Props, View} from "../lib/html.js" */

/** The colours that tiles.css has an ink for. A set's colour of any other name keeps the usual. */
const INKS = [...COLOUR_NAMES, "yellow", "green", "purple"];
/** An error quotes what the user typed, such as 'r9-2', and that must stay as it was. */
const AS_TYPED = /(\B'[^']+'\B)/;
/** Each colour has a shape too, for eyes that cannot tell them apart. */
const SHAPES = [
  "M5 1.2a3.8 3.8 0 1 0 0 7.6 3.8 3.8 0 0 0 0-7.6",
  "M1.5 1.5h7v7h-7z",
  "M5 .8l4.6 8H.4z",
  "M5 .3L9.7 5 5 9.7.3 5z",
];
const SUITS = [
  "M5 0a2.3 2.3 0 0 0-1.9 3.6A2.3 2.3 0 1 0 4.6 6.8L3.6 10h2.8l-1-3.2a2.3 2.3 0 1 0 1.5-3.2A2.3 2.3 0 0 0 5 0",
  "M5 0C3 2.5.5 3.8.5 6a2.2 2.2 0 0 0 4 1.2L3.6 10h2.8l-.9-2.8a2.2 2.2 0 0 0 4-1.2C9.5 3.8 7 2.5 5 0",
  "M5 0l4 5-4 5-4-5z",
  "M5 9.7C3 7 .2 5.4.2 3A2.45 2.45 0 0 1 5 2.3 2.45 2.45 0 0 1 9.8 3C9.8 5.4 7 7 5 9.7",
];
const JESTER = h(
  "svg",
  { class: "rk-jester", viewBox: "0 0 24 24" },
  h("path", {
    d: "M6 18C6 13 5 10 2 9c4-2 6 0 7.5 3C9.5 8 10.5 5 12 3c1.5 2 2.5 5 2.5 9C16 9 18 7 22 9c-3 1-4 4-4 9zM5.5 19.3h13V22h-13z",
  }),
  [2, 12, 22].map((cx) => h("circle", { cx, cy: cx === 12 ? 2.4 : 11, r: 1.8 })),
);

/** @type {(name: string) => string} The class that colours a tile. */
export function ink(name) {
  const index = COLOURS.indexOf(name[0]);
  const own = notation.colours[index];
  return `rk-${INKS.includes(own) ? own : (COLOUR_NAMES[index] ?? "purple")}`;
}

/** @type {(name: string) => View} */
export function pip(name) {
  const d = (notation.cards ? SUITS : SHAPES)[COLOURS.indexOf(name[0])];
  return h("svg", { class: "rk-pip", viewBox: "0 0 10 10" }, h("path", { d }));
}

/** @type {(name: string, props?: Props) => View} A button if it has an `onclick`, or a picture. */
export function tile(name, props = {}) {
  const [real, face] = name.split("=");
  const all = {
    role: props.onclick ? null : "img",
    "aria-label": spoken(name),
    ...props,
    class: `rk-tile ${notation.cards ? "rk-card" : ""} ${ink(real)} ${props.class || ""}`,
  };
  const parts =
    real === "j"
      ? [JESTER, face && h("small", { class: ink(face) }, numeral(face), pip(face))]
      : [h("b", {}, numeral(real)), pip(real)];
  return h(props.onclick ? "button" : "span", all, parts);
}

/** @type {(row: string[]) => View} Tiles side by side, to look at. */
export function tileRow(row) {
  const tiles = row.map((name) => tile(name));
  return h("span", { class: "rk-tile-row" }, tiles);
}

/** @type {(melds: string) => View} Melds such as "r1 r2 r3, →, k4 b4 r4", on a piece of felt. */
export function picture(melds) {
  const parts = melds.split(", ").map((meld) => (meld === "→" ? meld : tileRow(meld.split(" "))));
  return h("div", { class: "rk-picture" }, parts);
}

/** @type {(text: string) => View} A sentence, with the tiles that it names drawn small. */
export function prose(text) {
  const plain = text.replace(new RegExp(`'${TILE_NAME.source}'`, "g"), "$1");
  const draw = (/** @type {string} */ words) =>
    words.split(TILE_NAME).map((part, index) => (index % 2 ? chip : worded)(part));
  const parts = (plain.search(TILE_NAME) ? capital(plain) : plain).split(AS_TYPED);
  const drawn = parts.map((part, index) => (index % 2 ? part : draw(part)));
  return h("span", {}, drawn);
}

/** @type {(text: string) => View} */
export const warning = (text) => h("span", { class: "rk-warning" }, prose(text));

/** @type {(name: string) => View} */
function chip(name) {
  const [real, face = real] = name.split("=");
  return h(
    "span",
    { class: `rk-chip ${ink(face)}`, role: "img", "aria-label": spoken(name) },
    real === "j" && JESTER,
    face !== "j" && [numeral(face), pip(face)],
  );
}
