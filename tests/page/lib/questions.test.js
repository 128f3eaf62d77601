import assert from "node:assert/strict";
import { beforeEach, test } from "node:test";
import { setImmediate as turn } from "node:timers/promises";
import { Questions } from "../../../src/kibitz/web/static/lib/questions.js";

/** The requests that reached the network, each with a way to answer or drop it. */
let sent;
let questions;

beforeEach(() => {
  sent = [];
  questions = new Questions(() => {});
  globalThis.fetch = (url, { method, body }) =>
    new Promise((resolve, drop) => {
      const answer = (json, status = 200) => resolve(Response.json(json, { status }));
      sent.push({ what: `${method} ${url}`, body, answer, drop });
    });
});

const askFor = (deck, options) =>
  questions.update((ask) => ask("solve", "POST", "/shed/solve", { deck }, options));

async function answer(index, json, status) {
  sent[index].answer(json, status);
  await turn();
}

test("the same question is sent once", async () => {
  assert.equal(askFor("5").waiting, true);
  askFor("5");
  await answer(0, { result: "win" });
  assert.deepEqual(askFor("5").answer, { result: "win" });
  assert.equal(sent.length, 1);
});

test("an answer is never given for another question", async () => {
  askFor("5");
  await answer(0, { deck: 5 });
  askFor("6");
  const reply = askFor("7");
  assert.deepEqual([reply.answer, reply.latest], [null, { deck: 5 }]);
  await answer(2, { deck: 7 });
  await answer(1, { deck: 6 });
  assert.deepEqual(askFor("7").answer, { deck: 7 });
});

test("a dropped request is sent again, without a complaint", async () => {
  askFor("5");
  sent[0].drop(new TypeError("Failed to fetch"));
  await turn();
  assert.deepEqual(questions.notices(), [null]);
  await answer(1, { result: "win" });
  assert.equal(askFor("5").answer.result, "win");
});

test("a job that is no longer asked for is cancelled on the server", async () => {
  askFor("20");
  await answer(0, { job: "j", title: "Solving" }, 202);
  assert.equal(questions.notices()[0].progress.title, "Solving");
  questions.update(() => {});
  await answer(1, { job: "j", title: "Solving" }, 202);
  assert.equal(sent[2].what, "DELETE /api/v1/jobs/j");
});

test("an error can be tried again, and a quiet one is left to the page", async () => {
  askFor("x");
  await answer(0, { error: "busy" }, 429);
  assert.equal(askFor("x", { quiet: true }).error, "busy");
  assert.deepEqual(questions.notices(), [null]);
  askFor("x");
  questions.notices()[0].actions["Try again"]();
  assert.equal(askFor("x").waiting, true);
});
