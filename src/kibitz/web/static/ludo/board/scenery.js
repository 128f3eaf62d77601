// The empty board, and where on it a place lies. The unit is one cell.

import { h } from "../../lib/html.js";
import { YARD } from "../types.js";

/** @typedef {import("../types.js").Layout} Layout */
/** @typedef {import("../types.js").Cell} Cell */
/** @typedef {{x: number, y: number}} Point */

const MARGIN = 0.8;
const STAR = "M0-.32l.09.2.22.02-.16.15.04.22L0 .16l-.19.11.04-.22-.16-.15.22-.02z";
const ARROW = "M-.2 0h.38M.02-.17.2 0 .02.17";

/** @param {Layout} layout */
export function frame({ size }) {
  const width = size - 1 + 2 * MARGIN;
  return { x: -MARGIN, y: -MARGIN, width, height: width };
}

/**
 * @param {Layout} layout
 * @param {number} seat
 * @param {number} place
 * @param {number} [slot] which square of the yard
 * @returns {Point}
 */
export function locate(layout, seat, place, slot = 0) {
  if (place !== YARD) return point(layout.paths[seat][place]);
  const [middle, { x, y }] = [yardOf(layout, seat), point(layout.yards[seat][slot])];
  return {
    x: middle.x + (x - middle.x) * middle.spread,
    y: middle.y + (y - middle.y) * middle.spread,
  };
}

/**
 * The middle of a yard, how far apart its squares are, and half its width.
 * @param {Layout} layout
 * @param {number} seat
 */
export function yardOf(layout, seat) {
  const { yards, size } = layout;
  const [a, , , b] = yards[seat].map(point);
  const spread = isCross(layout) ? size / 10.5 : 1.15;
  return { x: (a.x + b.x) / 2, y: (a.y + b.y) / 2, spread, half: 1.16 * spread };
}

/**
 * Where a seat's name goes, and how large. A hexagon has more room outside its track than in.
 * @param {Layout} layout
 * @param {number} seat
 */
export function nameOf(layout, seat) {
  const [{ x, y, half }, middle] = [yardOf(layout, seat), (layout.size - 1) / 2];
  const [side, scale] = [Math.sign(y - middle), layout.size / (isCross(layout) ? 11 : 13)];
  if (isCross(layout)) return { x, y: y + side * (half + 0.46 * scale), scale };
  const beyond = Math.abs(x - middle) < 1 ? 1 : 0.85;
  return { x: middle + 1.7 * (x - middle), y: middle + side * beyond * middle, scale };
}

/** @param {Point} at */
export function translate({ x, y }) {
  return `translate(${x} ${y})`;
}

/** @param {Point[]} points */
export function polyline(points) {
  return points.map(({ x, y }) => `${x},${y}`).join(" ");
}

/** @param {Layout} layout */
export function scenery(layout) {
  const ring = layout.ring.map(point);
  const starts = layout.paths.map((path) => String(path[0]));
  const stars = layout.safe.filter((cell) => !starts.includes(String(cell))).map(point);
  return h(
    "g",
    {},
    h("rect", { class: "ludo-ground", ...frame(layout), rx: 0.3 }),
    !isTiled(layout) && h("polygon", { class: "ludo-road", points: polyline(ring) }),
    ring.map((at) => square(layout, at, "")),
    stars.map((at) => h("path", { class: "ludo-star", d: STAR, transform: translate(at) })),
    layout.paths.map((_, seat) => ownPart(layout, seat)),
  );
}

/**
 * All that has one seat's colour: its yard, its start square and its way to the goal.
 * @param {Layout} layout
 * @param {number} seat
 */
function ownPart(layout, seat) {
  const path = layout.paths[seat].map(point);
  const lane = path.slice(layout.walk, isTiled(layout) ? layout.goal : undefined);
  const yard = yardOf(layout, seat);
  const middle = (layout.size - 1) / 2;
  const heading = Math.atan2(path[1].y - path[0].y, path[1].x - path[0].x);
  const turn = `rotate(${(heading * 180) / Math.PI})`;
  /** @type {(name: string, half: number, rx: number) => import("../../lib/html.js").View} */
  const plate = (name, half, rx) => {
    const [x, y, width] = [yard.x - half, yard.y - half, 2 * half];
    return h("rect", { class: name, x, y, width, height: width, rx });
  };
  const grounds = isTiled(layout)
    ? [
        plate("ludo-corner", 2.92, 0.2),
        h("path", {
          class: "ludo-home",
          d: "M0 0L-1.47-1.47V1.47z",
          transform: `${translate({ x: middle, y: middle })} ${turn}`,
        }),
      ]
    : [
        h("polyline", {
          class: "ludo-lane",
          points: polyline(lane),
        }),
      ];
  const slots = layout.yards[seat].map((_, slot) => locate(layout, seat, YARD, slot));
  const onStart = `${translate(path[0])} ${turn}`;
  return h(
    "g",
    { class: `ludo-seat-${seat} ${layout.seats.includes(seat) ? "" : "ludo-vacant"}` },
    grounds,
    plate("ludo-yard", yard.half, 0.55),
    slots.map(({ x, y }) => h("circle", { class: "ludo-slot", cx: x, cy: y, r: 0.45 })),
    [path[0], ...lane].map((at) => square(layout, at, "owned")),
    h("path", { class: "ludo-arrow", d: ARROW, transform: onStart }),
  );
}

/**
 * @param {Layout} layout
 * @param {Point} at
 * @param {string} kind
 */
function square(layout, { x, y }, kind) {
  const half = isTiled(layout) ? 0.47 : 0.43;
  const [width, rx] = [2 * half, isTiled(layout) ? 0.1 : half];
  const box = { x: x - half, y: y - half, width, height: width, rx };
  return h("rect", { class: `ludo-square ${kind}`, ...box });
}

/**
 * A board whose goal is one home square is printed in tiles, and the others as dots on a line.
 * @param {Layout} layout
 */
function isTiled({ goal, walk }) {
  return goal > walk;
}

/** @param {Layout} layout */
function isCross({ paths }) {
  return paths.length === 4;
}

/** @param {Cell} cell */
function point([y, x]) {
  return { x, y };
}

/**
 * The places that a step visits. One that bounces goes to the last square and back.
 * @param {import("../types.js").Layout} layout
 * @param {import("../types.js").Step} step
 * @param {number} [pips] the first die, if it is known
 */
export function way({ paths, dice }, [origin, target], pips = 0) {
  const last = paths[0].length - 1;
  const bounces = target <= origin || (dice === 1 && origin + pips > last);
  const length = (bounces ? 2 * last - target : target) - origin;
  return Array.from({ length }, (_, index) => last - Math.abs(last - origin - index - 1));
}
