// The choices that all of Rummikub's pages share.

/**
 * @typedef {object} Assumptions what the advice assumes and aims at; "" leaves it to the game
 * @property {"" | "person" | "aided"} me
 * @property {Record<string, string>} kinds of opponents, by their names
 * @property {string} [against] the kind of any other opponent, as an earlier release kept it
 * @property {"" | "win" | "score"} aim
 * @property {number} max_steps 0 for no limit
 * @property {number} hold
 * @property {number} effort
 * @property {"tiles" | "points"} goal
 */
/** @typedef {{preset: string, changes: Record<string, number | string | boolean>}} Rules */
/** @typedef {{notation: string, colours: string, advice: Assumptions, rules: Rules}} Settings */
/** @typedef {{settings: Settings, sheet: string | null}} Configured `sheet` is the open dialog */

/** @type {Settings} */
export const USUAL = {
  notation: "tiles",
  colours: "",
  advice: { me: "", kinds: {}, aim: "", max_steps: 0, hold: 18, effort: 5, goal: "tiles" },
  rules: { preset: "standard", changes: {} },
};

export const settingsEvents = {
  /** @type {<S extends Configured>(state: S, changes: Partial<Settings>) => S} */
  configure: (state, changes) => ({ ...state, settings: { ...state.settings, ...changes } }),

  /** @type {<S extends Configured>(state: S, sheet: string | null) => S} */
  showSheet: (state, sheet) => ({ ...state, sheet }),
};

/** @type {(rules: Rules) => string} The rules as the server reads them. */
export const spec = ({ preset, changes }) =>
  [preset, ...Object.entries(changes).map((pair) => pair.join("="))].join(",");

/** @type {(settings: Settings, from: string, to: string) => string} Cards go with their preset. */
export const notationFor = ({ notation }, from, to) =>
  to === "cards" ? "cards" : from === "cards" ? "tiles" : notation;
