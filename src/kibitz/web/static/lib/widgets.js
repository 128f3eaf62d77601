// Parts of a view that several games use.

import { button, h } from "./html.js";

/** @import {Child, View} from "./html.js" */

const QUIET_ZONE = 4; // light modules around a QR code

/**
 * A board beside its controls. On a phone, the stage and the turn fill exactly one screen.
 * @param {import("./html.js").Props} props
 * @param {{above?: Child, stage: Child, turn: Child, more?: Child, below?: Child}} parts
 */
export function oneScreen(props, { above, stage, turn, more, below }) {
  return h(
    "div",
    { ...props, class: `one-screen ${props.class ?? ""}` },
    h("div", { class: "above" }, above),
    h(
      "div",
      { class: "screen" },
      h("div", { class: "stage" }, stage),
      h("div", { class: "turn panel stack" }, turn),
    ),
    h("div", { class: "more stack" }, more),
    h("div", { class: "below" }, below),
  );
}

/** @type {(key: string, ...children: Child[]) => View} */
export function panel(key, ...children) {
  return h("div", { class: "panel stack", key }, children);
}

/**
 * First, back, forward, last: for replays, lines of moves, and the steps of a turn.
 * @type {(at: number, last: number, go: (to: number) => unknown) => View}
 */
export function stepper(at, last, go) {
  /** @type {(sign: string, title: string, to: number) => View} */
  const step = (sign, title, to) =>
    button(sign, () => go(to), { title, "aria-label": title, disabled: to === at });
  return h(
    "div",
    { class: "stepper" },
    step("«", "To the start", 0),
    step("‹", "Back", Math.max(0, at - 1)),
    step("›", "Forward", Math.min(last, at + 1)),
    step("»", "To the end", last),
  );
}

/**
 * A line graph over the moves of a game. It stretches to its box; its labels and marks do not.
 * @param {object} graph
 * @param {string} graph.label
 * @param {{values: number[], class: string}[]} graph.lines for the start and after each move
 * @param {[number, string][]} graph.ticks each value with its label, the lowest first
 * @param {{ply: number, value: number, element: View}[]} [graph.marks]
 * @param {number} [graph.ply] where the cursor stands
 * @param {(ply: number) => unknown} graph.onpick
 */
export function graph({ label, lines, ticks, marks = [], ply, onpick }) {
  const last = Math.max(1, lines[0].values.length - 1);
  const [low, high] = [ticks[0][0], ticks[ticks.length - 1][0]];
  const x = (/** @type {number} */ ply) => (100 * ply) / last;
  const y = (/** @type {number} */ value) => (100 * (high - value)) / (high - low);
  const onclick = (/** @type {MouseEvent & {currentTarget: Element}} */ event) => {
    const { left, width } = event.currentTarget.getBoundingClientRect();
    onpick(Math.round((last * (event.clientX - left)) / width));
  };
  const frame = { viewBox: "0 0 100 100", preserveAspectRatio: "none" };
  return h(
    "div",
    { class: "graph" },
    h(
      "svg",
      { ...frame, role: "img", "aria-label": label, onclick },
      ticks.map(([value]) => h("line", { x2: 100, y1: y(value), y2: y(value) })),
      lines.map((line) => {
        const points = line.values.map((value, ply) => `${x(ply)},${y(value)}`).join(" ");
        return h("polyline", { class: line.class, points });
      }),
    ),
    ply !== undefined && h("div", { class: "cursor", style: { left: `${x(ply)}%` } }),
    ticks.map(([value, text]) =>
      h("span", { class: "tick", style: { top: `${y(value)}%` } }, text),
    ),
    marks.map(({ ply, value, element }) =>
      h("span", { class: "mark", style: { left: `${x(ply)}%`, top: `${y(value)}%` } }, element),
    ),
  );
}

/** @param {string[]} rows with "1" for a dark module */
export function qrCode(rows) {
  const size = rows.length + 2 * QUIET_ZONE;
  const modules = rows.flatMap((row, y) =>
    [...row].map((bit, x) => (bit === "1" ? `M${x} ${y}h1v1h-1z` : "")),
  );
  const viewBox = `${-QUIET_ZONE} ${-QUIET_ZONE} ${size} ${size}`;
  const props = { class: "qr", viewBox, role: "img", "aria-label": "QR code of the link" };
  return h("svg", props, h("path", { d: modules.join("") }));
}
