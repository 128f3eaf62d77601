// The rules, in a minute's reading.

import { h, linkButton } from "../../lib/html.js";
import { address } from "../../lib/page.js";
import { board } from "../board/view.js";
import { sketch } from "./sketch.js";

/** @import {Offer} from "../types.js" */

const BASICS = {
  Enter: "A six brings a figure from your yard to your start square, and you roll again.",
  Move: "Move one figure clockwise by the roll, over any others. If you can move, you must.",
  Capture: "Land on an opponent, and that figure goes back to its yard.",
  "Get home":
    "After one lap, turn into your goal. No figure may overshoot. The first with all in wins.",
};
const SKETCHES = [sketch(6, "0o..."), sketch(4, "0.1.."), sketch(3, "0..2."), sketch(3, "0oooo")];

const ENDINGS =
  "On any board you can play on for second and third place, or two against two. Partners sit " +
  "opposite, never capture each other, and win when both are home.";

/** @type {Record<string, string[]>} */
const DIFFERENCES = {
  madn: [
    "A six must enter a figure if it can.",
    "While figures wait in the yard, you must clear your start square.",
    "Your figures never share a square.",
  ],
  english: [
    "A six may enter a figure or move one.",
    "Two of your figures on a square are a block: no opponent lands on it or passes it.",
    "Home is the middle, reached by an exact roll.",
  ],
  "two-dice": [
    "A double six must enter a figure, and ends the turn. With all in the yard you have three tries.",
    "Move one figure by the sum, or two by one die each. A single die may be used only to finish.",
    "Any other double rolls again. Your figures never share a square.",
  ],
};

/** @param {{data: Offer | null}} page */
export function view({ data: offer }) {
  const basics = Object.entries(BASICS).map(([title, text], index) =>
    h("div", {}, SKETCHES[index], h("h2", {}, title), h("p", {}, text)),
  );
  const lead =
    "Two to four players race their figures once round the board and into their goal. " +
    "The German board also seats five or six, on its back. " +
    "The number on a figure says how many squares it has come.";
  return h(
    "div",
    { class: "stack prose" },
    h(
      "section",
      { class: "panel stack" },
      h("h1", {}, "How to play Ludo"),
      h("p", {}, lead),
      h("div", { class: "ludo-basics" }, basics),
      h("p", {}, ENDINGS),
    ),
    h(
      "div",
      { class: "ludo-cards" },
      offer?.rule_sets.map((each) => card(each, offer)),
    ),
  );
}

/** @param {Offer["rule_sets"][number]} ruleSet @param {Offer} offer */
function card({ title, blurb, rules, preset, added }, { presets, wording }) {
  const [scene] = presets.filter(({ layout }) => layout.preset === preset);
  const list = (/** @type {string[]} */ items) =>
    h(
      "ul",
      {},
      items.map((text) => h("li", {}, text)),
    );
  const houseRules = Object.keys(scene.options).flatMap((name) => wording[name] ?? []);
  const own = [`${scene.rule_set}, with these added.`, ...added.map((rule) => `${rule}.`)];
  return h(
    "section",
    { class: "panel stack" },
    board(scene),
    h("h2", {}, title),
    h("p", { class: "quiet" }, blurb),
    list(added.length ? own : (DIFFERENCES[preset] ?? [scene.blurb])),
    !added.length && h("details", {}, h("summary", {}, "House rules"), list(houseRules)),
    linkButton("Play by these rules", address("ludo/play", { rules })),
  );
}
