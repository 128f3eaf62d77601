// Choosing one of the server's moves by tapping the board. With two dice it may take two steps.

/** @import {Move, Step} from "../types.js" */
/**
 * @typedef {object} Picking
 * @property {Step[]} chosen the steps settled so far
 * @property {number | null} held the place of a figure that has several ways to go
 */

/** @type {Picking} */
export const NOTHING = { chosen: [], held: null };

/** @type {(steps: Step[], step: Step) => boolean} */
const includes = (steps, [origin, target]) =>
  steps.some((step) => step[0] === origin && step[1] === target);

/** @type {(moves: Move[], picking: Picking) => Move[]} */
function candidates(moves, { chosen }) {
  return moves.filter(({ steps }) => chosen.every((step) => includes(steps, step)));
}

/** @type {(moves: Move[], picking: Picking) => Step[]} */
function nextSteps(moves, picking) {
  const steps = candidates(moves, picking).flatMap((move) => move.steps);
  return steps.filter((step, at) => !includes([...picking.chosen, ...steps.slice(0, at)], step));
}

/** @type {(moves: Move[], picking: Picking) => Step[]} */
export function offeredSteps(moves, picking) {
  return nextSteps(moves, picking).filter(([origin]) => (picking.held ?? origin) === origin);
}

/**
 * The places at which a tap means something.
 * @type {(moves: Move[], picking: Picking) => number[]}
 */
export function aims(moves, picking) {
  const origins = nextSteps(moves, picking).map(([origin]) => origin);
  const targets = [...offeredSteps(moves, picking), ...picking.chosen].map(([, target]) => target);
  return [...origins, ...targets];
}

/**
 * The steps of the figure on a place, or those that end there. A square that is both means its
 * figure, unless another is already in hand.
 * @type {(moves: Move[], picking: Picking, place: number | null) => Step[]}
 */
export function stepsAt(moves, picking, place) {
  const from = nextSteps(moves, picking).filter(([origin]) => origin === place);
  const to = offeredSteps(moves, picking).filter(([, target]) => target === place);
  return (picking.held === null ? [from, to] : [to, from]).find((steps) => steps.length) ?? [];
}

/** @type {(moves: Move[], picking: Picking, place: number | null) => Picking} */
export function tapped(moves, picking, place) {
  const steps = stepsAt(moves, picking, place);
  if (steps.length > 1) return { ...picking, held: steps[0][0] };
  if (steps.length === 1) return { chosen: [...picking.chosen, ...steps], held: null };
  // A figure with one way to go is settled by its own tap, and its square only confirms that.
  return picking.chosen.some(([, target]) => target === place) ? picking : NOTHING;
}

/** @type {(moves: Move[], picking: Picking) => Move | undefined} */
export function pickedMove(moves, picking) {
  const { length } = picking.chosen;
  return candidates(moves, picking).find(({ steps }) => length && steps.length === length);
}
