import assert from "node:assert/strict";
import { test } from "node:test";
import {
  CLOCK,
  events,
  initial,
  outcome,
} from "../../../src/kibitz/web/static/coach/puzzles/state.js";

const opened = (query) => ({ ...initial(query), board: {} });
const answered = (state, good) =>
  events.weighed(events.offer(state, "1"), { good, mistake: !good, text: "" });

test("the first try settles what the queue is told", () => {
  const start = opened({ practice: "1" });
  assert.equal(outcome(start), null);
  assert.equal(outcome(answered(start, true)), "solved");
  assert.equal(outcome(answered(events.hint(start), true)), "hinted");
  assert.equal(outcome(answered(answered(start, false), true)), "failed");
  const close = events.weighed(start, { good: false, mistake: false, text: "" });
  assert.equal(outcome(answered(close, true)), "hinted");
  assert.equal(outcome(events.reveal(start)), "failed");
});

test("the next puzzle starts afresh, and the count of those solved goes on", () => {
  const next = events.moveOn(answered(opened({ match: "abc" }), true), {});
  assert.deepEqual([next.at, next.solved, outcome(next)], [1, 1, null]);
});

test("the clock runs only while the puzzle can be answered", () => {
  assert.equal(events.tick(initial({ clock: "1" })).secondsLeft, CLOCK);
  const last = { ...opened({ clock: "1" }), secondsLeft: 1 };
  assert.equal(outcome(events.tick(last)), "failed");
  assert.equal(outcome(events.tick(answered(last, true))), "solved");
});
