// A few squares of track with something happening on them.

import { h } from "../../lib/html.js";
import { die, figure } from "../board/pieces.js";

/**
 * The first figure goes by the roll, or with a six comes out of its yard.
 * @param {number} roll
 * @param {string} track a digit is a figure of that seat, and `o` a square in the first's colour
 */
export function sketch(roll, track) {
  const [yard, to] = roll === 6 ? [true, 1] : [false, roll];
  const squares = [...track].map((sign, cx) => [
    !(yard && cx === 0) &&
      h("circle", { class: `ludo-square ${sign === "o" ? "owned" : ""}`, cx, r: 0.43 }),
    /\d/.test(sign) && h("g", { transform: `translate(${cx})` }, figure(Number(sign))),
  ]);
  const arc = `M0-.55Q${to / 2}-1.35 ${to}-.55m-.24-.01L${to}-.55l-.1-.22`;
  return h(
    "svg",
    { class: "ludo-sketch ludo-seat-0", viewBox: "-2.05 -1.2 6.8 1.95", "aria-hidden": true },
    h("line", { class: "ludo-road", x1: yard ? 1 : 0, x2: track.length - 1 }),
    yard &&
      h("rect", { class: "ludo-yard", x: -0.62, y: -0.53, width: 1.12, height: 1.1, rx: 0.25 }),
    squares,
    h("path", { class: "ludo-arrow", d: arc }),
    h("g", { transform: "translate(-1.35) rotate(-10)" }, die(roll)),
  );
}
