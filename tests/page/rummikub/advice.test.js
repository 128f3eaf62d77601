import assert from "node:assert/strict";
import test from "node:test";
import { adviceOptions } from "../../../src/kibitz/web/static/rummikub/advice/load.js";
import {
  adviceEvents,
  advising,
  chosenMove,
  nameOf,
  stepFrom,
} from "../../../src/kibitz/web/static/rummikub/advice/state.js";
import { USUAL } from "../../../src/kibitz/web/static/rummikub/settings/state.js";
import { player, row, rows } from "./samples.js";

const after = player(adviceEvents);
const DRAW = { rack: row("k1 r4"), table: rows("r1 r2 r3") };
const PLAY = { rack: row("k1"), table: rows("r1 r2 r3 r4") };
const OPEN = { advice: advising(), settings: USUAL };

test("a chosen move is found by what it does, and no other takes its place", () => {
  const { advice } = after(OPEN, ["showMove", nameOf(PLAY)]);
  assert.equal(chosenMove(advice, { moves: [DRAW, PLAY] }), PLAY);
  assert.equal(chosenMove(advice, { moves: [PLAY, DRAW] }), PLAY);
  assert.equal(chosenMove(advice, { moves: [DRAW] }), undefined);
});

test("one's own move is shown before the best", () => {
  const own = { ...PLAY, proposed: true };
  assert.equal(chosenMove(advising(PLAY.table), { moves: [DRAW, own] }), own);
});

test("steps go round, and back as far as the position before the move", () => {
  assert.deepEqual(
    [null, 0, 1, 2].map((step) => stepFrom(step, 2, 1)),
    [1, 1, 2, null],
  );
  assert.deepEqual(
    [null, 0, 1, 2].map((step) => stepFrom(step, 2, -1)),
    [2, 0, 0, 1],
  );
});

test("only what the user has chosen is asked for, with a kind for each seat", () => {
  const usual = { hold: 18, effort: 5, against: ["unknown", "unknown"], propose: [] };
  assert.deepEqual(adviceOptions(OPEN, ["Ada", "constructor"]), usual);
  const state = after(OPEN, ["assume", { me: "aided", max_steps: 4, kinds: { Bo: "club" } }]);
  const chosen = { ...usual, me: "aided", max_steps: 4, against: ["unknown", "club"] };
  assert.deepEqual(adviceOptions(state, ["Ada", "Bo"]), chosen);
});
