// Setting up a game.

import { facts } from "../lib/api.js";
import { button, capital, field, fill, h } from "../lib/dom.js";
import { recall, remember } from "../lib/page.js";
import { enterMatch, seatPicker } from "../lib/seats.js";
import { Task } from "../lib/task.js";
import { numberPicker } from "./controls.js";
import { houseRules, rulesPicker, spec } from "./options.js";
import { drawTiles, notationPicker } from "./tiles.js";

const ROUNDS = [1, 2, 3, 4, 6, 8, 12];

/** @param {import("../lib/page.js").Visit} visit */
export async function showPlay({ root, leaving }) {
  const task = new Task(leaving);
  fill(root, task.element);
  const presets = await task.ask("GET", "/rummikub/presets");
  const ladder = presets && (await task.ask("GET", "/rummikub/ladder"));
  const game = facts("rummikub");
  if (!presets || !ladder) return;
  const { levels } = ladder;
  const bots = { ...Object.fromEntries(levels.map(({ bot }) => [bot, ""])), ...game.bots };
  const titles = Object.fromEntries(
    levels.map(({ bot }, index) => [bot, `Level ${index + 1}: ${capital(bot)}`]),
  );
  for (const { bot, blurb } of levels) bots[bot] = blurb;
  const opponent = levels[1].bot;
  const setup = { seats: ["you", opponent], rounds: 1, ...recall("rummikub.setup", {}) };
  const rules = houseRules();
  const seats = h("div");
  const banner = h("div", { class: "rk-banner", "aria-hidden": true });

  /** @param {number} count */
  function seat(count) {
    setup.seats = Array.from({ length: count }, (_, index) => setup.seats[index] ?? opponent);
    const labels = setup.seats.map((_, index) => `Player ${index + 1}`);
    fill(seats, seatPicker(setup.seats, labels, bots, titles));
  }

  function start() {
    remember("rummikub.setup", setup);
    const match = { rules: spec(rules), players: setup.seats, rounds: setup.rounds };
    enterMatch(task, () => task.ask("POST", "/rummikub/rounds", match));
  }

  const players = numberPicker(game.players, "player", setup.seats.length, seat);
  const rounds = numberPicker(ROUNDS, "round", setup.rounds, (chosen) => (setup.rounds = chosen));
  const drawBanner = () => fill(banner, picture());
  const notation = notationPicker(drawBanner);
  seat(setup.seats.length);
  drawBanner();
  fill(
    root,
    h(
      "div",
      { class: "panel stack narrow" },
      banner,
      h("h1", {}, "Play Rummikub"),
      h(
        "div",
        { class: "rk-pair" },
        field("Players", players),
        field("Match", rounds),
        field("Play with", notation),
      ),
      seats,
      rulesPicker(presets, rules, notation, () => task.cancel()),
      task.element,
      button("Start game", start, { class: "primary" }),
    ),
  );
}

export function picture() {
  const melds = [
    ["b5", "b6", "j", "b8"],
    ["k11", "o11", "r11"],
  ];
  return h("div", { class: "rk-picture" }, melds.map(drawTiles));
}
