// Shed's part in the puzzles: the cards, and what each move that was tried is worth.

import { runPuzzles } from "../../coach/puzzles/index.js";
import { canAnswer, isOver } from "../../coach/puzzles/state.js";
import { linkButton } from "../../lib/html.js";
import { felt } from "../cards.js";
import { inExplorer } from "../values.js";

/** @typedef {Omit<import("../../coach/puzzles/state.js").Solving, "board"> & {board: import("../../lib/api.js").Schema<"ShedBoard">}} State */

const DECKS = [
  ["7", "7 cards"],
  ["9", "9 cards"],
  ["12", "12 cards"],
  ["5-3-2", "Three suits"],
  ["9/normal", "9 cards, normal play"],
];

/** @param {State} state @param {import("../../lib/run.js").Ask} ask */
function load(state, ask) {
  const { deck, start } = state.board;
  const { hand, opponent, pile } = start;
  const isWanted = state.tried.length > 0 || isOver(state);
  const advice = isWanted
    ? ask("values", "POST", "/shed/advise", { deck, hand, opponent, pile })
    : null;
  return { values: advice?.answer?.moves ?? [] };
}

/** @param {import("../../coach/puzzles/index.js").PuzzlePage<State, {}, typeof load>} page */
function view({ state, data, act }) {
  const { board, tried } = state;
  return {
    board: felt(board, {
      names: ["You", "Opponent"],
      choices: canAnswer(state) ? board.legal : [],
      choose: act.offer,
      values: data.values.filter(
        ({ move }) => isOver(state) || tried.some((each) => each.move === move),
      ),
    }),
    link: linkButton("See why", inExplorer(board.deck, board.start)),
  };
}

/** @param {import("../../lib/page.js").Visit} visit */
export default (visit) =>
  runPuzzles(visit, {
    name: "shed",
    usual: { deck: "9", difficulty: "1" },
    rules: { key: "deck", label: "Deck", options: DECKS },
    difficulty: "how many tricks you must look ahead",
    load,
    view,
  });
