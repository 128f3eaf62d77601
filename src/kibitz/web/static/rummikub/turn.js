// A player's tiles during a game: the rack as they have organised it, and the turn in progress.

import { recall, remember } from "../lib/page.js";
import { contents, EMPTY, layoutOf, names, relaid } from "./layout.js";

/** @typedef {import("./layout.js").Layout} Layout */
/** @typedef {{key: string, revision: string, rack: string[][], table: string[][]}} Kept */

const STORE = "rummikub.turns";
const MOST_KEPT = 12; // seats, of all games together

export class Turn {
  /** @type {Layout[]} */
  #past = [];
  #key;
  #revision;

  /**
   * @param {import("./players.js").Match} match
   * @param {Layout} [like] how the same seat's tiles lay a moment ago
   */
  constructor({ id, seat, revision, board }, like) {
    this.position = board.position;
    this.#key = `${id} ${seat}`;
    this.#revision = revision;
    const kept = recall(STORE, /** @type {Kept[]} */ ([])).find(({ key }) => key === this.#key);
    const earlier = like ?? (kept ? layoutOf(kept) : EMPTY);
    this.start = relaid(earlier, this.position);
    this.layout = this.start;
    if (!like && kept?.revision === revision && this.#differs(earlier)) {
      this.edit(relaid(this.start, { rack: kept.rack.flat(), table: kept.table }));
    }
  }

  /** Whether the table is no longer as the turn found it. */
  get changed() {
    return this.#differs(this.layout);
  }

  get canUndo() {
    return this.#past.length > 0;
  }

  /** @param {Layout} layout */
  edit(layout) {
    this.#past.push(this.layout);
    this.layout = layout;
  }

  undo() {
    this.layout = this.#past.pop() ?? this.layout;
  }

  /** Put the table back, and the rack as it was before its first tile was played. */
  reset() {
    this.edit(this.#past.findLast((layout) => !this.#differs(layout)) ?? this.start);
  }

  /** Remember the tiles, for a reload. */
  keep() {
    const others = recall(STORE, /** @type {Kept[]} */ ([])).filter(({ key }) => key !== this.#key);
    const { rack, table } = this.layout;
    const kept = {
      key: this.#key,
      revision: this.#revision,
      rack: names(rack),
      table: names(table),
    };
    remember(STORE, [kept, ...others].slice(0, MOST_KEPT));
  }

  /** @param {Layout} layout */
  #differs({ table }) {
    const text = (/** @type {string[][]} */ rows) => String(rows.map(contents).sort());
    return text(names(table)) !== text(this.position.table);
  }
}
