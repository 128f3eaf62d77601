import { ME } from "../../lib/api.js";
import { button, capital, h, linkButton } from "../../lib/html.js";
import { hintsAllowed, isLive, isMyTurn } from "../../match/state.js";
import { felt } from "../cards.js";
import { inExplorer, inWords, moveName, tone } from "../values.js";
import { splitHands } from "./state.js";

/** @import {Child} from "../../lib/html.js" */
/** @import {ShedPage} from "./index.js" */
/** @typedef {{board: Child, told: string, buttons?: Child}} Phase */

const MARKS = {
  blunder: "changed the result",
  doubtful: "looks much worse",
  slow: "put off the win",
  hasty: "hastened the loss",
};

/** @type {(page: ShedPage) => import("../../match/view.js").Slots} */
export function view(page) {
  const { state, data, act } = page;
  const { deck, start, line, leader, phase } = state.match.board;
  const { board, told, buttons } = phase ? splitting(page) : playing(page);
  const [best] = data.values;
  const advice = best && `Best is ${best.move === "X" ? "pick up" : best.move}: ${inWords(best)}.`;
  const explorer = inExplorer(deck, start, { mover: leader ? "1" : "", moves: line.join(" ") });
  const mayHint = hintsAllowed(state) && isLive(state) && state.present.mine.length > 0;
  const mayExplore = hintsAllowed(state) && phase !== "split" && ME.role !== "guest";
  return {
    board,
    turn: h(
      "div",
      { class: "row" },
      h("p", { class: "quiet shed-told" }, advice ?? told),
      buttons,
      mayHint && button("Hint", () => act.hint(true), { disabled: !isMyTurn(state) }),
      mayExplore && linkButton("Explore", explorer),
    ),
    undo: { text: state.present.undo, action: act.undo },
    review: data.review?.answer && review(data.review.answer, page),
  };
}

/** @type {(page: ShedPage) => Phase} */
function playing({ state, data, act }) {
  const { board, names, mine, ended } = state.match;
  const ask = board.pile.length ? "Play on the pile, or pick it up." : "Play any card.";
  return {
    board: felt(board, {
      names: names.map(capital),
      near: mine[0] ?? 0,
      choices: isMyTurn(state) ? board.legal : [],
      choose: act.play,
      values: data.values,
      over: ended && state.past === null,
    }),
    told: isMyTurn(state) ? ask : capital(board.draw ?? ""),
  };
}

/**
 * Split and choose: the two moves before the first card.
 * @type {(page: ShedPage) => Phase}
 */
function splitting({ state, act }) {
  const [hands, layout] = [splitHands(state), state.match.board];
  const splits = layout.phase === "split";
  const board = felt(
    { ...layout, hands },
    {
      names: ["This hand leads", "This hand follows"],
      near: 1,
      choices: splits && isMyTurn(state) ? layout.cards : [],
      choose: act.moveOver,
      handsOnly: true,
    },
  );
  if (!isMyTurn(state)) return { board, told: "" };
  const props = { class: "primary", disabled: hands.some((hand) => !hand.length) };
  /** @type {(label: string, hand: number) => Child} */
  const offer = (label, hand) => button(label, () => act.play(String(hands[hand])), props);
  if (splits) {
    const told = "Tap cards to split the deck. Your opponent then takes either hand.";
    return { board, told, buttons: offer("Offer this split", 0) };
  }
  const buttons = [offer("Take the lead", 0), offer("Take the other hand", 1)];
  return { board, told: "Take the hand that you prefer.", buttons };
}

/** @type {(review: import("../../lib/api.js").Schema<"ShedReview">, page: ShedPage) => Child} */
function review({ moves }, { state, act }) {
  /** @type {(text: string, note: string, tone: string) => Child} */
  const cell = (text, note, tone) => h("td", {}, text, h("div", { class: `small ${tone}` }, note));
  const rows = moves.map(({ seat, mark, better, ...played }, ply) => {
    if (!mark || !better) return null;
    const look = { class: "plain", "aria-label": `Show the position before move ${ply + 1}` };
    return h(
      "tr",
      {},
      h(
        "td",
        {},
        button(`${ply + 1}`, () => act.lookAt(ply), look),
      ),
      cell(state.present.names[seat], MARKS[mark], mark === "blunder" ? "bad" : "quiet"),
      [played, better].map((value) => cell(moveName(value.move), inWords(value), tone(value))),
    );
  });
  if (!rows.some(Boolean)) {
    const exact = moves.every(({ result }) => result);
    return h("p", {}, exact ? "Neither side made a mistake." : "The estimates show no mistake.");
  }
  const heads = ["Move", "Who", "Played", "Better"].map((text) => h("th", {}, text));
  return h("table", {}, h("tr", {}, heads), rows);
}
