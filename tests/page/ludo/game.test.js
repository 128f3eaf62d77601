import assert from "node:assert/strict";
import { test } from "node:test";
import { NOTHING, pickedMove, tapped } from "../../../src/kibitz/web/static/ludo/game/picking.js";
import * as game from "../../../src/kibitz/web/static/ludo/game/state.js";
import { change, equity } from "../../../src/kibitz/web/static/ludo/words.js";
import * as match from "../../../src/kibitz/web/static/match/state.js";

const move = (text, roll = [3, 4]) => {
  const steps = text.split(" ").map((step) => step.split(">").map(Number));
  return { move: text, roll, steps };
};
const tap = (moves, ...places) => {
  const picking = places.reduce((before, place) => tapped(moves, before, place), NOTHING);
  return pickedMove(moves, picking)?.move;
};

test("every way of tapping a split makes it", () => {
  const moves = ["3>10", "17>24", "3>6 17>21", "3>7 17>20"].map((text) => move(text));
  assert.equal(tap(moves, 3, 7, 17), "3>7 17>20");
  assert.equal(tap(moves, 3, 7, 20), "3>7 17>20");
  assert.equal(tap(moves, 21, 6), "3>6 17>21");
  assert.equal(tap(moves, 3, 10), "3>10");
  assert.equal(tap(moves, 3, 7, null, 17), undefined);
});

test("figure, square, figure works when the first figure has only one step", () => {
  const moves = ["17>24", "17>21 55>58"].map((text) => move(text));
  assert.equal(tap(moves, 55, 58, 17), "17>21 55>58");
  assert.equal(tap(moves, 55, 17), "17>21 55>58");
});

function page({ board, ...more }, prefer = {}) {
  const moves = [move("5>8", [3]), move("5>7", [2]), move("9>11", [2])];
  const shown = {
    ...{ mine: [0], people: [true, false], mover: 0, seat: 0, ply: 0, moves: [], ...more },
    board: { roll: null, layout: { dice: 1 }, moves, ...board },
  };
  return { ...match.initial(shown), ...game.initial(shown, prefer) };
}

test("with real dice, a roll that leaves no choice is played for you", () => {
  const thrown = (roll, prefer) => game.events.enter(page({}, prefer), roll);
  assert.equal(game.automatic(page({})), null);
  assert.deepEqual(game.automatic(thrown([3])), { move: "3: 5>8" });
  assert.equal(game.automatic(thrown([2])), null);
  assert.equal(game.choices(thrown([3], { pace: "manual" })).length, 1);
});

test("Undo first takes back a roll that is typed in, but never the server's", () => {
  assert.equal(game.unplayedRoll(page({})), null);
  assert.equal(game.unplayedRoll(game.events.enter(page({}), [2])), "2");
  const cup = page({ board: { roll: [2] } }, { pace: "manual" });
  assert.deepEqual(game.shownRoll(cup), [0]);
  assert.deepEqual(game.shownRoll(game.events.roll(cup)), [2]);
  assert.equal(game.unplayedRoll(game.events.roll(cup)), null);
});

test("skipping hurries bots, but no other person and not for a watcher", () => {
  const skipping = (more) => game.automatic(page({ mover: 1, ...more }, { pace: "skip" }));
  assert.deepEqual(skipping({}), { skip: true });
  assert.equal(skipping({ people: [true, true] }), null);
  assert.equal(skipping({ mine: [] }), null);
});

test("risk is yours in a game, and the mover's in its review", () => {
  assert.equal(game.atRisk(page({ mover: 1 })), 0);
  assert.equal(game.atRisk(page({ mover: 1, ended: true })), 1);
});

test("places are told as places", () => {
  const options = { scoring: "places", players: 4 };
  assert.deepEqual(
    [1, 2 / 3, 0].map((score) => equity(score, options)),
    ["1.00", "2.00", "4.00"],
  );
  assert.equal(change(-1 / 3, options), "−1.00");
});
