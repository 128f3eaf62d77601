// The board of a game, the mover's buttons, and the scores at its end.

import { button, capital, h } from "../../lib/html.js";
import { hintsAllowed, isLive, isMyTurn } from "../../match/state.js";
import { assumptionsSheet } from "../advice/assumptions.js";
import { adviceKeys, adviceList, advicePanel, moveScene, stepButtons } from "../advice/view.js";
import { counted, worded } from "../notation.js";
import { player, scoreCell, scorePad, strip } from "../players.js";
import { reviewView } from "../review/view.js";
import { notationForm, sheet } from "../settings/view.js";
import { ids, picked, relaid } from "../surface/layout.js";
import { brokenNote, surface, surfaceKeys } from "../surface/view.js";
import { prose, tileRow, warning } from "../tiles.js";
import { canMove, hasChanged, isCovered } from "./state.js";

/** @import {Child, View} from "../../lib/html.js" */
/** @import {Scene} from "../surface/state.js" */
/** @import {Page} from "./index.js" */
/** @import {Match} from "./state.js" */

const HINTS = ["Hint", "Which?", "How?"]; // what the next press asks
const HELP = "Drag tiles, or tap some and then the + where they go. ⋮ chooses a whole row.";
const KEYS =
  "Arrows and Space choose tiles. N lays them as a new meld, S splits a meld, A sets them aside, " +
  "R returns them to the rack. U undo, V advice, H hint, D draw, E end turn.";

/** @type {(page: Page) => import("../../match/view.js").Slots} */
export function view(page) {
  const { state, data, act } = page;
  const { match, present, past } = state;
  const { rounds, names, mine } = present;
  const review = data.review?.answer;
  const game = { names, seat: mine[0] ?? 0, ply: past ?? undefined, goTo: act.goTo };
  const isOver = present.ended && past === null;
  const board = surface(scene(page), act);
  return {
    board: isOver
      ? h("div", { class: "rk-results stack", tabindex: 0 }, results(present), board)
      : h(
          "div",
          { class: "rk-board" },
          players(match, () => act.showSheet("pad")),
          board,
        ),
    status: isOver && rounds?.over && matchOutcome(rounds.pad),
    turn: [isLive(state) && mine.length > 0 && turn(page), nextRound(page), sheets(page)],
    side: [
      adviceList(page),
      notationForm(state.settings, act.configure),
      h("p", { class: "quiet small" }, worded(HELP)),
      h("details", { class: "quiet small" }, h("summary", {}, "Keys"), worded(KEYS)),
    ],
    review: review && reviewView(review, state.review, act.showInReview, game),
  };
}

/** @param {Page} page */
export function keys(page) {
  const buttons = isLive(page.state) ? actions(page) : [];
  const enabled = buttons.filter(({ props }) => !props.disabled && props["aria-keyshortcuts"]);
  const presses = enabled.map(({ props }) => [props["aria-keyshortcuts"], props.onclick]);
  return {
    ...surfaceKeys(scene(page), page.act),
    ...adviceKeys(page),
    ...Object.fromEntries(presses),
  };
}

/** @type {(page: Page) => Scene} */
function scene(page) {
  const { state, data } = page;
  const { match, start, chosen } = state;
  const { position, pool, drawn, laid } = match.board;
  const move = data.advice?.move;
  if (move) return moveScene(state.layout, move, state.advice?.step ?? null);
  const layout = state.past === null ? state.layout : relaid(start, position);
  const title = `${counted(layout.rack.flat().length, "tile")} · pool ${pool || "empty"}`;
  // What is marked is the tiles that a hint names, or that this turn has laid, or else the news.
  const [hint, before] = [data.hint, state.past === null ? start : layout];
  const news = [laid.map(([meld, place]) => before.table[meld][place])];
  const marked = hint?.played
    ? ids([picked(start.rack.flat(), hint.played)])
    : data.verdict
      ? ids(layout.table).filter((id) => ids(start.rack).includes(id))
      : ids([...news, picked(before.rack.flat().reverse(), drawn)]);
  const shown = { layout, title, marked, cover: cover(page) };
  if (shown.cover) return { ...shown, title: `Pool ${pool || "empty"}` };
  if (!isLive(state) || data.advice) return shown;
  return { ...shown, chosen, free: ["rack", "table"], verdicts: data.verdict?.latest?.rows };
}

/** @type {(page: Page) => Child} */
function cover({ state, data, act }) {
  const { names, mine, seat } = state.present;
  if (!mine.length) return "You are watching, so no rack is shown.";
  if (!isCovered(state)) return null;
  if (state.drew !== null) {
    const hide = button("Hide it", () => act.showDraw(null), { class: "primary" });
    return [`${capital(names[state.drew])} drew`, data.drawn && tileRow(data.drawn), hide];
  }
  if (!isMyTurn(state)) return "The racks are covered.";
  return button(`Show ${names[seat]}’s rack`, act.uncover, { class: "primary" });
}

/** @type {(page: Page) => Child} */
function turn(page) {
  const above = page.data.advice
    ? advicePanel(page)
    : h("p", { class: "rk-note", role: "status" }, note(page));
  return [above, h("div", { class: "rk-actions" }, actions(page))];
}

/** @type {(page: Page) => Child} */
function note({ state, data }) {
  const { position, opening, pool } = state.turn.board;
  const [hint, verdict] = [data.hint, data.verdict?.latest];
  const nudge = state.hint ? [hint ? prose(hint.text) : "Thinking…", " "] : null;
  if (state.drew !== null) return worded("Hide your tile, and then pass the screen on.");
  if (isCovered(state)) return "Pass the screen on before a rack is shown.";
  if (state.putBack) return worded("The game has moved on, so your tiles were put back.");
  if (!verdict) {
    const task = position.opened ? "Play" : `Open with melds worth ${opening}`;
    if (!isMyTurn(state)) return "Meanwhile you can sort your rack, or try out a move.";
    return nudge ?? `${task}, or ${pool ? "draw" : "pass"}.`;
  }
  const worth = verdict.opening_worth !== null && `Your melds are worth ${verdict.opening_worth}. `;
  const legal = isMyTurn(state) ? "You may end your turn." : "This would be a legal turn.";
  const fault = brokenNote(verdict.rows) ?? (verdict.fault && warning(`${verdict.fault}.`));
  return [nudge, fault || h("span", { class: "good" }, "✓ ", worth, legal)];
}

/** @type {(page: Page) => View[]} A button is disabled until all that its label rests on is known. */
function actions({ state, data, act, sending }) {
  /** @type {(label: string, key: string, action: () => unknown, on: unknown, props?: object) => View} */
  const action = (label, key, action, on, props) =>
    button(label, action, { "aria-keyshortcuts": key || null, disabled: !on, ...props });
  const [mine, changed] = [canMove(state) && !sending, hasChanged(state)];
  const drawing = state.turn.board.pool ? "Draw" : "Pass";
  const primary = { class: "primary", "data-next": true };
  if (data.advice) {
    const { move, draws } = data.advice;
    return [
      action("Close", "", act.closeAdvice, true),
      ...stepButtons(move, state.advice?.step ?? null, act.showStep),
      draws
        ? action(drawing, "d", act.draw, mine, primary)
        : action("Lay it out", "e", () => move && act.layOut(move), move, primary),
    ];
  }
  const move = data.verdict?.answer?.move;
  const helps = [
    action("Advice", "v", () => act.advise(Boolean(move)), mine && !data.verdict?.waiting),
    action(HINTS[state.hint], "h", act.nudge, mine && (!state.hint || data.hint)),
  ];
  return [
    action("Undo", "u", act.undoStep, state.undone.length),
    action("Reset", "", act.reset, changed),
    ...(hintsAllowed(state) ? helps : []),
    action(drawing, "d", act.draw, mine && !changed, changed ? {} : { class: "primary" }),
    action("End turn", "e", () => move && act.play(move), mine && move, changed ? primary : {}),
  ];
}

/** @type {(match: Match, showPad: () => unknown) => View} */
function players({ names, mover, board, rounds }, showPad) {
  const seats = names.map((name, seat) =>
    player(name, { tiles: board.rack_sizes[seat], opened: board.opened[seat] }, seat === mover),
  );
  return strip(seats, rounds && button(`Round ${rounds.round}/${rounds.rounds}`, showPad));
}

/** @type {(match: Match) => View} Every rack as the game left it, and the match so far. */
function results({ names, scores, winners, board, rounds }) {
  const rows = board.left?.map(({ rack, points }, seat) =>
    h(
      "tr",
      {},
      h("th", { scope: "row" }, capital(names[seat]), winners?.includes(seat) && " ★"),
      h("td", {}, rack.length ? tileRow(rack) : h("span", { class: "quiet" }, "went out")),
      h("td", { class: "number" }, points),
      scores && scoreCell(scores[seat]),
    ),
  );
  const heads = ["Player", "Left on the rack", "Points", ...(scores ? ["Score"] : [])];
  const head = heads.map((text, index) => h("th", { class: index > 1 && "number" }, text));
  return h(
    "div",
    { class: "panel stack" },
    rounds && [h("h2", {}, `Round ${rounds.round} of ${rounds.rounds}`), scorePad(rounds.pad)],
    h("table", { class: "rk-scores", "aria-label": "Scores" }, h("tr", {}, head), rows),
  );
}

/** @type {(pad: import("../../lib/api.js").Schema<"ScorePadJson">) => string} */
function matchOutcome({ leaders, players }) {
  const who = leaders.map((seat) => players[seat]);
  return capital(
    `${who.join(" and ")} ${who.length > 1 || who[0] === "you" ? "win" : "wins"} the match`,
  );
}

/** @type {(page: Page) => Child} */
function nextRound({ state, data, act }) {
  const { rounds, ended, mine } = state.present;
  if (!ended || rounds?.over !== false || state.past !== null) return null;
  return h(
    "div",
    { class: "rk-actions" },
    button("Review ↓", act.lookAtReview, { disabled: !data.review?.answer }),
    mine.length > 0 &&
      button("Next round", () => act.nextRound(rounds.round), { class: "primary" }),
  );
}

/** @type {(page: Page) => Child} */
function sheets(page) {
  const { sheet: open, present } = page.state;
  if (open === "advice")
    return assumptionsSheet(page, { me: "person", aim: present.rounds?.aim ?? "win" });
  const close = () => page.act.showSheet(null);
  return (
    open === "pad" && present.rounds && sheet("Score pad", close, scorePad(present.rounds.pad))
  );
}
