// The board of a game: a person's turn, with the server judging it as it takes shape.

import { button, capital, field, fill, h } from "../lib/dom.js";
import { outcome } from "../lib/match.js";
import { shortcuts } from "../lib/page.js";
import { Advisor } from "./advisor.js";
import { actionRow } from "./controls.js";
import { claim, ids, names, ordered } from "./layout.js";
import { brokenNote, problemsOf, TileTask, warning } from "./notes.js";
import { drawPlayers, drawScores } from "./players.js";
import { drawReview } from "./review.js";
import { Rounds } from "./rounds.js";
import { Surface } from "./surface.js";
import { counted, notationPicker, prose, written } from "./tiles.js";
import { Turn } from "./turn.js";

/** @import {Answer} from "../lib/api.js" */
/** @import {Match} from "./players.js" */
/** @typedef {Answer<"POST", "/rummikub/turn">} Verdict */
/** @typedef {Answer<"POST", "/rummikub/hint">} Hint */

const HINTS = ["Hint", "Which?", "How?"]; // what the next press asks
const HELP = "Drag tiles, or tap some and then the + where they go. ⋮ chooses a whole row.";
const KEYS =
  "Arrows and Space choose tiles. N lays them as a new meld, S splits a meld, A sets them aside, " +
  "R returns them to the rack. U undo, V advice, H hint, D draw, E end turn.";

export class Game {
  #table;
  /** @type {Match} */
  #match;
  #turn;
  #myTurn = false;
  #covered = false;
  /** @type {Verdict | null} */
  #verdict = null;
  /** @type {Hint | null} */
  #hint = null;
  #advisor;
  #rounds;
  #judging;
  #hinting;
  #surface;
  #players = h("ul", { class: "rk-players", "aria-label": "Players" });
  #scores = h("div", { class: "panel", hidden: true });
  #note = h("div", { class: "rk-note", role: "status" });
  #actions = actionRow();
  #help = h("div", { class: "stack quiet small" });
  #drawReview = () => {};

  /** @param {import("../lib/match.js").Table} table */
  constructor(table) {
    this.#table = table;
    this.#match = table.match;
    this.#turn = new Turn(table.match);
    this.#covered = this.#isShared();
    this.#judging = new TileTask(table.leaving);
    this.#hinting = new TileTask(table.leaving);
    this.#surface = new Surface({ edit: (layout) => this.#change(() => this.#turn.edit(layout)) });
    this.#advisor = new Advisor(table.leaving, () => this.#draw(), this.#surface);
    this.#rounds = new Rounds(table.leaving);
    this.#surface.dock(
      [this.#judging.element, this.#hinting.element],
      [this.#note, this.#advisor.element, this.#actions],
    );
    const screen = h("div", { class: "rk-screen" }, this.#players, this.#surface.element);
    this.element = h("div", { class: "stack rk-game" }, this.#scores, screen, this.#rounds.element);
    this.side = h(
      "div",
      { class: "stack rk-side" },
      this.#advisor.side,
      field(
        "Play with",
        notationPicker(() => {
          this.#draw();
          this.#drawHelp();
          this.#drawReview();
        }),
      ),
      this.#help,
    );
    this.#drawHelp();
    const press = (/** @type {string} */ key) => () =>
      /** @type {HTMLElement | null} */ (this.#actions.querySelector(`[data-key=${key}]`))?.click();
    const keys = { u: "Undo", v: "Advice", h: "Hint", d: "Draw", e: "End" };
    const presses = Object.entries(keys).map(([key, name]) => [key, press(name)]);
    shortcuts(table.leaving, { ...this.#surface.keys, ...Object.fromEntries(presses) });
  }

  /**
   * @param {import("./review.js").Review} review
   * @param {Match} match
   */
  review(review, { names, people }) {
    const element = h("div");
    const seats = [...people.keys()].filter((seat) => people[seat]);
    const lookAt = (/** @type {number} */ ply) => this.#table.lookAt(ply);
    this.#drawReview = () => fill(element, drawReview(review, names, seats, lookAt));
    this.#drawReview();
    return element;
  }

  pace() {
    return { delay: 800 };
  }

  /**
   * @param {Match} match
   * @param {boolean} myTurn
   */
  draw(match, myTurn) {
    const old = this.#match;
    this.#match = match;
    this.#myTurn = myTurn;
    if (match.seat !== old.seat) this.#covered = this.#isShared();
    if (match.revision !== old.revision || match.ply !== old.ply || match.ended !== old.ended) {
      // Coming back from a look at the past, the turn is taken up where it was left.
      const goesOn = match.seat === old.seat && !(this.#table.live && old.ply < old.moves.length);
      this.#turn = new Turn(match, goesOn ? this.#turn.layout : undefined);
      this.#hint = null;
    }
    this.#rounds.draw(match);
    this.#change(() => {});
  }

  #drawHelp() {
    const keys = h("details", {}, h("summary", {}, "Keys"), written(KEYS));
    fill(this.#help, h("p", {}, written(HELP)), keys);
  }

  /** Whether several people share this screen, and must not see each other's racks. */
  #isShared() {
    return this.#match.people.filter(Boolean).length > 1;
  }

  /** @param {() => unknown} change to the turn */
  #change(change) {
    change();
    this.#advisor.close();
    if (!this.#turn.changed) this.#verdict = null;
    this.#hinting.cancel();
    this.#judging.cancel();
    this.#draw();
    if (this.#myTurn && this.#turn.canUndo) this.#judge();
  }

  /** @returns {Promise<Verdict | null>} */
  async #judge() {
    const turn = this.#turn;
    const question = { ...turn.position, rows: names(turn.layout.table) };
    /** @type {Verdict | null} */
    const verdict = await this.#judging.ask("POST", "/rummikub/turn", question);
    if (!verdict) return null;
    this.#verdict = verdict;
    turn.layout = ordered(
      turn.layout,
      verdict.rows.map((row) => row.tiles),
    );
    this.#draw();
    return verdict;
  }

  async #end() {
    const move = (await this.#judge())?.move;
    if (move) this.#table.play(move);
  }

  /** What the mover knows of the game. */
  get #question() {
    const { seat, board } = this.#match;
    const all = board.rack_sizes.map((tiles, at) => ({ tiles, opened: board.opened[at] }));
    const others = [...all.slice(seat + 1), ...all.slice(0, seat)];
    return { position: this.#turn.position, others, passes: board.passes, against: board.against };
  }

  /** A move that the player has laid out is weighed with the others. */
  async #advise() {
    const turn = this.#turn;
    const legal = turn.changed && (await this.#judge())?.move;
    if (turn !== this.#turn) return;
    const move = legal ? names(turn.layout.table) : undefined;
    this.#advisor.advise({ ...this.#question, move }, turn.layout);
  }

  async #askHint() {
    const grade = (this.#hint?.grade ?? 0) + 1;
    if (grade === HINTS.length) return this.#advisor.showMost(this.#question, this.#turn.layout);
    const question = { ...this.#turn.position, grade };
    this.#hint = (await this.#hinting.ask("POST", "/rummikub/hint", question)) ?? this.#hint;
    this.#draw();
  }

  #draw() {
    const [match, advisor] = [this.#match, this.#advisor];
    const scores = drawScores(match);
    const byKeyboard = this.element.querySelector(":focus-visible");
    this.#scores.hidden = !scores;
    this.#players.hidden = Boolean(scores);
    this.element.classList.toggle("rk-finished", match.ended);
    const toReview = button("Review ↓", () => this.#table.lookAtReview());
    const head = h("div", { class: "row spread" }, h("h2", {}, outcome(match)), toReview);
    fill(this.#scores, scores && [head, scores]);
    fill(this.#players, drawPlayers(match));
    this.#note.hidden = advisor.isOpen || !this.#table.live;
    fill(this.#note, this.#drawNote());
    const live = this.#table.live;
    fill(this.#actions, advisor.isOpen ? this.#adviceActions() : live && this.#turnActions());
    advisor.draw();
    if (!advisor.chosen) this.#surface.draw(this.#scene());
    if (byKeyboard && document.activeElement === document.body) this.#surface.focus();
    if (this.#table.live) this.#turn.keep();
  }

  /** @returns {import("./surface.js").Scene} */
  #scene() {
    const { layout } = this.#turn;
    const { names, seat, ended } = this.#match;
    const whose = names[seat] === "you" ? "Your" : `${capital(names[seat])}’s`;
    const title = `${whose} rack: ${counted(layout.rack.flat().length, "tile")}`;
    const scene = { layout, title, marked: this.#marked() };
    if (this.#covered && !ended) {
      const uncover = () => this.#change(() => (this.#covered = false));
      return {
        ...scene,
        cover: button(`Show ${whose.replace("Your", "your")} rack`, uncover, { class: "primary" }),
      };
    }
    if (!this.#table.live || this.#advisor.isOpen) return scene;
    const problems = problemsOf(layout.table, this.#verdict?.rows ?? []);
    return { ...scene, problems, free: this.#myTurn ? ["rack", "table"] : ["rack"] };
  }

  /** The tiles that a hint names; or what this turn has laid; or else what is new since the last. */
  #marked() {
    const { layout, start, changed } = this.#turn;
    const { drawn, laid } = this.#match.board;
    const dealt = start.rack.flat();
    if (this.#hint?.played) return ids(claim(this.#hint.played, dealt));
    if (changed) return ids(layout.table.flat()).filter((id) => ids(dealt).includes(id));
    const news = laid.map(([meld, place]) => start.table[meld][place]);
    return ids([...news, ...claim(drawn, [...start.rack[0]].reverse())]);
  }

  #drawNote() {
    const { names, mover, board } = this.#match;
    const [verdict, hint] = [this.#verdict, this.#hint];
    if (this.#table.paused) return "The game is waiting.";
    if (!this.#myTurn) return mover !== null && `${capital(names[mover])} is playing…`;
    if (this.#covered) return "Pass the screen on before you show the rack.";
    const advice = hint && h("strong", {}, prose(hint.text), " ");
    if (!this.#turn.changed) {
      const task = board.position.opened ? "play" : `open with melds worth ${board.opening}`;
      return advice ?? `Your turn: ${task}, or ${board.pool ? "draw" : "pass"}.`;
    }
    if (!verdict) return advice ?? "…";
    const worth =
      verdict.opening_worth !== null && `Your melds are worth ${verdict.opening_worth}. `;
    const legal = h("span", { class: "good" }, "✓ ", worth, "You may end your turn.");
    return [advice, brokenNote(verdict.rows) ?? (verdict.fault ? warning(verdict.fault) : legal)];
  }

  #turnActions() {
    const turn = this.#turn;
    const mine = this.#myTurn && !this.#covered;
    const hint = HINTS[this.#hint?.grade ?? 0];
    return [
      button("Undo", () => this.#change(() => turn.undo()), {
        disabled: !turn.canUndo,
        "data-repeats": true,
      }),
      button("Reset", () => this.#change(() => turn.reset()), { disabled: !turn.changed }),
      button("Advice", () => this.#advise(), {
        title: turn.changed ? "Weigh your move against the others" : "What should be played",
        disabled: !mine,
      }),
      button(hint, () => this.#askHint(), {
        key: "Hint",
        title: "A nudge towards the most you can play",
        disabled: !mine || this.#hint?.can_play === false,
      }),
      button(this.#match.board.pool ? "Draw" : "Pass", () => this.#table.play("draw"), {
        key: "Draw",
        class: mine && !turn.changed ? "primary" : null,
        disabled: !mine || turn.changed,
      }),
      button("End turn", () => this.#end(), {
        key: "End",
        class: turn.changed ? "primary" : null,
        disabled: !mine || !turn.changed || Boolean(this.#verdict?.fault),
      }),
    ];
  }

  #adviceActions() {
    const { chosen, result } = this.#advisor;
    const close = button("Close", () => this.#change(() => {}), { key: "Hint" });
    if (chosen && !result) {
      const draw = () => this.#table.play("draw");
      const label = this.#match.board.pool ? "Draw" : "Pass";
      return [close, button(label, draw, { key: "Draw", class: "primary" })];
    }
    const lay = () => result && this.#change(() => this.#turn.edit(result));
    const props = { key: "End", class: "primary", disabled: !result };
    return [close, button("Lay it out for me", lay, props)];
  }
}
