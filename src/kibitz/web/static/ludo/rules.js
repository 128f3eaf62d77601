// The rules, in a minute's reading.

import { fill, h } from "../lib/dom.js";
import { address } from "../lib/page.js";
import { Task } from "../lib/task.js";
import { Board } from "./board.js";
import { sketch } from "./sketch.js";

/** @type {[string, string, Parameters<typeof sketch>[0]][]} */
const BASICS = [
  [
    "Enter",
    "A six brings a figure from your yard to your start square, and you roll again.",
    { roll: 6, figures: [[0, 0]], jump: [0, 1], owned: [1], yard: true },
  ],
  [
    "Move",
    "Move one figure clockwise by the roll, over any others. If you can move, you must.",
    {
      roll: 4,
      figures: [
        [0, 0],
        [2, 1],
      ],
      jump: [0, 4],
    },
  ],
  [
    "Capture",
    "Land on an opponent, and that figure goes back to its yard.",
    {
      roll: 3,
      figures: [
        [0, 0],
        [3, 2],
      ],
      jump: [0, 3],
    },
  ],
  [
    "Get home",
    "After one lap, turn into your goal. No figure may overshoot. The first with all in wins.",
    {
      roll: 3,
      figures: [
        [0, 0],
        [4, 0],
      ],
      jump: [0, 3],
      owned: [1, 2, 3, 4],
    },
  ],
];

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

/** @param {import("../lib/page.js").Visit} visit */
export async function showRules({ root, leaving }) {
  const task = new Task(leaving);
  const boards = h("div", { class: "ludo-cards" });
  const basics = BASICS.map(([title, text, picture]) =>
    h("div", {}, sketch(picture), h("h3", {}, title), h("p", {}, text)),
  );
  const lead =
    "Two to four players race their figures once round the board and into their goal. " +
    "The number on a figure says how many squares it has come.";
  fill(
    root,
    h(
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
      task.element,
      boards,
    ),
  );
  const offer = await task.ask("GET", "/ludo/presets");
  if (!offer) return;
  fill(
    boards,
    offer.presets.map((scene) => card(scene, offer)),
  );
}

/**
 * @param {import("./types.js").Preset} scene
 * @param {import("./types.js").Offer} offer
 */
function card(scene, { rule_sets, wording }) {
  const { preset } = scene.layout;
  const item = (/** @type {string} */ text) => h("li", {}, text);
  const houseRules = Object.keys(scene.options).flatMap((name) => wording[name] ?? []);
  return h(
    "section",
    { class: "panel stack" },
    new Board(scene).element,
    h("h2", {}, scene.rule_set),
    h("p", { class: "quiet" }, rule_sets.find(({ title }) => title === scene.rule_set)?.blurb),
    h("ul", {}, (DIFFERENCES[preset] ?? [scene.blurb]).map(item)),
    houseRules.length > 0 &&
      h("details", {}, h("summary", {}, "House rules"), h("ul", {}, houseRules.map(item))),
    h("a", { class: "button", href: address("ludo/play", { rules: preset }) }, "Play this board"),
  );
}
