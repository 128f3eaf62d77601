// Rummikub's part in the puzzles: a turn laid out on the table, and the solution step by step.

import { runPuzzles } from "../../coach/puzzles/index.js";
import { canAnswer, isOver, isSolved } from "../../coach/puzzles/state.js";
import { button, h } from "../../lib/html.js";
import { moveScene, stepButtons } from "../advice/view.js";
import { counted } from "../notation.js";
import { player, strip } from "../players.js";
import { recallSettings } from "../stored.js";
import { arranged, EMPTY, names, relaid, sameRows, tilesOf } from "../surface/layout.js";
import { brokenNote, surface, surfaceKeys } from "../surface/view.js";
import { prose, warning } from "../tiles.js";

/** @import {Puzzle, Solving} from "../../coach/puzzles/state.js" */
/** @import {Gesture, Layout} from "../surface/layout.js" */
/** @typedef {import("../../lib/api.js").Schema<"RummikubBoard">} Board */
/** @typedef {{board: Board, layout: Layout, undone: Layout[], chosen: string[], step: number | null}} Own */
/** @typedef {Omit<Solving, "board"> & Own} State */
/** @typedef {import("../../coach/puzzles/index.js").PuzzlePage<State, typeof events, typeof load>} Page */

/** @param {Board} board */
const open = ({ position }) => ({
  layout: relaid(EMPTY, position),
  undone: [],
  chosen: [],
  step: null,
});

/** @type {(state: State) => boolean} */
const hasChanged = ({ layout, board }) => !sameRows(names(layout.table), board.position.table);

/** @type {(state: State, layout: Layout) => State} */
const edited = (state, layout) => ({
  ...state,
  layout,
  undone: [...state.undone, state.layout],
  chosen: [],
});

const events = {
  /** @type {(state: State, chosen: string[]) => State} */
  choose: (state, chosen) => ({ ...state, chosen }),

  /** @type {(state: State, gesture: Gesture) => State} */
  arrange: (state, gesture) => edited(state, arranged(state.layout, gesture)),

  /** @type {(state: State) => State} */
  reset: (state) => edited(state, relaid(state.layout, state.board.position)),

  /** @type {(state: State) => State} */
  undoStep(state) {
    const layout = state.undone.at(-1) ?? state.layout;
    return { ...state, layout, undone: state.undone.slice(0, -1), chosen: [] };
  },

  /** @type {(state: State, verdict: {rows: {tiles: string[]}[], move: string | null}) => State} */
  judged(state, { rows, move }) {
    const tiles = { ...tilesOf(state.layout), table: rows.map((row) => row.tiles) };
    // Nothing beats an empty rack, so that needs no button.
    const offered = move && !tiles.rack.length && canAnswer(state) ? move : state.offered;
    return { ...state, layout: relaid(state.layout, tiles), offered };
  },

  /** @type {(state: State, step: number | null) => State} */
  showStep: (state, step) => ({ ...state, step }),
};

/** @param {State} state @param {import("../../lib/run.js").Ask<typeof events>} ask @param {Puzzle} puzzle */
function load(state, ask, { best }) {
  const { position } = state.board;
  if (isOver(state)) {
    const steps = ask("steps", "POST", "/rummikub/steps", { ...position, move: best });
    return { verdict: null, solution: steps.answer };
  }
  const turn = { ...position, rows: names(state.layout.table) };
  const options = { onanswer: ask.act.judged };
  const verdict = hasChanged(state) ? ask("turn", "POST", "/rummikub/turn", turn, options) : null;
  return { verdict, solution: null };
}

/** @type {(page: Page) => import("../surface/state.js").Scene} */
function scene({ state, data }) {
  const { layout, chosen, step, board } = state;
  // One's own answer stays on the table until the solution is stepped through.
  if (data.solution && (step !== null || !isSolved(state)))
    return moveScene(layout, data.solution, step);
  const opening = board.position.opened ? "" : ` · open with ${board.opening}`;
  return {
    layout,
    chosen,
    title: `${counted(layout.rack.flat().length, "tile")}${opening}`,
    free: canAnswer(state) ? ["rack", "table"] : [],
    verdicts: data.verdict?.latest?.rows,
  };
}

/** @type {(page: Page, puzzle: Puzzle) => import("../../coach/puzzles/view.js").Slots} */
function view(page, { played }) {
  const { state, data, act } = page;
  const { others, pool } = state.board;
  const verdict = data.verdict?.latest;
  const step = state.step && data.solution?.steps?.[state.step - 1];
  const fault =
    verdict && (brokenNote(verdict.rows) ?? (verdict.fault && warning(`${verdict.fault}.`)));
  // In a puzzle of Kibitz's own the rack must go whatever the others hold.
  const seats = others.map((other, at) => player(`Player ${at + 2}`, other, false));
  const left = h("span", { class: "quiet small" }, `Pool ${pool || "empty"}`);
  const buttons = isOver(state)
    ? data.solution?.steps?.length && stepButtons(data.solution, state.step, act.showStep)
    : played && [undoing(page), ending(page)];
  return {
    board: h("div", { class: "rk-board" }, played && strip(seats, left), surface(scene(page), act)),
    note: step ? prose(`${state.step}. ${step.text}`) : fault,
    tools: !played && undoing(page),
    moves: buttons ? h("div", { class: "rk-actions" }, buttons) : null,
  };
}

/** @param {Page} page */
function undoing({ state, act }) {
  return [
    button("Undo", act.undoStep, { disabled: !canAnswer(state) || !state.undone.length }),
    button("Reset", act.reset, { disabled: !canAnswer(state) || !hasChanged(state) }),
  ];
}

/** @param {Page} page */
function ending({ state, data, act }) {
  const move = canAnswer(state) && data.verdict?.answer?.move;
  const mayDraw = canAnswer(state) && !hasChanged(state);
  return [
    button(state.board.pool ? "Draw" : "Pass", () => act.offer("draw"), { disabled: !mayDraw }),
    button("End turn", () => move && act.offer(move), { class: "primary", disabled: !move }),
  ];
}

/** @param {import("../../lib/page.js").Visit} visit */
export default function (visit) {
  recallSettings(); // for the notation and the set's own colours
  runPuzzles(visit, {
    name: "rummikub",
    usual: { difficulty: "1" },
    difficulty: "how many melds must change",
    open,
    events,
    load,
    view,
    keys: (/** @type {Page} */ page) =>
      canAnswer(page.state) ? { ...surfaceKeys(scene(page), page.act), u: page.act.undoStep } : {},
    words: prose,
  });
}
