// What the page of any match knows: the present, and the moment that is on show.

import { capital } from "../lib/html.js";

/**
 * @template [Board=any] the game's own, such as `Schema<"LudoBoard">`
 * @typedef {Omit<import("../lib/api.js").Schema<"MatchJson">, "board"> & {board: Board}} Match
 */
/**
 * @template [Board=any]
 * @typedef {object} MatchState
 * @property {Match<Board>} present
 * @property {Match<Board>} match on show: the present, or an earlier moment
 * @property {number | null} past the ply that a replay is at
 * @property {number | null} secondsLeft
 * @property {boolean} muted
 * @property {boolean} tutored
 * @property {{revision: string, move: string, text: string} | null} doubt the tutor's last objection
 * @property {boolean} connected
 * @property {string | null} gone why the game can no longer be followed
 */

/** @type {(match: Match, muted?: boolean, tutored?: boolean) => MatchState} */
export function initial(match, muted = false, tutored = false) {
  const secondsLeft = match.clock?.left ?? null;
  const chosen = { muted, tutored, doubt: null };
  return { present: match, match, past: null, secondsLeft, ...chosen, connected: true, gone: null };
}

export const events = {
  /** @type {(state: MatchState, present: Match) => MatchState} */
  received(state, present) {
    if (present.updated < state.present.updated) return state;
    const isSameRound = present.rounds?.round === state.present.rounds?.round;
    const past = isSameRound && (state.past ?? Infinity) < present.moves.length ? state.past : null;
    const match = past === null ? present : state.match;
    return { ...state, present, match, past, secondsLeft: present.clock?.left ?? null };
  },

  /** @type {(state: MatchState, ply: number) => MatchState} */
  goTo(state, ply) {
    const { present } = state;
    if (ply >= present.moves.length) return { ...state, past: null, match: present };
    return { ...state, past: Math.max(0, ply) };
  },

  /** @type {(state: MatchState, match: Match) => MatchState} */
  recalled: (state, match) => ({ ...state, match }),

  /** @type {(state: MatchState) => MatchState} */
  tick: (state) => ({ ...state, secondsLeft: Math.max(0, (state.secondsLeft ?? 0) - 1) }),

  /** @type {(state: MatchState, muted: boolean) => MatchState} */
  mute: (state, muted) => ({ ...state, muted }),

  /** @type {(state: MatchState, tutored: boolean) => MatchState} */
  tutor: (state, tutored) => ({ ...state, tutored, doubt: null }),

  /** @type {(state: MatchState, doubt: MatchState["doubt"]) => MatchState} */
  object: (state, doubt) => ({ ...state, doubt }),

  /** @type {(state: MatchState, connected: boolean) => MatchState} */
  connect: (state, connected) => ({ ...state, connected }),

  /** @type {(state: MatchState, gone: string) => MatchState} */
  lose: (state, gone) => ({ ...state, gone, secondsLeft: null }),
};

/**
 * Whether the board shows the present of a game that goes on.
 * @param {MatchState} state
 */
export function isLive({ present, past, gone }) {
  return past === null && !present.ended && !gone;
}

/** @param {MatchState} state */
export function isMyTurn(state) {
  return isLive(state) && movesNow(state.present);
}

/** @param {Pick<Match, "mine" | "mover" | "ended">} match */
export function movesNow({ mine, mover, ended }) {
  return !ended && mover !== null && mine.includes(mover);
}

/** @param {MatchState} state */
export function hintsAllowed({ present }) {
  return present.hints || present.ended;
}

/** @param {Match} match */
export function hasGuests({ seats }) {
  return seats.some(({ kind }) => kind === "guest");
}

/**
 * Whether a turn can come while the user looks elsewhere. Alone with bots, it comes back at once.
 * @param {Match} match
 */
export function isTimely(match) {
  return !match.ended && (hasGuests(match) || Boolean(match.clock));
}

/**
 * What the board shows, as text: two matches with the same text need no redrawing.
 * @param {Match} match
 */
export function moment({ rounds, revision, ply, seat, ended }) {
  return [rounds?.round, revision, ply, seat, ended].join(" ");
}

/** @param {Pick<Match, "names" | "winners">} match */
export function outcome({ names, winners }) {
  if (!winners) return "Ended";
  if (winners.length === names.length) return "A draw";
  const who = winners.map((seat) => names[seat]);
  return capital(`${who.join(" and ")} ${who.length > 1 || who[0] === "you" ? "win" : "wins"}`);
}

/** @param {MatchState} state */
export function status({ present, past }) {
  const { names, mover, winners, moves, seats, mine, ended, stalled } = present;
  if (past !== null) return past ? `After move ${past} of ${moves.length}` : "The start";
  if (winners) return outcome(present);
  if (mover === null || ended) return "This game was ended";
  if (stalled) return "Paused";
  if (mine.length === 1 && mine[0] === mover) return "Your turn";
  const name = capital(names[mover]);
  if (seats[mover].kind === "bot") return `${name} is playing…`;
  return seats[mover].joined ? `${name} to play` : `Waiting for ${name} to join`;
}
