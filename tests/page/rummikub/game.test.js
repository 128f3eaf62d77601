import assert from "node:assert/strict";
import test from "node:test";
import * as match from "../../../src/kibitz/web/static/match/state.js";
import {
  arrived,
  canMove,
  events,
  initial,
  isCovered,
  kept,
} from "../../../src/kibitz/web/static/rummikub/game/state.js";
import { USUAL } from "../../../src/kibitz/web/static/rummikub/settings/state.js";
import { player, row, rows, text } from "./samples.js";

const after = player({
  ...events,
  hear: (state, now) => arrived(match.events.received(state, now)),
  replay: (state, then) => arrived({ ...state, past: 0, match: then }),
  resume: (state) => arrived({ ...state, past: null, match: state.present }),
});
const LAY = ["arrange", { do: "move", tiles: ["r4.1"], to: { zone: "table", row: 0 } }];
const SORT = ["arrange", { do: "sort", by: "number" }];

function moment(ply, rack, table, more) {
  const board = { position: { rack: row(rack), table: rows(table) } };
  const seats = { seat: 0, mine: [0], mover: 1, moves: Array(ply), ended: false };
  return { id: "a", revision: String(ply), updated: ply, board, ...seats, ...more };
}
const open = (now, racks = []) => ({ ...match.initial(now), ...initial(now, USUAL, racks) });
const WAITING = open(moment(1, "k9 b2 r4", "r1 r2 r3"));

test("a move that is tried out while waiting outlasts a draw and a replay", () => {
  const drew = moment(2, "k9 b2 r4", "r1 r2 r3", { mover: 0 });
  const state = after(WAITING, LAY, ["replay", moment(0, "k9", "")], ["resume"], ["hear", drew]);
  assert.equal(text(state.layout), "k9 b2 | r1 r2 r3 r4");
  assert.ok(canMove(state));
});

test("it is put back, with the rack as sorted, when the table changes", () => {
  const state = after(WAITING, SORT, LAY, ["hear", moment(2, "k9 b2 r4", "r1 r2 r3, k5 k6 k7")]);
  assert.equal(text(state.layout), "b2 r4 k9 | r1 r2 r3, k5 k6 k7");
  assert.deepEqual([state.putBack, state.undone], [true, []]);
});

test("a reload shows the turn in progress, which can still be reset", () => {
  const before = after(WAITING, SORT, LAY);
  const state = open(before.present, JSON.parse(JSON.stringify([kept(before)])));
  assert.equal(text(state.layout), "b2 k9 | r1 r2 r3 r4");
  assert.equal(text(after(state, ["reset"]).layout), "b2 k9 r4 | r1 r2 r3");
});

test("a shared screen covers the rack after every move, and keeps each person's order", () => {
  const at = (ply, rack, seat, mover) => moment(ply, rack, "", { mine: [0, 2], seat, mover });
  let state = after(open(at(0, "k9 b2", 0, 0)), ["uncover"], SORT);
  assert.ok(canMove(state));
  state = after(state, ["hear", at(1, "k9 b2 o1", 0, 1)]);
  assert.ok(isCovered(state));
  state = after(state, ["hear", at(2, "r5", 2, 2)], ["uncover"], ["hear", at(3, "k9 b2 o1", 0, 0)]);
  assert.deepEqual([isCovered(state), text(state.layout)], [true, "b2 k9 o1 | "]);
});
