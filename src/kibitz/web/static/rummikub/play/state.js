// Setting up a game: who plays, for how many rounds, and by which rules.

import { notationFor, settingsEvents, spec } from "../settings/state.js";

/**
 * @typedef {object} Setup
 * @property {string[]} seats
 * @property {number} rounds
 * @property {"total" | "rounds"} winner
 * @property {boolean} hints
 * @property {import("../../lib/players.js").Seating["clock"]} clock
 */
/** @typedef {import("../settings/state.js").Configured & {setup: Setup}} State */

const OPPONENT = "casual";
/** @type {Setup} */
const USUAL = { seats: ["you", OPPONENT], rounds: 1, winner: "total", hints: true, clock: null };

/** @type {(settings: State["settings"], kept: Partial<Setup>) => State} */
export const initial = (settings, kept) => ({
  settings,
  sheet: null,
  setup: { ...USUAL, ...kept },
});

export const events = {
  ...settingsEvents,

  /** @type {(state: State, changes: Partial<Setup>) => State} */
  setUp: (state, changes) => ({ ...state, setup: { ...state.setup, ...changes } }),

  /** @type {(state: State, count: number) => State} */
  seat(state, count) {
    const seats = Array.from({ length: count }, (_, seat) => state.setup.seats[seat] ?? OPPONENT);
    return events.setUp(state, { seats });
  },

  /** @type {(state: State, preset: string) => State} The house rules stay. */
  choosePreset(state, preset) {
    const { rules } = state.settings;
    const notation = notationFor(state.settings, rules.preset, preset);
    return events.configure(state, { notation, rules: { ...rules, preset } });
  },

  /** @type {(state: State, rule: string, value: string | boolean, usual: number | boolean) => State} */
  setRule(state, rule, value, usual) {
    const { rules } = state.settings;
    const changes = { ...rules.changes, [rule]: value };
    if (`${value}` === `${usual}`) delete changes[rule];
    return events.configure(state, { rules: { ...rules, changes } });
  },
};

/** @type {(state: State) => import("../../lib/api.js").Body<"POST", "/matches">} */
export function request({ settings, setup: { seats, rounds, winner, hints, clock } }) {
  return {
    game: "rummikub",
    rules: spec(settings.rules),
    players: seats,
    rounds,
    winner,
    hints,
    clock,
  };
}
