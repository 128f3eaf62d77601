// Drawing the cards: two hands, the pile and the talon.

import { h } from "../lib/html.js";
import { badge, inWords, moveName } from "./values.js";

/** @import {Child, View} from "../lib/html.js" */
/** @typedef {import("./deck.js").Line["layout"]} Layout */

/**
 * @typedef {object} Showing
 * @property {string[]} names by seat
 * @property {number} [near] the seat at the bottom
 * @property {string[]} [choices] the cards, or PICK_UP, that can be chosen
 * @property {(move: string) => unknown} [choose]
 * @property {import("./values.js").Rated[]} [values]
 * @property {boolean} [over]
 * @property {boolean} [handsOnly] before the play, when there is no turn, talon or pile
 */

export const PICK_UP = "X";
const SUITS = "abcdefgh";
const JOKERS = { lj: "▼", hj: "▲" };

/**
 * A card's face. Its suit shows as a letter and as a colour.
 * @param {string} name
 */
export function face(name) {
  const [, suit, rank] = name.match(/^([a-z]?)(\d{1,3})$/) ?? [];
  const joker = Object.hasOwn(JOKERS, name) && JOKERS[/** @type {"lj"} */ (name)];
  if (!rank && !joker) return h("span", { class: "shed-card shed-worded" }, name);
  const tint = joker || "st".includes(suit || "-") ? "extra" : Math.max(0, SUITS.indexOf(suit));
  return h(
    "span",
    { class: `shed-card shed-suit-${tint}` },
    h("small", {}, joker ? name : suit),
    h("b", {}, joker || rank),
  );
}

/** @type {(layout: Layout, showing: Showing) => View} */
export function felt(layout, showing) {
  const { names, near = 0, choices = [], over, handsOnly } = showing;
  /** @type {(place: string, title: Child, cards: string[], more?: Child) => View} */
  const zone = (place, title, cards, more) =>
    h(
      "div",
      { class: `shed-zone shed-${place}` },
      h("h2", {}, title),
      h(
        "div",
        { class: "shed-cards" },
        cards.map((card) => slot(card, face(card), showing)),
        cards.length ? more : h("span", { class: "shed-card shed-gap" }),
      ),
    );
  const hand = (/** @type {number} */ seat) => {
    const moves = seat === layout.mover && !over && !handsOnly;
    const title = [names[seat], moves && h("span", { class: "shed-turn" }, "to move")];
    return zone("hand", title, layout.hands[seat]);
  };
  const pickUp = slot(PICK_UP, h("span", { class: "shed-pick-up" }, "Pick up"), showing);
  const looks = [layout.cards.length > 24 && "shed-crowded", choices.length && "shed-choosing"];
  return h(
    "div",
    { class: ["shed-felt panel", ...looks.filter(Boolean)].join(" "), tabindex: 0 },
    hand(1 - near),
    !handsOnly &&
      h(
        "div",
        { class: "shed-middle" },
        zone("talon", "Talon", layout.talon),
        zone("pile", "Pile", layout.pile, pickUp),
      ),
    hand(near),
  );
}

/** @type {(move: string, look: View, showing: Showing) => View} */
function slot(move, look, { choices = [], choose, values = [] }) {
  const value = values.find((each) => each.move === move);
  const props = {
    class: "shed-slot",
    key: `card ${move}`,
    glide: move === PICK_UP ? null : move,
    "data-next": true,
    disabled: !choices.includes(move),
    "aria-label": value ? `${moveName(move)}: ${inWords(value)}` : moveName(move),
    onclick: () => choose?.(move),
  };
  return h("button", props, look, value && badge(value));
}
