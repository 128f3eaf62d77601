import { button, field, h, linkButton, select } from "../../lib/html.js";
import { oneScreen, panel } from "../../lib/widgets.js";
import { felt, PICK_UP } from "../cards.js";
import { inExplorer, inWords, moveName } from "../values.js";

/** @import {PuzzlePage} from "./index.js" */

const LEVELS = ["1", "2", "3", "4", "5"];
const DECKS = [
  ["7", "7 cards"],
  ["9", "9 cards"],
  ["12", "12 cards"],
  ["5-3-2", "Three suits"],
  ["9/normal", "9 cards, normal play"],
];

/** @param {PuzzlePage} page */
export function view(page) {
  const { state, data, act } = page;
  const level = (/** @type {string} */ difficulty) =>
    button(difficulty, () => act.next({ difficulty }), {
      "aria-pressed": difficulty === state.choice.difficulty,
      "aria-label": `Difficulty ${difficulty}`,
    });
  const settings = panel(
    "settings",
    h(
      "div",
      { class: "field" },
      h("span", {}, "Difficulty: how many tricks you must look ahead"),
      h("div", { class: "shed-levels" }, LEVELS.map(level)),
    ),
    field(
      "Deck",
      select(DECKS, state.choice.deck, (deck) => act.next({ deck })),
    ),
  );
  const waiting = {
    stage: null,
    turn: h("p", { class: "status" }, data.waiting ? "…" : "No puzzle"),
  };
  const above = h("h1", { class: "unseen" }, "Shed puzzles");
  return oneScreen(
    {},
    { above, ...(data.answer ? puzzle(page, data.answer) : waiting), more: settings },
  );
}

/** @param {PuzzlePage} page @param {NonNullable<PuzzlePage["data"]["answer"]>} puzzle */
function puzzle({ state, act }, { layout, moves, solution, result, position, deck, refutations }) {
  const tried = state.tried.flatMap((move) => moves.filter((each) => each.move === move));
  const last = tried.at(-1);
  const isSolved = last?.move === solution;
  const over = isSolved || state.revealed;
  const reply = last && !over ? refutations[last.move] : undefined;
  const said = (/** @type {typeof moves[0]} */ value) =>
    `${moveName(value.move)}: ${inWords(value)}.`;
  const goal = result === "win" ? "Find the one move that wins" : "Find the one move that draws";
  const title = isSolved ? "✓ Solved" : over ? "The solution" : goal;
  const answer = reply === PICK_UP ? "picks up" : `answers with ${reply}`;
  const wrong = last && `✗ ${said(last)} ${reply ? `Your opponent ${answer}. ` : ""}Try again.`;
  return {
    stage: felt(layout, {
      names: ["You", "Opponent"],
      choices: over ? [] : layout.legal,
      choose: act.guess,
      values: over ? moves : tried,
      reply,
    }),
    turn: [
      h(
        "div",
        { role: "status" },
        h("p", { class: isSolved ? "status good" : "status" }, title),
        h(
          "p",
          { class: last && !over ? "bad" : "quiet" },
          over ? said(moves[0]) : (wrong ?? "It is your move."),
        ),
      ),
      h(
        "div",
        { class: "row" },
        button("Next puzzle", act.next, { class: over && "primary", "data-next": true }),
        over
          ? linkButton("See why", inExplorer(deck, position))
          : button("Show the solution", act.reveal),
      ),
    ],
  };
}
