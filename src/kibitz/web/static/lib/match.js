// The page of a match, for any game: it keeps the turn going, and the game draws the board.

import { ApiError, api, reconnected, UNREACHABLE } from "./api.js";
import { button, capital, fill, h } from "./dom.js";
import { shortcuts } from "./page.js";
import { pause } from "./pause.js";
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

/** @typedef {"moves" | "advance" | "undo" | "end"} Action */

const POLL_INTERVAL = 700; // so that a move made elsewhere shows within two seconds
const UNDER_WAY = { undo: "Taking back…", end: "Ending…" };
const NOT_PLAYED = "The game had moved on elsewhere, so that was not played. Here it is now.";

export class Table {
  /** @type {Match} */
  match;
  /** Whether a bot's move failed or was cancelled, so that the game waits for "Go on". */
  paused = false;
  /** @type {{action: Action} | null} */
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
    this.loadTask = new Task(leaving);
    this.pollTask = new Task(leaving);
    this.noticeTask = new Task(leaving);
    this.reviewTask = new Task(leaving);
    this.board = section.board(this);
    const now = h(
      "div",
      { class: "panel stack" },
      this.#status,
      this.task.element,
      this.loadTask.element,
      this.pollTask.element,
      this.noticeTask.element,
      this.board.side,
    );
    const past = h("div", { class: "panel stack" }, this.#list, this.#controls);
    const main = h("div", { class: "stack" }, this.board.element, this.#review);
    fill(root, h("div", { class: "split" }, main, h("div", { class: "stack" }, now, past)));
    shortcuts(leaving, {
      ArrowLeft: () => this.goTo(this.match.ply - 1),
      ArrowRight: () => this.goTo(this.match.ply + 1),
    });
    this.#show(match);
    this.#follow();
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

  /** Take back the last move by a person. */
  undo() {
    return this.#interrupt("undo");
  }

  /**
   * Show the game as it stood after so many moves.
   * @param {number} ply
   */
  async goTo(ply) {
    if (ply < 0 || ply > this.match.moves.length) return;
    this.#shown += 1;
    await this.#load(ply === this.match.moves.length ? null : ply);
  }

  /**
   * Go to a move from a list, which on a phone lies below the board.
   * @param {number} ply
   */
  lookAt(ply) {
    this.board.element.scrollIntoView({ block: "nearest" });
    return this.goTo(ply);
  }

  /** On a phone it lies far below the board. */
  lookAtReview() {
    this.#review.scrollIntoView();
  }

  /** Draw again, and take up the board's pace anew. */
  refresh() {
    return this.#show(this.match);
  }

  /** @param {number | null} ply null for the present */
  async #load(ply) {
    const { id } = this.match;
    const match = await (ply === null
      ? this.loadTask.ask("GET", `/matches/${id}`)
      : this.loadTask.ask("GET", `/matches/${id}?ply=${ply}`));
    if (match) this.#show(match);
  }

  /** Keep up with other browsers and terminals, for as long as the page is open. */
  async #follow() {
    while (!this.leaving.aborted) {
      await new Promise((resolve) => setTimeout(resolve, POLL_INTERVAL));
      if (!this.#changing && !this.leaving.aborted) await this.#catchUp();
    }
  }

  async #catchUp() {
    const known = this.match;
    const now = await api("GET", `/matches/${known.id}/revision`).catch((error) => error);
    if (this.#changing || known !== this.match) return;
    if (now instanceof ApiError) {
      const told = this.pollTask.error ?? this.task.error ?? this.loadTask.error;
      const message = now.status === 404 ? "This game was deleted." : now.message;
      if (told?.message !== now.message) this.pollTask.fail(now, message);
      return;
    }
    this.pollTask.cancel();
    if (now.revision === known.revision && now.ended === known.ended) return;
    this.#resume();
    await this.#load(known.ply < Math.min(known.moves.length, now.plies) ? known.ply : null);
  }

  /**
   * @param {Action} action
   * @param {object} body
   */
  async #change(action, body) {
    if (this.#changing) return false;
    const match = await this.#send(action, body);
    const { error } = this.task;
    if (match === undefined) return false;
    if (match) {
      // A look at the past that began meanwhile goes on.
      if (action !== "advance" || this.match.ply === this.match.moves.length) this.#show(match);
    } else if (error?.status === 409) {
      this.task.cancel();
      await this.#load(null);
      if (action !== "advance") this.#notify(error);
    } else if (action === "advance") this.#pause(error);
    else this.task.expireError();
    return Boolean(match);
  }

  /**
   * The match after a change; null if that failed, and undefined if another took its place.
   * @param {Action} action
   * @param {object} body
   */
  async #send(action, body = {}) {
    const { id, revision } = this.match;
    this.paused = false;
    this.pollTask.cancel();
    const change = { action };
    this.#changing = change;
    const match = await this.task.ask("POST", `/matches/${id}/${action}`, { revision, ...body });
    if (this.#changing !== change) return undefined;
    this.#changing = null;
    return match;
  }

  /**
   * A change that does not wait for a bot that is thinking.
   * @param {keyof typeof UNDER_WAY} action
   */
  async #interrupt(action) {
    if (this.#changing && this.#changing.action !== "advance") return;
    const botAtWork = Boolean(this.#changing);
    this.#shown += 1;
    const sending = this.#send(action);
    this.#status.textContent = this.#statusText();
    this.#drawControls();
    let match = await sending;
    if (botAtWork && this.task.error?.status === 409) {
      this.#changing = { action }; // the bot was quicker after all
      this.match = (await this.task.ask("GET", `/matches/${this.match.id}`)) ?? this.match;
      match = await this.#send(action);
    }
    const { error } = this.task;
    this.task.cancel();
    if (error) this.#notify(error);
    this.#show(match ?? this.match);
  }

  /**
   * A refusal that stays while the bots move on, which would clear it from `task`.
   * @param {ApiError} error
   */
  #notify(error) {
    this.noticeTask.cancel();
    this.noticeTask.fail(error, error.status === 409 ? NOT_PLAYED : error.message);
    this.noticeTask.expireError();
  }

  /** @param {ApiError | null} error why a bot did not move; null if it was cancelled */
  #pause(error) {
    if (this.leaving.aborted) return;
    const goOn = () => {
      if (!this.paused) return;
      this.#resume();
      this.#load(null);
    };
    this.paused = true;
    if (error?.status === UNREACHABLE) reconnected().then(goOn);
    if (!error) this.task.complain("The bot was stopped.");
    this.task.offer(button("Go on", goOn));
    this.refresh();
  }

  #resume() {
    this.paused = false;
    this.task.cancel();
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
    if (!this.live || this.paused || (myTurn && !(match.forced && (forced || skip)))) return;
    await pause(delay);
    if (shown === this.#shown) this.advance(Boolean(skip));
  }

  get #interruption() {
    const action = this.#changing?.action;
    return action === "undo" || action === "end" ? action : null;
  }

  #statusText() {
    const { names, mover, winners, ply, moves, people } = this.match;
    if (this.#interruption) return UNDER_WAY[this.#interruption];
    if (ply < moves.length) return ply ? `After move ${ply} of ${moves.length}` : "The start";
    if (winners) return outcome(this.match);
    if (mover === null || !this.live) return "This game was ended";
    if (this.paused) return "Paused";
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
        { class: "plain", tabindex: -1, onclick: () => this.lookAt(index + 1) },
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
    const { moves, ply, ended, secrets, people, game, rules_in_words } = this.match;
    const busy = Boolean(this.#interruption);
    const undoable =
      !busy && moves.some(({ seat }) => people[seat]) && (!ended || this.match.winners);
    const end = () => confirm("End this game for good?") && this.#interrupt("end");
    const why =
      secrets && "The file would give away what is to come. Finish or end the game first.";
    fill(
      this.#controls,
      stepper(ply, moves.length, (to) => this.goTo(to)),
      h(
        "div",
        { class: "row" },
        this.board.undo && button("Undo", () => this.undo(), { disabled: !undoable }),
        button("Download", () => this.#download(), { disabled: secrets, title: why }),
        ended
          ? h("a", { class: "button", href: `#/${game}/play` }, "New game")
          : button("End game", end, { disabled: busy }),
      ),
      h("p", { class: "quiet small" }, `Rules: ${rules_in_words.join(" · ")}`),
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
    const record = await this.loadTask.ask("GET", `/matches/${id}/record`);
    if (!record) return this.loadTask.expireError();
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
