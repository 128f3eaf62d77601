// Picking a deck, or building one. The server reads it, and says what is wrong with it.

import { button, checkbox, field, fill, h } from "../lib/dom.js";

const SUGGESTED = [
  ["5", "5 cards"],
  ["7", "7 cards"],
  ["10", "10 cards"],
  ["13", "13 cards"],
  ["4-3-2", "Three suits"],
  ["4-3+trump2/relaxed", "Trumps"],
  ["tarot", "Tarot"],
];

/**
 * @param {string} first
 * @param {(deck: string) => unknown} onchange
 */
export function deckPicker(first, onchange) {
  const name = h("input", { value: first, spellcheck: "false", autocapitalize: "off" });
  const chips = h("div", { class: "row shed-chips" });

  /** @param {string} deck */
  function choose(deck) {
    name.value = deck;
    drawChips();
    onchange(deck);
  }

  function drawChips() {
    const chip = (/** @type {string[]} */ [deck, label]) =>
      button(label, () => choose(deck), { "aria-pressed": deck === name.value });
    fill(chips, SUGGESTED.map(chip));
  }

  name.addEventListener("change", () => choose(name.value));
  drawChips();
  return h("div", { class: "stack" }, chips, field("Deck", name), builder(choose));
}

/** @param {(deck: string) => unknown} choose */
function builder(choose) {
  const extras = { "+lowjoker": false, "+highjoker": false, "/relaxed": false };
  const suits = h("input", { value: "4 3 2", onchange: build });
  const count = () => h("input", { type: "number", min: 0, max: 60, value: 0, onchange: build });
  const [trumps, low] = [count(), count()];

  function build() {
    const extra = (/** @type {string} */ name, /** @type {string} */ length) =>
      Number(length) ? `+${name}${length}` : "";
    const lengths = suits.value
      .trim()
      .split(/[\s,-]+/)
      .join("-");
    const ticked = Object.entries(extras).map(([text, on]) => (on ? text : ""));
    choose([lengths, extra("trump", trumps.value), extra("low", low.value), ...ticked].join(""));
  }

  /** @type {(extra: keyof typeof extras, label: string) => HTMLElement} */
  const option = (extra, label) =>
    checkbox(label, false, (on) => {
      extras[extra] = on;
      build();
    });

  const file = h("input", { type: "file", accept: ".json", hidden: true });
  file.addEventListener("change", () => {
    const reader = new FileReader(); // unlike `File.text`, it honours a byte-order mark
    reader.onload = () => choose(String(reader.result).replace(/\s*[\r\n]\s*/g, " "));
    if (file.files?.length) reader.readAsText(file.files[0]);
    file.value = "";
  });

  return h(
    "details",
    {},
    h("summary", {}, "Build a deck"),
    h(
      "div",
      { class: "stack shed-builder" },
      h(
        "div",
        { class: "shed-suits" },
        field("Suit lengths", suits),
        field("Trumps", trumps),
        field("Low suit", low),
      ),
      h(
        "div",
        {},
        option("+lowjoker", "Low joker: below every card"),
        option("+highjoker", "High joker: above every card"),
        option("/relaxed", "Relaxed: any card not lower than one in the pile"),
      ),
      button("Open a deck file…", () => file.click()),
      file,
    ),
  );
}
