// A match of several rounds: its score pad, and the way to the next round.

import { button, capital, fill, h } from "../lib/dom.js";
import { Task } from "../lib/task.js";
import { drawPad } from "./pad.js";

export class Rounds {
  #task;
  #asked = "";
  element = h("div", { class: "panel stack", hidden: true });

  /** @param {AbortSignal} leaving */
  constructor(leaving) {
    this.#task = new Task(leaving);
  }

  /** @param {import("./players.js").Match} game */
  async draw({ id, ended }) {
    if (this.#asked === `${id} ${ended}`) return;
    this.#asked = `${id} ${ended}`;
    const match = await this.#task.ask("GET", `/rummikub/rounds/${id}`);
    if (!match || match.rounds === 1) return;
    const { round, rounds, pad } = match;
    const leaders = pad.leaders.map((seat) => pad.players[seat]);
    const wins = leaders.length > 1 || leaders[0] === "you" ? "win" : "wins";
    const over = ended && round === rounds;
    const title = over
      ? `${leaders.join(" and ")} ${wins} the match`
      : `Round ${round} of ${rounds}`;
    const next = async () => {
      const game = await this.#task.ask("POST", `/rummikub/rounds/${id}/next`);
      if (game) location.hash = `#/rummikub/game?id=${game.id}`;
    };
    this.element.hidden = false;
    fill(
      this.element,
      h("h2", {}, capital(title)),
      pad.scores.length > 0 && drawPad(pad),
      this.#task.element,
      ended && !over && button("Next round", next, { class: "primary" }),
    );
  }
}
