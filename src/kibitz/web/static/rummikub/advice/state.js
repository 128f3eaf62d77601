// The advice that is open on a page: which move is on show, and at which step.

/** @import {Answer} from "../../lib/api.js" */
/** @import {Assumptions, Settings} from "../settings/state.js" */
/** @typedef {Answer<"POST", "/rummikub/advise">} Advice */
/** @typedef {Advice["moves"][number]} Advised */
/** @typedef {Answer<"POST", "/rummikub/solve"> & {title: string}} FirstLook the advice's draft */

/**
 * @typedef {object} Advising
 * @property {string | null} move its name; null for the player's own, or else the best
 * @property {number | null} step null for the move's result
 * @property {string[][] | null} proposed the table as the player's own move leaves it
 */
/** @typedef {{advice: Advising | null, settings: Settings}} Advisee */

/** The name of the most that can be played, which is solved apart from the advice. */
export const MOST = "most";
/** The name of the move that is shown while the first advice is being prepared. */
export const FIRST_LOOK = "first look";

/** @type {(proposed?: string[][] | null) => Advising} */
export const advising = (proposed = null) => ({ move: null, step: null, proposed });

/**
 * A move is known by what it does and not by its rank, so that new advice never swaps it.
 * @type {(move: Advised) => string}
 */
export const nameOf = ({ proposed, rack, table }) =>
  proposed ? "yours" : [rack, ...table].map((row) => row.join(" ")).join(", ");

/** @type {(advising: Advising, advice: Advice) => Advised | undefined} */
export const chosenMove = ({ move }, { moves }) =>
  move && move !== FIRST_LOOK
    ? moves.find((each) => nameOf(each) === move)
    : (moves.find((each) => each.proposed) ?? moves[0]);

/** @type {<S extends Advisee>(state: S, changes: Partial<Advising>) => S} */
const amended = (state, changes) => ({
  ...state,
  advice: state.advice && { ...state.advice, ...changes },
});

export const adviceEvents = {
  /** @type {<S extends Advisee>(state: S, move: string) => S} */
  showMove: (state, move) => amended(state, { move, step: null }),

  /** @type {<S extends Advisee>(state: S, step: number | null) => S} */
  showStep: (state, step) => amended(state, { step }),

  /**
   * A player who is following the first look's steps is not switched to another move halfway.
   * @type {<S extends Advisee>(state: S) => S}
   */
  adviceCame: (state) =>
    state.advice?.step && !state.advice.move ? amended(state, { move: FIRST_LOOK }) : state,

  /** @type {<S extends Advisee>(state: S) => S} */
  closeAdvice: (state) => ({ ...state, advice: null }),

  /** @type {<S extends Advisee>(state: S, changes: Partial<Assumptions>) => S} */
  assume(state, changes) {
    const settings = { ...state.settings, advice: { ...state.settings.advice, ...changes } };
    const move = state.advice?.move === MOST ? MOST : null;
    return amended({ ...state, settings }, { move, step: null });
  },
};

/**
 * The step after this one, or before it. Step 0 is the position before the move, and after the
 * result comes the first step again, as it does at a real table.
 * @type {(step: number | null, steps: number, way: 1 | -1) => number | null}
 */
export function stepFrom(step, steps, way) {
  if (step === null) return way > 0 ? 1 : steps;
  return step + way > steps ? null : Math.max(0, step + way);
}
