// First, back, forward, last: for replays, lines of moves, and the steps of a turn.

import { button, h } from "./dom.js";

/**
 * @param {number} at
 * @param {number} last
 * @param {(to: number) => unknown} go
 */
export function stepper(at, last, go) {
  /** @type {[string, string, number][]} */
  const steps = [
    ["«", "To the start", 0],
    ["‹", "Back", Math.max(0, at - 1)],
    ["›", "Forward", Math.min(last, at + 1)],
    ["»", "To the end", last],
  ];
  const buttons = steps.map(([sign, title, to]) =>
    button(sign, () => go(to), { title, "aria-label": title, disabled: to === at }),
  );
  return h("div", { class: "stepper" }, buttons);
}
