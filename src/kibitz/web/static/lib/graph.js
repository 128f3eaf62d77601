// A line graph over the moves of a game. It stretches to its box; its labels and marks do not.

import { h, svg } from "./dom.js";

/** @typedef {{values: number[], class: string}} Line a value for the start and after each move */
/** @typedef {{ply: number, value: number, element: HTMLElement}} Mark */

/**
 * The cursor stands at the CSS variable `--ply`, which any ancestor may set.
 * @param {object} graph
 * @param {string} graph.label
 * @param {Line[]} graph.lines
 * @param {[number, string][]} graph.ticks each value with its label, the lowest first
 * @param {Mark[]} [graph.marks]
 * @param {(ply: number) => unknown} graph.onpick
 */
export function graph({ label, lines, ticks, marks = [], onpick }) {
  const last = Math.max(1, lines[0].values.length - 1);
  const [low, high] = [ticks[0][0], ticks[ticks.length - 1][0]];
  const x = (/** @type {number} */ ply) => (100 * ply) / last;
  const y = (/** @type {number} */ value) => (100 * (high - value)) / (high - low);

  const plot = svg(
    "svg",
    { viewBox: "0 0 100 100", preserveAspectRatio: "none", role: "img", "aria-label": label },
    ticks.map(([value]) => svg("line", { x2: 100, y1: y(value), y2: y(value) })),
    lines.map((line) => {
      const points = line.values.map((value, ply) => `${x(ply)},${y(value)}`).join(" ");
      return svg("polyline", { class: line.class, points });
    }),
  );
  plot.addEventListener("click", ({ clientX }) => {
    const { left, width } = plot.getBoundingClientRect();
    onpick(Math.round((last * (clientX - left)) / width));
  });
  return h(
    "div",
    { class: "graph", style: { "--plies": last } },
    plot,
    h("div", { class: "cursor" }),
    ticks.map(([value, text]) =>
      h("span", { class: "tick", style: { top: `${y(value)}%` } }, text),
    ),
    marks.map(({ ply, value, element }) =>
      h("span", { class: "mark", style: { left: `${x(ply)}%`, top: `${y(value)}%` } }, element),
    ),
  );
}
