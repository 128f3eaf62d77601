// A game of Ludo that is being set up. It may start from a given position.

import { readPlayer } from "../../lib/players.js";
import { FIRST_RULES } from "../position.js";
import { positionIn } from "../words.js";

/** @import {Seating} from "../../lib/players.js" */
/** @import {Change} from "../position.js" */
/** @import {Position} from "../types.js" */
/**
 * @typedef {object} State
 * @property {Position | null} start
 * @property {Change | null} change that the server has yet to judge
 * @property {Seating} seating
 * @property {boolean} realDice
 */
/** @typedef {{rules?: string, seats?: string[], hints?: boolean, clock?: Seating["clock"]}} Kept */

const USUAL_BOT = "best";

/** @type {(query: URLSearchParams, kept: Kept, realDice: boolean) => State} */
export function initial(query, { rules = FIRST_RULES, seats = ["you"], ...table }, realDice) {
  const change = { rules, ...positionIn(query), streak: 0 };
  return {
    start: null,
    change,
    seating: { players: seats, hints: true, clock: null, ...table },
    realDice,
  };
}

export const events = {
  /** @type {(state: State, change: Partial<State>) => State} */
  set: (state, change) => ({ ...state, ...change }),

  /** @type {(state: State, start: Position) => State} */
  accepted: (state, start) => ({ ...state, start, change: null }),

  /** @type {(state: State) => State} */
  refused(state) {
    const fallBack = !state.start && Object.keys(state.change ?? {}).length > 1;
    return { ...state, change: fallBack ? { rules: FIRST_RULES } : null };
  },
};

/**
 * One player for each colour. A bot that cannot play these rules gives way to one that can.
 * @type {(seating: Seating, start: Position, bots: Record<string, string>) => Seating}
 */
export function seated(seating, start, bots) {
  const players = start.figures.map((_, seat) => {
    const player = seating.players[seat] ?? USUAL_BOT;
    return readPlayer(player)[1] !== null || player in bots ? player : USUAL_BOT;
  });
  return { ...seating, players };
}

/** @type {(start: Position, seating: Seating, realDice: boolean) => string} */
export function setup(start, { players }, realDice) {
  const people = [...players.keys()].filter((seat) => readPlayer(players[seat])[1] !== null);
  return start.setup + (realDice && people.length ? `; real_dice=${people.join(" ")}` : "");
}
