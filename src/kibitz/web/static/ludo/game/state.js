// What the page of a game of Ludo adds to the match: the dice, a half-made move, and the pace.

import { isLive, isMyTurn } from "../../match/state.js";
import { NOTHING, tapped } from "./picking.js";

/** @import {Match, MatchState} from "../../match/state.js" */
/** @import {Step, Turn, Walk} from "../types.js" */
/** @typedef {{pace: string, advice: boolean, risk: boolean}} Preferences */
/**
 * @typedef {object} Own
 * @property {Preferences} prefer
 * @property {number[] | null} entered the dice thrown by hand or typed in; 0 for one still to come
 * @property {boolean} skipping until the next real choice
 * @property {import("./picking.js").Picking} picking
 * @property {Step[] | null} pointed the steps under the pointer
 * @property {Walk | null} walk
 * @property {number} reviewed the player whose game the review tells
 */
/** @typedef {MatchState<Turn> & Own} State */

export const PACES = [
  ["manual", "Roll by hand"],
  ["brisk", "Auto-play forced"],
  ["skip", "Skip to choices"],
];
const FRESH_TURN = { entered: null, picking: NOTHING, pointed: null };

/** @type {(match: Match, kept: Partial<Preferences>, entered?: number[] | null) => Own} */
export function initial({ mine }, kept, entered = null) {
  const prefer = { pace: "brisk", advice: false, risk: false, ...kept };
  return { ...FRESH_TURN, entered, prefer, skipping: false, walk: null, reviewed: mine[0] ?? 0 };
}

/** @type {(state: State, before: Match<Turn>) => State} */
export function arrived(state, before) {
  const { ply, board, forced, mover, people } = state.match;
  const walk = ply === before.ply + 1 &&
    board.last && { ...board.last, before: before.board.figures };
  const isChoice = mover !== null && people[mover] && !forced;
  const skipping = state.skipping && isLive(state) && !isChoice;
  return { ...state, ...FRESH_TURN, skipping, walk: walk || null };
}

/** @type {(state: State) => State} */
function roll(state) {
  return isInCup(state) ? { ...state, entered: state.match.board.roll } : state;
}

export const events = {
  /** @type {(state: State, change: Partial<Preferences>) => State} */
  choose: (state, change) => ({ ...state, prefer: { ...state.prefer, ...change } }),

  /** @type {(state: State, entered: number[] | null) => State} */
  enter: (state, entered) => ({ ...state, ...FRESH_TURN, entered }),

  roll,

  /** @type {(state: State) => State} */
  skip: (state) =>
    isWaiting(state) && !state.match.forced ? roll(state) : { ...state, skipping: true },

  /** @type {(state: State, place: number | null) => State} */
  aim: (state, place) => ({
    ...state,
    pointed: null,
    picking: tapped(choices(state), state.picking, place),
  }),

  /** @type {(state: State, pointed: Step[] | null) => State} */
  point: (state, pointed) => ({ ...state, pointed }),

  /** @type {(state: State, reviewed: number) => State} */
  review: (state, reviewed) => ({ ...state, reviewed }),
};

/** @param {State} state */
function pace({ skipping, prefer }) {
  return skipping ? "skip" : prefer.pace;
}

/**
 * Whether the server's dice wait for the user to throw them.
 * @param {State} state
 */
export function isInCup(state) {
  return isMyTurn(state) && pace(state) === "manual" && !!state.match.board.roll && !state.entered;
}

/**
 * The dice as the page shows them, with 0 for one that has not fallen.
 * @param {State} state
 * @returns {number[]}
 */
export function shownRoll(state) {
  const { roll, layout } = state.match.board;
  return state.entered ?? (isInCup(state) ? null : roll) ?? Array(layout.dice).fill(0);
}

/** @type {(turn: Turn, roll: number[]) => Turn["moves"]} */
export function movesOf({ moves }, roll) {
  return moves.filter((move) => String(move.roll.toSorted()) === String(roll.toSorted()));
}

/**
 * What the page does by itself next, if anything: the user's only move, or a skip ahead.
 * @param {State} state
 * @returns {{move: string} | {skip: boolean} | null}
 */
export function automatic(state) {
  const { board, forced, people, mover, mine, stalled, proposal } = state.match;
  if (!isLive(state) || pace(state) === "manual" || mover === null || stalled || proposal)
    return null;
  const skip = pace(state) === "skip";
  if (!isMyTurn(state)) return skip && !people[mover] && mine.length ? { skip } : null;
  if (forced) return { skip };
  const [only, other] = board.roll ? [] : movesOf(board, shownRoll(state));
  return only && !other ? { move: `${shownRoll(state)}: ${only.move}` } : null;
}

/**
 * Whether the game stands still until the user acts.
 * @param {State} state
 */
export function isWaiting(state) {
  return isMyTurn(state) && !automatic(state);
}

/**
 * The moves that the user can now choose among.
 * @param {State} state
 */
export function choices(state) {
  return isWaiting(state) ? movesOf(state.match.board, shownRoll(state)) : [];
}

/**
 * What *Undo* takes back: a roll that is typed in but not played, before any move.
 * @param {State} state
 */
export function unplayedRoll({ entered, match }) {
  return entered && !match.board.roll ? entered.filter(Boolean).join(" and ") : null;
}

/**
 * Whose risks are told: in a replay the mover's, since it is their move that is looked at.
 * @param {State} state
 */
export function atRisk(state) {
  const { mover, seat, mine } = state.match;
  return isLive(state) && mine.length ? seat : (mover ?? seat);
}
