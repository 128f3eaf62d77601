// Where each tile lies. Layouts are never changed, and know no rules: any tile may go anywhere.

import { bare, COLOURS, rankOf } from "./tiles.js";

/** @typedef {{id: number, name: string}} Tile the id follows it, for the focus and for motion */
/** @typedef {"rack" | "table"} Zone */
/** @typedef {Record<Zone, Tile[][]>} Layout the rack's first row is loose; others are set aside */
/** @typedef {{zone: Zone, row: number, before?: number}} Place a row past the last is a new one */
/** @typedef {import("../lib/api.js").Schema<"RummikubBoard">["position"]} Position */

/** @type {Layout} */
export const EMPTY = { rack: [[]], table: [] };

let lastId = 0;

/** @param {string} name */
export function newTile(name) {
  return { id: ++lastId, name };
}

/** @param {Tile[][]} rows */
export function names(rows) {
  return rows.map((row) => row.map((tile) => tile.name));
}

/** @param {Tile[]} tiles */
export function ids(tiles) {
  return tiles.map((tile) => tile.id);
}

/**
 * The inverse of `names`.
 * @param {Record<Zone, string[][]>} rows
 * @returns {Layout}
 */
export function layoutOf({ rack, table }) {
  return { rack: rack.map((row) => row.map(newTile)), table: table.map((row) => row.map(newTile)) };
}

/**
 * @param {Layout} layout
 * @param {number[]} chosen
 * @param {Place} place
 */
export function moved(layout, chosen, place) {
  const all = [...layout.rack, ...layout.table].flat();
  const tiles = chosen.flatMap((id) => all.filter((tile) => tile.id === id));
  return added(without(layout, chosen), tiles, place);
}

/**
 * A joker that arrives loses its name; the server gives it the next.
 * @param {Layout} layout
 * @param {Tile[]} tiles
 * @param {Place} place
 */
export function added(layout, tiles, { zone, row, before }) {
  const rows = [...layout[zone]];
  const old = rows[row] ?? [];
  const index = old.findIndex((tile) => tile.id === before);
  const arriving = tiles.map(({ id, name }) => ({ id, name: bare(name) }));
  rows[row] = old.toSpliced(index < 0 ? old.length : index, 0, ...arriving);
  return closedUp({ ...layout, [zone]: rows });
}

/**
 * @param {Layout} layout
 * @param {number[]} chosen
 */
export function removed(layout, chosen) {
  return closedUp(without(layout, chosen));
}

/**
 * A row of the table parted in two, in front of a tile.
 * @param {Layout} layout
 * @param {number} id
 * @returns {Layout}
 */
export function split(layout, id) {
  const table = layout.table.flatMap((row) => {
    const index = ids(row).indexOf(id);
    return index > 0 ? [row.slice(0, index), row.slice(index)] : [row];
  });
  return { ...layout, table };
}

/**
 * @param {Layout} layout
 * @param {"colour" | "number"} by
 * @returns {Layout}
 */
export function sorted(layout, by) {
  const order = (/** @type {Tile} */ { name }) => {
    const [colour, rank] = [COLOURS.indexOf(name[0]), rankOf(name)];
    if (colour < 0) return 1e6;
    return by === "colour" ? 100 * colour + rank : 100 * rank + colour;
  };
  return { ...layout, rack: layout.rack.map((row) => row.toSorted((a, b) => order(a) - order(b))) };
}

/**
 * Tiles with these names, in this order. They are taken out of `spare` while it has them.
 * @param {string[]} wanted
 * @param {Tile[]} spare
 */
export function claim(wanted, spare) {
  return wanted.map((name) => {
    const exact = spare.findIndex((tile) => tile.name === name);
    const index = exact < 0 ? spare.findIndex((tile) => bare(tile.name) === bare(name)) : exact;
    return index < 0 ? newTile(name) : { id: spare.splice(index, 1)[0].id, name };
  });
}

/**
 * The table with each row in the order, and its jokers by the names, that the server gave.
 * @param {Layout} layout
 * @param {string[][]} rows
 * @returns {Layout}
 */
export function ordered(layout, rows) {
  return { ...layout, table: rows.map((row, index) => claim(row, [...layout.table[index]])) };
}

/**
 * A position, laid out as much like `layout` as can be: the rack keeps its order and its groups.
 * @param {Layout} layout
 * @param {Pick<Position, "rack" | "table">} position
 * @returns {Layout}
 */
export function relaid(layout, position) {
  const held = layout.rack.flat();
  const rack = claim(position.rack, held);
  const staying = new Set(ids(rack));
  const groups = layout.rack.map((row) => row.filter((tile) => staying.delete(tile.id)));
  groups[0].push(...rack.filter((tile) => staying.has(tile.id)));

  // Untouched melds claim their tiles first, so that no twin is taken out of them.
  const rows = [...layout.table];
  const untouched = position.table.map((meld) => {
    const index = names(rows).findIndex((row) => String(row) === String(meld));
    return index < 0 ? null : rows.splice(index, 1)[0];
  });
  const spare = [...rows.flat(), ...held];
  const table = position.table.map((meld, index) => untouched[index] ?? claim(meld, spare));
  return closedUp({ rack: groups, table });
}

/**
 * Equal for rows of the same tiles, in whatever order.
 * @param {string[]} row
 */
export function contents(row) {
  return row.map(bare).sort().join(" ");
}

/**
 * For each tile of `rows`, whether `before` lacked it. Of two twins, the old one is that whose row
 * has changed least.
 * @param {string[][]} before
 * @param {string[][]} rows
 */
export function gained(before, rows) {
  const spare = before.flat().map(bare);
  const known = (/** @type {string[]} */ row) =>
    Math.max(0, ...before.map((old) => shared(old, row).length / Math.max(old.length, row.length)));
  const fresh = rows.map((row) => row.map(() => true));
  for (const at of [...rows.keys()].sort((a, b) => known(rows[b]) - known(rows[a]))) {
    fresh[at] = rows[at].map((name) => !takeOut(spare, bare(name)));
  }
  return fresh;
}

/**
 * The tiles of `row` that `other` has too.
 * @param {string[]} row
 * @param {string[]} other
 */
export function shared(row, other) {
  const spare = other.map(bare);
  return row.filter((name) => takeOut(spare, bare(name)));
}

/**
 * The tiles of `row` that `other` lacks.
 * @param {string[]} row
 * @param {string[]} other
 */
export function lacking(row, other) {
  const spare = other.map(bare);
  return row.filter((name) => !takeOut(spare, bare(name)));
}

/**
 * @param {string[]} names
 * @param {string} name
 */
function takeOut(names, name) {
  return names.includes(name) && Boolean(names.splice(names.indexOf(name), 1));
}

/**
 * @param {Layout} layout
 * @param {number[]} chosen
 * @returns {Layout}
 */
function without({ rack, table }, chosen) {
  const keep = (/** @type {Tile[]} */ row) => row.filter((tile) => !chosen.includes(tile.id));
  return { rack: rack.map(keep), table: table.map(keep) };
}

/**
 * @param {Layout} layout
 * @returns {Layout}
 */
function closedUp({ rack, table }) {
  return {
    rack: rack.filter((row, index) => row.length || !index),
    table: table.filter((row) => row.length),
  };
}
