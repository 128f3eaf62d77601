// What the server says about Ludo. A **place** is a figure's progress from its own start square.

/** @typedef {[row: number, column: number]} Cell */
/** @typedef {[origin: number, target: number]} Step */
/** @typedef {Record<string, boolean | number | string>} Options */

/**
 * @typedef {object} Layout a board; its lists go by seat, whether or not the seat is taken
 * @property {string} preset
 * @property {number} dice
 * @property {number} size
 * @property {number} walk the first place off the track
 * @property {number} goal the first place in the goal
 * @property {number[]} seats each player's
 * @property {string[]} colours
 * @property {Cell[]} ring
 * @property {Cell[]} safe
 * @property {Cell[][]} paths the cell of each place
 * @property {Cell[][]} yards
 */

/**
 * @typedef {object} Scene a position, with all that it takes to draw it
 * @property {string} rules
 * @property {Options} options
 * @property {Layout} layout
 * @property {number[][]} figures each player's places
 * @property {number | null} mover
 * @property {number[] | null} roll
 * @property {number} streak
 */

/** @typedef {Scene & {blurb: string}} Preset */
/** @typedef {{move: string, roll: number[], steps: Step[]}} Move */
/** @typedef {{move: string, steps: Step[], chance: number, expected_figures: number, reason: string}} Choice */
/** @typedef {{attacker: number, risk: number, rolls: number[][]}} Threat */
/** @typedef {{player: number, place: number, risk: number, threats: Threat[]}} Risk */

export const YARD = -1;
