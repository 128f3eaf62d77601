import assert from "node:assert/strict";
import test from "node:test";
import { USUAL } from "../../../src/kibitz/web/static/rummikub/settings/state.js";
import { isBusy, shown } from "../../../src/kibitz/web/static/rummikub/solver/entry.js";
import { events, initial } from "../../../src/kibitz/web/static/rummikub/solver/state.js";
import { player, row, rows, text } from "./samples.js";

const after = player(events);
const LAY = ["arrange", { do: "move", tiles: ["r4.1"], to: { zone: "table", row: 0 } }];

function game(revision, rack, table, { questions = [], ...more } = {}) {
  const tiles = { rack: row(rack), table: rows(table), tapped: [], cuts: [], joins: [] };
  const entry = { ...tiles, rows: tiles.table.map((tiles) => ({ tiles })), questions };
  return { id: "a", revision, entry, ...more };
}
const open = (now) => after(initial("a", USUAL, []), ["loaded", now]);
const START = open(game("1", "k9 r4", "r1 r2 r3"));

test("quick taps show at once, and each change holds those before it", () => {
  const nextMeld = ["point", { zone: "table", row: 2 }];
  const state = after(START, ["tap", "k5"], ["tap", "k6"], nextMeld, ["tap", "k7"]);
  assert.equal(text(state.layout), "k9 r4 | r1 r2 r3, k5 k6, k7");
  assert.deepEqual([state.queue[3].tapped, state.queue[3].cuts], [row("k5 k6 k7"), [2]]);
  const overtaken = after(state, ["answered", game("2", "k9 r4", "r1 r2 r3, k5")]);
  assert.deepEqual([overtaken.layout, overtaken.queue.length], [state.layout, 3]);
});

test("only the first tile after a draw lands on the rack", () => {
  const drawing = open(game("1", "k9", "", { drawing: true }));
  assert.equal(text(after(drawing, ["tap", "b1"], ["tap", "b2"]).layout), "k9 b1 | b2");
});

test("a refusal drops the changes that were built on it, and keeps what was typed", () => {
  const state = after(
    START,
    ["tap", "k5"],
    ["type", "rack", "b99"],
    ["advise"],
    ["refused", "no", 400],
  );
  assert.deepEqual([state.queue, state.advice, state.typed], [[], null, { rack: "b99" }]);
  assert.equal(text(state.layout), text(START.layout));
});

test("a change to a game that has moved on fetches it, and says so", () => {
  const state = after(START, ["tap", "k5"], ["refused", "stale", 409]);
  assert.ok(isBusy(state));
  const caughtUp = after(state, ["loaded", game("9", "k9", "")]);
  assert.deepEqual([text(caughtUp.layout), isBusy(caughtUp)], ["k9 | ", false]);
  assert.match(caughtUp.refusal, /elsewhere/);
});

test("no advice is given while the keypad has a doubt", () => {
  const doubt = game("2", "k9 r4", "r1 r2 r3, k5", { questions: [{}] });
  const state = after(START, ["tap", "k5"], ["advise"], ["answered", doubt]);
  assert.deepEqual([state.queue, state.advice], [[], null]);
});

test("a trial move never reaches the game, and undo stays inside it", () => {
  const trying = after(START, ["tryOut"], LAY);
  assert.equal(text(shown(trying)), "k9 | r1 r2 r3 r4");
  for (const state of [after(trying, ["undo"], ["undo"]), after(trying, ["endTrial", null])]) {
    assert.deepEqual([text(shown(state)), state.queue], [text(START.layout), []]);
  }
});

test("sorting the rack is no change to the game", () => {
  const state = after(START, ["arrange", { do: "sort", by: "number" }]);
  assert.deepEqual([text(state.layout), state.queue], ["r4 k9 | r1 r2 r3", []]);
});

const corners = (x) => [
  [x, 0],
  [x + 10, 0],
  [x + 10, 14],
  [x, 14],
];
function scanned(tiles, unread = []) {
  const read = tiles.map(([tile, ink], at) => ({
    tile,
    ink,
    corners: corners(10 * at),
    doubtful: false,
  }));
  const scan = { tiles: read, rack_tiles: [], left_out: [], unread };
  return after(START, ["photograph", "file", "both"], ["scanned", scan]);
}
const marks = ({ photos }) => photos.shot.marks.map(({ tile }) => tile).join(" ");

test("a corrected ink spreads to like tiles, but not to those that the user has set", () => {
  const photo = scanned([
    ["r5", 1],
    ["r6", 1],
    ["r7", 1],
    ["r9", 2],
    ["j", null],
  ]);
  const set = (at, tile) => [
    ["pickMark", at],
    ["correctMark", { tile }],
  ];
  const state = after(photo, ...set(2, "r8"), ...set(0, "o5"));
  assert.equal(marks(state), "o5 o6 r8 r9 j");
  assert.equal(marks(after(state, ["correctAlone"])), "o5 r6 r8 r9 j");
});

test("a place that could not be read is asked about first, with the keypad out", () => {
  const { photos } = scanned([["r5", 1]], [{ corners: corners(10), zone: "table" }]);
  assert.deepEqual([photos.chosen, photos.colour], [1, "k"]);
});

test("a second photo that fails gives way to the first", () => {
  assert.equal(marks(after(scanned([["r5", 1]]), ["addPhoto", "bad"], ["dropPhoto"])), "r5");
});
