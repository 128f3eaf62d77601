// A game in play, and its review.

import { button, capital, fill, h } from "../lib/dom.js";
import { address } from "../lib/page.js";
import { Task } from "../lib/task.js";
import { Felt, PICK_UP } from "./cards.js";
import { drawSplit, rememberSplit } from "./split.js";
import { inWords, moveName, tone } from "./values.js";

/** @import {Schema} from "../lib/api.js" */
/** @import {Rated} from "./values.js" */
/** @typedef {import("../lib/match.js").Match<Schema<"ShedBoard">>} Match */

const MARKS = {
  blunder: "changed the result",
  doubtful: "looks much worse",
  slow: "put off the win",
  hasty: "hastened the loss",
};

/**
 * @param {import("../lib/match.js").Table} table
 * @returns {import("../lib/match.js").Board}
 */
export function board(table) {
  const felt = new Felt();
  const hinting = new Task(table.leaving);
  const side = h("div", { class: "stack" });

  /** @type {(match: Match, myTurn: boolean, values?: Rated[]) => void} */
  function draw(match, myTurn, values = []) {
    const { board, id, revision } = match;
    hinting.cancel();
    const play = (/** @type {string} */ move) => table.play(move);
    const { told, buttons } = board.phase
      ? drawSplit(felt, match, myTurn, play, () => draw(match, myTurn))
      : drawCards(match, myTurn, values);

    async function hint() {
      const advice = await hinting.ask("GET", `/shed/matches/${id}/advice?revision=${revision}`);
      if (!advice) return hinting.expireError();
      if (board.phase === "split") rememberSplit(id, advice.moves[0].move.split(", "));
      draw(match, myTurn, advice.moves);
    }

    const [best] = values;
    const advice =
      best && `Best is ${best.move === PICK_UP ? "pick up" : best.move}: ${inWords(best)}.`;
    fill(
      side,
      h("p", { class: "quiet shed-advice" }, advice ?? told),
      hinting.element,
      h(
        "div",
        { class: "row" },
        buttons,
        button("Hint", hint, { disabled: !myTurn }),
        board.phase !== "split" && h("a", { class: "button", href: inExplorer(match) }, "Explore"),
      ),
    );
  }

  /** @type {(match: Match, myTurn: boolean, values: Rated[]) => {told: string, buttons: Node[]}} */
  function drawCards({ board, names, people, ended, ply, moves }, myTurn, values) {
    felt.draw(board, {
      names: names.map(capital),
      near: Math.max(0, people.indexOf(true)),
      choices: myTurn ? board.legal : [],
      choose: (move) => table.play(move),
      values,
      over: ended && ply === moves.length,
    });
    const ask = board.pile.length ? "Play a card on the pile, or pick it up." : "Play any card.";
    return { told: myTurn ? ask : capital(board.draw ?? ""), buttons: [] };
  }

  /** @type {(review: Schema<"ShedReview">, match: Match) => Element} */
  function review({ moves }, { names }) {
    const rows = moves.map(({ seat, mark, better, ...played }, ply) => {
      if (!mark || !better) return null;
      const look = { class: "plain", "aria-label": `Show the position before move ${ply + 1}` };
      return h(
        "tr",
        {},
        h(
          "td",
          {},
          button(`${ply + 1}`, () => table.lookAt(ply), look),
        ),
        h(
          "td",
          {},
          names[seat],
          h("div", { class: mark === "blunder" ? "bad small" : "quiet small" }, MARKS[mark]),
        ),
        [played, better].map((value) =>
          h(
            "td",
            {},
            moveName(value.move),
            h("div", { class: `small ${tone(value)}` }, inWords(value)),
          ),
        ),
      );
    });
    if (!rows.some(Boolean)) {
      const exact = moves.every(({ result }) => result);
      return h("p", {}, exact ? "Neither side made a mistake." : "The estimates show no mistake.");
    }
    const heads = ["Move", "Who", "Played", "Better"].map((text) => h("th", {}, text));
    return h("table", {}, h("tr", {}, heads), rows);
  }

  return { element: felt.element, side, draw, review, undo: true, pace: () => ({ delay: 550 }) };
}

/** @param {Match} match */
function inExplorer({ board: { deck, start, line, leader } }) {
  const [hand, opponent, pile] = [start.hand, start.opponent, start.pile].map(String);
  const mover = leader ? "1" : "";
  return address("shed/explore", { deck, hand, opponent, pile, mover, moves: line.join(" ") });
}
