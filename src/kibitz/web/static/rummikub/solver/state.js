// The Solver. The server keeps the followed game; the page keeps the changes that are on their way
// there, where the next tile will go, and a move that is only being tried.

import { adviceEvents, advising } from "../advice/state.js";
import { OVERVIEW, reviewEvents } from "../review/state.js";
import { notationFor, settingsEvents, spec } from "../settings/state.js";
import { EMPTY, layoutOf, names, relaid, tilesOf } from "../surface/layout.js";
import { AT_REST, entered, entering, queued } from "./entry.js";
import { photoEvents } from "./photo/state.js";

/** @import {Answer, Body} from "../../lib/api.js" */
/** @import {Kept} from "../stored.js" */
/** @import {Layout} from "../surface/layout.js" */
/** @typedef {Answer<"GET", "/rummikub/followed/-">} Game */
/** @typedef {Body<"POST", "/rummikub/followed/-/changes">["change"]} Change */

/**
 * @typedef {object} Own
 * @property {string | null} id
 * @property {Body<"POST", "/rummikub/followed"> | null} starting a game to make
 * @property {Game | null} game as the server last answered
 * @property {boolean} stale whether it must be fetched again
 * @property {Change[]} queue the first is on its way
 * @property {number} sent counts the changes, since two in a row may be alike
 * @property {string | null} refusal
 * @property {Layout} layout the tiles as they will lie once the queue is through
 * @property {string[]} chosen
 * @property {string | null} cursor "rack", "table", the id of a tile in a row, or null for no keypad
 * @property {string} colour that a narrow keypad shows
 * @property {{rack?: string, table?: string}} typed text that the server has not yet taken
 * @property {Layout[] | null} trial each layout of a move that is being tried, the present last
 * @property {import("../advice/state.js").Advising | null} advice
 * @property {import("./photo/state.js").Photos | null} photos
 * @property {Form} form
 * @property {number | null} reviewed the round whose review is open
 * @property {import("../review/state.js").Reviewing} review
 * @property {Kept[]} racks
 */
/** @typedef {{seats: {name: string, tiles: string, opened: boolean, points: string}[], mover: number | null}} Form */
/** @typedef {Own & import("../settings/state.js").Configured} State */

/** @type {Change} */
const EXAMPLE = {
  do: "enter",
  rack: "k4 k10 b1 b4 b12 o8 o9 r6 r11 r13",
  table: "r3-8, kbor10, b7 j b9, k11-13",
};
const CONFLICT = 409;
const MOVED_ON = "The game was changed elsewhere, so that was not done. Here it is now.";

/**
 * @param {string | null} id
 * @param {State["settings"]} settings
 * @param {Kept[]} racks
 * @param {Record<string, unknown> | null} [browser] the game that an earlier release kept here
 * @returns {State}
 */
export function initial(id, settings, racks, browser = null) {
  return {
    ...AT_REST,
    id,
    starting: browser && !id ? { browser, rules: spec(settings.rules) } : null,
    game: null,
    stale: true,
    queue: [],
    sent: 0,
    layout: EMPTY,
    cursor: "rack",
    colour: "k",
    typed: {},
    photos: null,
    form: { seats: [], mover: null },
    reviewed: null,
    review: OVERVIEW,
    racks,
    settings,
    sheet: null,
  };
}

/** @type {(state: State, game: Game) => Kept} */
export function kept({ layout, cursor, advice, trial }, { id, revision }) {
  const doing = { cursor: cursor && cursor !== "rack" ? "table" : cursor, advice, trial };
  return { key: id, revision, rack: names(layout.rack), table: names(layout.table), doing };
}

/** What the server says. */
const answers = {
  /** @type {(state: State, list: {games: {id: string}[]}) => State} */
  listed: (state, { games }) =>
    games.length
      ? { ...state, id: games[0].id }
      : { ...state, starting: { rules: spec(state.settings.rules) } },

  /** @type {(state: State, game: Game) => State} */
  loaded(state, game) {
    const known = { ...state, id: game.id, game, starting: null, stale: false };
    const isSameGame = game.id === state.game?.id;
    if (isSameGame && game.revision === state.game?.revision) return known;
    // Changes that were made to an older game must not overwrite this one.
    const refusal = state.queue.length ? MOVED_ON : state.refusal;
    const next = { ...known, ...AT_REST, queue: [], refusal };
    if (isSameGame) return { ...next, layout: laidOut(next) };
    const own = state.racks.find(({ key }) => key === game.id);
    const layout = laidOut({ game, layout: own ? layoutOf(own) : EMPTY });
    const cursor = game.entry.rack.length ? "table" : "rack";
    const doing = own?.revision === game.revision && own.doing;
    return { ...next, layout, cursor, reviewed: null, ...doing };
  },

  /** @type {(state: State, game: Game) => State} */
  answered(state, game) {
    const [done, ...rest] = state.queue;
    const next = { ...state, game, queue: rest, sent: state.sent + 1 };
    if (done.do === "enter") {
      // What was typed meanwhile is kept, but text that was refused gives way to the next tap.
      const isTaken = (/** @type {string[]} */ [zone, text]) => Object(done)[zone] === text;
      const untaken = Object.entries(state.typed).filter((pair) => !isTaken(pair));
      next.typed = "colours" in done ? Object.fromEntries(untaken) : {};
    } else if (done.do === "seats" || done.do === "score") next.sheet = null;
    // No turn is taken, and no advice given, on a guess.
    if (game.entry.questions.length && ["turn", "catch_up"].includes(rest[0]?.do)) {
      return { ...next, queue: [], advice: null, layout: laidOut(next) };
    }
    if (rest.length) return next;
    const isBlank = done.do !== "enter" && !game.entry.rack.length && !game.entry.rows.length;
    return { ...next, layout: laidOut(next), cursor: isBlank ? "rack" : next.cursor };
  },

  /** @type {(state: State, message: string, status: number) => State} */
  refused(state, message, status) {
    const stale = status === CONFLICT;
    const advice = state.queue.some((change) => change.do === "catch_up") ? null : state.advice;
    const refusal = stale ? MOVED_ON : message;
    return { ...state, queue: [], starting: null, stale, refusal, advice, layout: laidOut(state) };
  },

  /** @type {(state: State, message: string) => State} The game asked for cannot be had. */
  lost(state, refusal) {
    return { ...state, id: null, game: null, starting: null, stale: true, refusal };
  },

  /** @type {(state: State, answer: {table: string[][]}) => State} */
  rearranged: (state, { table }) =>
    entered(state, relaid(state.layout, { ...tilesOf(state.layout), table })),
};

export const events = {
  ...settingsEvents,
  ...adviceEvents,
  ...reviewEvents,
  ...photoEvents,
  ...answers,
  ...entering,

  /** @type {(state: State) => State} A new game, with the same players and rules. */
  start(state) {
    const { game, settings } = state;
    const like = { players: game?.players, rules: game?.rules ?? spec(settings.rules) };
    return { ...state, starting: like, queue: [], typed: {} };
  },

  /** @type {(state: State) => State} Another tab, or a terminal, may have gone on with the game. */
  refresh: (state) => ({ ...state, stale: state.stale || !state.queue.length }),

  /** @type {(state: State) => State} */
  dismiss: (state) => ({ ...state, refusal: null }),

  change: changed,

  /** @type {(state: State, change: Change) => State} A change that renews the advice on show. */
  adjust(state, change) {
    const advice = state.advice && advising();
    const preset = change.do === "rules" && !change.rules?.includes("=") && change.rules;
    const notation = preset && notationFor(state.settings, state.game?.preset ?? "", preset);
    const next = { ...queued(state, change), advice };
    return notation ? events.configure(next, { notation }) : next;
  },

  /** @type {(state: State) => State} */
  advise: (state) => ({ ...changed(state, { do: "catch_up" }), advice: advising() }),

  /** @type {(state: State) => State} */
  undo(state) {
    const { trial } = state;
    if (trial)
      return { ...state, chosen: [], trial: trial.length > 1 ? trial.slice(0, -1) : trial };
    return queued({ ...state, typed: {} }, { do: "undo" });
  },

  /** @type {(state: State) => State} */
  showExample: (state) => queued(queued(state, EXAMPLE), { do: "seats", opened: true }),

  /** @type {(state: State) => State} */
  tryOut: (state) => ({ ...state, advice: null, trial: [state.layout] }),

  /** @type {(state: State, proposed: string[][] | null) => State} */
  endTrial: (state, proposed) => ({ ...state, ...AT_REST, advice: advising(proposed) }),

  /** @type {(state: State, sheet: "players" | "score") => State} */
  openForm(state, sheet) {
    const { players, others, entry, position, mover, out } = /** @type {Game} */ (state.game);
    const holds = [{ tiles: entry.rack.length, opened: position.opened }, ...others];
    const seats = players.map((name, seat) => {
      const points = seat === out ? 0 : seat ? "" : entry.points;
      return {
        name,
        tiles: `${holds[seat].tiles}`,
        opened: holds[seat].opened,
        points: `${points}`,
      };
    });
    return { ...state, sheet, form: { seats, mover }, refusal: null };
  },

  /** @type {(state: State, changes: Partial<Form>) => State} */
  fill: (state, changes) => ({ ...state, form: { ...state.form, ...changes } }),

  /** @type {(state: State, reviewed: number | null) => State} */
  showReview: (state, reviewed) => ({ ...state, reviewed, review: OVERVIEW }),
};

/** @type {(state: Pick<State, "game" | "layout">) => Layout} */
function laidOut({ game, layout }) {
  const { rack = [], rows = [] } = game?.entry ?? {};
  return relaid(layout, { rack, table: rows.map((row) => row.tiles) });
}

/** @type {(state: State, change: Change) => State} What comes after a turn lands on the table. */
function changed(state, change) {
  const isTurn = ["turn", "draw", "play", "catch_up"].includes(change.do);
  const before = isTurn ? entering.takeTyped(state) : state;
  return queued({ ...before, cursor: isTurn ? state.cursor && "table" : state.cursor }, change);
}
