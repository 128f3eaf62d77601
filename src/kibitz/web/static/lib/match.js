// The page of a match, for any game: it keeps the turn going, and the game draws the board.

import { button, capital, fill, h, pause } from "./dom.js";
import { shortcuts } from "./page.js";
import { stepper } from "./stepper.js";
import { Task } from "./task.js";

/**
 * @template [Drawn=any] the game's own board, such as `Schema<"LudoBoard">`
 * @typedef {Omit<import("./api.js").Schema<"MatchJson">, "board"> & {board: Drawn}} Match
 */

/**
 * @typedef {object} Board what a game brings
 * @property {Element} element the board itself
 * @property {Element} [side] its own controls, shown under the status
 * @property {(match: Match, myTurn: boolean) => unknown} draw may be async, to animate
 * @property {() => {delay: number, forced?: boolean, skip?: boolean}} pace the wait before a bot
 *   moves; whether a person's only move is made for them; whether to jump to the next real choice
 * @property {(review: any, match: Match) => Element} review
 * @property {boolean} [undo] whether a move can be taken back
 */

export class Table {
  /** @type {Match} */
  match;
  /** @type {Promise<Match | null> | null} */
  #changing = null;
  #shown = 0; // counts what has been drawn, so that a wait knows when it is out of date
  #status = h("p", { class: "status", role: "status" });
  #list = h("ol", { class: "move-list", "aria-label": "Moves" });
  #controls = h("div", { class: "stack" });
  #review = h("div", { class: "panel stack review", hidden: true });

  /**
   * @param {import("./page.js").Visit} visit
   * @param {import("./page.js").Section} section
   * @param {Match} match
   */
  constructor({ root, leaving }, section, match) {
    this.match = match;
    this.leaving = leaving;
    this.task = new Task(leaving);
    this.reviewTask = new Task(leaving);
    this.board = section.board(this);
    const now = h(
      "div",
      { class: "panel stack" },
      this.#status,
      this.task.element,
      this.board.side,
    );
    const past = h("div", { class: "panel stack" }, this.#list, this.#controls);
    const main = h("div", { class: "stack" }, this.board.element, this.#review);
    fill(root, h("div", { class: "split" }, main, h("div", { class: "stack" }, now, past)));
    shortcuts(leaving, {
      ArrowLeft: () => this.goTo(this.match.ply - 1),
      ArrowRight: () => this.goTo(this.match.ply + 1),
    });
    addEventListener("focus", () => this.#catchUp(), { signal: leaving });
    this.#show(match);
  }

  /** Whether the board shows the present of a game that goes on. */
  get live() {
    return !this.match.ended && this.match.ply === this.match.moves.length;
  }

  /**
   * Make a person's move. False if it was refused.
   * @param {string} move
   */
  play(move) {
    return this.#change("moves", { move });
  }

  /**
   * Let a bot move, or make a person's only move.
   * @param {boolean} skip go on until a person has a real choice
   */
  advance(skip) {
    return this.#change("advance", { skip });
  }

  /**
   * Show the game as it stood after so many moves.
   * @param {number} ply
   */
  async goTo(ply) {
    if (ply < 0 || ply > this.match.moves.length) return;
    this.#shown += 1;
    await this.#load(ply === this.match.moves.length ? "" : `?ply=${ply}`);
  }

  /** Draw again, and take up the board's pace anew. */
  refresh() {
    return this.#show(this.match);
  }

  /** @param {string} query */
  async #load(query) {
    const match = await this.task.ask("GET", `/matches/${this.match.id}${query}`);
    if (match) this.#show(match);
  }

  /** Another tab may have played in the meantime. */
  async #catchUp() {
    if (!this.live || this.#changing) return;
    const shown = this.#shown;
    const match = await new Task(this.leaving).ask("GET", `/matches/${this.match.id}`);
    const current = shown === this.#shown && !this.#changing;
    if (match && current && match.revision !== this.match.revision) this.#show(match);
  }

  /**
   * @param {"moves" | "advance" | "undo" | "end"} action
   * @param {object} body
   */
  async #change(action, body) {
    if (this.#changing) return false;
    const { id, revision } = this.match;
    this.#changing = this.task.ask("POST", `/matches/${id}/${action}`, { revision, ...body });
    const match = await this.#changing;
    this.#changing = null;
    if (match) this.#show(match);
    else if (this.task.error?.status === 409) await this.#load("");
    else if (action === "advance") this.task.element.append(button("Go on", () => this.#load("")));
    return Boolean(match);
  }

  /**
   * A change that must not be lost just because a bot is thinking.
   * @param {"undo" | "end"} action
   */
  async #interrupt(action) {
    while (this.#changing) await this.#changing;
    this.#change(action, {});
  }

  /** @param {Match} match */
  async #show(match) {
    const shown = ++this.#shown;
    this.match = match;
    const myTurn = this.live && match.mover !== null && match.people[match.mover];
    this.#status.textContent = this.#statusText();
    this.#drawMoves();
    this.#drawControls();
    if (!match.ended) this.#review.hidden = true;
    await this.board.draw(match, myTurn);
    if (shown !== this.#shown) return;
    if (match.ended && this.#review.hidden) this.#drawReview();
    const { delay, forced, skip } = this.board.pace();
    if (!this.live || (myTurn && !(match.forced && (forced || skip)))) return;
    await pause(delay);
    if (shown === this.#shown) this.advance(Boolean(skip));
  }

  #statusText() {
    const { names, mover, winners, ply, moves, people } = this.match;
    if (ply < moves.length) return ply ? `After move ${ply} of ${moves.length}` : "The start";
    if (winners) return outcome(this.match);
    if (mover === null || !this.live) return "This game was ended";
    if (names[mover] === "you") return "Your turn";
    return `${capital(names[mover])} ${people[mover] ? "to play" : "is playing…"}`;
  }

  #drawMoves() {
    const { moves, names, ply } = this.match;
    const list = this.#list;
    while (list.children.length > moves.length) list.lastChild?.remove();
    moves.forEach(({ seat, text }, index) => {
      const old = list.children[index];
      if (old?.getAttribute("data-text") === text) return;
      const entry = h(
        "button",
        { class: "plain", tabindex: -1, onclick: () => this.goTo(index + 1) },
        h("span", { class: "quiet" }, index + 1),
        h("span", { class: "quiet who" }, names[seat]),
        h("span", {}, text),
      );
      const item = h("li", { "data-text": text }, entry);
      if (old) old.replaceWith(item);
      else list.append(item);
    });
    list.querySelector("[aria-current]")?.removeAttribute("aria-current");
    const current = list.children[ply - 1];
    current?.setAttribute("aria-current", "step");
    list.scrollTop = current instanceof HTMLElement ? current.offsetTop - list.clientHeight / 2 : 0;
  }

  #drawControls() {
    const { moves, ply, ended, secrets, people, game, rules } = this.match;
    const undoable = moves.some(({ seat }) => people[seat]) && (!ended || this.match.winners);
    const end = () => confirm("End this game for good?") && this.#interrupt("end");
    const why =
      secrets && "The file would give away what is to come. Finish or end the game first.";
    fill(
      this.#controls,
      stepper(ply, moves.length, (to) => this.goTo(to)),
      h(
        "div",
        { class: "row" },
        this.board.undo && button("Undo", () => this.#interrupt("undo"), { disabled: !undoable }),
        button("Download", () => this.#download(), { disabled: secrets, title: why }),
        ended
          ? h("a", { class: "button", href: `#/${game}/play` }, "New game")
          : button("End game", end),
      ),
      h("p", { class: "quiet small" }, `Rules: ${shortRules(rules)}`),
    );
  }

  async #drawReview() {
    this.#review.hidden = false;
    const heading = h("h2", {}, "Review");
    fill(this.#review, heading, this.reviewTask.element);
    const review = await this.reviewTask.ask("GET", `/matches/${this.match.id}/review`);
    if (review) fill(this.#review, heading, this.board.review(review, this.match));
    else this.reviewTask.element.append(button("Try again", () => this.#drawReview()));
  }

  async #download() {
    const { id, game } = this.match;
    const record = await new Task(this.leaving).ask("GET", `/matches/${id}/record`);
    if (!record) return this.task.complain("the game could not be fetched");
    const href = URL.createObjectURL(new Blob([JSON.stringify(record, null, 1)]));
    h("a", { href, download: `${game}-${id}.json` }).click();
    URL.revokeObjectURL(href);
  }
}

/** @param {Pick<Match, "names" | "winners">} match */
export function outcome({ names, winners }) {
  if (!winners) return "Ended";
  if (winners.length === names.length) return "A draw";
  const who = winners.map((seat) => names[seat]);
  return capital(`${who.join(" and ")} ${who.length > 1 || who[0] === "you" ? "win" : "wins"}`);
}

/** @param {string} rules */
export function shortRules(rules) {
  if (/^\d+$/.test(rules)) return `${rules} cards`;
  return rules.startsWith("{") ? "your own deck" : rules.replaceAll(",", ", ");
}

/**
 * @param {import("./page.js").Visit} visit
 * @param {import("./page.js").Section} section
 */
export async function showMatch(visit, section) {
  const task = new Task(visit.leaving);
  fill(visit.root, task.element);
  const match = await task.ask(
    "GET",
    `/matches/${encodeURIComponent(visit.query.get("id") ?? "-")}`,
  );
  if (match?.game === section.name) new Table(visit, section, match);
  else if (match) location.replace(`#/${match.game}/game?id=${match.id}`);
}
