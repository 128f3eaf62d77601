// A move as a series of pictures: before it, after each of its steps, and the result.

import { claim, ids, ordered, relaid } from "./layout.js";
import { bare } from "./tiles.js";

/** @typedef {import("./layout.js").Layout} Layout */
/** @typedef {import("./layout.js").Tile} Tile */
/** @typedef {import("../lib/api.js").Answer<"POST", "/rummikub/solve">} Solution */
/** @typedef {NonNullable<Solution["steps"]>[number]} Step */
/** @typedef {{layout: Layout, marked: number[]}} Frame */

/**
 * @param {Layout} like how the player has laid out the rack
 * @param {Solution} solution
 * @returns {Frame[]}
 */
export function framesOf(like, solution) {
  const { position = solution, steps = [] } = solution;
  const start = relaid(like, position);
  let layout = start;
  const between = steps.map((step) => {
    const before = layout;
    const { after, marked } = take(step, before);
    layout = after;
    const rack = withGhosts(before.rack, after.rack);
    return { layout: { rack, table: withGhosts(before.table, after.table) }, marked };
  });
  const left = ids(layout.rack.flat());
  const played = ids(start.rack.flat()).filter((id) => !left.includes(id));
  return [{ layout: start, marked: played }, ...between, { layout, marked: played }];
}

/**
 * Carry out a step's operations, which say exactly which of two twins moves.
 * @param {Step} step
 * @param {Layout} before
 */
function take({ operations, table: result }, before) {
  const table = result.map((_, index) => [...(before.table[index] ?? [])]);
  const hand = before.rack.flat();
  /** @type {number[]} */
  const marked = [];
  for (const { operator, tiles, meld } of operations) {
    const picking = operator === "pick";
    const moving = claim(picking ? tiles : tiles.map(bare), picking ? table[meld] : hand);
    if (picking) hand.unshift(...moving.map(({ id, name }) => ({ id, name: bare(name) })));
    else table[meld].push(...moving);
    marked.push(...ids(moving));
  }
  const rack = before.rack.map((row) => row.filter((tile) => hand.includes(tile)));
  rack[0].push(...hand.filter((tile) => !before.rack.flat().includes(tile)));
  return { after: ordered({ rack, table }, result), marked };
}

/**
 * Rows with a gap where each tile that has left them lay.
 * @param {Tile[][]} before
 * @param {Tile[][]} after
 */
function withGhosts(before, after) {
  return after.map((tiles, index) => {
    const row = [...tiles];
    before[index]?.forEach(({ id, name }, place) => {
      if (!ids(tiles).includes(id)) row.splice(place, 0, { id: -id, name });
    });
    return row;
  });
}
