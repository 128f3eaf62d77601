import { ME } from "../../lib/api.js";
import { button, capital, h, select } from "../../lib/html.js";
import { address } from "../../lib/page.js";
import { hintsAllowed, isLive, isMyTurn } from "../../match/state.js";
import { nearest, pointer, standing } from "../board/figures.js";
import { badge, dice, dicePicker } from "../board/pieces.js";
import { locate } from "../board/scenery.js";
import { board } from "../board/view.js";
import { moveButtons, sourceNote } from "../moves.js";
import { riskList } from "../risks.js";
import { YARD } from "../types.js";
import { colourNames, moveText, ORDINALS, positionQuery, sides } from "../words.js";
import { aims, offeredSteps, stepsAt } from "./picking.js";
import { review } from "./review.js";
import { atRisk, choices, isInCup, isWaiting, movesOf, PACES, unplayedRoll } from "./state.js";

/** @import {Turn} from "../types.js" */
/** @import {LudoPage} from "./index.js" */
/** @import {Picking} from "./picking.js" */

/** @type {(page: LudoPage) => import("../../match/view.js").Slots} */
export function view(page) {
  const { state, data, act } = page;
  const turn = state.match.board;
  const roll = data.roll.every(Boolean) ? data.roll.join(" ") : "";
  const href = address("ludo/analyse", { ...positionQuery(turn), roll });
  const unplayed = unplayedRoll(state);
  const text = unplayed ? `the roll of ${unplayed}` : state.present.undo;
  const undo = turn.real_dice.length ? { text, action: act.takeBack } : null;
  const isOver = state.present.ended && state.past === null;
  const side = [
    !isOver && standings(page),
    data.risks && riskList(turn, data.risks, atRisk(state)),
    hintsAllowed(state) && ME.role !== "guest" && h("a", { href }, "Analyse this position"),
  ];
  return {
    board: playedBoard(page),
    turn: isOver
      ? standings(page)
      : [throwLine(page), h("div", { class: "ludo-offers" }, offers(page)), tools(page, text)],
    side: side.some(Boolean) && side,
    undo,
    review: data.review?.answer && review(data.review.answer, page),
  };
}

/**
 * The nearest place at which a tap on the board means something.
 * @type {(event: MouseEvent, turn: Turn, moves: Turn["moves"], picking: Picking) => number | null}
 */
export function aimedAt(event, turn, moves, picking) {
  const { layout, mover } = turn;
  const yard = standing(turn).filter((each) => each.player === mover && each.place === YARD);
  const squares = aims(moves, picking).flatMap((place) =>
    place === YARD ? yard : [{ place, at: locate(layout, layout.seats[mover ?? 0], place) }],
  );
  return nearest(pointer(event, event.currentTarget), squares)?.place ?? null;
}

/** @param {LudoPage} page */
function playedBoard({ state, data, act }) {
  const { picking, pointed, walk } = state;
  const turn = state.match.board;
  const moves = choices(state);
  const placeAt = (/** @type {MouseEvent} */ event) => aimedAt(event, turn, moves, picking);
  const onmousemove = (/** @type {MouseEvent} */ event) => {
    const steps = stepsAt(moves, picking, placeAt(event));
    if (String(steps) !== String(pointed ?? "")) act.point(steps.length ? steps : null);
  };
  // The second half of a double click could play the next roll too.
  const onclick = (/** @type {MouseEvent} */ event) => event.detail < 2 && act.tap(placeAt(event));
  const [only, other] = movesOf(turn, data.roll);
  const best = picking.chosen.length ? null : data.advice?.moves[0]?.steps;
  return board(turn, {
    names: state.match.names.map(capital),
    roll: data.roll,
    offered: moves.length ? offeredSteps(moves, picking) : other ? [] : only?.steps,
    traced: [...picking.chosen, ...(pointed ?? best ?? [])],
    risks: data.risks,
    walk,
    props: { onclick, onmousemove, "data-aiming": Boolean(pointed) },
  });
}

/**
 * The dice, what they call for, and the roll before.
 * @param {LudoPage} page
 */
function throwLine({ state, data }) {
  const turn = state.match.board;
  const { mover, last, layout } = turn;
  const colours = colourNames(layout);
  const [first] = movesOf(turn, data.roll);
  const colour = colours[mover ?? 0];
  let prompt = first && `${colour} rolled ${data.roll.join(" and ")}.`;
  if (first?.why_no_move) prompt = `${colour} cannot move: ${first.why_no_move}.`;
  else if (isWaiting(state) && first) prompt = "Choose a move.";
  else if (isWaiting(state) && !turn.roll) prompt = "What did you throw?";
  const did = last?.why_no_move
    ? `could not move: ${last.why_no_move}`
    : `played ${moveText(last?.move ?? "").toLowerCase()}`;
  const before = last && `Last, ${colours[last.player].toLowerCase()} ${did}.`;
  return h(
    "div",
    { class: "ludo-turn" },
    h(
      "span",
      { key: "dice", class: `ludo-seat-${layout.seats[mover ?? last?.player ?? 0]}` },
      dice(data.roll),
    ),
    h(
      "p",
      { class: "small" },
      prompt,
      " ",
      !first?.why_no_move && h("span", { class: "quiet" }, before),
    ),
  );
}

/** @param {LudoPage} page */
function offers({ state, data, act }) {
  const turn = state.match.board;
  const main = { class: "primary", "data-next": true };
  if (isInCup(state)) return button("Roll", act.roll, main);
  if (isMyTurn(state) && !data.roll.every(Boolean)) return dicePicker(data.roll, act.enter);
  if (isLive(state) && !isWaiting(state)) {
    const { mine, people, forced } = state.match;
    const maySkip = mine.length > 0 && (isMyTurn(state) ? forced : !people[turn.mover ?? 0]);
    const title = "Jump to the next real choice (S)";
    return maySkip && button("Skip ahead", act.skip, { title, "data-next": true });
  }
  const [first] = data.moves;
  if (first && !first.steps.length)
    return isLive(state) && button("Pass", () => act.move(first), main);
  const handlers = { onpick: isLive(state) ? act.move : null, onpoint: act.point };
  return [
    moveButtons(turn, data.moves, handlers, data.played),
    data.advice && sourceNote(turn, data.advice),
  ];
}

/** @param {LudoPage} page @param {string | null} undo what would be taken back */
function tools({ state, act }, undo) {
  const { prefer, present } = state;
  const plays = present.mine.length > 0 && !present.ended;
  /** @param {"advice" | "risk"} tool @param {string} title */
  const toggle = (tool, title) =>
    button(capital(tool), () => act.choose({ [tool]: !prefer[tool] }), {
      title,
      "aria-pressed": prefer[tool],
    });
  const back = { disabled: !undo || Boolean(present.proposal), title: undo };
  return h(
    "div",
    { class: "ludo-tools" },
    hintsAllowed(state) && [
      toggle("advice", "Rank the moves, and say why (A)"),
      toggle("risk", "Show each figure's chance of being captured (R)"),
    ],
    plays && select(PACES, prefer.pace, (pace) => act.choose({ pace }), { "aria-label": "Pace" }),
    plays && present.board.real_dice.length > 0 && button("Take back", act.takeBack, back),
  );
}

/**
 * Who plays with whom, or who has taken which place.
 * @param {LudoPage} page
 */
function standings({ state: { match } }) {
  const { options, finished, mover, layout } = match.board;
  const who = (/** @type {number} */ player) =>
    badge(layout.seats[player], capital(match.names[player]));
  const props = { class: "ludo-standings row small" };
  if (options.teams) {
    const [one, other] = sides(match.board).map(([a, b]) => h("span", {}, who(a), " + ", who(b)));
    return h("div", props, one, h("span", { class: "quiet" }, "against"), other);
  }
  const last = [...layout.seats.keys()].filter(
    (each) => mover === null && !finished.includes(each),
  );
  const places = [...finished, ...last].map((player, rank) =>
    h("span", {}, h("strong", {}, `${ORDINALS[rank]} `), who(player)),
  );
  return options.scoring === "places" && places.length > 0 && h("div", props, places);
}
