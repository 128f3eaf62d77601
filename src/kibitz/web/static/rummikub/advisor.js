// The advice on a position, for a game and for the solver: each move to look at and step through.

import { button, fill, h } from "../lib/dom.js";
import { assumptions, editAssumptions } from "./assumptions.js";
import { actionRow } from "./controls.js";
import { EMPTY } from "./layout.js";
import { TileTask } from "./notes.js";
import { counted, drawTiles, prose, written } from "./tiles.js";
import { Walk } from "./walk.js";
import { advised, odds, percent, signed, summary, winning } from "./words.js";

/** @import {Solution} from "./frames.js" */
/** @import {Layout, Position} from "./layout.js" */
/** @typedef {import("../lib/api.js").Answer<"POST", "/rummikub/advise">} Advice */
/** @typedef {Advice["moves"][number]} Advised */

/**
 * @typedef {object} Question
 * @property {Position} position
 * @property {{tiles: number, opened: boolean}[]} others in turn order
 * @property {number} passes
 * @property {string} [guess] what was taken for granted about the others
 * @property {string | null} [against] the kind of opponent, where the game knows it
 * @property {string[][]} [move] the table as the player's own move leaves it, to be judged
 */

const PATIENCE = 1000; // milliseconds

export class Advisor {
  /** @type {Question | null} */
  #question = null;
  /** @type {Advice | null} */
  #advice = null;
  /** @type {Solution | null} */
  chosen = null;
  #askedForMost = false; // advice that comes later must not take its place
  #like = EMPTY;
  #advising;
  #solving;
  #walk;
  #changed;
  #surface;
  #choices = h("div", { class: "rk-choices", role: "group", "aria-label": "Moves" });
  #assumed = h("div", { class: "rk-assumed small quiet" });
  #hope = h("div", { class: "rk-hope" });
  #most = button("", () => this.#askForMost(), { key: "Most" });

  /**
   * @param {AbortSignal} leaving
   * @param {() => unknown} changed is to draw the page again, and with it this
   * @param {import("./surface.js").Surface} surface
   */
  constructor(leaving, changed, surface) {
    this.#advising = new TileTask(leaving);
    this.#solving = new TileTask(leaving);
    this.#changed = changed;
    this.#surface = surface;
    const walk = new Walk(surface, () => this.#drawChoices());
    this.#walk = walk;
    /** For the dock. Its last row is of a fixed height, so the buttons there never move. */
    this.element = h(
      "div",
      { class: "rk-advisor", hidden: true },
      [this.#advising.element, this.#solving.element, walk.caption, this.#hope],
      [this.#assumed, this.#choices],
      actionRow(this.#most, walk.back, walk.forward),
    );
    /** For beside the table: every move with its reason, and the steps. */
    this.side = h("div", { class: "stack", hidden: true });
  }

  get isOpen() {
    return this.#question !== null;
  }

  /** How the chosen move leaves the tiles. Null if it is to draw. */
  get result() {
    return this.chosen?.steps?.length ? this.#walk.result : null;
  }

  /**
   * @param {Question} question
   * @param {Layout} like how the player has laid out the tiles
   */
  async advise(question, like) {
    this.#open(question, like);
    const { position, others, passes, move } = question;
    const { goal, ...options } = assumptions;
    const propose = move ? [move] : [];
    const asked = { ...position, others, passes, ...options, against: this.#against, propose };
    // While the advice takes long, as on the first run, the most that can be played stands in.
    const timer = setTimeout(() => {
      if (this.#question === question && !this.#askedForMost && !move) this.#showMost();
    }, PATIENCE);
    const advice = await this.#advising.ask("POST", "/rummikub/advise", asked);
    clearTimeout(timer);
    if (!advice) return;
    this.#advice = advice;
    if (this.#askedForMost || this.#walk.underWay) this.#changed();
    else this.#choose(advice.moves.find((move) => move.proposed) ?? advice.moves[0]);
  }

  /**
   * Show the most that can be played, and no advice.
   * @param {Question} question
   * @param {Layout} like
   */
  showMost(question, like) {
    this.#open(question, like);
    return this.#showMost();
  }

  close() {
    this.#question = this.#advice = this.chosen = null;
    this.#askedForMost = false;
    this.#advising.cancel();
    this.#solving.cancel();
    this.#walk.end();
    fill(this.#hope);
  }

  /** With a move chosen, this draws the surface too. */
  draw() {
    const advice = this.#advice;
    this.element.hidden = !this.isOpen;
    this.side.hidden = !advice && !this.chosen?.steps?.length;
    this.#most.textContent = written(assumptions.goal === "tiles" ? "Most tiles" : "Most points");
    this.#walk.draw();
    this.#drawChoices();
    const rows = advice?.moves.map((move, at) =>
      this.#choice(move, at, advised(move, `${at + 1}.`)),
    );
    fill(
      this.side,
      advice && [
        h("h2", {}, "Advice"),
        h("div", { class: "rk-moves" }, rows),
        h("p", { class: "quiet small" }, written(advice.summary), " ± is one standard error."),
      ],
      Boolean(this.chosen?.steps?.length) && [h("h2", {}, "Steps"), this.#walk.list],
    );
  }

  /**
   * @param {Question} question
   * @param {Layout} like
   */
  #open(question, like) {
    this.close();
    this.#question = question;
    this.#like = like;
    this.#changed();
  }

  get #against() {
    return assumptions.against || this.#question?.against || "casual";
  }

  #askAgain() {
    if (this.#question) this.advise(this.#question, this.#like);
  }

  #askForMost() {
    this.#askedForMost = true;
    return this.#showMost();
  }

  async #showMost() {
    if (!this.#question) return;
    const asked = { ...this.#question.position, goal: assumptions.goal };
    const solution = await this.#solving.ask("POST", "/rummikub/solve", asked);
    if (solution) this.#choose(solution);
  }

  /** @param {Solution | Advised} move */
  #choose(move) {
    this.chosen = move;
    const headline = () => ("reason" in move ? this.#weighed(move) : this.#unweighed(move));
    this.#walk.begin(move, this.#like, headline);
    this.#solving.cancel();
    fill(this.#hope);
    const listed = document.activeElement?.closest(".rk-choices, .rk-moves");
    this.#changed();
    this.#surface.reveal();
    if (!listed) this.#walk.forward.focus({ preventScroll: true });
    if (!move.steps?.length) this.#showHope();
  }

  /** @param {Advised} move */
  #weighed(move) {
    const [best, ...others] = this.#advice?.moves ?? [];
    const close = move === best ? others.some((other) => other.tied) : move.tied;
    const element = advised(move, move.proposed ? "Your move:" : undefined);
    const verdict = close
      ? `Too close to call against ${move === best ? "the moves marked ≈" : "the first move"}.`
      : move !== best
        ? `The first move is better: ${this.#worth(best)}, against ${this.#worth(move)}.`
        : move.proposed && "It is the best of these moves.";
    if (verdict) element.append(h("span", { class: "small quiet" }, verdict));
    return element;
  }

  /** @param {Solution} solution */
  #unweighed(solution) {
    const same = this.#advice?.moves.find(({ rack }) => String(rack) === String(solution.rack));
    const none = solution.proven ? "nothing can be played" : "no play was found in time";
    const what = solution.steps?.length ? summary(solution) : `Draw: ${none}`;
    return h(
      "span",
      { class: "rk-advised" },
      h("span", { class: "small quiet" }, "The most you can play"),
      h("strong", {}, `${what}.`),
      same && h("span", { class: "rk-odds" }, odds(same)),
      solution.gave_up && h("span", { class: "small" }, "A better move may exist."),
    );
  }

  /** For a rack that cannot play, the tiles that would let it. */
  async #showHope() {
    if (!this.#question) return;
    const hope = await this.#solving.ask("POST", "/rummikub/wanted", this.#question.position);
    if (!hope?.wanted.length) return;
    const chance = `These would let you play (${percent(hope.chance)} of unseen tiles):`;
    const tiles = drawTiles(hope.wanted.map(({ tile }) => tile));
    fill(this.#hope, h("span", { class: "quiet small" }, written(chance)), tiles);
  }

  #drawChoices() {
    const advice = this.#advice;
    const chips = advice?.moves.map((move, index) => {
      const worth = h("b", {}, move.tied && "≈ ", this.#worth(move));
      return this.#choice(move, index, [h("span", {}, brief(move)), worth]);
    });
    const change = () => editAssumptions(() => this.#askAgain());
    const assumed = `Good play for the ${assumptions.aim}, against ${this.#against} players…`;
    // While steps are followed, the table needs the room.
    this.#choices.hidden = this.#assumed.hidden = this.#walk.underWay;
    fill(this.#choices, chips);
    fill(
      this.#assumed,
      [this.#question?.guess, ...(advice?.notes ?? [])].map(
        (note) => note && h("p", {}, prose(note)),
      ),
      button(assumed, change, { class: "plain", key: "Assumptions" }),
    );
  }

  /**
   * @param {Advised} move
   * @param {number} key
   * @param {import("../lib/dom.js").Child} face
   */
  #choice(move, key, face) {
    const onclick = () => this.#choose(move);
    return h("button", { key, onclick, "aria-pressed": move === this.chosen }, face);
  }

  /** @param {Advised} move by what the advice aims at */
  #worth(move) {
    return this.#advice?.aim === "score" ? signed(Math.round(move.score)) : winning(move);
  }
}

/** @param {Advised} move */
function brief({ proposed, steps, rack, played, title }) {
  if (proposed) return "Yours";
  if (!steps?.length || !rack.length) return title;
  return played.length === 1 ? prose(played[0]) : counted(played.length, "tile");
}
