// A match of Ludo: the board, the dice, the moves on offer, and how fast the game runs.

import { button, capital, fill, h, select } from "../lib/dom.js";
import { address, recall, remember, shortcuts } from "../lib/page.js";
import { Task } from "../lib/task.js";
import { Board } from "./board.js";
import { moveButtons, moveKeys, sourceNote } from "./moves.js";
import { Picker } from "./picker.js";
import { badge, dice, dicePicker } from "./pieces.js";
import { Review } from "./review.js";
import { Risks } from "./risks.js";
import { colourNames, moveText, ORDINALS, positionQuery } from "./words.js";

/** @import {Turn} from "./types.js" */
/** @typedef {import("../lib/match.js").Match<Turn>} Match */

/** @type {Record<string, {label: string, delay: number, forced?: boolean, skip?: boolean}>} */
const PACES = {
  manual: { label: "Roll by hand", delay: 800 },
  brisk: { label: "Auto-play forced", delay: 520, forced: true },
  skip: { label: "Skip to choices", delay: 120, skip: true },
};

export class Game {
  #prefer = { pace: "brisk", advice: false, risk: false, ...recall("ludo.game", {}) };
  #standings = h("div", { class: "ludo-standings row small" });
  #turn = h("div", { class: "ludo-turn" });
  #prompt = h("span", { tabindex: -1, "data-next": true });
  #tools = h("div", { class: "ludo-tools" });
  #offers = h("div", { class: "ludo-offers" });
  #link = h("a", { class: "small" }, "Analyse this position");
  #myTurn = false;
  #skipping = false; // until the next real choice
  #ply = -1; // of the position on the board
  #arrival = Promise.resolve();
  /** @type {number[]} the dice as the page shows them; 0 while in the cup, none while figures move */
  #roll = [];
  /** @type {Review | null} */
  #review = null;

  /** @param {import("../lib/match.js").Table} table */
  constructor(table) {
    const { leaving, match } = table;
    this.table = table;
    this.undo = match.board.real_dice.length > 0;
    // "New game" and "Play from here" go on with the dice that this game has.
    if (match.people.includes(true)) remember("ludo.realDice", this.undo);
    this.board = new Board(match.board);
    this.board.showNames(match.names.map(capital), match.mover);
    this.picker = new Picker(this.board, (move) => this.#play(move.move));
    this.risks = new Risks(this.board, leaving);
    this.adviceTask = new Task(leaving);
    this.element = h("div", { class: "ludo-stage" }, this.board.element);
    const parts = [this.#standings, this.#turn, this.#tools, this.#offers, this.adviceTask.element];
    this.side = h("div", { class: "stack" }, parts, this.risks.element, h("p", {}, this.#link));
    this.board.element.addEventListener("click", () => this.#throw());
    shortcuts(leaving, {
      ...moveKeys(this.#offers),
      a: () => this.#toggle("advice"),
      r: () => this.#toggle("risk"),
      d: () => this.#throw(),
      s: () => this.#skip(),
      Escape: () => this.picker.reset(),
    });
    this.#drawTools();
  }

  /**
   * @param {Match} match
   * @param {boolean} myTurn
   */
  async draw(match, myTurn) {
    if (!match.ended) this.#review = null; // its last move was taken back
    const turn = match.board;
    const fresh = turn !== this.board.scene || this.#ply < 0;
    if (fresh) {
      const walk = match.ply === this.#ply + 1 && this.#ply >= 0 ? turn.last : null;
      this.#ply = match.ply;
      this.#withdrawOffers();
      this.#prompt.textContent = walk ? moveText(walk.move) : "";
      this.#review?.mark(match.ply);
      this.#arrival = this.board.show(turn, walk);
    }
    await this.#arrival;
    if (match !== this.table.match) return;
    this.#myTurn = myTurn;
    if (!this.table.live || (myTurn && !match.forced)) this.#skipping = false;
    const inCup = myTurn && this.#pace === PACES.manual && !this.#skipping;
    this.board.showNames(match.names.map(capital), match.mover);
    this.#drawStandings();
    this.#showRisks();
    const known = turn.mover === null ? turn.last : this.#review?.rollAfter(match.ply);
    const roll = inCup ? null : (turn.roll ?? known?.roll);
    this.#showRoll(roll ?? Array(turn.layout.dice).fill(0));
  }

  pace() {
    return this.#skipping ? PACES.skip : this.#pace;
  }

  /**
   * @param {import("./review.js").Reviewed} reviewed
   * @param {Match} match
   */
  review(reviewed, match) {
    this.#review = new Review(reviewed, match, (ply, explain) => {
      if (explain && !this.#prefer.advice) this.#toggle("advice");
      if (explain) this.table.lookAt(ply);
      else this.table.goTo(ply);
    });
    this.#review.mark(this.table.match.ply);
    this.#drawTools();
    if (this.#roll.length) this.#drawTurn();
    return this.#review.element;
  }

  get #pace() {
    return PACES[this.#prefer.pace] ?? PACES.brisk;
  }

  /** @returns {Turn} */
  get #now() {
    return this.table.match.board;
  }

  /** The legal moves of the dice that are showing. */
  get #moves() {
    const roll = String(this.#roll.toSorted());
    return this.#now.moves.filter((move) => String(move.roll.toSorted()) === roll);
  }

  /** Whether the game stands still until a person acts. */
  get #waiting() {
    const { forced, skip } = this.pace();
    return this.#myTurn && !(this.table.match.forced && (forced || skip));
  }

  /** @param {string} move */
  #play(move) {
    if (this.#waiting) this.table.play(`${this.#roll}: ${move}`);
  }

  #throw() {
    const { roll } = this.#now;
    if (this.#myTurn && roll && !this.#roll[0]) this.#showRoll(roll);
  }

  #skip() {
    if (!this.table.live || this.#skipping || (this.#myTurn && !this.table.match.forced)) {
      return this.#throw();
    }
    this.#skipping = true;
    this.table.refresh();
  }

  /** @param {"advice" | "risk"} tool */
  #toggle(tool) {
    this.#prefer[tool] = !this.#prefer[tool];
    remember("ludo.game", this.#prefer);
    this.#drawTools();
    if (tool === "risk") this.#showRisks();
    else this.#drawOffers();
  }

  #showRisks() {
    this.risks.show(this.#prefer.risk, this.table.match.seat);
  }

  /** @param {number[]} roll */
  #showRoll(roll) {
    const { mover, last } = this.#now;
    this.#roll = roll;
    this.board.showDice(mover ?? last?.player ?? 0, roll, mover !== null && roll[0] > 0);
    this.#drawTurn();
    this.#drawOffers();
    this.#drawLink();
  }

  /** Who plays with whom, or who has taken which place. */
  #drawStandings() {
    const { options, finished, mover, layout } = this.#now;
    const who = (/** @type {number} */ player) =>
      badge(layout.seats[player], capital(this.table.match.names[player]));
    const last = [...layout.seats.keys()].filter((p) => mover === null && !finished.includes(p));
    const places = [...finished, ...last].map((player, rank) =>
      h("span", {}, h("strong", {}, `${ORDINALS[rank]} `), who(player)),
    );
    const pair = (/** @type {number} */ player) =>
      h("span", {}, who(player), " + ", who(player + 2));
    const against = h("span", { class: "quiet" }, "against");
    fill(
      this.#standings,
      options.scoring === "places" && places,
      options.teams === true && [pair(0), against, pair(1)],
    );
  }

  #drawTurn() {
    const { mover, layout } = this.#now;
    const { live, match } = this.table;
    const moves = this.#moves;
    const main = { class: "primary", key: "action" };
    let prompt = mover === null ? "The game is over" : `${colourNames(layout)[mover]} rolled`;
    let action = null;
    if (mover !== null && !this.#roll.every(Boolean)) {
      prompt = this.#waiting && !this.#now.roll ? "What did you throw?" : "Ready to roll";
      if (this.#waiting && this.#now.roll) action = button("Roll", () => this.#throw(), main);
    } else if (mover !== null && !moves[0].steps.length) {
      prompt = `${colourNames(layout)[mover]} cannot move`;
      if (this.#waiting) action = button("Pass", () => this.#play(moves[0].move), main);
    } else if (this.#waiting) prompt = "Choose a move";
    if (live && !this.#waiting && !this.table.paused) {
      const title = "Jump to the next real choice (S)";
      action = button("Skip ahead", () => this.#skip(), { key: "action", title });
    } else if (!live && match.ended && this.#review) {
      action = button("Review ↓", () => this.table.lookAtReview());
    }
    this.#prompt.textContent = prompt;
    const thrower = layout.seats[mover ?? this.#now.last?.player ?? 0];
    fill(
      this.#turn,
      h("span", { class: `ludo-seat-${thrower}` }, dice(this.#roll)),
      this.#prompt,
      action,
    );
  }

  #withdrawOffers() {
    this.#myTurn = false;
    this.#roll = [];
    this.adviceTask.cancel();
    this.picker.offer(0, []);
    this.#fillOffers();
  }

  async #drawOffers() {
    const { rules, figures, mover, streak } = this.#now;
    const moves = this.#moves.filter(({ steps }) => steps.length);
    const shown = this.#waiting || !this.table.live ? moves : [];
    const onpick = this.#waiting
      ? (/** @type {{move: string}} */ { move }) => this.#play(move)
      : null;
    const played = this.#review?.rollAfter(this.#ply)?.move;
    this.picker.offer(mover ?? 0, onpick ? moves : []);
    if (!onpick) this.board.offer(mover ?? 0, moves.length === 1 ? moves[0].steps : []);
    this.#fillOffers(moveButtons(this.board, shown, onpick, played));
    this.adviceTask.cancel();
    if (!this.#prefer.advice || !shown.length) return;
    const question = { rules, figures, mover: mover ?? 0, streak, roll: this.#roll };
    const advice = await this.adviceTask.ask("POST", "/ludo/advise", question);
    if (!advice) return;
    this.#fillOffers(
      moveButtons(this.board, advice.moves, onpick, played),
      sourceNote(advice, this.#now),
    );
    this.board.trace(mover ?? 0, advice.moves[0].steps);
  }

  /** @param {Element[]} offers */
  #fillOffers(...offers) {
    const { moves, people } = this.table.match;
    const ownDice = this.#waiting && !this.#now.roll;
    fill(
      this.#offers,
      h("span", { tabindex: -1, "data-next": true }), // keeps the keyboard's place between turns
      ownDice && dicePicker(this.#roll, (roll) => this.#showRoll(roll)),
      offers,
      this.undo &&
        this.#waiting &&
        moves.some(({ seat }) => people[seat]) &&
        button("Take back the last throw", () => this.table.undo(), { class: "plain small" }),
    );
  }

  #drawTools() {
    /** @type {(tool: "advice" | "risk", title: string) => HTMLElement} */
    const toggle = (tool, title) =>
      button(capital(tool), () => this.#toggle(tool), {
        title,
        "aria-pressed": this.#prefer[tool],
      });
    /** @type {[string, string][]} */
    const paces = Object.entries(PACES).map(([name, { label }]) => [name, label]);
    const setPace = (/** @type {string} */ pace) => {
      this.#prefer.pace = pace;
      remember("ludo.game", this.#prefer);
      this.table.refresh();
    };
    fill(
      this.#tools,
      toggle("advice", "Rank the moves, and say why (A)"),
      toggle("risk", "Show each figure's chance of being captured (R)"),
      !this.table.match.ended &&
        select(paces, this.#prefer.pace, setPace, { key: "pace", "aria-label": "Pace" }),
    );
  }

  #drawLink() {
    this.#link.href = address("ludo/analyse", {
      ...positionQuery(this.#now),
      roll: this.#roll.every(Boolean) ? this.#roll.join(" ") : "",
    });
  }
}
