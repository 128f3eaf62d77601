import assert from "node:assert/strict";
import { test } from "node:test";
import { events, initial, shown } from "../../../src/kibitz/web/static/ludo/analyse/state.js";
import * as play from "../../../src/kibitz/web/static/ludo/play/state.js";
import { withOption } from "../../../src/kibitz/web/static/ludo/position.js";

const POSITION = {
  rules: "madn,players=2",
  figures: [
    [-1, 5, 20],
    [-1, -1, 3],
  ],
  mover: 1,
  options: { players: 2, figures_each: 3, scoring: "places", teams: false },
  layout: { preset: "madn", seats: [0, 2], dice: 1 },
  setup: "mover=1",
};
const editor = events.accepted(initial(new URLSearchParams("roll=3"), true), POSITION);

test("each colour keeps its leading figures and its turn at another table", () => {
  const { figures, mover } = withOption(POSITION, "players", "3");
  assert.deepEqual(
    [figures, mover],
    [
      [
        [-1, 5, 20],
        [-1, -1, -1],
        [-1, -1, 3],
      ],
      2,
    ],
  );
  assert.deepEqual(withOption(POSITION, "figures_each", "1").figures, [[20], [3]]);
  assert.match(withOption(POSITION, "teams", true).rules, /players=4.*scoring=win,teams=true/);
});

test("of two house rules that exclude each other, the last chosen stands", () => {
  const { rules } = withOption(
    { ...POSITION, options: { ...POSITION.options, no_blocks: true } },
    "passable_blocks",
    true,
  );
  assert.match(rules, /no_blocks=false,passable_blocks=true/);
});

test("a figure moves at once, and goes back if the server refuses", () => {
  const moved = events.put(editor, { player: 0, index: 1 }, 30);
  assert.deepEqual(shown(moved).figures[0], [-1, 20, 30]);
  assert.deepEqual(shown(events.refused(moved)).figures, POSITION.figures);
});

test("Undo brings back the roll with the position", () => {
  const played = events.accepted(events.play(editor, { move: "3>6", steps: [] }), { mover: 0 });
  assert.deepEqual(played.roll, []);
  assert.deepEqual(events.undo(played), editor);
});

test("a link that cannot be read keeps its figures, and the page ends its tries", () => {
  let state = events.refused(initial(new URLSearchParams("rules=nonsense&figures=99"), true));
  assert.deepEqual([state.typed, state.change], ["99", { rules: "nonsense" }]);
  state = events.refused(events.refused(state));
  assert.equal(state.change, null);
});

test("the seats that the last release remembered are taken over, less a bot that cannot play", () => {
  const kept = { rules: "madn", seats: ["person:Ada", "perfect", "simple"] };
  const { seating } = play.initial(new URLSearchParams(), kept, true);
  const seated = play.seated(seating, POSITION, { best: "", simple: "" });
  assert.deepEqual(seated.players, ["person:Ada", "best"]);
  assert.equal(play.setup(POSITION, seated, true), "mover=1; real_dice=0");
});
