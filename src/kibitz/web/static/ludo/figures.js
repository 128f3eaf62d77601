// The figures on a board. The server names only places, so this keeps track of which is which.

import { isStill, svg } from "../lib/dom.js";
import { figure } from "./pieces.js";
import { locate, way } from "./scenery.js";
import { YARD } from "./types.js";

/** @typedef {import("./scenery.js").Point} Point */
/** @typedef {{player: number, slot: number, place: number, at: Point, element: SVGElement}} Figure */
/** @typedef {{player: number, steps: import("./types.js").Step[], roll?: number[]}} Walk */

const HOP = 120; // milliseconds a square
const LONGEST_WALK = 900;
const GLIDE = 320;

export class Figures {
  /**
   * @param {import("./types.js").Layout} layout
   * @param {number[][]} places
   */
  constructor(layout, places) {
    this.layout = layout;
    /** @type {Figure[]} */
    this.all = places.flatMap((row, player) =>
      row.map((place, slot) => {
        const element = svg("g", { class: "ludo-figure" }, figure(layout.seats[player]));
        return { player, slot, place, at: { x: 0, y: 0 }, element };
      }),
    );
    const elements = this.all.map(({ element }) => element);
    this.element = svg("g", {}, elements);
    this.settle();
  }

  /**
   * @param {number} player
   * @param {number} place
   */
  on(player, place) {
    return this.all.filter((each) => each.player === player && each.place === place);
  }

  /**
   * Bring the figures to new places. Those of `walk` go square by square, and then the rest.
   * @param {number[][]} places
   * @param {Walk | null} [walk]
   */
  async moveTo(places, walk) {
    for (const running of this.element.getAnimations({ subtree: true })) running.finish();
    const before = this.all.map(({ element }) => element.style.transform);
    /** @type {Map<Figure, Keyframe[]>} */
    const routes = new Map();
    for (const [origin, target] of walk?.steps.toSorted((a, b) => b[0] - a[0]) ?? []) {
      const walker = this.on(walk?.player ?? 0, origin).find((each) => !routes.has(each));
      if (!walker) continue;
      routes.set(walker, this.#route(walker, target, walk?.roll?.[0]));
      walker.place = target;
      this.element.append(walker.element); // over those that it passes
    }
    for (const [player, row] of places.entries()) this.#assign(player, row);
    this.settle();
    if (isStill()) return;

    const time = (/** @type {Keyframe[]} */ route) =>
      Math.min(LONGEST_WALK, Math.max(GLIDE, (HOP * route.length) / 2));
    const delay = Math.max(0, ...[...routes.values()].map(time));
    const journeys = this.all.map((each, index) => {
      const [from, to] = [
        { transform: before[index] },
        { transform: each.element.style.transform },
      ];
      const route = routes.get(each);
      if (route) return each.element.animate([from, ...route, to], time(route)).finished;
      if (from.transform === to.transform) return null;
      const timing = { duration: GLIDE, delay, easing: "ease-in-out" };
      return each.element.animate([from, to], { ...timing, fill: "backwards" }).finished;
    });
    await Promise.allSettled(journeys);
  }

  /** Put each figure where its place is. Those that share a square shrink to fit. */
  settle() {
    const points = this.all.map((each) => this.#locate(each, each.place));
    for (const [index, each] of this.all.entries()) {
      const { x, y } = points[index];
      const crowd = this.all.filter((_, other) => points[other].x === x && points[other].y === y);
      const angle = 2 * Math.PI * (crowd.indexOf(each) / crowd.length - 3 / 8);
      const [reach, scale] =
        crowd.length === 1 ? [0, 1] : crowd.length < 3 ? [0.22, 0.8] : [0.3, 0.64];
      each.at = { x: x + reach * Math.cos(angle), y: y + reach * Math.sin(angle) };
      each.element.style.transform = transform(each.at, scale);
      const label = /** @type {Element} */ (each.element.querySelector("text"));
      label.textContent = each.place === YARD ? "" : String(each.place);
    }
  }

  /**
   * Hold a figure at a point, until the next `settle`.
   * @param {Figure} held
   * @param {Point} at
   */
  lift(held, at) {
    held.element.style.transform = transform(at, 1.25);
  }

  /**
   * Whoever already stands right stays, and the others take what is left, in order.
   * @param {number} player
   * @param {number[]} row
   */
  #assign(player, row) {
    const open = row.toSorted((a, b) => a - b);
    const displaced = this.all.filter((each) => {
      if (each.player !== player) return false;
      const index = open.indexOf(each.place);
      if (index >= 0) open.splice(index, 1);
      return index < 0;
    });
    displaced.sort((a, b) => a.place - b.place);
    for (const [index, each] of displaced.entries()) each.place = open[index];
  }

  /**
   * The frames of a walk but for its first and last: up between squares, and down on each.
   * @param {Figure} walker
   * @param {number} target
   * @param {number} [pips]
   */
  #route(walker, target, pips) {
    const frames = [];
    const places = [walker.place, ...way(this.layout, [walker.place, target], pips)];
    for (const [index, place] of places.slice(1).entries()) {
      const [a, b] = [this.#locate(walker, places[index]), this.#locate(walker, place)];
      const top = { x: (a.x + b.x) / 2, y: (a.y + b.y) / 2 - 0.2 };
      frames.push({ transform: transform(top, 1.2) }, { transform: transform(b, 1) });
    }
    return frames.slice(0, -1);
  }

  /**
   * @param {Figure} each
   * @param {number} place
   */
  #locate({ player, slot }, place) {
    return locate(this.layout, this.layout.seats[player], place, slot);
  }
}

/**
 * @param {Point} at
 * @param {number} scale
 */
function transform({ x, y }, scale) {
  return `translate(${x}px, ${y}px) scale(${scale})`;
}
