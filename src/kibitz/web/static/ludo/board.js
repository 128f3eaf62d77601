// A board with its figures, and all that is drawn over it: names, dice, moves and risks.

import { fill, svg } from "../lib/dom.js";
import { Figures } from "./figures.js";
import { die } from "./pieces.js";
import { frame, locate, polyline, scenery, translate, way, yardOf } from "./scenery.js";
import { YARD } from "./types.js";
import { colourNames, percent, placeText } from "./words.js";

/** @typedef {import("./types.js").Scene} Scene */
/** @typedef {import("./types.js").Step} Step */
/** @typedef {import("./scenery.js").Point} Point */

const LONGEST_NAME = 12;
const REACH = 0.85; // how far from its aim a tap may land, in cells

export class Board {
  element = svg("svg", { class: "ludo-board", role: "img" });
  #names = svg("g");
  #dice = svg("g");
  #trail = svg("g", { class: "ludo-trail" });
  #targets = svg("g");
  #risks = svg("g");

  /** @param {Scene} scene */
  constructor(scene) {
    this.scene = scene;
    this.figures = this.#build();
  }

  get layout() {
    return this.scene.layout;
  }

  /**
   * Show another position, without marks. It resolves when the figures have arrived.
   * @param {Scene} scene
   * @param {import("./figures.js").Walk | null} [walk] the move that led to it
   */
  async show(scene, walk) {
    const sameBoard = scene.rules === this.scene.rules;
    this.scene = scene;
    this.offer(0, []);
    this.trace(0, []);
    this.showRisks([]);
    if (!sameBoard) this.figures = this.#build();
    this.#describe();
    await this.figures.moveTo(scene.figures, walk);
  }

  /**
   * @param {string[]} names
   * @param {number | null} mover
   */
  showNames(names, mover) {
    const { layout } = this;
    const scale = layout.size / 11;
    const plates = layout.seats.map((seat, player) => {
      const { x, y, half } = yardOf(layout, seat);
      const letters = [...names[player]];
      if (letters.length > LONGEST_NAME) letters.splice(LONGEST_NAME - 1, letters.length, "…");
      const at = { x, y: y + (y < layout.size / 2 ? -1 : 1) * (half + 0.46 * scale) };
      return svg(
        "g",
        {
          class: `ludo-name ludo-seat-${seat} ${player === mover ? "active" : ""}`,
          transform: `${translate(at)} scale(${scale})`,
        },
        svg("rect", { x: -1.45, y: -0.3, width: 2.9, height: 0.6, rx: 0.3 }),
        svg("text", { y: 0.13 }, letters.join("")),
      );
    });
    fill(this.#names, plates);
  }

  /**
   * The dice in the middle of the board, edged in the colour of whoever threw them.
   * @param {number} player
   * @param {number[]} roll
   * @param {boolean} [thrown] whether they should be seen to fall
   */
  showDice(player, roll, thrown) {
    const middle = (this.layout.size - 1) / 2;

    const dice = roll.map((pips, index) => {
      const at = { x: middle + (index - (roll.length - 1) / 2), y: middle };
      return svg("g", { transform: translate(at) }, die(pips));
    });
    const name = `ludo-seat-${this.layout.seats[player]} ${thrown ? "ludo-thrown" : ""}`;
    fill(this.#dice, svg("g", { class: name }, dice));
  }

  /**
   * Ring the figures that can make these steps, and the squares where they would land.
   * @param {number} player
   * @param {Step[]} steps
   */
  offer(player, steps) {
    for (const { element, player: owner, place } of this.figures.all) {
      const movable = owner === player && steps.some(([origin]) => origin === place);
      element.classList.toggle("movable", movable);
    }
    const rings = [...new Set(steps.map(([, target]) => target))].map((target) => {
      const at = this.locate(player, target);
      const taken = this.figures.all.some((each) => distance(each.at, at) < 0.5);
      return svg(
        "g",
        { class: `ludo-target ludo-seat-${this.layout.seats[player]}`, transform: translate(at) },
        svg("circle", { r: taken ? 0.54 : 0.43, class: taken ? "taken" : null }),
        !taken && svg("text", { y: 0.13 }, target),
      );
    });
    fill(this.#targets, rings);
  }

  /**
   * Draw the way that some steps go.
   * @param {number} player
   * @param {Step[]} steps
   */
  trace(player, steps) {
    const lines = steps.map(([origin, target]) => {
      const points = [this.figures.on(player, origin)[0]?.at ?? this.locate(player, origin)];
      for (const place of way(this.layout, [origin, target]))
        points.push(this.locate(player, place));
      const end = points[points.length - 1];
      return svg(
        "g",
        { class: `ludo-seat-${this.layout.seats[player]}` },
        svg("polyline", { points: polyline(points) }),
        svg("circle", { cx: end.x, cy: end.y, r: 0.52 }),
      );
    });
    fill(this.#trail, lines);
  }

  /** @param {import("./types.js").Risk[]} risks */
  showRisks(risks) {
    const scale = Math.sqrt(this.layout.size / 11);
    const tags = risks.map(({ player, place, risk }) => {
      const { x, y } = this.locate(player, place);
      return svg(
        "g",
        {
          class: `ludo-risk ${risk < 0.1 ? "slight" : ""}`,
          transform: `${translate({ x: x + 0.2, y: y - 0.52 })} scale(${scale})`,
        },
        svg("rect", { x: -0.42, y: -0.2, width: 0.84, height: 0.4, rx: 0.2 }),
        svg("text", { y: 0.105 }, percent(risk)),
      );
    });
    fill(this.#risks, tags);
  }

  /**
   * @param {number} player
   * @param {number} place
   * @param {number} [slot]
   */
  locate(player, place, slot) {
    return locate(this.layout, this.layout.seats[player], place, slot);
  }

  /**
   * Where on the board the pointer is.
   * @param {MouseEvent} event
   * @returns {Point}
   */
  pointer({ clientX, clientY }) {
    return new DOMPoint(clientX, clientY).matrixTransform(this.element.getScreenCTM()?.inverse());
  }

  /**
   * What the pointer aims at. A phone's squares are smaller than a finger, so near is enough.
   * @template {{at: Point}} Aim
   * @param {MouseEvent} event
   * @param {Aim[]} aims
   * @param {number} [reach]
   * @returns {Aim | undefined}
   */
  nearest(event, aims, reach = REACH) {
    const pointer = this.pointer(event);
    const near = aims.filter(({ at }) => distance(at, pointer) <= reach);
    return near.sort((a, b) => distance(a.at, pointer) - distance(b.at, pointer))[0];
  }

  #build() {
    const { layout } = this;
    const figures = new Figures(layout, this.scene.figures);
    const under = [scenery(layout), this.#names, this.#dice, this.#trail, this.#targets];
    this.element.setAttribute("viewBox", Object.values(frame(layout)).join(" "));
    fill(this.element, under, figures.element, this.#risks);
    this.#describe();
    return figures;
  }

  #describe() {
    const rows = colourNames(this.layout).map((colour, player) => {
      const out = this.scene.figures[player].filter((place) => place !== YARD);
      return `${colour}: ${out.map(placeText).join(", ") || `all ${placeText(YARD)}`}.`;
    });
    this.element.setAttribute("aria-label", `Ludo board. ${rows.join(" ")}`);
  }
}

/**
 * @param {Point} a
 * @param {Point} b
 */
function distance(a, b) {
  return Math.hypot(a.x - b.x, a.y - b.y);
}
