// What a move is worth, in words and as a badge.

import { h } from "../lib/html.js";
import { address } from "../lib/page.js";

/** @typedef {import("../lib/api.js").Answer<"POST", "/shed/advise">["moves"][number]} Rated */
/** @typedef {Omit<Rated, "move">} Value */

const TONES = { win: "good", draw: "fair", loss: "bad" };

/** @param {Value} value */
export function inWords({ result, distance, estimate }) {
  if (!result) return `${signed(estimate ?? 0)} (estimate)`;
  return distance === null ? result : `${result} in ${distance}`;
}

/** @param {Value} value */
export function tone({ result }) {
  return result ? TONES[result] : "quiet";
}

/**
 * Its text is drawn by the style sheet, since the card's own label says the same in full.
 * @param {Value} value
 */
export function badge(value) {
  const { result, distance, estimate } = value;
  const text = result ? `${result[0].toUpperCase()} ${distance ?? ""}` : signed(estimate ?? 0);
  return h("span", { class: `shed-badge ${tone(value)}`, "data-text": text });
}

/**
 * The explorer's address for a position.
 * @param {string} deck
 * @param {Record<"hand" | "opponent" | "pile", string[]>} position
 * @param {Record<string, string>} [more]
 */
export function inExplorer(deck, { hand, opponent, pile }, more) {
  const cards = { hand: String(hand), opponent: String(opponent), pile: String(pile) };
  return address("shed/explore", { deck, ...cards, ...more });
}

/** @param {string} move */
export function moveName(move) {
  return move === "X" ? "Pick up" : move;
}

/** @param {number} number */
function signed(number) {
  return `${number < 0 ? "−" : "+"}${Math.abs(number).toFixed(2)}`;
}
