// The frame around any game's puzzle: the task, the verdict, the hints, and what comes next.

import { button, capital, checkbox, field, h, linkButton, select } from "../../lib/html.js";
import { address } from "../../lib/page.js";
import { oneScreen, panel } from "../../lib/widgets.js";
import { canAnswer, inTime, isOver, isSolved, source } from "./state.js";

/** @import {Child} from "../../lib/html.js" */
/** @import {CoachPage, Game} from "./index.js" */
/** @import {Puzzle} from "./state.js" */

/**
 * @typedef {object} Slots what a game draws
 * @property {Child} board
 * @property {Child} [note] in place of the last verdict, while a move takes shape
 * @property {Child} [moves] the buttons that make a move, or that go through the solution
 * @property {Child} [tools] buttons that share a row with the hints, to leave the board more room
 * @property {Child} [link] to where the position can be explored, once it is over
 */

const LEVELS = ["1", "2", "3", "4", "5"];
const HURRY = 10; // seconds

/** @type {(page: CoachPage, game: Game) => Child} */
export function view(page, game) {
  const { state, data } = page;
  const above = h("h1", { class: "unseen" }, `${capital(game.name)} puzzles`);
  if (data.count !== undefined && !data.puzzle) return [above, finished(page, game)];
  const more = [source(state) === "new" && settings(page, game), elsewhere(page, game)];
  if (!data.puzzle || !state.board) {
    const turn = h("p", { class: "status" }, data.failed ? "No puzzle" : "…");
    return oneScreen({ class: "coach" }, { above, stage: null, turn, more });
  }
  const slots = game.view(page, data.puzzle);
  const turn = [
    told(page, game, data.puzzle, slots),
    slots.moves,
    actions(page, data.puzzle, slots),
  ];
  return oneScreen({ class: "coach" }, { above, stage: slots.board, turn, more });
}

/** @type {(page: CoachPage, game: Game, puzzle: Puzzle, slots: Slots) => Child} */
function told({ state, data }, { words = String }, puzzle, { note }) {
  const { secondsLeft, offered, tried, hints } = state;
  const last = tried.at(-1);
  const title = isSolved(state) ? "✓ Solved" : isOver(state) ? "The solution" : words(puzzle.task);
  const clock = { class: (secondsLeft ?? 0) <= HURRY ? "clock bad" : "clock", role: "timer" };
  const miss = last && [last.mistake ? "✗ " : "Close, but there is better. ", words(last.text)];
  const other = last?.good && last.text && [words(last.text), " "];
  const open = [
    offered ? h("p", { class: "quiet" }, "Weighing your move…") : null,
    !offered && (note ? h("p", {}, note) : miss && h("p", { class: "bad" }, miss)),
    hints > 0 &&
      h(
        "p",
        { class: "coach-hint" },
        `Hint ${hints} of ${puzzle.hints.length}. `,
        words(puzzle.hints[hints - 1]),
      ),
  ];
  return h(
    "div",
    { class: "coach-told", role: "status", tabindex: 0 },
    h(
      "div",
      { class: "coach-title" },
      h("p", { class: isSolved(state) ? "status good" : "status" }, title),
      secondsLeft !== null && h("span", clock, secondsLeft ? `${secondsLeft} s` : "Time"),
      source(state) !== "new" && h("span", { class: "quiet" }, `${state.at + 1}/${data.count}`),
    ),
    isOver(state) ? h("p", {}, note || [other, words(puzzle.why)]) : open,
    isOver(state) && data.backIn
      ? h("p", { class: "quiet" }, `Practice brings this back ${inTime(data.backIn)}.`)
      : null,
  );
}

/** @type {(page: CoachPage, puzzle: Puzzle, slots: Slots) => Child} */
function actions({ state, data, act }, puzzle, { link, tools }) {
  const isLast = source(state) !== "new" && state.at + 1 === data.count;
  const hinted = { disabled: !canAnswer(state) || state.hints >= puzzle.hints.length };
  const buttons = isOver(state)
    ? [
        link,
        button(isLast ? "Finish" : "Next puzzle", act.next, {
          class: "primary",
          "data-next": true,
        }),
      ]
    : [
        tools,
        button("Hint", act.hint, hinted),
        button("Solution", act.reveal),
        button("Skip", act.next),
      ];
  return h("div", { class: "coach-actions" }, buttons);
}

/** @type {(page: CoachPage, game: Game) => Child} */
function settings({ state: { query, solved }, act }, { difficulty, rules }) {
  const level = (/** @type {string} */ chosen) =>
    button(chosen, () => act.next({ difficulty: chosen }), {
      "aria-pressed": chosen === query.difficulty,
      "aria-label": `Difficulty ${chosen}`,
    });
  const levels = h("div", { class: "coach-actions" }, LEVELS.map(level));
  const choice =
    rules && select(rules.options, query[rules.key], (v) => act.next({ [rules.key]: v }));
  return panel(
    "settings",
    difficulty && h("div", { class: "field" }, h("span", {}, `Difficulty: ${difficulty}`), levels),
    rules && choice && field(rules.label, choice),
    checkbox("One minute for each", Boolean(query.clock), (on) =>
      act.next({ clock: on ? "1" : "" }),
    ),
    h(
      "div",
      { class: "row spread" },
      h("span", { class: "quiet small" }, `Solved at the first try: ${solved}`),
      button("Share", act.share),
    ),
  );
}

/** @type {(page: CoachPage, game: Game) => Child} */
function elsewhere({ state, data: { puzzle }, act }, { name }) {
  const from = source(state);
  return panel(
    "elsewhere",
    h(
      "div",
      { class: "row" },
      from !== "new" && linkButton("New puzzles", `#/${name}/puzzles`),
      from !== "practice" && linkButton("Practice", address(`${name}/puzzles`, { practice: "1" })),
      linkButton("Progress", "#/coach"),
      from !== "new" && puzzle && button("Never ask this again", () => act.drop(puzzle)),
    ),
  );
}

/** @type {(page: CoachPage, game: Game) => Child} */
function finished({ state, data: { count, queue } }, { name }) {
  const isPractice = source(state) === "practice";
  const none = isPractice ? "Nothing is due" : "No move of yours clearly gave anything away";
  const due = queue?.due;
  let later = "The mistakes of the games that you finish come here, and the puzzles that you miss.";
  if (queue?.next_in) later = `The next one to practise comes back ${inTime(queue.next_in)}.`;
  if (queue?.waiting) later = "More of your games have yet to be reviewed.";
  if (due) later = `${due} more can be practised now.`;
  // The address must differ from this page's, or the link would do nothing.
  const { practice = "0", player = "" } = state.query;
  const again = { practice: String(Number(practice) + 1), player };
  return h(
    "div",
    { class: "panel stack narrow" },
    h(
      "h2",
      { class: "status" },
      count ? `${state.solved} of ${count} right at the first try` : none,
    ),
    queue && h("p", {}, later),
    h(
      "div",
      { class: "row" },
      due || queue?.waiting ? linkButton("Practice", address(`${name}/puzzles`, again)) : null,
      linkButton("Play a game", `#/${name}/play`, { class: "button primary" }),
      linkButton("New puzzles", `#/${name}/puzzles`),
      linkButton("Progress", "#/coach"),
    ),
  );
}
