// The page of puzzles, for any game: new ones, a game's mistakes, or the practice queue.

import { keepInAddress } from "../../lib/page.js";
import { run } from "../../lib/run.js";
import { events, initial, outcome, source } from "./state.js";
import { view } from "./view.js";

/** @import {Child} from "../../lib/html.js" */
/** @import {Ask, Page, Tools} from "../../lib/run.js" */
/** @import {Puzzle, Solving} from "./state.js" */

/** @typedef {Page<Solving, typeof events, typeof load, typeof commands>} CoachPage */
/**
 * What a game's view is given: this page, with the game's own state, events and data.
 * @template State, Events
 * @template {(...given: any) => any} Load
 * @typedef {Page<State, Events, Load> & Omit<CoachPage, "state">} PuzzlePage
 */
/**
 * @typedef {object} Game what a game brings
 * @property {string} name
 * @property {Record<string, string>} usual the query of a new puzzle, but for its seed
 * @property {{key: string, label: string, options: string[][]}} [rules] the choice of rules
 * @property {string} [difficulty] what it means, if there is one to choose
 * @property {(board: any) => object} [open] its own state at the start of a puzzle
 * @property {Record<string, (state: any, ...given: any) => object>} [events]
 * @property {(state: any, ask: any, puzzle: Puzzle) => object} load
 * @property {(page: any, puzzle: Puzzle) => import("./view.js").Slots} view
 * @property {(page: any) => Record<string, () => unknown>} [keys]
 * @property {(text: string) => Child} [words]
 */

const freshSeed = () => String(Math.floor(Math.random() * 1e9));

/** @type {(visit: import("../../lib/page.js").Visit, game: Game) => void} */
export function runPuzzles(visit, game) {
  const asked = Object.fromEntries(visit.query);
  const isNew = source({ query: asked }) === "new";
  const { act } = run(visit, {
    state: initial(isNew ? { ...game.usual, seed: freshSeed(), ...asked } : asked),
    events: {
      ...events,
      ...game.events,
      /** @type {(state: Solving, laid: {board: unknown}) => Solving} */
      opened: (state, { board }) => ({ ...state, ...game.open?.(board), board }),
    },
    load(state, ask) {
      const data = load(state, ask, game);
      return { ...data, ...(state.board && data.puzzle && game.load(state, ask, data.puzzle)) };
    },
    commands,
    view: (page) => view(page, game),
    keys: (page) => (page.state.board && game.keys?.(page)) || {},
    // The queue is another after each answer, so a reload starts it from its beginning.
    keep: ({ query, at }) => keepInAddress({ ...query, at: at && !query.practice ? `${at}` : "" }),
    words: game.words,
  });
  const ticking = setInterval(() => document.hidden || act.tick(), 1000);
  visit.leaving.addEventListener("abort", () => clearInterval(ticking));
}

/** @param {Solving} state @param {Ask<any>} ask @param {Game} game */
function load(state, ask, game) {
  const list = askPuzzles(state, ask, game);
  const puzzle = list?.answer?.puzzles[state.at];
  const [move, result] = [state.offered, outcome(state)];
  if (puzzle) ask("board", "POST", "/coach/board", { puzzle }, { onanswer: ask.act.opened });
  if (puzzle && move) {
    const withdraw = () => ask.act.offer(null);
    const onerror = (/** @type {string} */ message) => [withdraw(), ask.notify(message, true)];
    const options = { onanswer: ask.act.weighed, oncancel: withdraw, onerror };
    ask("judge", "POST", "/coach/judge", { puzzle, move }, options);
  }
  const noted =
    puzzle && result ? ask("outcome", "POST", "/coach/outcome", { puzzle, outcome: result }) : null;
  const isDone = Boolean(list?.answer) && !puzzle;
  const queue = isDone ? ask("later", "GET", queuePath(state, game.name)).answer : null;
  return {
    puzzle,
    count: list?.answer?.puzzles.length,
    failed: Boolean(list?.error),
    backIn: noted?.answer?.back_in,
    queue,
  };
}

/** @param {Solving} state @param {Ask<any>} ask @param {Game} game */
function askPuzzles(state, ask, { name, rules }) {
  const { match, followed, round, difficulty, seed } = state.query;
  if (source(state) === "mistakes") {
    const asked = { match, followed, round: round ? Number(round) : null };
    return ask("puzzles", "POST", "/coach/mistakes", asked);
  }
  if (source(state) === "practice") {
    // Reviews take long, so new games are taken in only until there is something to practise.
    const latest = ask(`game ${state.takenIn}`, "POST", "/coach/review");
    if (latest.waiting) return null;
    return ask("puzzles", "GET", queuePath(state, name), undefined, {
      onanswer: ({ due, waiting }) => !due && waiting && !latest.error && ask.act.takeInAnother(),
    });
  }
  return ask("puzzles", "POST", "/coach/puzzle", {
    game: name,
    rules: rules ? state.query[rules.key] : "",
    difficulty: difficulty ? Number(difficulty) : null,
    seed: Number(seed),
  });
}

/** @type {(state: Solving, game: string) => `/coach/queue?${string}`} */
const queuePath = ({ query: { player = "" } }, game) =>
  `/coach/queue?${new URLSearchParams({ game, player })}`;

/** @param {Tools<Solving, typeof events>} tools */
function commands({ now, act, send, notify }) {
  const next = (change = {}) =>
    act.moveOn(source(now()) === "new" ? { ...change, seed: freshSeed() } : {});
  return {
    next,

    /** @param {Puzzle} puzzle */
    async drop(puzzle) {
      if (await send("POST", "/coach/drop", { puzzle })) next();
    },

    async share() {
      try {
        await navigator.clipboard.writeText(location.href);
        notify("The address of this puzzle is copied.");
      } catch {
        notify(`This puzzle is at ${location.href}`); // Without HTTPS there is no clipboard.
      }
    },
  };
}
