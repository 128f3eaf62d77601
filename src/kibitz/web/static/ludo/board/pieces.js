// Figures and dice, one cell wide and centred on the origin.

import { h } from "../../lib/html.js";

// Each seat has its own outline, so that colour is never the only sign.
const SHAPES = [
  "M-.39 0a.39.39 0 1 0 .78 0a.39.39 0 1 0-.78 0z",
  "M-.22-.35h.44q.13 0 .13.13v.44q0 .13-.13.13h-.44q-.13 0-.13-.13v-.44q0-.13.13-.13z",
  "M-.1-.41q.1-.1.2 0l.31.31q.1.1 0 .2l-.31.31q-.1.1-.2 0l-.31-.31q-.1-.1 0-.2z",
  "M0-.41Q.17-.31.36-.3V.02Q.35.29 0 .43Q-.35.29-.36.02V-.3Q-.17-.31 0-.41z",
  "M0-.43L.42-.11L.26.38H-.26L-.42-.11z",
  "M-.22-.37H.22L.43 0L.22.37H-.22L-.43 0z",
];
// The pips of each face, as fields of a grid of three by three.
const PIPS = ["", "4", "26", "246", "0268", "02468", "023568"];

/**
 * @param {number} seat
 * @param {string | number} [label]
 */
export function figure(seat, label = "") {
  const d = SHAPES[seat];
  return h(
    "g",
    { class: `ludo-piece ludo-seat-${seat}` },
    h("path", { class: "edge", d, transform: "translate(0 .05)" }),
    h("path", { class: "face", d, transform: "translate(0 -.03)" }),
    h("path", { class: "gleam", d, transform: "translate(0 -.03) scale(.8)" }),
    h("text", { y: 0.1 }, label),
  );
}

/** @param {number} pips 0 for a die that has not been thrown */
export function die(pips) {
  const box = { x: -0.45, width: 0.9, height: 0.9, rx: 0.2 };
  const dots = [...PIPS[pips]].map(Number).map((field) => {
    const [cx, cy] = [field % 3, Math.floor(field / 3)].map((at) => 0.23 * (at - 1));
    return h("circle", { cx, cy: cy - 0.02, r: 0.085 });
  });
  return h(
    "g",
    { class: "ludo-die" },
    h("rect", { class: "edge", ...box, y: -0.42 }),
    h("rect", { class: "face", ...box, y: -0.47 }),
    pips ? dots : h("text", { y: 0.17 }, "?"),
  );
}

/**
 * A piece as part of a line of text.
 * @param {import("../../lib/html.js").View} piece
 */
export function icon(piece) {
  return h("svg", { class: "ludo-icon", viewBox: "-.5 -.5 1 1", "aria-hidden": true }, piece);
}

/**
 * A player's figure and name.
 * @param {number} seat
 * @param {string} name
 */
export function badge(seat, name) {
  return h("span", { class: "ludo-badge" }, icon(figure(seat)), h("span", {}, name));
}

/** @param {number[]} roll */
export function dice(roll) {
  const label = roll[0] ? `Rolled ${roll.join(" and ")}` : "Not rolled yet";
  const faces = roll.map((pips) => icon(die(pips)));
  return h("span", { class: "ludo-dice", role: "img", "aria-label": label }, faces);
}

/**
 * A row of faces for each die. A die that is not chosen yet is 0.
 * @param {number[]} roll
 * @param {(roll: number[]) => unknown} onchange
 */
export function dicePicker(roll, onchange) {
  const rows = roll.map((chosen, index) => {
    const faces = [1, 2, 3, 4, 5, 6].map((pips) => {
      const label = `${roll.length > 1 ? ["First", "Second"][index] : "The"} die shows ${pips}`;
      const onclick = () => onchange(roll.with(index, pips));
      const props = {
        key: label,
        "aria-label": label,
        "aria-pressed": pips === chosen,
        "data-next": true,
        onclick,
      };
      return h("button", { type: "button", ...props }, icon(die(pips)));
    });
    return h("div", {}, faces);
  });
  return h("div", { class: "ludo-dice-picker" }, rows);
}
