// The risk overlay: each figure's chance of being captured, on the board and in words.

import { fill, h } from "../lib/dom.js";
import { Task } from "../lib/task.js";
import { badge } from "./pieces.js";
import { colourNames, percent } from "./words.js";

/** @typedef {import("./types.js").Risk} Risk */

const MOST_ROLLS_NAMED = 3;
const NEGLIGIBLE = 0.005; // would be shown as 0%

export class Risks {
  #list = h("div", { class: "ludo-risks small" });

  /**
   * @param {import("./board.js").Board} board
   * @param {AbortSignal} leaving
   */
  constructor(board, leaving) {
    this.board = board;
    this.task = new Task(leaving);
    this.element = h("div", { hidden: true }, this.task.element, this.#list);
  }

  /**
   * Show the risks of the board's position, or hide them.
   * @param {boolean} wanted
   * @param {number} player whose risks are also put in words
   */
  async show(wanted, player) {
    this.element.hidden = !wanted;
    if (!wanted) {
      this.task.cancel();
      return this.board.showRisks([]);
    }
    const { scene } = this.board;
    const { rules, figures } = scene;
    const answer = await this.task.ask("POST", "/ludo/risk", { rules, figures });
    if (!answer || !("risks" in answer) || scene !== this.board.scene) return;
    const risks = answer.risks.filter((each) => each.risk >= NEGLIGIBLE);
    this.board.showRisks(risks);
    const own = risks.filter((each) => each.player === player).sort((a, b) => b.risk - a.risk);
    const rows = own.map((risk) => this.#row(risk));
    const colour = colourNames(scene.layout)[player];
    const heading = rows.length
      ? "Chance of capture within a round"
      : `${colour} has little or nothing to fear.`;
    fill(this.#list, h("p", { class: "quiet" }, heading), rows);
  }

  /** @param {Risk} risk */
  #row({ player, place, risk, threats }) {
    const { layout } = this.board;
    const names = colourNames(layout);
    const causes = threats
      .filter((threat) => threat.risk >= NEGLIGIBLE / threats.length)
      .map(({ attacker, rolls }) => `${layout.colours[layout.seats[attacker]]} ${how(rolls)}`);
    return h(
      "div",
      {},
      badge(layout.seats[player], `${names[player]} ${place}`),
      h("strong", { class: "number" }, percent(risk)),
      h("span", { class: "quiet" }, causes.join("; ")),
    );
  }
}

/** @param {number[][]} rolls those that capture at once */
function how(rolls) {
  if (!rolls.length) return "on a later roll";
  if (rolls.length > MOST_ROLLS_NAMED) return `with any of ${rolls.length} rolls`;
  return `with ${rolls.map((roll) => roll.join("+")).join(" or ")}`;
}
