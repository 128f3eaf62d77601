// Following a real game. The browser keeps a log; the server works out from it whose turn it is,
// what each opponent holds, and the score.

import { button, checkbox, field, fill, h } from "../lib/dom.js";
import { sheet } from "./controls.js";
import { NEW_ROUND } from "./entry.js";
import { gained } from "./layout.js";
import { TileTask } from "./notes.js";
import { drawPad } from "./pad.js";
import { drawReview } from "./review.js";
import { seatingForm } from "./seating.js";
import { counted, written } from "./tiles.js";

/** @import {Schema} from "../lib/api.js" */
/** @import {Entry, LogEntry} from "./entry.js" */

export class Following {
  /** @type {Schema<"FollowedJson"> | null} */
  state = null;
  #asked = "";
  #entry;
  #change;
  #adjust;
  #leaving;
  #reviewing;
  task;
  strip = h("div", { class: "rk-strip", role: "group", "aria-label": "Players" });
  panel = h("div", { class: "stack" });
  review = h("div", { class: "panel stack review", hidden: true });

  /**
   * @param {AbortSignal} leaving
   * @param {Entry} entry
   * @param {(change: () => unknown) => unknown} change makes a change to the entry, and shows it
   * @param {(change: () => unknown) => unknown} adjust likewise, but renews any advice on show
   */
  constructor(leaving, entry, change, adjust) {
    this.#adjust = adjust;
    this.task = new TileTask(leaving);
    this.#reviewing = new TileTask(leaving);
    this.#leaving = leaving;
    this.#entry = entry;
    this.#change = change;
  }

  /** The position as it was last logged. */
  get #logged() {
    return this.#entry.now.log.at(-1);
  }

  /** For each tile on the table, whether it has come since then. */
  get news() {
    const { table } = this.#entry.position;
    return gained(this.#logged?.table ?? table, table);
  }

  /**
   * The log with the present position added.
   * @param {LogEntry["kind"]} kind
   * @param {Partial<LogEntry>} [details]
   */
  #with(kind, details = {}) {
    const { rack, table, opened } = this.#entry.position;
    const added = { kind, rack, table, opened, ...details };
    const known = JSON.stringify(added) === JSON.stringify(this.#logged) && kind === "advice";
    return [...this.#entry.now.log, ...(known ? [] : [added])];
  }

  get hasNews() {
    return this.news.flat().includes(true);
  }

  /** It is the user's turn: what is then known of the others, unless the entry changes first. */
  async catchUp() {
    const entry = this.#entry;
    entry.amend({ log: this.#with("advice"), cursor: this.#tableCursor });
    await this.update();
    if (!this.state || !this.#asked) return null;
    const { others, passes, guess } = this.state;
    return { others, passes, guess };
  }

  /** @param {import("./layout.js").Layout | null} layout as the user's move leaves it; null draws */
  accept(layout) {
    const entry = this.#entry;
    this.#change(() => {
      if (!layout) return this.#beginDraw();
      entry.change({ layout, opened: true });
      entry.amend({ log: this.#with("turn") });
    });
  }

  /** End the turn of whoever is to play, with what has been entered since it began. */
  async endTurn() {
    const entry = this.#entry;
    await this.update();
    const mine = this.state?.mover === 0;
    if (mine && !this.hasNews) return this.accept(null);
    const opened = entry.now.opened || (mine && this.#rackGrowth < 0);
    const [log, cursor] = [this.#with("turn"), this.#tableCursor];
    if (await this.#allows(log)) this.#change(() => entry.change({ log, opened, cursor }));
  }

  /** The user's draw ends once its tile has been tapped, typed or photographed. */
  noticeDraw() {
    const known = this.#rackGrowth > 0 || this.state?.pool === 0;
    if (this.#entry.now.cursor !== "drawn" || !known) return;
    const table = this.#logged?.table; // what has been laid since belongs to the others' turns
    this.#entry.amend({ log: this.#with("turn", { table }), cursor: "new" });
  }

  #beginDraw() {
    const log = this.#rackGrowth > 0 ? this.#entry.now.log : this.#with("advice");
    this.#entry.change({ cursor: "drawn", log });
    this.noticeDraw();
  }

  get #rackGrowth() {
    const { rack } = this.#entry.position;
    return rack.length - (this.#logged?.rack ?? rack).length;
  }

  /**
   * For what the others lay. Whoever enters it by photo needs no keypad.
   * @returns {"none" | "new"}
   */
  get #tableCursor() {
    return this.#entry.now.cursor === "none" ? "none" : "new";
  }

  /** Bring the state up to date with the log. True if there was anything to ask. */
  async update() {
    const question = this.#question(this.#entry.now.log);
    if (JSON.stringify(question) === this.#asked) return false;
    this.#asked = "";
    const state = await this.task.ask("POST", "/rummikub/follow", question);
    if (state || this.task.error) this.state = state;
    if (state) this.#asked = JSON.stringify(question);
    return true;
  }

  /**
   * Whether the server agrees to a log's last entry. If not, the task says why.
   * @param {LogEntry[]} log
   */
  async #allows(log, task = this.task) {
    const question = { ...this.#question(log), strict: true };
    return Boolean(await task.ask("POST", "/rummikub/follow", question));
  }

  /** @param {number} [points] on the user's rack */
  draw(points) {
    const { opened, players, log, lastLog, rounds } = this.#entry.now;
    const state = this.state;
    const current = (/** @type {number} */ seat) => (state?.mover === seat ? "true" : null);
    const mine = checkbox("I have opened", opened, (opened) =>
      this.#adjust(() => this.#entry.change({ opened })),
    );
    const others = players.slice(1).map((name, index) => {
      const other = state?.others[index];
      const size = other && counted(other.tiles, "tile");
      const holds = other && (other.opened ? [size] : [`${size}, `, "not open"]);
      const props = { key: index, "aria-current": current(index + 1) };
      const face = [h("strong", {}, name), holds?.map((text) => h("span", {}, text))];
      return h("button", { ...props, onclick: () => this.#editPlayers() }, face);
    });
    fill(this.strip, h("div", { "aria-current": current(0) }, mine), others);
    const mover = this.strip.querySelector("[aria-current]");
    if (mover instanceof HTMLElement) this.strip.scrollLeft = mover.offsetLeft;
    const forget = () =>
      confirm("Clear the score pad?") && this.#change(() => this.#entry.change({ rounds: [] }));
    const turns = [log, lastLog].find((each) => each.some(({ kind }) => kind === "turn"));
    fill(
      this.panel,
      state && rounds.length > 0 && drawPad(state.pad),
      h(
        "div",
        { class: "row" },
        button("Players", () => this.#editPlayers()),
        button("Score the round", () => this.scoreRound(points)),
        button("Review", () => turns && this.#showReview(turns), { disabled: !turns }),
        rounds.length > 0 && button("New match", forget),
      ),
    );
  }

  /** @param {number} [mine] the points on the user's rack */
  scoreRound(mine) {
    const task = new TileTask(this.#leaving);
    const { players, rounds } = this.#entry.now;
    const inputs = players.map((_, seat) => {
      const out = seat > 0 && this.state?.others[seat - 1].tiles === 0;
      const value = seat ? (out ? 0 : "") : mine;
      return h("input", { type: "number", min: 0, required: true, value });
    });
    const onsubmit = async (/** @type {Event} */ event) => {
      event.preventDefault();
      const points = inputs.map((input) => input.valueAsNumber);
      const lastLog = this.#with("score", { points });
      if (!(await this.#allows(lastLog, task)) || !dialog.open) return;
      dialog.close();
      this.#change(() =>
        this.#entry.change({ ...NEW_ROUND, lastLog, rounds: [...rounds, points] }),
      );
      this.panel.scrollIntoView({ block: "center" });
    };
    const form = h(
      "form",
      { class: "stack", onsubmit },
      h("p", {}, "The points left on each rack: 0 for whoever went out."),
      h(
        "div",
        { class: "rk-pair" },
        inputs.map((input, seat) => field(players[seat], input)),
      ),
      task.element,
      h("button", { class: "primary" }, "Score, and start the next round"),
    );
    const dialog = sheet("End of the round", form);
  }

  #editPlayers() {
    const [entry, state] = [this.#entry, this.state];
    const task = new TileTask(this.#leaving);
    // Whoever joins a game under way is likely to find the others open, as the advice assumes.
    const joined = !entry.now.log.length && entry.position.table.length > 0;
    const seating = {
      players: entry.now.players,
      others: (state?.others ?? []).map((each) => ({ ...each, opened: each.opened || joined })),
      mover: state?.mover,
    };
    const form = seatingForm(seating, task.element, async ({ players, others, mover }) => {
      // With more players or fewer, the turns and the scores so far no longer fit.
      const resized = players.length !== seating.players.length;
      const guessed = others.map((_, at) => state?.others[at] ?? state?.others[0]);
      const same = JSON.stringify(others) === JSON.stringify(guessed) && mover === state?.mover;
      const kept = entry.now.log.length;
      const whole = same ? entry.now.log : this.#with("seats", { others, mover });
      const log = resized ? whole.slice(kept) : whole;
      const question = { ...this.#question(log), players, rounds: [], strict: !same };
      if (!(await task.ask("POST", "/rummikub/follow", question))) return;
      if (resized && entry.now.rounds.length && !confirm("Start a new score pad?")) return;
      dialog.close();
      const cleared = resized && { rounds: [], lastLog: [] };
      this.#adjust(() => entry.change({ players, log, ...cleared }));
    });
    const dialog = sheet("Players", form);
  }

  /** @param {LogEntry[]} log */
  async #showReview(log) {
    const names = this.#entry.now.players;
    const close = button("Close", () => {
      this.#reviewing.cancel();
      this.review.hidden = true;
    });
    const head = h("div", { class: "row spread" }, h("h2", {}, "Review"), close);
    this.review.hidden = false;
    fill(this.review, head, this.#reviewing.element);
    this.review.scrollIntoView({ block: "center" });
    const question = { ...this.#question(log), rounds: [] };
    const review = await this.#reviewing.ask("POST", "/rummikub/follow/review", question);
    if (!review) return;
    const known = written("Only your own tiles are known, so only your turns are judged.");
    const note = h("p", { class: "quiet small" }, known);
    fill(this.review, head, drawReview(review, names, [0]), note);
    this.review.scrollIntoView({ block: "start" });
  }

  /** @param {LogEntry[]} log */
  #question(log) {
    const { players, rounds } = this.#entry.now;
    return { players, rules: this.#entry.position.rules, rounds, log };
  }
}
