import assert from "node:assert/strict";
import { test } from "node:test";
import { events, initial, isMyTurn, status } from "../../../src/kibitz/web/static/match/state.js";

const after = (plies, more) => ({
  ...{ updated: plies, ply: plies, moves: Array(plies).fill({}), mover: plies % 2 },
  ...{ mine: [0], names: ["Ada", "Bo"], seats: [{}, { kind: "guest", joined: true }], ...more },
});
const replay = events.recalled(events.goTo(initial(after(4)), 2), after(2));

test("an answer that an event has overtaken is ignored", () => {
  const state = initial(after(4));
  assert.equal(events.received(state, after(3)), state);
});

test("a replay keeps its place while the game goes on, and nobody moves in it", () => {
  const state = events.received(replay, after(6));
  assert.deepEqual([status(state), isMyTurn(state)], ["After move 2 of 6", false]);
  assert.equal(isMyTurn(events.goTo(state, 6)), true);
});

test("a replay ends when its move is taken back, or the next round is dealt", () => {
  assert.equal(events.received(replay, after(2, { updated: 9 })).past, null);
  assert.equal(events.received(replay, after(5, { rounds: { round: 2 } })).past, null);
});

test("the status says whom the game waits for", () => {
  assert.equal(status(initial(after(0))), "Your turn");
  assert.equal(status(initial(after(1))), "Bo to play");
  assert.equal(
    status(initial(after(0, { mine: [0, 1], seats: [{ joined: true }] }))),
    "Ada to play",
  );
  assert.equal(
    status(initial(after(1, { seats: [{}, { kind: "guest" }] }))),
    "Waiting for Bo to join",
  );
});

test("the clock runs down from the server's time, and stops at nought", () => {
  const state = initial(after(0, { clock: { left: 1.5 } }));
  assert.equal(events.tick(events.tick(state)).secondsLeft, 0);
  assert.equal(events.received(state, after(1, { clock: { left: null } })).secondsLeft, null);
});
