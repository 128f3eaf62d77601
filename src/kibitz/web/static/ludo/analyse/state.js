// Any position of Ludo: set up by hand, with a roll to look at. The address holds both.

import { FIRST_RULES } from "../position.js";
import { positionIn } from "../words.js";

/** @import {Figure} from "../board/figures.js" */
/** @import {Point} from "../board/scenery.js" */
/** @import {Change} from "../position.js" */
/** @import {Position, Step, Walk} from "../types.js" */
/**
 * @typedef {object} State
 * @property {Position | null} position
 * @property {Change | null} change that the server has yet to judge
 * @property {number[]} roll
 * @property {{position: Position, roll: number[]}[]} history
 * @property {string | null} typed figures that are not on the board
 * @property {Walk | null} walk
 * @property {Step[] | null} pointed
 * @property {import("./placing.js").Hand | null} hand
 * @property {{player: number, place: number} | null} placed the last figure, which keeps the focus
 * @property {boolean} showRisk
 */

const CALM = { typed: null, walk: null, pointed: null, hand: null, placed: null };

/** @type {(query: URLSearchParams, showRisk: boolean) => State} */
export function initial(query, showRisk) {
  const roll = (query.get("roll")?.match(/[1-6]/g) ?? []).map(Number);
  const change = { rules: FIRST_RULES, ...positionIn(query) };
  return { ...CALM, position: null, change, roll, history: [], showRisk };
}

/**
 * The position, with the figures and options of a change shown before it is judged.
 * @param {State} state
 */
export function shown({ position, change }) {
  const isSameTable = position && change?.rules === position.rules && Array.isArray(change.figures);
  const figures = isSameTable ? /** @type {number[][]} */ (change.figures) : position?.figures;
  return (
    position && figures && { ...position, figures, options: change?.options ?? position.options }
  );
}

/** @type {(state: State) => number[]} */
export function shownRoll({ position, roll }) {
  const dice = position?.layout.dice ?? 1;
  return roll.length === dice ? roll : Array(dice).fill(0);
}

export const events = {
  /** @type {(state: State, change: Partial<State>) => State} */
  set: (state, change) => ({ ...state, ...change }),

  /** @type {(state: State, change: Change) => State} */
  edit(state, change) {
    if (!state.position) return state;
    const { rules, figures, finished, mover } = state.position;
    return {
      ...state,
      ...CALM,
      change: { rules, figures, finished, mover: mover ?? 0, ...change },
    };
  },

  /** @type {(state: State) => State} */
  enter(state) {
    if (state.typed === null) return state;
    const rules = state.position?.rules.replace(/,players=\d/, ""); // the text says how many play
    return { ...events.edit(state, { rules, figures: state.typed }), typed: state.typed };
  },

  /** @type {(state: State, figure: Pick<Figure, "player" | "index">, place: number) => State} */
  put(state, { player, index }, place) {
    const rows = shown(state)?.figures ?? [];
    if (rows[player][index] === place) return { ...state, hand: null };
    const figures = rows.with(
      player,
      rows[player].with(index, place).sort((a, b) => a - b),
    );
    return { ...events.edit(state, { figures }), placed: { player, place } };
  },

  /** @type {(state: State, option: {move: string, steps: Step[]}) => State} */
  play(state, { move, steps }) {
    if (!state.position || state.change) return state;
    const [{ mover, streak, figures }, { roll }] = [state.position, state];
    const walk = { player: mover ?? 0, steps, roll, before: figures };
    return { ...events.edit(state, { streak, move: `${roll}: ${move}` }), walk };
  },

  /** @type {(state: State, position: Position) => State} */
  accepted(state, position) {
    if (!state.position) return { ...state, position, change: null };
    const history = [...state.history, { position: state.position, roll: state.roll }];
    const roll = state.change?.move ? [] : state.roll;
    return { ...state, position, change: null, history, roll, typed: null };
  },

  /**
   * A link that cannot be read leaves its figures in the box, on the start of its board.
   * @type {(state: State) => State}
   */
  refused(state) {
    const { rules, figures } = state.change ?? {};
    if (state.position) return { ...state, change: null, walk: null };
    if (typeof figures === "string") return { ...state, change: { rules }, typed: figures };
    const isHopeless = rules === FIRST_RULES && Object.keys(state.change ?? {}).length === 1;
    return { ...state, change: isHopeless ? null : { rules: FIRST_RULES } };
  },

  /** @type {(state: State) => State} */
  undo: (state) => ({
    ...state,
    ...CALM,
    ...state.history.at(-1),
    change: null,
    history: state.history.slice(0, -1),
  }),
};
