// A position that is being set up, with its rules. The server judges every change.

import { YARD } from "./types.js";

/** @import {Offer, Position} from "./types.js" */
/**
 * What to ask the server, and the `options` to show until it has answered.
 * @typedef {import("../lib/api.js").Body<"POST", "/ludo/position"> & {options?: Position["options"]}} Change
 */

export const FIRST_RULES = "madn";
/** @type {Record<string, string>} house rules that cannot both be on */
const RIVALS = { no_blocks: "passable_blocks", passable_blocks: "no_blocks" };
const FRONT_SEATS = 4; // more players need the back of the board, which only some boards have

/** @type {(position: Position, name: string, value: string | boolean) => Change} */
export function withOption(position, name, value) {
  const options = { ...position.options, [name]: value };
  // Teams are for four who play to win, and whichever was chosen last stands.
  if (name === "teams" && value) Object.assign(options, { players: 4, scoring: "win" });
  else if (name === "players" || name === "scoring") options.teams = false;
  if (value && name in RIVALS) options[RIVALS[name]] = false;
  return { rules: spec(position.layout.preset, options), options, ...refit(position, options) };
}

/**
 * Another rule set, with the same table. On the same board, the figures stay where they are.
 * @type {(position: Position, ruleSet: Offer["rule_sets"][number]) => Change}
 */
export function withRuleSet(position, { rules, preset }) {
  const { figures_each, scoring, teams } = position.options;
  const isSameBoard = preset === position.layout.preset;
  const players = Math.min(Number(position.options.players), isSameBoard ? Infinity : FRONT_SEATS);
  const kept = isSameBoard ? refit(position, position.options) : { figures: null, mover: 0 };
  return { rules: spec(rules, { players, figures_each, scoring, teams }), ...kept };
}

/**
 * A position for other numbers of players or figures. Each colour keeps its leading figures, and
 * new ones wait in the yard.
 * @type {(position: Position, options: Position["options"]) => Change}
 */
function refit({ figures, layout, mover, finished, at_start }, options) {
  const [players, each] = [Number(options.players), Number(options.figures_each)];
  if (players > FRONT_SEATS !== figures.length > FRONT_SEATS) return { figures: null, mover: 0 };
  const seats = players === 2 ? [0, 2] : [...Array(players).keys()];
  const rows = seats.map((seat) =>
    [...Array(each).fill(YARD), ...(figures[layout.seats.indexOf(seat)] ?? [])].slice(-each),
  );
  const roller = Math.max(0, seats.indexOf(layout.seats[mover ?? 0]));
  return { figures: at_start ? null : rows, mover: roller, finished };
}

/** @type {(rules: string, options: Position["options"]) => string} */
function spec(rules, options) {
  return [rules, ...Object.entries(options).map((setting) => setting.join("="))].join(",");
}
