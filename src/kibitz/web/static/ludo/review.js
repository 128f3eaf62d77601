// After the game: how the chances went, and how much of that was luck and how much mistakes.

import { button, capital, fill, h, svg } from "../lib/dom.js";
import { graph } from "../lib/graph.js";
import { badge, dice, figure, icon } from "./pieces.js";
import { change, equity, moveText, sourceText, UNITS } from "./words.js";

/** @typedef {import("../lib/api.js").Schema<"LudoReview">} Reviewed */
/** @typedef {Reviewed["moves"][number]} Roll */

const CAUSES = { luck: "Dice", mistakes: "Own mistakes", gifts: "Others' mistakes" };

export class Review {
  element = h("div", { class: "stack ludo-review" });

  /**
   * @param {Reviewed} reviewed
   * @param {import("../lib/match.js").Match} match
   * @param {(ply: number, explain?: boolean) => unknown} goTo
   */
  constructor(reviewed, match, goTo) {
    this.reviewed = reviewed;
    this.goTo = goTo;
    this.names = match.names.map(capital);
    /** @type {import("./types.js").Scene} */
    this.scene = match.board;
    this.#draw(Math.max(0, match.people.indexOf(true)));
  }

  /** @param {number} ply where the graphs' cursor is to stand */
  mark(ply) {
    this.element.style.setProperty("--ply", String(ply));
  }

  /**
   * @param {number} ply
   * @returns {Roll | undefined} of the roll that followed
   */
  rollAfter(ply) {
    return this.reviewed.moves[ply];
  }

  /** @param {number} player whose game is told */
  #draw(player) {
    const { scoring, exact, start, accounts, moves } = this.reviewed;
    const tabs = this.names.map((name, other) =>
      h(
        "button",
        {
          key: `review ${other}`,
          "aria-pressed": other === player,
          onclick: () => this.#draw(other),
        },
        badge(this.scene.layout.seats[other], name),
      ),
    );
    const faults = accounts[player].costliest.map((number) => moves[number - 1]);
    const swings = accounts[player].weightiest.map((number) => moves[number - 1]);
    const [what, source] = [UNITS[scoring], sourceText(exact, scoring)];
    fill(
      this.element,
      h("div", { class: "row" }, tabs),
      heading(
        what,
        h("span", { class: "quiet small" }, `${capital(source)}. A ? marks a mistake.`),
      ),
      this.#chances(what, player, faults),
      heading("Luck and mistakes, added up", legend()),
      this.#causes(player),
      this.#accounts(),
      h(
        "div",
        { class: "ludo-moments" },
        this.#moments("Costliest moves", faults, "No move gave anything away.", (fault) => [
          `${moveText(fault.move)}; better ${moveText(fault.best).toLowerCase()}`,
          -fault.loss,
        ]),
        this.#moments("Weightiest rolls", swings, "No roll was made.", (swing) => [
          `${this.names[swing.player]}: ${moveText(swing.move).toLowerCase()}`,
          swing.after_roll[player] - (moves[swing.number - 2]?.after_move ?? start)[player],
        ]),
      ),
    );
  }

  /**
   * @param {string} label
   * @param {number} player
   * @param {Roll[]} faults
   */
  #chances(label, player, faults) {
    const { scoring, start, moves } = this.reviewed;
    const { seats } = this.scene.layout;
    const top = scoring === "figures" ? Number(this.scene.options.figures_each) : 1;
    const history = [start, ...moves.map((roll) => roll.after_move)];
    const order = [...seats.keys()].sort((a, b) => Number(a === player) - Number(b === player));
    const lines = order.map((each) => ({
      values: history.map((equities) => equities[each]),
      class: `ludo-seat-${seats[each]} ${each === player ? "chosen" : "other"}`,
    }));
    // Lines all meet at the end, so each is named by its figure at its peak.
    const signs = order.map((each, index) => {
      const value = Math.max(...lines[index].values);
      return {
        ply: lines[index].values.indexOf(value),
        value,
        element: h("span", {}, icon(figure(seats[each]))),
      };
    });
    const slips = faults.map(({ number, after_move, loss }) => {
      const title = `Roll ${number}: a mistake, ${change(-loss, scoring)}`;
      const props = { class: "ludo-slip", title, "aria-label": title, tabindex: -1 };
      const element = button("?", () => this.goTo(number - 1, true), props);
      return { ply: number, value: after_move[player], element };
    });
    const ticks = [0, top / 2, top].map((value) => this.#tick(value));
    return graph({ label, lines, ticks, marks: [...signs, ...slips], onpick: this.goTo });
  }

  /** @param {number} player */
  #causes(player) {
    const { start, moves } = this.reviewed;
    const sums = { luck: [0], mistakes: [0], gifts: [0] };
    for (const [ply, { after_roll, after_move, player: mover }] of moves.entries()) {
      const before = moves[ply - 1]?.after_move ?? start;
      const slip = after_move[player] - after_roll[player];
      sums.luck.push(sums.luck[ply] + after_roll[player] - before[player]);
      sums.mistakes.push(sums.mistakes[ply] + (mover === player ? slip : 0));
      sums.gifts.push(sums.gifts[ply] + (mover === player ? 0 : slip));
    }
    const values = Object.values(sums).flat();
    const [low, high] = [-1, 1].map((sign) => {
      const furthest = Math.max(0.01, ...values.map((value) => sign * value));
      return (sign * Math.ceil(4 * furthest)) / 4;
    });
    return graph({
      label: `What luck and mistakes did for ${this.names[player]}`,
      lines: Object.entries(sums).map(([cause, values]) => ({ values, class: cause })),
      ticks: [low, 0, high].map((value) => this.#tick(value, "+")),
      onpick: this.goTo,
    });
  }

  /**
   * @param {number} value
   * @param {string} [plus]
   * @returns {[number, string]}
   */
  #tick(value, plus = "") {
    const size = Math.abs(value);
    const text = this.reviewed.scoring === "win" ? `${100 * size}%` : size;
    return [value, `${value < 0 ? "−" : value ? plus : ""}${text}`];
  }

  #accounts() {
    const { scoring, accounts } = this.reviewed;
    const titles = ["Start", ...Object.values(CAUSES), "End"];
    const rows = accounts.map(({ start, luck, mistakes, gifts, result }, player) => {
      const changes = [luck, -mistakes, gifts].map((value) => change(value, scoring));
      const cells = [equity(start, scoring), ...changes, equity(result, scoring)];
      return h(
        "tr",
        {},
        h("td", {}, badge(this.scene.layout.seats[player], this.names[player])),
        cells.map((text) => h("td", { class: "number" }, text)),
      );
    });
    const head = titles.map((title) => h("th", { class: "number" }, title));
    return h("table", {}, h("tr", {}, h("th", {}, "Player"), head), rows);
  }

  /**
   * @param {string} title
   * @param {Roll[]} rolls
   * @param {string} none
   * @param {(roll: Roll) => [string, number]} tell its words, and what it changed
   */
  #moments(title, rolls, none, tell) {
    const rows = rolls.map((roll) => {
      const [text, value] = tell(roll);
      return h(
        "button",
        { class: "plain small", onclick: () => this.goTo(roll.number - 1, true) },
        h("span", { class: "quiet" }, roll.number),
        h("span", { class: `ludo-seat-${this.scene.layout.seats[roll.player]}` }, dice(roll.roll)),
        h("span", { class: "text" }, text),
        h("strong", { class: value < 0 ? "bad" : "good" }, change(value, this.reviewed.scoring)),
      );
    });
    return h("div", {}, h("h3", {}, title), rows.length ? rows : h("p", { class: "quiet" }, none));
  }
}

/**
 * @param {string} title
 * @param {Element} aside
 */
function heading(title, aside) {
  return h("div", { class: "row spread" }, h("h3", {}, title), aside);
}

function legend() {
  const keys = Object.entries(CAUSES).map(([cause, label]) => {
    const line = svg("polyline", { class: cause, points: "0,4 24,4" });
    return h("span", {}, svg("svg", { width: 24, height: 8 }, line), ` ${label}`);
  });
  return h("div", { class: "row small quiet" }, keys);
}
