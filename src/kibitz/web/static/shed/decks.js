// Picking a deck, or building one. The server reads it, and says what is wrong with it.

import { button, checkbox, field, fill, h } from "../lib/dom.js";
import { Task } from "../lib/task.js";

/** @typedef {import("../lib/api.js").Answer<"POST", "/shed/line">} Line */
/**
 * @typedef {object} Parts what the builder can change
 * @property {string} lengths
 * @property {number} trump
 * @property {number} low
 * @property {boolean} lowjoker
 * @property {boolean} highjoker
 * @property {boolean} relaxed
 * @property {boolean} normal
 */

const SUGGESTED = [
  ["5", "5 cards"],
  ["7", "7 cards"],
  ["10", "10 cards"],
  ["13", "13 cards"],
  ["4-3-2", "Three suits"],
  ["4-3+trump2/relaxed", "Trumps"],
  ["7/normal", "Normal play"],
  ["tarot", "Tarot"],
];
/** @type {["lowjoker" | "highjoker" | "relaxed" | "normal", string][]} */
const OPTIONS = [
  ["lowjoker", "Low joker: below every card"],
  ["highjoker", "High joker: above every card"],
  ["relaxed", "Relaxed: any card not lower than one in the pile"],
  ["normal", "Normal play: shedding your last card wins"],
];

/** The text in its box is the deck. Whatever acts on a deck asks `read` for it first. */
export class DeckPicker {
  #box = h("input", { spellcheck: "false", autocapitalize: "off" });
  #chips = h("div", { class: "row shed-chips" });
  #builder = new Builder(
    (change) => this.#build(change),
    (deck) => this.#choose(deck),
  );
  #building = Promise.resolve();
  /** @type {{text: string, line: Promise<Line | null>} | null} */
  #reading = null;

  /**
   * @param {string} first
   * @param {AbortSignal} leaving
   * @param {() => unknown} onchange
   */
  constructor(first, leaving, onchange) {
    this.task = new Task(leaving);
    this.onchange = onchange;
    this.afterClick = afterClick(leaving);
    this.#box.value = first;
    this.#box.addEventListener("change", () => this.afterClick(() => this.#choose(this.text)));
    this.#drawChips();
    const parts = [this.#chips, field("Deck", this.#box), this.task.element, this.#builder.element];
    this.element = h("div", { class: "stack" }, parts);
  }

  get text() {
    return this.#box.value;
  }

  /** The start of the deck that the box names; null if there is no such deck. */
  async read() {
    await this.#building;
    return this.#readBox();
  }

  /** @returns {Promise<Line | null>} */
  async #readBox() {
    const { text } = this;
    if (this.#reading?.text !== text) {
      this.#reading = { text, line: this.task.ask("POST", "/shed/line", { deck: text }) };
    }
    const reading = this.#reading;
    const line = await reading.line;
    if (text !== this.text) return this.#readBox();
    if (line) this.#builder.show(line);
    else if (reading === this.#reading) this.#reading = null;
    return line;
  }

  /** @param {string} deck */
  #choose(deck) {
    this.#box.value = deck;
    this.#drawChips();
    this.onchange();
  }

  /**
   * Change a part of the deck in the box, once any earlier change is made.
   * @param {Partial<Parts>} change
   */
  #build(change) {
    this.#building = this.#building.then(async () => {
      await new Promise((resolve) => this.afterClick(resolve));
      const line = await this.#readBox();
      const parts = { ...(line ? partsOf(line) : this.#builder.parts), ...change };
      const ownOrder = line && !line.suits && !parts.lengths;
      this.#choose(ownOrder ? withRules(line.layout.deck, parts) : deckName(parts));
    });
  }

  #drawChips() {
    const chip = (/** @type {string[]} */ [deck, label]) =>
      button(label, () => this.#choose(deck), { "aria-pressed": deck === this.text });
    fill(this.#chips, SUGGESTED.map(chip));
  }
}

class Builder {
  #lengths = h("input");
  #trump = h("input", { type: "number", min: 0, max: 60 });
  #low = h("input", { type: "number", min: 0, max: 60 });
  /** @type {Record<string, HTMLInputElement>} */
  #ticks = {};
  /** @type {Line | null} */
  #shown = null;

  /**
   * @param {(change: Partial<Parts>) => unknown} onchange
   * @param {(deck: string) => unknown} onfile
   */
  constructor(onchange, onfile) {
    /** @type {["lengths" | "trump" | "low", string, HTMLElement][]} */
    const inputs = [
      ["lengths", "Suit lengths", this.#lengths],
      ["trump", "Trumps", this.#trump],
      ["low", "Low suit", this.#low],
    ];
    const fields = inputs.map(([part, label, input]) => {
      input.addEventListener("change", () => onchange({ [part]: this.parts[part] }));
      return field(label, input);
    });
    const options = OPTIONS.map(([part, label]) => {
      const option = checkbox(label, false, (on) => onchange({ [part]: on }));
      this.#ticks[part] = /** @type {HTMLInputElement} */ (option.querySelector("input"));
      return option;
    });
    const file = h("input", { type: "file", accept: ".json", hidden: true });
    file.addEventListener("change", () => {
      const reader = new FileReader(); // unlike `File.text`, it honours a byte-order mark
      reader.onload = () => onfile(String(reader.result).replace(/\s*[\r\n]\s*/g, " "));
      if (file.files?.length) reader.readAsText(file.files[0]);
      file.value = "";
    });
    this.element = h(
      "details",
      {},
      h("summary", {}, "Build a deck"),
      h(
        "div",
        { class: "stack shed-builder" },
        h("div", { class: "shed-suits" }, fields),
        h("div", {}, options),
        button("Open a deck file…", () => file.click()),
        file,
      ),
    );
  }

  /** @returns {Parts} */
  get parts() {
    const { lowjoker, highjoker, relaxed, normal } = this.#ticks;
    return {
      lengths: this.#lengths.value.trim(),
      trump: Number(this.#trump.value),
      low: Number(this.#low.value),
      lowjoker: lowjoker.checked,
      highjoker: highjoker.checked,
      relaxed: relaxed.checked,
      normal: normal.checked,
    };
  }

  /** @param {Line} line */
  show(line) {
    if (line === this.#shown) return;
    const [parts, before] = [partsOf(line), this.#shown && partsOf(this.#shown)];
    this.#shown = line;
    /** @type {["lengths" | "trump" | "low", HTMLInputElement][]} */
    const inputs = [
      ["lengths", this.#lengths],
      ["trump", this.#trump],
      ["low", this.#low],
    ];
    for (const [part, input] of inputs) {
      const beingTyped = input === document.activeElement && parts[part] === before?.[part];
      if (!beingTyped) input.value = String(parts[part]);
    }
    for (const [part] of OPTIONS) this.#ticks[part].checked = parts[part];
    // A deck from a file has no suits to add to, until some are typed.
    for (const extra of [this.#trump, this.#low, this.#ticks.lowjoker, this.#ticks.highjoker]) {
      extra.disabled = !line.suits;
    }
  }
}

/** @type {(line: Line) => Parts} */
function partsOf({ suits, layout }) {
  const { trump = 0, low = 0, lowjoker, highjoker } = suits?.extras ?? {};
  return {
    lengths: suits?.lengths.join(" ") ?? "",
    trump,
    low,
    lowjoker: Boolean(lowjoker),
    highjoker: Boolean(highjoker),
    relaxed: layout.rule === "relaxed",
    normal: layout.normal_play,
  };
}

/** @param {Parts} parts */
function deckName({ lengths, trump, low, lowjoker, highjoker, relaxed, normal }) {
  const suits = lengths.split(/[\s,-]+/).join("-");
  const extras = [trump && `+trump${trump}`, low && `+low${low}`];
  const jokers = [lowjoker && "+lowjoker", highjoker && "+highjoker"];
  const rules = [relaxed && "/relaxed", normal && "/normal"];
  return [suits, ...extras, ...jokers, ...rules].filter(Boolean).join("");
}

/** @type {(order: string, parts: Parts) => string} */
function withRules(order, { relaxed, normal }) {
  const rules = { rule: relaxed ? "relaxed" : "strict", play: normal ? "normal" : undefined };
  return JSON.stringify({ ...JSON.parse(order), ...rules });
}

/**
 * A field reports its change when a press elsewhere begins. To redraw then would move or replace
 * what is being pressed, and lose the click. The function returned waits until that is over.
 * @param {AbortSignal} signal
 * @returns {(action: (_?: any) => unknown) => void}
 */
function afterClick(signal) {
  let pressed = false;
  /** @type {(() => unknown)[]} */
  const waiting = [];
  const press = (/** @type {Event} */ { type, target }) => {
    pressed = type === "mousedown" && !(target instanceof HTMLSelectElement);
    if (!pressed) for (const action of waiting.splice(0)) setTimeout(action);
  };
  for (const type of ["mousedown", "mouseup", "dragend", "contextmenu"]) {
    addEventListener(type, press, { signal, capture: true });
  }
  return (action) => void (pressed ? waiting.push(action) : setTimeout(action));
}
