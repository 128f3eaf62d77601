// The form that starts a game.

import { facts } from "../../lib/api.js";
import { button, capital, field, h, select } from "../../lib/html.js";
import { playersForm } from "../../lib/players.js";
import { counted } from "../notation.js";
import { notationForm, rulesForm, winnerField } from "../settings/view.js";
import { picture } from "../tiles.js";

const ROUNDS = [1, 2, 3, 4, 6, 8, 12];

/** @param {import("./index.js").Page} page */
export function view({ state: { settings, setup }, data: { presets, ladder }, act, sending }) {
  if (!presets || !ladder) return null;
  const game = facts("rummikub");
  const levels = ladder.levels.map((level, index) => ({ ...level, name: `Level ${index + 1}` }));
  const opponents = [...levels, { ...ladder.engine, name: "The engine" }];
  const blurbs = Object.fromEntries(opponents.map(({ bot, blurb }) => [bot, blurb]));
  const titles = opponents.map(({ bot, name }) => [bot, `${name}: ${capital(bot)}`]);
  const seats = playersForm(
    { ...setup, players: setup.seats },
    setup.seats.map((_, seat) => `Player ${seat + 1}`),
    { ...blurbs, ...game.bots, ...blurbs }, // The ladder comes first, and in its own words.
    ({ players, hints, clock }) => act.setUp({ seats: players, hints, clock }),
    Object.fromEntries(titles),
  );
  /** @type {(numbers: number[], noun: string, value: number, set: (n: number) => unknown) => import("../../lib/html.js").View} */
  const count = (numbers, noun, value, set) =>
    select(
      numbers.map((n) => [`${n}`, counted(n, noun)]),
      `${value}`,
      (n) => set(Number(n)),
    );
  return h(
    "div",
    { class: "panel stack narrow" },
    picture("b5 b6 j b8, k11 o11 r11"),
    h("h1", {}, "Play Rummikub"),
    h(
      "div",
      { class: "rk-pair" },
      field("Players", count(game.players, "player", setup.seats.length, act.seat)),
      field(
        "Match",
        count(ROUNDS, "round", setup.rounds, (rounds) => act.setUp({ rounds })),
      ),
      setup.rounds > 1 && winnerField(setup.winner, (winner) => act.setUp({ winner })),
    ),
    seats,
    rulesForm(presets, settings.rules, act.choosePreset, (rule, value) =>
      act.setRule(rule, value, presets[settings.rules.preset].options[rule]),
    ),
    notationForm(settings, act.configure),
    button("Start game", act.start, { class: "primary", disabled: sending }),
  );
}
