// A seat in a game: its rack as its owner has sorted it, and the turn that they are trying out.

import { isMyTurn } from "../../match/state.js";
import { adviceEvents, advising } from "../advice/state.js";
import { OVERVIEW, reviewEvents } from "../review/state.js";
import { settingsEvents } from "../settings/state.js";
import { arranged, EMPTY, layoutOf, names, relaid, sameRows, tilesOf } from "../surface/layout.js";

/** @import {Schema} from "../../lib/api.js" */
/** @import {Kept} from "../stored.js" */
/** @import {Gesture, Layout, Tiles} from "../surface/layout.js" */
/** @typedef {import("../../match/state.js").Match<Schema<"RummikubBoard">>} Match */

/**
 * @typedef {object} Own
 * @property {Match} turn the present as `start` was laid out from it; a replay leaves it alone
 * @property {Layout} start
 * @property {Layout} layout
 * @property {Layout[]} undone the layouts that *Undo* goes back through
 * @property {string[]} chosen
 * @property {number} hint the grade that was asked for
 * @property {boolean} putBack whether another's move has undone what was being tried out
 * @property {import("../advice/state.js").Advising | null} advice
 * @property {boolean} uncovered on a shared screen, whether the mover has shown their rack
 * @property {number | null} drew on a shared screen, the seat that has yet to see what it drew
 * @property {Kept[]} racks how the seats at this screen last had their tiles
 * @property {import("../review/state.js").Reviewing} review
 */
/**
 * @typedef {import("../../match/state.js").MatchState<Schema<"RummikubBoard">> & Own
 *   & import("../settings/state.js").Configured} State
 */

const LAST_NUDGE = 2; // The hint after this grade is the advice itself.
const AT_REST = { undone: [], chosen: [], hint: 0, advice: null, putBack: false, uncovered: false };

/** @type {(match: Match, settings: State["settings"], racks: Kept[]) => Own & Pick<State, "settings" | "sheet">} */
export function initial(match, settings, racks) {
  const kept = racks.find(({ key }) => key === keyOf(match));
  const start = relaid(kept ? layoutOf(kept) : EMPTY, match.board.position);
  const rest = { drew: null, racks, review: OVERVIEW, settings, sheet: null };
  const state = { ...AT_REST, ...rest, turn: match, start, layout: start };
  // An earlier release's revision was only the last part of today's.
  if (!kept || !`-${match.revision}`.endsWith(`-${kept.revision}`) || match.ended) return state;
  const layout = relaid(start, { rack: kept.rack.flat(), table: kept.table });
  const undone = sameRows(kept.table, match.board.position.table) ? [] : [start];
  return { ...state, ...kept.doing, layout, undone };
}

/** @type {(state: State) => Kept} */
export function kept({ turn, layout, advice, hint, drew }) {
  const tiles = { rack: names(layout.rack), table: names(layout.table) };
  return { key: keyOf(turn), revision: turn.revision, ...tiles, doing: { advice, hint, drew } };
}

/** @type {(state: State) => State} Another moment of the match has come on show. */
export function arrived(state) {
  const { match, turn } = state;
  const isSameSeat = match.seat === turn.seat && match.rounds?.round === turn.rounds?.round;
  const hasMoved = !isSameSeat || match.revision !== turn.revision || match.ended !== turn.ended;
  if (state.past !== null || !hasMoved) return { ...state, chosen: [], advice: null };
  const { position } = match.board;
  if (!isSameSeat) {
    const racks = [kept(state), ...state.racks.filter(({ key }) => key !== keyOf(turn))];
    const own = racks.find(({ key }) => key === keyOf(match));
    const start = relaid(own ? layoutOf(own) : EMPTY, position);
    const drew = match.rounds?.round === turn.rounds?.round ? state.drew : null;
    return {
      ...state,
      ...AT_REST,
      turn: match,
      start,
      layout: start,
      racks,
      drew,
      review: OVERVIEW,
    };
  }
  // While the others only draw, what is being tried out stays on the table.
  const isAsBefore = sameTiles(position, turn.board.position) && !match.ended && !isShared(state);
  if (isAsBefore) return { ...state, turn: match, advice: null, hint: 0 };
  const wasPlayed = sameRows(names(state.layout.table), position.table);
  const start = relaid(wasPlayed ? state.layout : resting(state), position);
  const putBack = hasChanged(state) && !wasPlayed;
  return { ...state, ...AT_REST, turn: match, start, layout: start, putBack };
}

export const events = {
  ...settingsEvents,
  ...adviceEvents,
  ...reviewEvents,

  /** @type {(state: State, chosen: string[]) => State} */
  choose: (state, chosen) => ({ ...state, chosen }),

  /** @type {(state: State, gesture: Gesture) => State} */
  arrange: (state, gesture) => edited(state, arranged(state.layout, gesture)),

  /** @type {(state: State, move: Tiles) => State} */
  layOut: (state, move) => edited(state, relaid(resting(state), move)),

  /** @type {(state: State) => State} */
  reset: (state) => edited(state, resting(state)),

  /** @type {(state: State) => State} */
  undoStep(state) {
    const layout = state.undone.at(-1) ?? state.layout;
    return { ...state, layout, undone: state.undone.slice(0, -1), chosen: [] };
  },

  /** @type {(state: State, verdict: {rows: {tiles: string[]}[]}) => State} It orders each row. */
  judged(state, { rows }) {
    const tiles = { ...tilesOf(state.layout), table: rows.map((row) => row.tiles) };
    return { ...state, layout: relaid(state.layout, tiles) };
  },

  /** @type {(state: State, withOwnMove: boolean) => State} */
  advise(state, withOwnMove) {
    const advice = advising(withOwnMove ? names(state.layout.table) : null);
    return { ...state, advice, chosen: [] };
  },

  /** @type {(state: State) => State} */
  nudge(state) {
    return state.hint < LAST_NUDGE
      ? { ...state, hint: state.hint + 1 }
      : events.advise(state, false);
  },

  /** @type {(state: State) => State} */
  stopHelp: (state) => ({ ...state, hint: 0, advice: null }),

  /** @type {(state: State) => State} */
  uncover: (state) => ({ ...state, uncovered: true }),

  /** @type {(state: State, drew: number | null) => State} */
  showDraw: (state, drew) => ({ ...state, drew }),
};

/** @type {(state: State) => boolean} Whether the table is no longer as the turn found it. */
export const hasChanged = ({ layout, start }) => !sameRows(names(layout.table), names(start.table));

/** @type {(state: State) => boolean} Whether people at this screen must not see each other's racks. */
export const isShared = ({ present }) => present.mine.length > 1;

/** @type {(state: State) => boolean} */
export function isCovered(state) {
  const isOpen = state.uncovered && state.match.seat === state.turn.seat;
  return isShared(state) && !isOpen && !state.present.ended;
}

/** @type {(state: State) => boolean} */
export const canMove = (state) => isMyTurn(state) && !isCovered(state);

/** @type {(match: Match) => string} */
const keyOf = ({ id, seat }) => `${id} ${seat}`;

/** @type {(a: Tiles, b: Tiles) => boolean} */
const sameTiles = (a, b) => sameRows([a.rack], [b.rack]) && sameRows(a.table, b.table);

/** @type {(state: State) => Layout} The tiles as they last lay with the table untouched. */
const resting = (state) =>
  [...state.undone, state.layout].findLast((layout) => !hasChanged({ ...state, layout })) ??
  state.start;

/** @type {(state: State, layout: Layout) => State} */
function edited(state, layout) {
  const undone = [...state.undone, state.layout];
  return { ...state, layout, undone, chosen: [], advice: null, putBack: false };
}
