// Entering tiles in the Solver. Each change shows at once, and joins the queue for the server.

import { added, arranged, ids, relaid, sameRows, tileMaker, tilesOf } from "../surface/layout.js";

/** @import {Gesture, Layout, Place, Tiles} from "../surface/layout.js" */
/** @import {Change, Game, State} from "./state.js" */
/** @typedef {Pick<Game["entry"], "rack" | "table" | "tapped" | "cuts" | "joins">} Entry */

const ANSWER_FIRST = "First say which melds you meant.";
export const AT_REST = { chosen: [], trial: null, advice: null, refusal: null };

export const entering = {
  /** @type {(state: State, chosen: string[]) => State} */
  choose: (state, chosen) => ({ ...state, chosen }),

  /** @type {(state: State, colour: string) => State} */
  turnTo: (state, colour) => ({ ...state, colour }),

  /** @type {(state: State, place: Place) => State} */
  point(state, { zone, row }) {
    if (isBusy(state)) return state;
    const entry = entryOf(state);
    const cursor = zone === "rack" ? zone : (state.layout.table[row]?.[0].id ?? zone);
    const endsMeld = cursor === "table" && state.cursor === cursor && isTapping(state);
    if (!endsMeld) return { ...state, cursor };
    return queued(state, { do: "enter", ...entry, cuts: [...entry.cuts, entry.tapped.length] });
  },

  /** @type {(state: State, name: string) => State} */
  tap(state, name) {
    const [entry, place] = [entryOf(state), cursorOf(state)];
    if (!place || isBusy(state)) return state;
    const layout = added(state.layout, [tileMaker(state.layout)(name)], place);
    if (place.zone === "table" && ids(state.layout.table).includes(state.cursor ?? "")) {
      return edited(state, layout);
    }
    const list = place.zone === "rack" ? "rack" : "tapped";
    return queued({ ...state, layout }, { do: "enter", ...entry, [list]: [...entry[list], name] });
  },

  /** @type {(state: State, gesture: Gesture) => State} */
  arrange(state, gesture) {
    const { trial } = state;
    if (trial) return { ...state, chosen: [], trial: [...trial, arranged(shown(state), gesture)] };
    const layout = arranged(state.layout, gesture);
    // Once tiles have reached the table, so will those that are tapped next.
    const hasLaid = ids(layout.table).length > ids(state.layout.table).length;
    return edited(hasLaid ? { ...state, cursor: state.cursor && "table" } : state, layout);
  },

  /** @type {(state: State, answer: Pick<Entry, "cuts" | "joins">) => State} */
  settle: (state, { cuts, joins }) =>
    queued(state, { do: "enter", ...entryOf(state), cuts, joins }),

  /** @type {(state: State, zone: "rack" | "table", text: string) => State} */
  type: (state, zone, text) => ({ ...state, typed: { ...state.typed, [zone]: text } }),

  /** @type {(state: State) => State} */
  takeTyped(state) {
    const { typed, settings } = state;
    const colours = settings.notation === "tiles" ? settings.colours : "";
    const kept = "table" in typed ? tilesOf(state.layout) : entryOf(state);
    /** @type {Change} */
    const change = { do: "enter", ...kept, ...typed, colours };
    const isSent = state.queue.some((each) =>
      Object.entries(typed).every(([zone, text]) => Object(each)[zone] === text),
    );
    return Object.keys(typed).length && !isSent ? queued(state, change) : state;
  },

  /** @type {(state: State, seen: Partial<Tiles>) => State} */
  takePhotos(state, seen) {
    const layout = relaid(state.layout, { ...tilesOf(state.layout), ...seen });
    return entered({ ...state, photos: null, cursor: null }, layout);
  },
};

/** @type {(state: State) => Layout} */
export const shown = ({ trial, layout }) => trial?.at(-1) ?? layout;

/** @type {(state: State) => boolean} Whether the tiles on show are not yet the ones to build on. */
export const isBusy = ({ queue, stale }) =>
  stale || queue.some((each) => each.do !== "enter" || "colours" in each);

/** @type {(state: State) => boolean} Whether the last meld tapped may still grow. */
export function isTapping(state) {
  const { tapped, cuts } = entryOf(state);
  return tapped.length > 0 && !cuts.includes(tapped.length);
}

/** @type {(state: State) => Place | undefined} Where the keypad's next tile goes. */
export function cursorOf(state) {
  const { cursor, layout, game, queue } = state;
  if (cursor === "rack" || (game?.drawing && !queue.length)) return { zone: "rack", row: 0 };
  if (cursor === null) return undefined;
  const row = layout.table.findIndex((row) => ids([row]).includes(cursor));
  return { zone: "table", row: row < 0 ? layout.table.length - Number(isTapping(state)) : row };
}

/** @type {(state: State) => Entry} The entry as it will be once the queue is through. */
function entryOf({ game, queue }) {
  const last = queue.findLast((change) => change.do === "enter") ?? game?.entry;
  const {
    rack = [],
    table = [],
    tapped = [],
    cuts = [],
    joins = [],
  } = /** @type {Entry} */ (last ?? {});
  return { rack, table, tapped, cuts, joins };
}

/** @type {(state: State, change: Change) => State} */
export const queued = (state, change) => ({
  ...state,
  ...AT_REST,
  queue: [...state.queue, change],
});

/** @type {(state: State, layout: Layout) => State} The order of the rack is no change to the game. */
export function entered(state, layout) {
  const [before, { rack, table }] = [tilesOf(state.layout), tilesOf(layout)];
  const next = { ...state, layout, chosen: [] };
  if (movesTable(state, layout)) return queued(next, { do: "enter", rack, table });
  return sameRows([rack], [before.rack])
    ? next
    : queued(next, { do: "enter", ...entryOf(state), rack });
}

/** @type {(state: State, layout: Layout) => State} A change by hand fixes the rows as they stand. */
function edited(state, layout) {
  if (isBusy(state)) return state;
  const hidesDoubt = state.game?.entry.questions.length && movesTable(state, layout);
  return hidesDoubt ? { ...state, refusal: ANSWER_FIRST } : entered(state, layout);
}

/** @type {(state: State, layout: Layout) => boolean} */
const movesTable = (state, { table }) =>
  JSON.stringify(table) !== JSON.stringify(state.layout.table);
