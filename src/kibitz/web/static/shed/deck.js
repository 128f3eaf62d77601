// Picking a deck, or building one. The text is the deck; the server reads it.

/** @typedef {import("../lib/api.js").Answer<"POST", "/shed/line">} Line */
/**
 * @typedef {object} Parts what the builder can change
 * @property {string} lengths
 * @property {string} trump
 * @property {string} low
 * @property {boolean} lowjoker
 * @property {boolean} highjoker
 * @property {boolean} relaxed
 * @property {boolean} normal
 */
/**
 * @typedef {object} Pick
 * @property {string} text
 * @property {Parts} [parts] as the builder has them, if the text came from there
 * @property {boolean} [typed] whether more typing may follow
 */

/** How long typing must pause before the server is asked, in milliseconds. */
export const TYPING_PAUSE = 350;

/** @type {(line: Line) => Parts} */
export function partsOf({ suits, layout }) {
  const { trump = 0, low = 0, lowjoker, highjoker } = suits?.extras ?? {};
  return {
    lengths: suits?.lengths.join(" ") ?? "",
    trump: String(trump),
    low: String(low),
    lowjoker: Boolean(lowjoker),
    highjoker: Boolean(highjoker),
    relaxed: layout.rule === "relaxed",
    normal: layout.normal_play,
  };
}

/**
 * The deck that some parts make. One from a file keeps its own order, until suits are typed.
 * @type {(parts: Parts, line: Line) => Pick}
 */
export function built(parts, line) {
  const { lengths, trump, low, lowjoker, highjoker, relaxed, normal } = parts;
  if (!line.suits && !lengths) {
    const rules = { rule: relaxed ? "relaxed" : "strict", play: normal ? "normal" : undefined };
    return { text: JSON.stringify({ ...JSON.parse(line.layout.deck), ...rules }), parts };
  }
  const words = [
    lengths.match(/[^\s,-]+/g)?.join("-"),
    Number(trump) && `+trump${trump}`,
    Number(low) && `+low${low}`,
    lowjoker && "+lowjoker",
    highjoker && "+highjoker",
    relaxed && "/relaxed",
    normal && "/normal",
  ];
  return { text: words.filter(Boolean).join(""), parts, typed: true };
}
