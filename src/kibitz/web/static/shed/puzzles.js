// Puzzles: find the one good move.

import { button, field, fill, h, select } from "../lib/dom.js";
import { address, keepInAddress } from "../lib/page.js";
import { Task } from "../lib/task.js";
import { Felt, PICK_UP } from "./cards.js";
import { inWords, moveName } from "./values.js";

/** @typedef {import("./values.js").Rated} Rated */
/** @typedef {import("../lib/api.js").Answer<"POST", "/shed/puzzle">} Puzzle */

const LEVELS = ["1", "2", "3", "4", "5"];
/** @type {[string, string][]} */
const DECKS = [
  ["7", "7 cards"],
  ["9", "9 cards"],
  ["12", "12 cards"],
  ["5-3-2", "Three suits"],
  ["9/normal", "9 cards, normal play"],
];

/** @param {import("../lib/page.js").Visit} visit */
export function showPuzzles({ root, query, leaving }) {
  const choice = { deck: query.get("deck") ?? "9", difficulty: query.get("difficulty") ?? "1" };
  const task = new Task(leaving);
  const felt = new Felt();
  const [verdict, levels] = [h("div", { class: "stack" }), h("div", { class: "shed-levels" })];

  /** @type {(change: object, seed?: string | null) => Promise<void>} */
  async function next(change, seed = null) {
    Object.assign(choice, change);
    const level = (/** @type {string} */ difficulty) =>
      button(difficulty, () => next({ difficulty }), {
        "aria-pressed": difficulty === choice.difficulty,
        "aria-label": `Difficulty ${difficulty}`,
      });
    fill(levels, LEVELS.map(level));
    const puzzle = await task.ask("POST", "/shed/puzzle", {
      deck: choice.deck,
      difficulty: Number(choice.difficulty),
      seed: seed ? Number(seed) : null,
    });
    if (!puzzle) return;
    keepInAddress({ ...choice, seed: String(puzzle.seed) });
    draw(puzzle, []);
  }

  /** @type {(puzzle: Puzzle, tried: Rated[], shown?: boolean) => void} */
  function draw(puzzle, tried, shown = false) {
    const { layout, moves, solution, result, position, deck, refutations } = puzzle;
    const last = tried.at(-1);
    const over = shown || last?.move === solution;
    const reply = last && !over ? refutations[last.move] : undefined;
    const guess = (/** @type {string} */ move) =>
      draw(puzzle, [...tried, ...moves.filter((each) => each.move === move)]);
    felt.draw(layout, {
      names: ["You", "Opponent"],
      choices: over ? [] : layout.legal,
      choose: guess,
      values: over ? moves : tried,
      reply,
    });
    const [hand, opponent, pile] = [position.hand, position.opponent, position.pile].map(String);
    const explorer = address("shed/explore", { deck, hand, opponent, pile });
    const said = (/** @type {Rated} */ value) => `${moveName(value.move)}: ${inWords(value)}.`;
    const goal = result === "win" ? "Find the one move that wins" : "Find the one move that draws";
    const title = over ? (shown ? "The solution" : "✓ Solved") : goal;
    const answer = reply === PICK_UP ? "picks up" : `answers with ${reply}`;
    const wrong = last && `✗ ${said(last)} ${reply ? `Your opponent ${answer}. ` : ""}Try again.`;
    const detail = over ? said(moves[0]) : (wrong ?? "It is your move.");
    fill(
      verdict,
      h(
        "div",
        { role: "status" },
        h("p", { class: over && !shown ? "status good" : "status" }, title),
        h("p", { class: last && !over ? "bad" : "quiet" }, detail),
      ),
      h(
        "div",
        { class: "row" },
        button("Next puzzle", () => next({}), { class: over && "primary", "data-next": true }),
        over
          ? h("a", { class: "button", href: explorer }, "See why")
          : button("Show the solution", () => draw(puzzle, tried, true)),
      ),
    );
  }

  const settings = h(
    "div",
    { class: "panel stack" },
    h(
      "div",
      { class: "field" },
      h("span", {}, "Difficulty: how many tricks you must look ahead"),
      levels,
    ),
    field(
      "Deck",
      select(DECKS, choice.deck, (deck) => next({ deck })),
    ),
  );
  const side = h(
    "div",
    { class: "stack" },
    h("div", { class: "panel stack" }, verdict, task.element),
    settings,
  );
  fill(root, h("div", { class: "split" }, felt.element, side));
  next({}, query.get("seed"));
}
