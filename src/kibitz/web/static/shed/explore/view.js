import { button, capital, field, h, textBox } from "../../lib/html.js";
import { oneScreen, panel, stepper } from "../../lib/widgets.js";
import { felt } from "../cards.js";
import { deckPicker } from "../picker.js";
import { inWords, moveName, tone } from "../values.js";
import { currentLine } from "./state.js";

/** @import {Child} from "../../lib/html.js" */
/** @import {Line} from "../deck.js" */
/** @import {Explorer} from "./index.js" */

const NAMES = ["First player", "Second player"];
const ZONES = [...NAMES, "Pile", "Talon"];

/** @param {Explorer} page */
export function view(page) {
  const { state, data, act } = page;
  const line = currentLine(state);
  const error = line || !state.shown ? null : data.read.error;
  const read = { answer: line, latest: state.shown?.line ?? null, error };
  const tools = state.destination === null ? lineTools : editTools;
  return oneScreen(
    {},
    {
      above: h("h1", { class: "unseen" }, "Explore Shed"),
      stage: state.shown && cards(page, state.shown.line),
      turn: [verdict(page), line ? tools(page, line) : button("Reset", act.reset)],
      more: [
        panel("moves", line && ranking(page, line), entry(page)),
        panel("deck", deckPicker(state.pick, read, act.pickDeck)),
      ],
    },
  );
}

/** @type {(page: Explorer, line: Line) => Child} */
function cards({ state, data, act }, { layout }) {
  const editing = state.destination !== null;
  const choices = editing ? layout.cards : layout.legal;
  return felt(layout, {
    names: NAMES,
    choices: currentLine(state) ? choices : [],
    choose: editing ? act.relocate : act.play,
    values: editing ? [] : data.values?.moves,
    over: !editing && layout.winner !== null,
  });
}

/** @param {Explorer} page */
function verdict({ state, data }) {
  const { mover = 0, winner = null } = currentLine(state)?.layout ?? {};
  const [best, second] = data.values?.moves ?? [];
  const title = winner !== null ? `${NAMES[winner]} has won` : best ? capital(inWords(best)) : "…";
  const remarks = best && [
    `for the ${NAMES[mover].toLowerCase()}. `,
    second && data.solved?.unique && `Only one move ${best.result === "win" ? "wins" : "draws"}.`,
    !best.result && "This is too large to solve.",
  ];
  return h(
    "div",
    { role: "status" },
    h("span", { class: `status ${best ? tone(best) : ""}` }, title),
    " ",
    h("span", { class: "quiet small" }, remarks),
  );
}

/** @type {(page: Explorer, line: Line) => Child} */
function lineTools({ act }, { layout, ply, moves }) {
  return [
    stepper(ply, moves.length, act.goTo),
    h(
      "div",
      { class: "row", key: "line" },
      button("Edit position", () => act.edit(0), { "data-next": true }),
      button("Reset", act.reset),
      button("Play from here", act.playFromHere, { disabled: layout.winner !== null }),
    ),
  ];
}

/** @type {typeof lineTools} */
function editTools({ state, act }, { layout }) {
  const zones = ZONES.map((label, zone) =>
    button(label, () => act.edit(zone), {
      "aria-pressed": zone === state.destination,
      "data-next": true,
    }),
  );
  return [
    h(
      "div",
      { class: "row shed-chips" },
      h("span", { class: "quiet" }, "Tap a card to give it to"),
      zones,
    ),
    h(
      "div",
      { class: "row spread", key: "edit" },
      button(`Give the turn to the ${layout.mover ? "first" : "second"}`, act.passTurn),
      button("Done", () => act.edit(null), { class: "primary" }),
    ),
  ];
}

/** @type {typeof lineTools} */
function ranking({ data, act }, { moves, repeat, ply }) {
  const rows = data.values?.moves.map((value) =>
    h(
      "button",
      { class: "plain", key: value.move, "data-next": true, onclick: () => act.play(value.move) },
      h("strong", {}, moveName(value.move)),
      h("span", { class: tone(value) }, inWords(value)),
    ),
  );
  const best = data.solved?.line?.map(({ move }) => move);
  const cycle = data.solved?.cycle_start ?? null;
  return [
    h("div", { class: "shed-ranking", role: "group", "aria-label": "Moves, best first" }, rows),
    button("Follow the best line", () => act.play(...(best ?? [])), { disabled: !best }),
    repeat
      ? repetition(moves, repeat, { ply, goTo: act.goTo })
      : best && cycle !== null && repetition(best, [cycle, best.length]),
  ];
}

/** @param {Explorer} page */
function entry({ state, act }) {
  const text = state.typed ?? (state.shown ? inPairs(state.shown.line.moves) : state.wanted.moves);
  const onkeydown = (/** @type {KeyboardEvent} */ event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    act.enter();
  };
  const box = textBox(text, act.type, { rows: 2, placeholder: "3 - X, 1 - 2", onkeydown });
  return h(
    "div",
    { class: "shed-entry" },
    field("Moves: type or paste a line", box),
    button("Go", act.enter),
  );
}

/** @param {string[]} moves */
function inPairs(moves) {
  return moves.map((move, ply) => (ply ? (ply % 2 ? " - " : ", ") : "") + move).join("");
}

/**
 * A line up to where it comes back to a position.
 * @param {string[]} moves
 * @param {number[]} repeat the plies at which the position comes up first, and again
 * @param {{ply: number, goTo: (ply: number) => unknown}} [board] if the line is on the board
 */
function repetition(moves, [first, again], board) {
  const steps = moves.slice(0, again).map((move, index) => {
    const props = { key: index, class: index < first ? "shed-step" : "shed-step shed-repeats" };
    if (!board) return h("span", props, move);
    const current = index + 1 === board.ply ? "step" : null;
    const about = { "aria-label": `After move ${index + 1}, ${move}`, "aria-current": current };
    return button(move, () => board.goTo(index + 1), { ...props, ...about });
  });
  const start = first ? `that after move ${first}` : "the one it began with";
  const swapped = (again - first) % 2 ? ", with the roles swapped" : "";
  const told = `The marked moves repeat: after move ${again} the position is ${start}${swapped}.`;
  return [
    h("div", { class: "shed-steps" }, steps, h("span", { class: "shed-step fair" }, "↺")),
    h("p", { class: "quiet small" }, told),
  ];
}
