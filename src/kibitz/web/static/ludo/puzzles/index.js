// Ludo's part in the puzzles: the board, a move chosen by tapping, and at the end the advice.

import { runPuzzles } from "../../coach/puzzles/index.js";
import { canAnswer, isOver } from "../../coach/puzzles/state.js";
import { h, linkButton } from "../../lib/html.js";
import { address } from "../../lib/page.js";
import { board } from "../board/view.js";
import { NOTHING, offeredSteps, pickedMove, tapped } from "../game/picking.js";
import { aimedAt } from "../game/view.js";
import { moveButtons, moveKeys } from "../moves.js";
import { askRisks } from "../risks.js";
import { positionQuery } from "../words.js";

/** @import {Step, Turn} from "../types.js" */
/** @typedef {{board: Turn, picking: import("../game/picking.js").Picking, pointed: Step[] | null}} Own */
/** @typedef {Omit<import("../../coach/puzzles/state.js").Solving, "board"> & Own} State */
/** @typedef {import("../../coach/puzzles/index.js").PuzzlePage<State, typeof events, typeof load>} Page */

const RULES = [
  ["madn,players=2", "German, two players"],
  ["english,players=2", "English, two players"],
  ["english", "English, four players"],
  ["two-dice,players=2", "Two dice, two players"],
];
const AT_REST = { picking: NOTHING, pointed: null };

const events = {
  /** @type {(state: State, option: {move: string}) => State} */
  pick: (state, { move }) => (canAnswer(state) ? { ...state, ...AT_REST, offered: move } : state),

  /** @type {(state: State, place: number | null) => State} */
  tap(state, place) {
    const picking = tapped(state.board.moves, state.picking, place);
    const picked = pickedMove(state.board.moves, picking);
    return picked ? events.pick(state, picked) : { ...state, picking };
  },

  /** @type {(state: State, pointed: Step[] | null) => State} */
  point: (state, pointed) => ({ ...state, pointed }),
};

/** @param {State} state @param {import("../../lib/run.js").Ask} ask */
function load(state, ask) {
  if (!isOver(state)) return { advice: null, risks: null };
  const { rules, figures, mover, streak, roll } = state.board;
  const question = { rules, figures, mover: mover ?? 0, streak, roll: roll ?? [] };
  return {
    advice: ask("advice", "POST", "/ludo/advise", question).answer,
    risks: askRisks(state.board, ask),
  };
}

/** @param {Page} page */
function view({ state, data, act }) {
  const { board: turn, picking, pointed } = state;
  const moves = canAnswer(state) ? turn.moves : [];
  const onclick = (/** @type {MouseEvent} */ event) =>
    moves.length && act.tap(aimedAt(event, turn, moves, picking));
  const roll = turn.roll ?? [];
  const handlers = { onpick: act.pick, onpoint: act.point };
  const analysis = address("ludo/analyse", { ...positionQuery(turn), roll: roll.join(" ") });
  return {
    board: board(turn, {
      names: turn.figures.map((_, player) => (player === turn.mover ? "You" : "")),
      roll,
      offered: offeredSteps(moves, picking),
      traced: data.advice?.moves[0].steps ?? [...picking.chosen, ...(pointed ?? [])],
      risks: data.risks,
      props: { onclick },
    }),
    moves:
      !isOver(state) && h("div", { class: "ludo-offers" }, moveButtons(turn, turn.moves, handlers)),
    link: linkButton("Analyse", analysis),
  };
}

/** @param {import("../../lib/page.js").Visit} visit */
export default (visit) =>
  runPuzzles(visit, {
    name: "ludo",
    usual: { rules: RULES[0][0] },
    rules: { key: "rules", label: "Rules", options: RULES },
    open: () => AT_REST,
    events,
    load,
    view,
    words: (text) => text.replaceAll(">", "→"),
    keys: (/** @type {Page} */ { state, act }) => moveKeys(state.board.moves, act.pick),
  });
