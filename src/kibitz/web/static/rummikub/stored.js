// What this browser remembers: the settings, and how the tiles lay in the last few games.

import { ME } from "../lib/api.js";
import { recall, remember } from "../lib/page.js";
import { useNotation } from "./notation.js";
import { spec, USUAL } from "./settings/state.js";

/** @import {Settings} from "./settings/state.js" */

/**
 * @typedef {object} Kept one seat's tiles, and what was being done with them at a revision
 * @property {string} key
 * @property {string} revision
 * @property {string[][]} rack
 * @property {string[][]} table
 * @property {Record<string, any>} [doing]
 */

const MOST_KEPT = 12;
/** @type {Settings} as last read or written, so that a tab writes only what it has changed */
let known = USUAL;

export function recallSettings() {
  // The first release kept the rules with each of two pages.
  const earlier = ["solver", "setup"].map((page) => recall(`rummikub.${page}`, USUAL).rules);
  const rules = earlier.find((each) => each && spec(each) !== "standard") ?? USUAL.rules;
  known = {
    notation: recall("rummikub.notation", USUAL.notation),
    colours: recall("rummikub.colours", ME.colours ?? ""),
    advice: { ...USUAL.advice, ...recall("rummikub.advice", {}) },
    rules: recall("rummikub.rules", rules),
  };
  if (rules !== USUAL.rules) remember("rummikub.rules", known.rules);
  useNotation(known);
  return known;
}

/** @param {Settings} settings */
export function keepSettings(settings) {
  for (const [name, value] of Object.entries(settings)) {
    if (value !== known[/** @type {keyof Settings} */ (name)]) remember(`rummikub.${name}`, value);
  }
  known = settings;
  useNotation(settings);
}

/** @type {() => Kept[]} */
export const recallTiles = () => recall("rummikub.turns", []);

/** @param {Kept} kept */
export function keepTiles(kept) {
  const others = recallTiles().filter(({ key }) => key !== kept.key);
  remember("rummikub.turns", [kept, ...others].slice(0, MOST_KEPT));
}
