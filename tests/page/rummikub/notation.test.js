import assert from "node:assert/strict";
import test from "node:test";
import {
  counted,
  percent,
  readColours,
  spoken,
  typed,
  useNotation,
  worded,
} from "../../../src/kibitz/web/static/rummikub/notation.js";
import { ink, prose } from "../../../src/kibitz/web/static/rummikub/tiles.js";

const said = (view) =>
  typeof view === "string" ? view : (view.props["aria-label"] ?? view.children.map(said).join(""));

test("a set's own colours name and paint its tiles", () => {
  useNotation({ notation: "tiles", colours: "Green, blau, yellow, red" });
  assert.deepEqual([spoken("j=k5"), typed("o12")], ["joker as green 5", "yellow12"]);
  assert.deepEqual(["k1", "b1", "j"].map(ink), ["rk-green", "rk-blue", "rk-purple"]);
  assert.equal(worded("two black tiles, one orange"), "two green tiles, one yellow");
});

test("colours are four different words", () => {
  for (const text of ["", "a b c", "a b c c", "a b c 4", "a b c d e"])
    assert.equal(readColours(text), null);
});

test("an error names cards as cards", () => {
  useNotation({ notation: "cards", colours: "a b c d" });
  assert.equal(
    said(prose("the set has 2 of the tile 'r12'")),
    "The set has 2 of the card Q of hearts",
  );
  assert.deepEqual([typed("j=k1"), counted(2, "tile")], ["joker=A♣", "2 cards"]);
});

test("an error leaves what was typed as it was", () => {
  useNotation({ notation: "tiles", colours: "" });
  assert.equal(
    said(prose("Bo's k1 and the others' k2 are not 'r9-2'")),
    "Bo's black 1 and the others' black 2 are not 'r9-2'",
  );
});

test("a chance is never rounded to a certainty", () => {
  assert.deepEqual([0, 0.001, 0.5, 0.999, 1].map(percent), ["0%", "<1%", "50%", ">99%", "100%"]);
});
