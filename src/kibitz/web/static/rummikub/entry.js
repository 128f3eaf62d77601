// The solver's game as far as it has been entered, with its history. It survives a reload.

import { recall, remember } from "../lib/page.js";
import { added, claim, EMPTY, ids, layoutOf, moved, names, newTile, ordered } from "./layout.js";
import { houseRules, spec } from "./options.js";
import { bare } from "./tiles.js";

/** @import {Layout, Place, Position} from "./layout.js" */
/** @typedef {import("../lib/api.js").Schema<"LogEntry">} LogEntry */

/**
 * @typedef {object} Moment
 * @property {Layout} layout
 * @property {boolean} opened
 * @property {"rack" | "drawn" | "new" | "none" | number} cursor where the keypad's next tile goes:
 *   the rack, the rack for one tile, a new meld, nowhere, or the row of the tile with this id
 * @property {number[]} tapped the tiles of the last rows, which are split afresh at each tap
 * @property {string[]} players the user first, then the others in turn order
 * @property {LogEntry[]} log of this round, from which the server follows the game
 * @property {LogEntry[]} lastLog of the round before, to review it
 * @property {number[][]} rounds the points left on each rack
 */

const STORE = "rummikub.solver";
const MOST_UNDOS = { now: 200, stored: 20 };
const SMALLEST_DEAL = 12;

/** @type {Omit<Moment, "players" | "lastLog" | "rounds">} */
export const NEW_ROUND = { layout: EMPTY, opened: false, cursor: "rack", tapped: [], log: [] };
/** @type {Moment} */
const FIRST = { ...NEW_ROUND, players: ["Me", "Player 2"], lastLog: [], rounds: [] };

export class Entry {
  #past;
  rules = houseRules();

  constructor() {
    const blank = { ...stored(FIRST), solved: false, past: [stored(FIRST)].slice(1) };
    const { solved, past, ...now } = { ...blank, ...recall(STORE, {}) };
    this.wasSolved = solved;
    this.now = restored(now);
    this.#past = past.map(restored);
  }

  /** @returns {Position} */
  get position() {
    const { layout, opened } = this.now;
    const [rack, table] = [names(layout.rack).flat(), names(layout.table)];
    return { rack, table, opened, rules: spec(this.rules) };
  }

  /** What the server is to read: the rows that stand, and the tiles that it is to split. */
  get draft() {
    const { layout, tapped } = this.now;
    const { rack, rules } = this.position;
    const name = new Map(layout.table.flat().map((tile) => [tile.id, bare(tile.name)]));
    const table = names(layout.table.filter((row) => !tapped.includes(row[0].id)));
    return { rack, table, rules, tapped: tapped.map((id) => name.get(id) ?? "") };
  }

  /** @returns {Place | undefined} */
  get cursor() {
    const { cursor, layout } = this.now;
    if (cursor === "none") return undefined;
    if (cursor === "rack" || cursor === "drawn") return { zone: "rack", row: 0 };
    const row = layout.table.findIndex((row) => row.some((tile) => tile.id === cursor));
    return { zone: "table", row: row < 0 ? layout.table.length : row };
  }

  get isBlank() {
    const { rack, table } = this.position;
    return !rack.length && !table.length;
  }

  get canUndo() {
    return this.#past.length > 0;
  }

  /** @param {Place} place */
  point({ zone, row }) {
    const cursor = zone === "rack" ? zone : (this.now.layout.table[row]?.[0].id ?? "new");
    this.amend({ cursor, tapped: [] });
  }

  /**
   * A change that is one step to undo.
   * @param {Partial<Moment>} changes
   */
  change(changes) {
    this.#past = [...this.#past.slice(-MOST_UNDOS.now), this.now];
    this.amend({ tapped: [], ...changes });
  }

  /**
   * A change that is undone with the one before it.
   * @param {Partial<Moment>} changes
   */
  amend(changes) {
    this.now = { ...this.now, ...changes };
  }

  /**
   * Tiles were moved. Once some have reached the table, so will those that are tapped next.
   * @param {Layout} layout
   */
  edit(layout) {
    const laid = layout.table.flat().length > this.now.layout.table.flat().length;
    this.change(laid ? { layout, cursor: "new" } : { layout });
  }

  /** @param {string} name */
  enter(name) {
    const [tile, place, { layout, tapped }] = [newTile(name), this.cursor, this.now];
    if (!place) return;
    const splitting = tapped.length > 0 || place.row === layout.table.length;
    const cursor = place.zone === "rack" ? this.now.cursor : tile.id;
    this.change({
      layout: added(layout, [tile], place),
      cursor,
      tapped: place.zone === "table" && splitting ? [...tapped, tile.id] : [],
    });
  }

  undo() {
    this.now = this.#past.pop() ?? this.now;
  }

  /**
   * Take in the rows that the server made of the draft.
   * @param {string[][]} rows
   */
  settle(rows) {
    const { layout, tapped } = this.now;
    const tiles = tapped.flatMap((id) => layout.table.flat().filter((tile) => tile.id === id));
    const table = layout.table.filter((row) => !tapped.includes(row[0].id));
    for (const row of rows.slice(table.length)) table.push(claim(row, tiles.splice(0, row.length)));
    this.amend({ layout: ordered({ ...layout, table }, rows) });
  }

  /**
   * The tile that was tapped first of those in a row.
   * @param {number} row
   */
  firstTapped(row) {
    const { layout, tapped } = this.now;
    const tiles = layout.table[row] ?? [];
    const first = tapped.find((id) => ids(tiles).includes(id));
    return tiles.find((tile) => tile.id === first);
  }

  /**
   * Let a row's first tile end the row before it. The rows up to that one then stand.
   * @param {number} row
   */
  moveBack(row) {
    const { layout, tapped } = this.now;
    const id = this.firstTapped(row)?.id ?? 0;
    this.change({
      layout: moved(layout, [id], { zone: "table", row: row - 1 }),
      tapped: tapped.slice(tapped.indexOf(id) + 1),
    });
  }

  /** @param {boolean} solved whether the advice is on show */
  keep(solved) {
    const past = this.#past.slice(-MOST_UNDOS.stored).map(stored);
    remember(STORE, { ...stored(this.now), solved, past });
  }
}

/** @param {Moment} moment */
function stored({ layout, tapped, ...rest }) {
  return { ...rest, rack: names(layout.rack), table: names(layout.table) };
}

/**
 * The cursor returns to the rack only while the deal is being entered, so that what the others
 * lay does not land there.
 * @param {ReturnType<typeof stored>} moment
 * @returns {Moment}
 */
function restored({ rack, table, cursor, opened, players, log, lastLog, rounds }) {
  const dealing = !table.length && !log.length && rack.flat().length < SMALLEST_DEAL;
  const stays = cursor === "drawn" || cursor === "none" || (cursor === "rack" && dealing);
  const tiles = { layout: layoutOf({ rack, table }), tapped: [] };
  return { ...tiles, cursor: stays ? cursor : "new", opened, players, log, lastLog, rounds };
}
