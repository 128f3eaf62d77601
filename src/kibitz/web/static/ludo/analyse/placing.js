// Putting figures anywhere: drag one, or tap it and then a square.

import { distance, nearest, standing } from "../board/figures.js";
import { locate } from "../board/scenery.js";
import { YARD } from "../types.js";
import { events, shown } from "./state.js";

/** @import {Figure} from "../board/figures.js" */
/** @import {Point} from "../board/scenery.js" */
/** @import {Scene} from "../types.js" */
/** @import {State} from "./state.js" */
/**
 * @typedef {object} Hand
 * @property {Figure} figure
 * @property {Point} [grip] where the pointer went down on it, until it is lifted
 * @property {Point} [at] where it has been dragged to
 * @property {Figure} [joining] was in hand when this was pressed, and joins it if that is a tap
 */

const SHORTEST_DRAG = 0.4; // cells
const CLOSE = 0.45; // with a figure in hand, a tap beside another means the square

export const placing = {
  /** @type {(state: State, point: Point) => State} */
  press(state, point) {
    const [scene, held] = [shown(state), state.hand?.figure];
    if (!scene) return state;
    const figure = nearest(point, standing(scene), held && CLOSE);
    if (!figure) return held ? drop(state, held, point) : state;
    const joining = held && mayJoin(scene, held, figure) ? held : undefined;
    return { ...state, hand: { figure, grip: point, joining } };
  },

  /** @type {(state: State, at: Point) => State} */
  drag(state, at) {
    const { hand } = state;
    const isDrag = hand?.grip && (hand.at || distance(at, hand.grip) > SHORTEST_DRAG);
    return isDrag ? { ...state, hand: { ...hand, at } } : state;
  },

  /** @type {(state: State, point: Point) => State} */
  release(state, point) {
    if (!state.hand) return state;
    const { figure, at, joining } = state.hand;
    if (at) return drop(state, figure, point);
    return joining
      ? events.put(state, joining, placeAt(state, joining, figure.at))
      : { ...state, hand: { figure } };
  },
};

/** @type {(state: State, figure: Figure, point: Point) => State} */
function drop(state, figure, point) {
  return events.put(state, figure, placeAt(state, figure, point));
}

/**
 * The figure's place for the square at a point; its own, if there is none.
 * @type {(state: State, figure: Figure, point: Point) => number}
 */
function placeAt({ position }, { player, place }, point) {
  if (!position) return place;
  const { layout } = position;
  const seat = layout.seats[player];
  const squares = [
    ...layout.paths[seat].map((_, place) => ({ place, at: locate(layout, seat, place) })),
    ...layout.yards[seat].map((_, slot) => ({ place: YARD, at: locate(layout, seat, YARD, slot) })),
  ];
  return nearest(point, squares)?.place ?? place;
}

/**
 * Whether a figure may share another's square. A second tap on itself lets it go.
 * @type {(scene: Scene, figure: Figure, other: Figure) => boolean}
 */
function mayJoin({ layout, options }, figure, other) {
  if (figure.player === other.player && figure.index === other.index) return true;
  if (!layout.stacking || other.place === YARD) return false;
  if (figure.player === other.player) return true;
  const cell = String(layout.paths[layout.seats[other.player]][other.place]);
  const partners = Boolean(options.teams) && figure.player === (other.player ^ 2);
  return other.place < layout.walk && (partners || layout.safe.map(String).includes(cell));
}
