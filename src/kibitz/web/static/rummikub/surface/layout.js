// Where each tile lies. Layouts are never changed, and know no rules: any tile may go anywhere.

import { bare, COLOURS, rankOf } from "../notation.js";

/** @typedef {{id: string, name: string}} Tile the id tells twins apart, and follows a tile about */
/** @typedef {"rack" | "table"} Zone */
/** @typedef {Record<Zone, Tile[][]>} Layout the rack's first row is loose; others are set aside */
/** @typedef {{zone: Zone, row: number, before?: string}} Place a row past the last is a new one */
/** @typedef {{rack: string[], table: string[][]}} Tiles */
/**
 * @typedef {{do: "move", tiles: string[], to: Place} | {do: "remove", tiles: string[]}
 *   | {do: "split", before: string} | {do: "sort", by: "colour" | "number"}} Gesture
 */

/** @type {Layout} */
export const EMPTY = { rack: [[]], table: [] };

/** @type {(rows: Tile[][]) => string[][]} */
export const names = (rows) => rows.map((row) => row.map((tile) => tile.name));

/** @type {(rows: Tile[][]) => string[]} */
export const ids = (rows) => rows.flat().map((tile) => tile.id);

/** @type {(layout: Layout) => Tiles} */
export const tilesOf = ({ rack, table }) => ({ rack: names(rack).flat(), table: names(table) });

/** @type {(a: string[][], b: string[][]) => boolean} Whether they differ only in their order. */
export function sameRows(a, b) {
  const text = (/** @type {string[][]} */ rows) =>
    String(rows.map((row) => row.map(bare).sort().join(" ")).sort());
  return text(a) === text(b);
}

/** @type {(layout: Layout, gesture: Gesture) => Layout} */
export function arranged(layout, gesture) {
  if (gesture.do === "sort") {
    return { ...layout, rack: layout.rack.map((row) => sorted(row, gesture.by)) };
  }
  if (gesture.do === "split") {
    return { ...layout, table: layout.table.flatMap((row) => split(row, gesture.before)) };
  }
  const keep = (/** @type {Tile[]} */ row) => row.filter(({ id }) => !gesture.tiles.includes(id));
  const rest = { rack: layout.rack.map(keep), table: layout.table.map(keep) };
  if (gesture.do === "remove") return closedUp(rest);
  const all = [...layout.rack, ...layout.table].flat();
  const carried = gesture.tiles.flatMap((id) => all.filter((tile) => tile.id === id));
  return added(rest, carried, gesture.to);
}

/**
 * A joker that arrives loses its name; the server gives it the next.
 * @type {(layout: Layout, tiles: Tile[], place: Place) => Layout}
 */
export function added(layout, tiles, { zone, row, before }) {
  const rows = [...layout[zone]];
  const old = rows[row] ?? [];
  const index = old.findIndex((tile) => tile.id === before);
  const arriving = tiles.map(({ id, name }) => ({ id, name: bare(name) }));
  rows[row] = old.toSpliced(index < 0 ? old.length : index, 0, ...arriving);
  return closedUp({ ...layout, [zone]: rows });
}

/** @type {(layout: Layout) => (name: string) => Tile} Makes tiles with ids that are not in use. */
export function tileMaker({ rack, table }) {
  const taken = new Set(ids([...rack, ...table]));
  return (name) => {
    let copy = 1;
    while (taken.has(`${bare(name)}.${copy}`)) copy += 1;
    const id = `${bare(name)}.${copy}`;
    taken.add(id);
    return { id, name };
  };
}

/** @type {(rows: Record<Zone, string[][]>) => Layout} */
export function layoutOf({ rack, table }) {
  const make = tileMaker(EMPTY);
  return { rack: rack.map((row) => row.map(make)), table: table.map((row) => row.map(make)) };
}

/** @type {(spare: Tile[], name: string) => Tile | undefined} Takes such a tile out of `spare`. */
export function takeOut(spare, name) {
  const exact = spare.findIndex((tile) => tile.name === name);
  const index = exact < 0 ? spare.findIndex((tile) => bare(tile.name) === bare(name)) : exact;
  return index < 0 ? undefined : { id: spare.splice(index, 1)[0].id, name };
}

/** @type {(tiles: Tile[], wanted: string[]) => Tile[]} Some of the tiles, in the order wanted. */
export function picked(tiles, wanted) {
  const spare = [...tiles];
  return wanted.flatMap((name) => takeOut(spare, name) ?? []);
}

/**
 * Some tiles, laid out as much like `layout` as can be: the rack keeps its order and its groups,
 * and a tile that stays keeps its id.
 * @type {(layout: Layout, tiles: Tiles) => Layout}
 */
export function relaid(layout, tiles) {
  // What has not changed claims its tiles first, so that no twin is taken out of it.
  const [held, rows] = [layout.rack.flat(), [...layout.table]];
  const staying = tiles.rack.map((name) => takeOut(held, name));
  const untouched = tiles.table.map((meld) => {
    const index = names(rows).findIndex((row) => sameRows([row], [meld]));
    return index < 0 ? null : picked(rows.splice(index, 1)[0], meld);
  });
  const [spare, make] = [[...rows.flat(), ...held], tileMaker(layout)];
  const find = (/** @type {string} */ name) => takeOut(spare, name) ?? make(name);
  const table = tiles.table.map((meld, index) => untouched[index] ?? meld.map(find));
  const rack = layout.rack.map((row) => row.filter(({ id }) => staying.some((t) => t?.id === id)));
  rack[0].push(...tiles.rack.filter((_, index) => !staying[index]).map(find));
  return closedUp({ rack, table });
}

/** @type {(row: Tile[], by: "colour" | "number") => Tile[]} Jokers come last. */
function sorted(row, by) {
  const order = (/** @type {Tile} */ { name }) => {
    const [colour, rank] = [COLOURS.indexOf(name[0]), rankOf(name)];
    if (colour < 0) return Number.MAX_SAFE_INTEGER;
    return by === "colour" ? 100 * colour + rank : 100 * rank + colour;
  };
  return row.toSorted((a, b) => order(a) - order(b));
}

/** @type {(row: Tile[], before: string) => Tile[][]} */
function split(row, before) {
  const index = row.findIndex((tile) => tile.id === before);
  return index > 0 ? [row.slice(0, index), row.slice(index)] : [row];
}

/** @type {(layout: Layout) => Layout} */
function closedUp({ rack, table }) {
  return {
    rack: rack.filter((row, index) => row.length || !index),
    table: table.filter((row) => row.length),
  };
}
