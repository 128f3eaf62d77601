// A run of puzzles in any game: where they come from, and how the one on show is going.

/** @import {Schema} from "../../lib/api.js" */
/** @typedef {Schema<"Puzzle">} Puzzle */
/** @typedef {Schema<"JudgementJson"> & {move: string}} Try */
/**
 * @typedef {object} Solving
 * @property {Record<string, string>} query a `match`, a `followed` game or `practice`; else a `seed`
 * @property {number} at which of the puzzles is on show
 * @property {any} board as a match has it; null until the server has laid the puzzle out
 * @property {string | null} offered a move that waits for its verdict
 * @property {Try[]} tried
 * @property {number} hints how many were asked for
 * @property {boolean} revealed
 * @property {number | null} secondsLeft null without the clock
 * @property {number} takenIn how many games have been reviewed to fill the queue
 * @property {number} solved how many of this run were right at the first try
 */

export const CLOCK = 60; // seconds
const FRESH = { board: null, offered: null, tried: [], hints: 0, revealed: false };

/** @type {(query: Record<string, string>) => Solving} */
export function initial({ at, ...query }) {
  const place = Math.max(0, Math.floor(Number(at)) || 0);
  return {
    ...FRESH,
    query,
    at: place,
    secondsLeft: query.clock ? CLOCK : null,
    solved: 0,
    takenIn: 0,
  };
}

/** @type {(state: Pick<Solving, "query">) => "mistakes" | "practice" | "new"} */
export function source({ query }) {
  return query.match || query.followed ? "mistakes" : query.practice ? "practice" : "new";
}

/** @type {(state: Solving) => boolean} */
export const isSolved = ({ tried }) => tried.some(({ good }) => good);

/** @type {(state: Solving) => boolean} */
export const isOver = (state) => state.revealed || isSolved(state);

/** @type {(state: Solving) => boolean} */
export const canAnswer = (state) => Boolean(state.board) && !isOver(state) && !state.offered;

/**
 * What the queue is told. The first mistake settles it, so leaving the page then changes nothing.
 * @type {(state: Solving) => "solved" | "hinted" | "failed" | null}
 */
export function outcome(state) {
  const { tried, revealed, secondsLeft, hints } = state;
  if (revealed || secondsLeft === 0 || tried.some(({ mistake }) => mistake)) return "failed";
  return isSolved(state) ? (hints || tried.length > 1 ? "hinted" : "solved") : null;
}

export const events = {
  /** @type {(state: Solving, offered: string | null) => Solving} */
  offer: (state, offered) => ({ ...state, offered }),

  /** @type {(state: Solving, verdict: Schema<"JudgementJson">) => Solving} */
  weighed(state, verdict) {
    const tried = [...state.tried, { ...verdict, move: state.offered ?? "" }];
    const next = { ...state, offered: null, tried };
    return { ...next, solved: state.solved + Number(outcome(next) === "solved") };
  },

  /** @type {(state: Solving) => Solving} */
  takeInAnother: (state) => ({ ...state, takenIn: state.takenIn + 1 }),

  /** @type {(state: Solving) => Solving} */
  hint: (state) => ({ ...state, hints: state.hints + 1 }),

  /** @type {(state: Solving) => Solving} */
  reveal: (state) => ({ ...state, offered: null, revealed: true }),

  /** @type {(state: Solving) => Solving} */
  tick: (state) =>
    canAnswer(state) && state.secondsLeft
      ? { ...state, secondsLeft: state.secondsLeft - 1 }
      : state,

  /** @type {(state: Solving, change: Record<string, string>) => Solving} */
  moveOn(state, change) {
    const query = { ...state.query, ...change };
    const at = source(state) === "new" ? 0 : state.at + 1;
    return { ...state, ...FRESH, query, at, secondsLeft: query.clock ? CLOCK : null };
  },
};

/** @type {(seconds: number) => string} As in "in 3 days". */
export function inTime(seconds) {
  const minutes = Math.max(1, Math.round(seconds / 60));
  /** @type {[number, string]} */
  const [size, unit] =
    minutes >= 1440 ? [1440, "day"] : minutes >= 60 ? [60, "hour"] : [1, "minute"];
  const count = Math.round(minutes / size);
  return `in ${count} ${unit}${count > 1 ? "s" : ""}`;
}
