// The position as text: it follows the tiles, and the tiles follow what is typed.

import { field, h } from "../lib/dom.js";
import { Task } from "../lib/task.js";
import { written } from "./tiles.js";

/** @typedef {Pick<import("./layout.js").Position, "rack" | "table">} Tiles */

const HELP =
  "r7 is red 7; k black, b blue, o orange, j joker. Also red 1 2 3, r1-3, kor12, Q♠ or 10h. " +
  "Commas part melds. Enter gives the advice. A photo can be dropped or pasted anywhere.";

export class Typing {
  #task;
  #owner;
  #unread = false;
  #note = h("p", { class: "small", role: "status" });
  #rack = this.#box("r4 b9 k12 j");
  #table = this.#box("r1-3, kbo7");

  /**
   * @param {AbortSignal} leaving
   * @param {{rules: () => string, read: (reading: import("./solver.js").Reading) => unknown, submit: () => unknown}} owner
   */
  constructor(leaving, owner) {
    this.#task = new Task(leaving);
    this.#owner = owner;
    this.element = h(
      "div",
      { class: "stack rk-typing" },
      field("Type your rack", this.#rack),
      field("Type the table", this.#table),
      this.#task.element,
      this.#note,
      h("p", { class: "quiet small" }, HELP),
    );
  }

  /**
   * Write tiles that have changed in some other way, in place of what was typed.
   * @param {Tiles} tiles
   */
  show({ rack, table }) {
    const write = (/** @type {string[]} */ row) => written(row.join(" "));
    this.#task.cancel();
    this.#unread = false;
    this.#note.textContent = "";
    this.#rack.value = write(rack);
    this.#table.value = table.map(write).join(table.some((row) => row.length > 1) ? ", " : "; ");
  }

  /** Whether the tiles are now as typed. If they cannot be, the reason is shown. */
  async finish() {
    if (this.#unread && !(await this.#read(true))) {
      this.#task.element.scrollIntoView({ block: "nearest" });
    }
    return !this.#unread;
  }

  get unread() {
    return this.#unread;
  }

  /** @param {boolean} finished half a word is no mistake while it is being typed */
  async #read(finished) {
    this.#unread = true;
    this.#task.element.hidden = !finished;
    const texts = { rack: this.#rack.value, table: this.#table.value, rules: this.#owner.rules() };
    const answer = await this.#task.ask("POST", "/rummikub/read", texts);
    if (!answer) return false;
    this.#unread = false;
    this.#note.textContent = written(answer.note);
    this.#owner.read(answer);
    return true;
  }

  /** @param {string} placeholder */
  #box(placeholder) {
    return h("textarea", {
      placeholder,
      rows: 2,
      spellcheck: "false",
      autocapitalize: "off",
      autocomplete: "off",
      oninput: () => this.#read(false),
      onblur: () => (this.#task.element.hidden = false),
      onkeydown: (/** @type {KeyboardEvent} */ event) => {
        if (event.key !== "Enter" || event.shiftKey) return;
        event.preventDefault();
        this.#owner.submit();
      },
    });
  }
}
