// What a move is worth, in words, as a badge, and as a ranked list.

import { h } from "../lib/dom.js";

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

/** @param {Value} value */
export function badge(value) {
  const { result, distance, estimate } = value;
  const text = result ? `${result[0].toUpperCase()} ${distance ?? ""}` : signed(estimate ?? 0);
  return h("span", { class: `shed-badge ${tone(value)}` }, text);
}

/** @param {string} move */
export function moveName(move) {
  return move === "X" ? "Pick up" : move;
}

/**
 * @param {Rated[]} moves best first
 * @param {(move: string) => unknown} choose
 */
export function ranking(moves, choose) {
  const rows = moves.map((value) =>
    h(
      "button",
      {
        class: "plain",
        key: `move ${value.move}`,
        "data-next": true,
        onclick: () => choose(value.move),
      },
      h("strong", {}, moveName(value.move)),
      h("span", { class: tone(value) }, inWords(value)),
    ),
  );
  return h(
    "div",
    { class: "shed-ranking", role: "group", "aria-label": "Moves, best first" },
    rows,
  );
}

/** @param {number} number */
function signed(number) {
  return `${number < 0 ? "−" : "+"}${Math.abs(number).toFixed(2)}`;
}
