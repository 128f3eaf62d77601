// Drawing the cards: two hands, the pile and the talon.

import { fill, h, isStill } from "../lib/dom.js";
import { badge, inWords } from "./values.js";

/** @typedef {import("./decks.js").Line["layout"]} Layout */

/**
 * @typedef {object} Showing
 * @property {string[]} names by seat
 * @property {number} [near] the seat at the bottom
 * @property {string[]} [choices] the cards, or PICK_UP, that can be chosen
 * @property {(move: string) => unknown} [choose]
 * @property {import("./values.js").Rated[]} [values]
 * @property {string} [reply] a card to mark as the opponent's reply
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

export class Felt {
  element = h("div", { class: "panel shed-felt" });

  /**
   * @param {Layout} layout
   * @param {Showing} showing
   */
  draw(layout, { names, near = 0, choices = [], choose, values = [], reply, over, handsOnly }) {
    /** @type {(move: string, label: string, look: Element) => HTMLElement} */
    const slot = (move, label, look) => {
      const value = values.find((each) => each.move === move);
      const props = {
        class: move === reply ? "shed-slot shed-reply" : "shed-slot",
        key: `card ${move}`,
        "data-next": true,
        disabled: !choices.includes(move),
        "aria-label": value ? `${label}: ${inWords(value)}` : label,
        onclick: (/** @type {MouseEvent} */ event) => event.detail < 2 && choose?.(move),
      };
      return h("button", props, look, value && badge(value));
    };
    /** @type {(place: string, title: import("../lib/dom.js").Child, cards: string[], more?: Element | false) => Element} */
    const zone = (place, title, cards, more) =>
      h(
        "section",
        { class: `shed-zone shed-${place}` },
        h("h3", {}, title),
        h(
          "div",
          { class: "shed-cards" },
          cards.map((card) => slot(card, card, face(card))),
          cards.length ? more : h("span", { class: "shed-card shed-gap" }),
        ),
      );
    const hand = (/** @type {number} */ seat) => {
      const turn =
        seat === layout.mover &&
        !over &&
        !handsOnly &&
        h("span", { class: "shed-turn" }, "to move");
      return zone("hand", [names[seat], turn], layout.hands[seat]);
    };
    const pickUp = slot(PICK_UP, "Pick up", h("span", { class: "shed-pick-up" }, "Pick up"));
    const before = this.#places();
    this.element.classList.toggle("shed-crowded", layout.cards.length > 24);
    this.element.classList.toggle("shed-choosing", choices.length > 0);
    this.element.classList.toggle("shed-hands-only", Boolean(handsOnly));
    fill(
      this.element,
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
    if (!isStill()) this.#glideFrom(before);
  }

  #places() {
    const slots = [...this.element.querySelectorAll(".shed-slot:has(.shed-card)")];
    return new Map(
      slots.map((slot) => [
        slot.getAttribute("data-key"),
        { slot, box: slot.getBoundingClientRect() },
      ]),
    );
  }

  /** @param {Map<string | null, {box: DOMRect}>} before */
  #glideFrom(before) {
    for (const [key, { slot, box }] of this.#places()) {
      const from = before.get(key)?.box;
      if (!from || (from.x === box.x && from.y === box.y)) continue;
      const translate = [`${from.x - box.x}px ${from.y - box.y}px`, "0 0"];
      slot.animate({ translate }, { duration: 240, easing: "ease-out" });
    }
  }
}
