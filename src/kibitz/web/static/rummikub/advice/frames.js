// A move as a series of pictures: before it, after each of its steps, and the result.

import { bare } from "../notation.js";
import { ids, picked, relaid, takeOut } from "../surface/layout.js";

/** @import {Layout, Tile} from "../surface/layout.js" */
/** @typedef {import("../../lib/api.js").Answer<"POST", "/rummikub/solve">} Move */
/** @typedef {{layout: Layout, marked: string[]}} Frame a tile with no id is a gap that one left */

/** @type {(like: Layout, move: Move) => Frame[]} `like` is how the player has laid out the rack. */
export function framesOf(like, move) {
  const start = relaid(like, move.position ?? move);
  let layout = start;
  const between = (move.steps ?? []).map((step) => {
    const before = layout;
    const { after, marked } = take(step, before);
    layout = after;
    const rack = withGaps(before.rack, after.rack);
    return { layout: { rack, table: withGaps(before.table, after.table) }, marked };
  });
  const played = ids(start.rack).filter((id) => !ids(layout.rack).includes(id));
  return [{ layout: start, marked: played }, ...between, { layout, marked: played }];
}

/**
 * Carry out a step's operations, which say exactly which of two twins moves.
 * @type {(step: NonNullable<Move["steps"]>[number], before: Layout) => {after: Layout, marked: string[]}}
 */
function take({ operations, table: result }, before) {
  const table = result.map((_, index) => [...(before.table[index] ?? [])]);
  const hand = before.rack.flat();
  const moved = operations.map(({ operator, tiles, meld }) => {
    const picking = operator === "pick";
    const moving = tiles.flatMap((name) => takeOut(picking ? table[meld] : hand, name) ?? []);
    if (picking) hand.unshift(...moving.map(({ id, name }) => ({ id, name: bare(name) })));
    else table[meld].push(...moving);
    return moving;
  });
  const rack = before.rack.map((row) => row.filter((tile) => hand.includes(tile)));
  rack[0].push(...hand.filter((tile) => !before.rack.flat().includes(tile)));
  const after = { rack, table: result.map((row, index) => picked(table[index], row)) };
  return { after, marked: ids(moved) };
}

/** @type {(before: Tile[][], after: Tile[][]) => Tile[][]} */
function withGaps(before, after) {
  return after.map((tiles, index) => {
    const row = [...tiles];
    before[index]?.forEach(({ id, name }, place) => {
      if (!ids([tiles]).includes(id)) row.splice(place, 0, { id: "", name });
    });
    return row;
  });
}
