// A game of Shed that is being set up.

/** @import {Seating} from "../../lib/players.js" */
/** @import {Pick} from "../deck.js" */
/** @typedef {{deck: Pick, setup: string, seating: Seating}} State */
/** @typedef {Seating & {rules: string, setup: string}} Choice as it is sent, and remembered */

/** @type {(kept: Partial<Choice>) => State} */
export function initial({ rules = "7", setup = "", players = ["you", "medium"], ...table }) {
  return { deck: { text: rules }, setup, seating: { players, hints: true, clock: null, ...table } };
}

/** @type {(state: State) => Choice} */
export function choice({ deck, setup, seating }) {
  return { rules: deck.text, setup, ...seating };
}

export const events = {
  /** @type {(state: State, change: Partial<State>) => State} */
  set: (state, change) => ({ ...state, ...change }),
};
