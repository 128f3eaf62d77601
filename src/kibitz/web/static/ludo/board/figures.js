// Where each figure stands, and how it gets there.

import { isStill } from "../../lib/html.js";
import { YARD } from "../types.js";
import { locate, way } from "./scenery.js";

/** @import {Scene, Walk} from "../types.js" */
/** @import {Point} from "./scenery.js" */
/**
 * `index` is its place in its player's sorted row, which for one in the yard is its square there.
 * @typedef {{player: number, index: number, place: number, at: Point, scale: number}} Figure
 */

const REACH = 0.85; // how far from its aim a tap may land, in cells
const HOP = 110; // milliseconds a square
const WALK = { shortest: 260, longest: 540 }; // so that it ends before a bot's next move
const SENT_HOME = 320;

/**
 * Figures that share a square shrink to fit.
 * @type {(scene: Scene) => Figure[]}
 */
export function standing({ figures, layout }) {
  const all = figures.flatMap((row, player) =>
    row.map((place, index) => {
      return { player, index, place, at: locate(layout, layout.seats[player], place, index) };
    }),
  );
  return all.map((each) => {
    const crowd = all.filter(({ at }) => distance(at, each.at) === 0);
    const angle = 2 * Math.PI * (crowd.indexOf(each) / crowd.length - 3 / 8);
    const [reach, scale] =
      crowd.length === 1 ? [0, 1] : crowd.length < 3 ? [0.22, 0.8] : [0.3, 0.64];
    const at = { x: each.at.x + reach * Math.cos(angle), y: each.at.y + reach * Math.sin(angle) };
    return { ...each, at, scale };
  });
}

/** @type {WeakSet<Walk>} */
const walked = new WeakSet();

/**
 * Play a move once: its figures hop square by square, and then their victims go home.
 * @param {Element[]} elements one for each of `standing(scene)`
 * @param {Scene} scene
 * @param {Walk} walk
 */
export function animate(elements, scene, walk) {
  if (walked.has(walk) || isStill()) return;
  walked.add(walk);
  const { layout } = scene;
  const [now, before] = [standing(scene), standing({ ...scene, figures: walk.before })];
  let delay = 0;
  for (const [origin, target] of walk.steps) {
    const from = before.findLast(({ player, place }) => player === walk.player && place === origin);
    const to = now.findLastIndex(({ player, place }) => player === walk.player && place === target);
    if (!from || to < 0) continue;
    const seat = layout.seats[walk.player];
    const points = way(layout, [origin, target], walk.roll[0]).map((place) =>
      locate(layout, seat, place),
    );
    const hops = points.flatMap((b, hop) => {
      const a = points[hop - 1] ?? from.at;
      return [transform({ x: (a.x + b.x) / 2, y: (a.y + b.y) / 2 - 0.2 }, 1.2), transform(b, 1)];
    });
    const time = Math.min(WALK.longest, Math.max(WALK.shortest, HOP * points.length));
    elements[to].animate({ transform: [transform(from.at, 1), ...hops] }, time);
    delay = Math.max(delay, time);
  }
  for (const [index, { player, place, at }] of now.entries()) {
    if (player === walk.player || place !== YARD || before[index].place === YARD) continue;
    const lost = before.find(
      (each) => each.player === player && !scene.figures[player].includes(each.place),
    );
    const frames = { transform: [transform((lost ?? before[index]).at, 1), transform(at, 1)] };
    elements[index].animate(frames, { duration: SENT_HOME, delay, fill: "backwards" });
  }
}

/** @type {(at: Point, scale: number) => string} */
export function transform({ x, y }, scale) {
  return `translate(${x}px, ${y}px) scale(${scale})`;
}

/**
 * Where on the board the pointer is, for an event that the board handles.
 * @type {(event: {clientX: number, clientY: number}, board: EventTarget | null) => Point}
 */
export function pointer({ clientX, clientY }, board) {
  const toBoard = /** @type {SVGSVGElement} */ (board).getScreenCTM()?.inverse();
  const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(toBoard);
  return { x, y };
}

/**
 * What a point aims at. A phone's squares are smaller than a finger, so near is enough.
 * @type {<Aim extends {at: Point}>(point: Point, aims: Aim[], reach?: number) => Aim | undefined}
 */
export function nearest(point, aims, reach = REACH) {
  const near = aims.filter(({ at }) => distance(at, point) <= reach);
  return near.sort((a, b) => distance(a.at, point) - distance(b.at, point))[0];
}

/** @type {(a: Point, b: Point) => number} */
export function distance(a, b) {
  return Math.hypot(a.x - b.x, a.y - b.y);
}
