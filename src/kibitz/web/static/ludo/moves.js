// A roll's moves as buttons, with the advice on each if there is any.

import { capital, h } from "../lib/html.js";
import { colourNames, equity, moveText, sourceText, units } from "./words.js";

/** @import {Choice, Scene, Step} from "./types.js" */
/** @typedef {Pick<Choice, "move" | "steps">} Option */

/**
 * @param {Scene} scene
 * @param {(Option | Choice)[]} moves advice comes best first
 * @param {object} handlers
 * @param {((move: Option) => unknown) | null} handlers.onpick null if they are only to be looked at
 * @param {(steps: Step[] | null) => unknown} handlers.onpoint
 * @param {string} [played] the move that was made, in a replay
 */
export function moveButtons({ options, figures }, moves, { onpick, onpoint }, played) {
  const buttons = moves.map((move, index) => {
    const [point, leave] = [() => onpoint(move.steps), () => onpoint(null)];
    // After a tap the focus passes to the next roll's first move, which nobody has pointed at.
    const onfocus = (/** @type {{target: Element}} */ { target }) =>
      target.matches(":focus-visible") && point();
    const advice = "reason" in move ? move : null;
    // Advice reorders the moves. With its rank in its key, a button never changes its meaning.
    const props = { type: "button", key: `${figures} ${index} ${move.move}`, "data-next": true };
    const pointing = { onmouseenter: point, onfocus, onmouseleave: leave, onblur: leave };
    const unit = options.scoring === "places" ? "place " : "";
    return h(
      "button",
      {
        ...props,
        ...pointing,
        class: advice && "advised",
        onclick: onpick ? () => onpick(move) : point,
      },
      onpick && index < 9 && h("kbd", { "aria-hidden": true }, index + 1),
      h("strong", {}, moveText(move.move)),
      advice && index === 0 && moves.length > 1 && h("span", { class: "ludo-tag good" }, "best"),
      move.move === played && h("span", { class: "ludo-tag quiet" }, "played"),
      advice && h("span", { class: "value" }, unit, equity(advice.expected_score, options)),
      advice && h("span", { class: "reason quiet small" }, capital(advice.reason)),
    );
  });
  return h("div", { class: "ludo-moves", role: "group", "aria-label": "Legal moves" }, buttons);
}

/**
 * The line under advice that says what its numbers are, and where they come from.
 * @param {Scene} scene
 * @param {{exact: boolean, mover: number}} advice
 */
export function sourceNote({ options, layout }, { exact, mover }) {
  const team = [mover, mover ^ 2].map((player) => colourNames(layout)[player]).join(" and ");
  const what = options.teams ? `Winning chances of ${team} together` : units(options);
  return h("p", { class: "ludo-source quiet small" }, `${what}: ${sourceText(exact)}.`);
}

/**
 * The keys 1 to 9, each making the move with that number.
 * @type {(moves: Option[], onpick: (move: Option) => unknown) => Record<string, () => unknown>}
 */
export function moveKeys(moves, onpick) {
  return Object.fromEntries(moves.slice(0, 9).map((move, at) => [at + 1, () => onpick(move)]));
}
