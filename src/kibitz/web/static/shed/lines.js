// Lines of moves: as text, and with the part that repeats marked.

import { h } from "../lib/dom.js";

/** @param {string[]} moves */
export function inPairs(moves) {
  return moves.map((move, ply) => (ply ? (ply % 2 ? " - " : ", ") : "") + move).join("");
}

/**
 * A line up to where it comes back to a position.
 * @param {string[]} moves
 * @param {number[]} repeat the plies at which the position comes up first, and again
 * @param {{ply: number, goTo: (ply: number) => unknown}} [board] if the line is on the board
 */
export function repetition(moves, [first, again], board) {
  const steps = moves.slice(0, again).map((move, index) => {
    const props = { class: index < first ? "shed-step" : "shed-step shed-repeats" };
    if (!board) return h("span", props, move);
    const current = index + 1 === board.ply ? "step" : null;
    const onclick = () => board.goTo(index + 1);
    const about = { "aria-label": `After move ${index + 1}, ${move}`, "aria-current": current };
    return h("button", { ...props, ...about, key: `step ${index}`, onclick }, move);
  });
  const start = first ? `that after move ${first}` : "the one it began with";
  const swapped = (again - first) % 2 ? ", with the roles swapped" : "";
  return h(
    "div",
    {},
    h("div", { class: "shed-steps" }, steps, h("span", { class: "shed-step fair" }, "↺")),
    h(
      "p",
      { class: "quiet small" },
      `The marked moves repeat: after move ${again} the position is ${start}${swapped}.`,
    ),
  );
}
