// What tiles are called. The server names them `r7`, `j` or `j=r7`; the user may see them as
// playing cards, or in their own set's colours. Like a locale, that is set once for every view.

export const COLOURS = ["k", "b", "o", "r"];
export const COLOUR_NAMES = ["black", "blue", "orange", "red"];
export const RANKS = Array.from({ length: 13 }, (_, index) => index + 1);
export const TILE_NAME = /\b((?:j=)?[kbor](?:1[0-3]|[1-9])|j)\b/g;

const CARD_RANKS = ["A", ...RANKS.slice(1, 10), "J", "Q", "K"];
const SUITS = ["clubs", "spades", "diamonds", "hearts"];
const SIGNS = "♣♠♦♥";
const COLOUR_WORD = new RegExp(`\\b(${COLOUR_NAMES.join("|")})\\b`, "g");

export const notation = { cards: false, colours: COLOUR_NAMES };

/** @param {{notation: string, colours: string}} settings */
export function useNotation(settings) {
  notation.cards = settings.notation === "cards";
  notation.colours = (!notation.cards && readColours(settings.colours)) || COLOUR_NAMES;
}

/**
 * Null unless the text is four different words.
 * @param {string} text
 */
export function readColours(text) {
  const names = text.toLowerCase().match(/[^\s,;/|]+/g) ?? [];
  const different = new Set(names.filter((name) => /^\p{L}{1,30}$/u.test(name)));
  return names.length === COLOURS.length && different.size === names.length ? [...names] : null;
}

/** @type {(name: string) => string} The tile itself, without what a joker stands for. */
export const bare = (name) => name.split("=")[0];

/** @type {(name: string) => number} */
export const rankOf = (name) => Number(name.slice(1));

/** @type {(name: string) => string} */
export const numeral = (name) => `${(notation.cards ? CARD_RANKS : RANKS)[rankOf(name) - 1]}`;

/** @type {(name: string) => string} The colour or the suit of a tile, or of a colour's letter. */
export const colourOf = (name) =>
  (notation.cards ? SUITS : notation.colours)[COLOURS.indexOf(name[0])];

/** @type {(name: string) => string} A tile as it is said aloud. */
export function spoken(name) {
  if (name.includes("=")) return name.split("=").map(spoken).join(" as ");
  if (name === "j") return "joker";
  const [rank, colour] = [numeral(name), colourOf(name)];
  return notation.cards ? `${rank} of ${colour}` : `${colour} ${rank}`;
}

/** @type {(name: string) => string} A tile as it is typed. */
export function typed(name) {
  if (name.includes("=")) return name.split("=").map(typed).join("=");
  if (name === "j") return notation.cards ? "joker" : name;
  if (notation.cards) return numeral(name) + SIGNS[COLOURS.indexOf(name[0])];
  return notation.colours === COLOUR_NAMES ? name : colourOf(name) + numeral(name);
}

/** @type {(text: string) => string} The words of a text, but not its tiles, in this notation. */
export function worded(text) {
  if (notation.cards) return text.replace(/\btile(?=s?\b)/g, "card");
  return text.replace(COLOUR_WORD, (word) => notation.colours[COLOUR_NAMES.indexOf(word)]);
}

/** @type {(text: string) => string} A sentence where no tile can be drawn, such as a tooltip. */
export const inWords = (text) => worded(text).replace(TILE_NAME, spoken);

/** @type {(number: number, noun: string) => string} */
export const counted = (number, noun) => worded(`${number} ${noun}${number === 1 ? "" : "s"}`);

/** @type {(chance: number) => string} It never rounds a chance to a certainty. */
export function percent(chance) {
  const rounded = Math.round(100 * chance);
  if (rounded === 100 && chance < 1) return ">99%";
  return rounded === 0 && chance > 0 ? "<1%" : `${rounded}%`;
}

/** @type {(score: number) => string} */
export function signed(score) {
  const rounded = Number(score.toFixed(1));
  return rounded > 0 ? `+${rounded}` : `${rounded}`.replace("-", "−");
}
