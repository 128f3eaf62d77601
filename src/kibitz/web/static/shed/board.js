// A game in play, and its review.

import { button, capital, fill, h } from "../lib/dom.js";
import { address } from "../lib/page.js";
import { Task } from "../lib/task.js";
import { Felt } from "./cards.js";
import { inWords, moveName, tone } from "./values.js";

/** @typedef {import("../lib/match.js").Match} Match */
/** @typedef {import("./values.js").Rated} Rated */
/** @typedef {Rated & {seat: number, mark: keyof typeof MARKS | null, better: Rated}} Remark */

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
    const { board, names, people, id } = match;
    hinting.cancel();
    felt.draw(board, {
      names: names.map(capital),
      near: Math.max(0, people.indexOf(true)),
      choices: myTurn ? board.legal : [],
      choose: (move) => table.play(move),
      values,
      over: match.ended && match.ply === match.moves.length,
    });

    async function hint() {
      const advice = await hinting.ask("GET", `/shed/matches/${id}/advice`);
      if (advice) draw(match, myTurn, advice.moves);
    }

    const [best] = values;
    const told = best && `Best is ${moveName(best.move).toLowerCase()}: ${inWords(best)}.`;
    const ask = board.pile.length ? "Play a card on the pile, or pick it up." : "Play any card.";
    fill(
      side,
      h("p", { class: "quiet shed-advice" }, told ?? (myTurn ? ask : capital(board.draw ?? ""))),
      hinting.element,
      h(
        "div",
        { class: "row" },
        button("Hint", hint, { disabled: !myTurn }),
        h("a", { class: "button", href: inExplorer(match) }, "Explore"),
      ),
    );
  }

  /** @type {(review: {moves: Remark[]}, match: Match) => Element} */
  function review({ moves }, { names }) {
    const rows = moves.map(({ seat, mark, better, ...played }, ply) => {
      if (!mark) return null;
      const look = { class: "plain", "aria-label": `Show the position before move ${ply + 1}` };
      return h(
        "tr",
        {},
        h(
          "td",
          {},
          button(`${ply + 1}`, () => table.goTo(ply), look),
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
function inExplorer({ board: { deck, start, line } }) {
  const [hand, opponent, pile] = [start.hand, start.opponent, start.pile].map(String);
  return address("shed/explore", { deck, hand, opponent, pile, moves: line.join(" ") });
}
