import assert from "node:assert/strict";
import test from "node:test";
import {
  arranged,
  ids,
  layoutOf,
  relaid,
  tilesOf,
} from "../../../src/kibitz/web/static/rummikub/surface/layout.js";
import { laidOn, tools } from "../../../src/kibitz/web/static/rummikub/surface/state.js";
import { row, rows, text } from "./samples.js";

const START = layoutOf({ rack: rows("r7 j k2, b1 r7"), table: rows("r4 r5 r6 r7, k9 b9 j=o9") });
const everyId = ({ rack, table }) => ids([...rack, ...table]).sort();

test("no gesture but removal makes a tile appear or vanish", () => {
  let [layout, seed] = [START, 1];
  const pick = (list) => {
    seed = (seed * 48271) % 2147483647;
    return list[seed % list.length];
  };
  for (let step = 0; step < 2000; step++) {
    const chosen = [...new Set([pick(everyId(layout)), pick(everyId(layout))])].slice(step % 2);
    const scene = { layout, chosen, free: ["rack", "table"] };
    const zone = pick(["rack", "table"]);
    const place = { zone, row: pick([...layout[zone].keys(), layout[zone].length]) };
    const offered = tools(scene).map(({ gesture }) => gesture);
    layout = arranged(
      layout,
      pick([...offered, laidOn(scene, place), { do: "sort", by: "number" }]),
    );
    assert.deepEqual(everyId(layout), everyId(START));
    assert.deepEqual(everyId(relaid(START, tilesOf(layout))), everyId(START));
  }
});

test("the tile that ends a row goes to its front, and a joker that moves loses its name", () => {
  const gesture = laidOn({ layout: START, chosen: ["j.2"] }, { zone: "table", row: 1 });
  assert.equal(text(arranged(START, gesture)), "r7 j k2, b1 r7 | r4 r5 r6 r7, j k9 b9");
});

test("sorting keeps the groups apart, with jokers last", () => {
  assert.match(text(arranged(START, { do: "sort", by: "colour" })), /^k2 r7 j, b1 r7 \|/);
});

test("a new position keeps the rack's order, and takes no twin from an untouched meld", () => {
  const tiles = { rack: row("b1 k2 o3 r7"), table: rows("r7 k7 j=b7, k9 b9 j=o9, r4 r5 r6 r7") };
  const layout = relaid(START, tiles);
  assert.equal(text(layout), "r7 k2 o3, b1 | r7 k7 j=b7, k9 b9 j=o9, r4 r5 r6 r7");
  assert.deepEqual(layout.table[2], START.table[0]);
  assert.equal(new Set(everyId(layout)).size, 14);
});
