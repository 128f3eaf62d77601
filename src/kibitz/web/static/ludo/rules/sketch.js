// A few squares of track with something happening on them, for the rules and the front page.

import { h } from "../../lib/html.js";
import { die, figure } from "../board/pieces.js";

const SQUARES = 5;

/**
 * @param {object} sketch
 * @param {number} sketch.roll
 * @param {[square: number, seat: number][]} sketch.figures
 * @param {[from: number, to: number]} sketch.jump
 * @param {number[]} [sketch.owned] the squares in the first seat's colour
 * @param {boolean} [sketch.yard] whether the first square is a yard
 */
export function sketch({ roll, figures, jump: [from, to], owned = [], yard }) {
  const squares = Array.from({ length: SQUARES }, (_, cx) =>
    h("circle", { class: `ludo-square ${owned.includes(cx) ? "owned" : ""}`, cx, r: 0.43 }),
  );
  const arc = `M${from}-.55Q${(from + to) / 2}-1.35 ${to}-.55m-.24-.01L${to}-.55l-.1-.22`;
  return h(
    "svg",
    { class: "ludo-sketch ludo-seat-0", viewBox: "-2.05 -1.2 6.8 1.95", "aria-hidden": true },
    h("line", { class: "ludo-road", x1: yard ? 1 : 0, x2: SQUARES - 1 }),
    yard &&
      h("rect", { class: "ludo-yard", x: -0.62, y: -0.53, width: 1.12, height: 1.1, rx: 0.25 }),
    squares.slice(yard ? 1 : 0),
    h("path", { class: "ludo-arrow", d: arc }),
    figures.map(([square, seat]) => h("g", { transform: `translate(${square})` }, figure(seat))),
    h("g", { transform: "translate(-1.35) rotate(-10)" }, die(roll)),
  );
}
