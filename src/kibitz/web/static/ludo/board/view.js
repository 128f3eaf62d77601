// A board with its figures, and all that is drawn over it: names, dice, moves and risks.

import { h } from "../../lib/html.js";
import { YARD } from "../types.js";
import { colourNames, percent, placeText } from "../words.js";
import { animate, distance, standing, transform } from "./figures.js";
import { die, figure } from "./pieces.js";
import { frame, locate, nameOf, polyline, scenery, translate, way } from "./scenery.js";

/** @import {Props, View} from "../../lib/html.js" */
/** @import {Risk, Scene, Step, Walk} from "../types.js" */
/** @import {Figure} from "./figures.js" */

/**
 * @typedef {object} Marks
 * @property {string[]} [names]
 * @property {number[]} [roll] with 0 for a die that is not yet thrown
 * @property {Step[]} [offered] the mover's: their figures are ringed, and their squares dashed
 * @property {Step[]} [traced] the mover's: their ways are drawn
 * @property {Risk[] | null} [risks]
 * @property {Walk | null} [walk]
 * @property {Props} [props] for the board
 * @property {(figure: Figure) => Props} [figureProps]
 */

const LONGEST_NAME = 12;

/** @type {(scene: Scene, marks?: Marks) => View} */
export function board(scene, marks = {}) {
  const { names = [], roll = [], offered = [], traced = [], risks, walk, figureProps } = marks;
  const { layout, mover } = scene;
  const seat = layout.seats[mover ?? 0];
  const figures = standing(scene);
  const pieces = figures.map((each) => {
    const { player, index, place, at, scale } = each;
    const isMovable = player === mover && offered.some(([origin]) => origin === place);
    const props = {
      key: `${player} ${place} ${index - scene.figures[player].indexOf(place)}`,
      class: isMovable ? "ludo-figure movable" : "ludo-figure",
      style: { transform: transform(at, scale) },
      ...figureProps?.(each),
    };
    return h("g", props, figure(layout.seats[player], place === YARD ? "" : place));
  });
  const targets = [...new Set(offered.map(([, target]) => target))].map((target) => {
    const at = locate(layout, seat, target);
    const taken = figures.some((each) => distance(each.at, at) < 0.5);
    return h(
      "g",
      { class: "ludo-target", transform: translate(at) },
      h("circle", { r: taken ? 0.54 : 0.43, class: taken && "taken" }),
      !taken && h("text", { y: 0.13 }, target),
    );
  });
  const trails = traced.map(([origin, target]) => {
    const from = figures.findLast(({ player, place }) => player === mover && place === origin);
    const points = way(layout, [origin, target]).map((place) => locate(layout, seat, place));
    const { x, y } = points[points.length - 1];
    const line = h("polyline", { points: polyline(from ? [from.at, ...points] : points) });
    return [line, h("circle", { cx: x, cy: y, r: 0.52 })];
  });
  const drawn = (/** @type {Element} */ group) => walk && animate([...group.children], scene, walk);
  const viewBox = Object.values(frame(layout)).join(" ");
  return h(
    "svg",
    { class: "ludo-board", viewBox, role: "img", "aria-label": description(scene), ...marks.props },
    scenery(layout),
    h(
      "g",
      { key: "names" },
      names.map((name, player) => plate(scene, player, name)),
    ),
    h(
      "g",
      { key: "turn", class: `ludo-seat-${seat}` },
      dice(scene, roll),
      h("g", { class: "ludo-trail" }, trails),
      targets,
    ),
    h("g", { key: "figures", drawn }, pieces),
    risks?.map((risk) => tag(scene, risk)),
  );
}

/** @type {(scene: Scene, player: number, name: string) => View} */
function plate({ layout, mover }, player, name) {
  const seat = layout.seats[player];
  const { scale, ...at } = nameOf(layout, seat);
  const letters = [...name];
  if (letters.length > LONGEST_NAME) letters.splice(LONGEST_NAME - 1, letters.length, "…");
  return h(
    "g",
    {
      class: `ludo-name ludo-seat-${seat} ${player === mover ? "active" : ""}`,
      transform: `${translate(at)} scale(${scale})`,
    },
    h("rect", { x: -1.45, y: -0.3, width: 2.9, height: 0.6, rx: 0.3 }),
    h("text", { y: 0.13 }, letters.join("")),
  );
}

/**
 * The dice in the middle. Another throw is another element, which is what makes it tumble.
 * @type {(scene: Scene, roll: number[]) => View}
 */
function dice({ layout, mover, figures, streak }, roll) {
  const middle = (layout.size - 1) / 2;
  const key = [mover, streak, roll, figures].join(" ");
  const faces = roll.map((pips, index) => {
    const at = { x: middle + (index - (roll.length - 1) / 2), y: middle };
    return h("g", { transform: translate(at) }, die(pips));
  });
  return h("g", { key, class: roll[0] > 0 && "ludo-thrown" }, faces);
}

/** @type {(scene: Scene, risk: Risk) => View} */
function tag({ layout }, { player, place, risk }) {
  const { x, y } = locate(layout, layout.seats[player], place);
  const at = `${translate({ x: x + 0.2, y: y - 0.52 })} scale(${Math.sqrt(layout.size / 11)})`;
  return h(
    "g",
    { class: `ludo-risk ${risk < 0.1 ? "slight" : ""}`, transform: at },
    h("rect", { x: -0.42, y: -0.2, width: 0.84, height: 0.4, rx: 0.2 }),
    h("text", { y: 0.105 }, percent(risk)),
  );
}

/** @param {Scene} scene */
function description({ layout, figures }) {
  const rows = colourNames(layout).map((colour, player) => {
    const out = figures[player].filter((place) => place !== YARD);
    return `${colour}: ${out.map(placeText).join(", ") || `all ${placeText(YARD)}`}.`;
  });
  return `Ludo board. ${rows.join(" ")}`;
}
