// The solver's position as far as it has been entered, with its history. It survives a reload.

import { recall, remember } from "../lib/page.js";
import { added, EMPTY, ids, layoutOf, names, newTile, ordered, split } from "./layout.js";
import { spec, standard } from "./options.js";

/** @typedef {import("./layout.js").Layout} Layout */
/** @typedef {import("./layout.js").Place} Place */

/**
 * @typedef {object} Moment
 * @property {Layout} layout
 * @property {boolean} opened
 * @property {"rack" | "new" | number} cursor a number is the id of a tile in a row of the table
 * @property {boolean} [flowing] the cursor's row was started by the tiles now being tapped in
 */

const STORE = "rummikub.solver";
const MOST_UNDOS = 200;

export class Entry {
  /** @type {Moment[]} */
  #past = [];

  constructor() {
    const blank = { rack: names(EMPTY.rack), table: names(EMPTY.table), opened: true };
    const kept = recall(STORE, { ...blank, rules: standard(), goal: "tiles", solved: false });
    this.rules = kept.rules;
    this.goal = kept.goal;
    this.wasSolved = kept.solved;
    /** @type {Moment} */
    this.now = { layout: layoutOf(kept), opened: kept.opened, cursor: "rack" };
  }

  /** @returns {import("./layout.js").Position} */
  get position() {
    const { layout, opened } = this.now;
    const [rack, table] = [names(layout.rack).flat(), names(layout.table)];
    return { rack, table, opened, rules: spec(this.rules) };
  }

  /** @returns {Place} */
  get cursor() {
    const { cursor, layout } = this.now;
    if (cursor === "rack") return { zone: "rack", row: 0 };
    const row = layout.table.findIndex((row) => row.some((tile) => tile.id === cursor));
    return { zone: "table", row: row < 0 ? layout.table.length : row };
  }

  get canUndo() {
    return this.#past.length > 0;
  }

  /** @param {Place} place */
  point({ zone, row }) {
    const cursor = zone === "rack" ? zone : (this.now.layout.table[row]?.[0].id ?? "new");
    this.now = { ...this.now, cursor, flowing: false };
  }

  /** @param {Partial<Moment>} changes */
  change(changes) {
    this.#past = [...this.#past.slice(-MOST_UNDOS), this.now];
    this.now = { ...this.now, flowing: false, ...changes };
  }

  /** @param {string} name */
  enter(name) {
    const [tile, place, { layout, flowing }] = [newTile(name), this.cursor, this.now];
    this.change({
      layout: added(layout, [tile], place),
      cursor: place.zone === "rack" ? "rack" : tile.id,
      flowing: place.zone === "table" && (flowing || place.row === layout.table.length),
    });
  }

  undo() {
    this.now = this.#past.pop() ?? this.now;
  }

  /**
   * Take in what the server made of the table. A tile tapped in after a whole meld that it does
   * not fit starts the next one; then the result is false, and the server must look again.
   * @param {import("./notes.js").RowVerdict[]} rows
   */
  settle(rows) {
    const { layout, flowing } = this.now;
    const { row } = this.cursor;
    const head = flowing && rows[row]?.head;
    const settled = head
      ? split(layout, ids(layout.table[row])[head])
      : ordered(
          layout,
          rows.map((row) => row.tiles),
        );
    this.now = { ...this.now, layout: settled };
    return !head;
  }

  /** @param {boolean} solved whether the answer is on show */
  keep(solved) {
    const { layout, opened } = this.now;
    const [rack, table] = [names(layout.rack), names(layout.table)];
    remember(STORE, { rack, table, opened, rules: this.rules, goal: this.goal, solved });
  }
}
