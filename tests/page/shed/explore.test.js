import assert from "node:assert/strict";
import { test } from "node:test";
import { built, partsOf } from "../../../src/kibitz/web/static/shed/deck.js";
import { events, initial } from "../../../src/kibitz/web/static/shed/explore/state.js";
import * as play from "../../../src/kibitz/web/static/shed/play/state.js";

const layout = { cards: ["1", "2", "3"], hands: [["1"], ["2"]], pile: ["3"], mover: 1 };
const LINE = { moves: ["3", "X", "1"], ply: 1, layout };
const shown = events.accepted(initial(new URLSearchParams("deck=3&moves=3-X,1&ply=1")), LINE);

test("the next move of the line keeps the rest, and another replaces it", () => {
  assert.equal(events.play(shown, "X").wanted.moves, "3 X 1");
  assert.equal(events.play(shown, "2").wanted.moves, "3 2");
  assert.equal(events.goTo(shown, 9).wanted.ply, "3");
});

test("nothing acts on the old deck while the box names another", () => {
  const mistyped = events.pickDeck(shown, { text: "3+" });
  assert.equal(events.play(mistyped, "X"), mistyped);
  assert.deepEqual(events.pickDeck(mistyped, { text: "3" }).wanted, shown.shown.place);
});

test("Reset gets out of any link that cannot be read", () => {
  const once = events.reset(initial(new URLSearchParams("deck=bad&moves=9")));
  assert.deepEqual([once.wanted.deck, once.wanted.moves], ["bad", ""]);
  assert.equal(events.reset(once).wanted.deck, "7");
});

test("typed moves outlast a change of deck, and are played on the new one", () => {
  const picked = events.pickDeck(events.type(shown, "1 - 4"), { text: "6" });
  const { deck, moves } = events.enter(events.accepted(picked, { ...LINE, moves: [] })).wanted;
  assert.deepEqual([deck, moves], ["6", "1 - 4"]);
});

test("editing moves one card and keeps the turn", () => {
  const { hand, opponent, pile, mover } = events.relocate(events.edit(shown, 0), "3").wanted;
  assert.deepEqual([hand, opponent, pile, mover], ["2", "1,3", "", "1"]);
});

test("the builder changes one part of a deck, even of one from a file", () => {
  const suited = { suits: { lengths: [3, 2], extras: { trump: 1 } }, layout: { rule: "relaxed" } };
  const joker = built({ ...partsOf(suited), highjoker: true }, suited);
  assert.equal(joker.text, "3-2+trump1+highjoker/relaxed");
  const own = { suits: null, layout: { deck: '{"cards":["ant"]}' } };
  const relaxed = built({ ...partsOf(own), relaxed: true }, own);
  assert.deepEqual(JSON.parse(relaxed.text), { cards: ["ant"], rule: "relaxed" });
});

test("the game that the last release remembered is offered again", () => {
  const kept = { rules: "5/normal", players: ["person:Ada", "best"], setup: "split" };
  assert.deepEqual(play.choice(play.initial(kept)), { ...kept, hints: true, clock: null });
});
