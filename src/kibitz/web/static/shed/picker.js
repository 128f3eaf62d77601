// The controls that choose a deck.

import { button, checkbox, field, fileButton, h, textBox } from "../lib/html.js";
import { sentence } from "../lib/notices.js";
import { built, partsOf } from "./deck.js";

/** @import {Child} from "../lib/html.js" */
/** @import {Line, Parts, Pick} from "./deck.js" */
/** @typedef {Omit<import("../lib/run.js").Reply<Line>, "waiting">} Read */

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

/** @type {(pick: Pick, read: Read, onpick: (pick: Pick) => unknown) => Child} */
export function deckPicker(pick, read, onpick) {
  const chips = SUGGESTED.map(([text, label]) =>
    button(label, () => onpick({ text }), { "aria-pressed": text === pick.text }),
  );
  const open = (/** @type {File} */ file) => {
    const reader = new FileReader(); // unlike `File.text`, it honours a byte-order mark
    reader.onload = () => onpick({ text: String(reader.result).replace(/\s*[\r\n]\s*/g, " ") });
    reader.readAsText(file);
  };
  return [
    h("div", { class: "row shed-chips" }, chips),
    field(
      "Deck",
      textBox(pick.text, (text) => onpick({ text, typed: true })),
    ),
    read.error && h("p", { class: "error", role: "alert" }, sentence(read.error)),
    h(
      "details",
      {},
      h("summary", {}, "Build a deck"),
      h(
        "div",
        { class: "stack" },
        builder(pick, read, onpick),
        fileButton("Open a deck file…", open, { accept: ".json" }),
      ),
    ),
  ];
}

/** @type {typeof deckPicker} */
function builder(pick, { answer, latest, error }, onpick) {
  if (!latest) return null;
  const parts = pick.parts ?? partsOf(latest);
  const disabled = !pick.parts && !answer && !error; // the parts shown are still another deck's
  const noSuits = { disabled: disabled || !(latest.suits || parts.lengths) };
  const set = (/** @type {keyof Parts} */ part) => (/** @type {unknown} */ value) =>
    onpick(built({ ...parts, [part]: value }, latest));
  const count = { type: "number", min: 0, max: 60, ...noSuits };
  return [
    h(
      "div",
      { class: "shed-suits" },
      field("Suit lengths", textBox(parts.lengths, set("lengths"), { disabled })),
      field("Trumps", textBox(parts.trump, set("trump"), count)),
      field("Low suit", textBox(parts.low, set("low"), count)),
    ),
    h(
      "div",
      {},
      checkbox("Low joker: below every card", parts.lowjoker, set("lowjoker"), noSuits),
      checkbox("High joker: above every card", parts.highjoker, set("highjoker"), noSuits),
      checkbox("Relaxed: any card not lower than one in the pile", parts.relaxed, set("relaxed"), {
        disabled,
      }),
      checkbox("Normal play: shedding your last card wins", parts.normal, set("normal"), {
        disabled,
      }),
    ),
  ];
}
