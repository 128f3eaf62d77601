// A roll's moves as buttons, with the advice on each if there is any.

import { capital, h } from "../lib/dom.js";
import { equity, moveText, sourceText, UNITS } from "./words.js";

/** @typedef {import("./types.js").Choice} Choice */
/** @typedef {Pick<Choice, "move" | "steps">} Option */

/**
 * Pointing at a move draws it on the board.
 * @param {import("./board.js").Board} board
 * @param {(Option | Choice)[]} moves advice comes best first
 * @param {((move: Option) => unknown) | null} onpick null if the moves are only to be looked at
 * @param {string} [played] the move that was made, in a replay
 */
export function moveButtons(board, moves, onpick, played) {
  const { mover, options } = board.scene;
  const erase = () => board.trace(0, []);
  const buttons = moves.map((move, index) => {
    const trace = () => board.trace(mover ?? 0, move.steps);
    const pointing = { onmouseenter: trace, onfocus: trace, onmouseleave: erase, onblur: erase };
    const advice = "reason" in move ? move : null;
    return h(
      "button",
      {
        type: "button",
        key: move.move,
        class: advice ? "advised" : null,
        // The second half of a double click could land on the next roll's moves.
        onclick: (/** @type {MouseEvent} */ { detail }) =>
          onpick && detail < 2 ? onpick(move) : trace(),
        ...pointing,
      },
      onpick && index < 9 && h("kbd", { "aria-hidden": true }, index + 1),
      h("strong", {}, moveText(move.move)),
      advice && index === 0 && moves.length > 1 && h("span", { class: "ludo-tag good" }, "best"),
      move.move === played && h("span", { class: "ludo-tag quiet" }, "played"),
      advice && h("span", { class: "value" }, equity(advice.expected_score, options.scoring)),
      advice && h("span", { class: "reason quiet small" }, capital(advice.reason)),
    );
  });
  return h("div", { class: "ludo-moves", role: "group", "aria-label": "Legal moves" }, buttons);
}

/**
 * The line under advice that says where its numbers come from.
 * @param {{exact: boolean}} advice
 * @param {import("./types.js").Scene} scene
 */
export function sourceNote({ exact }, { options: { scoring } }) {
  const text = `${UNITS[String(scoring)]}: ${sourceText(exact, scoring)}.`;
  return h("p", { class: "ludo-source quiet small" }, text);
}

/**
 * The keys 1 to 9, each pressing the move with that number.
 * @param {Element} parent
 */
export function moveKeys(parent) {
  const press = (/** @type {number} */ index) => () =>
    parent.querySelectorAll(".ludo-moves kbd")[index]?.closest("button")?.click();
  return Object.fromEntries(Array.from({ length: 9 }, (_, index) => [index + 1, press(index)]));
}
