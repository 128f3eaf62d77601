// Setting up a game.

import { facts } from "../lib/api.js";
import { button, field, fill, h, select } from "../lib/dom.js";
import { recall, remember } from "../lib/page.js";
import { seatPicker, startMatch } from "../lib/seats.js";
import { Task } from "../lib/task.js";
import { rulesPicker, spec, standard } from "./options.js";
import { drawTiles, notationPicker } from "./tiles.js";

const OPPONENT = "heuristic";

/** @param {import("../lib/page.js").Visit} visit */
export async function showPlay({ root, leaving }) {
  const task = new Task(leaving);
  fill(root, task.element);
  const presets = await task.ask("GET", "/rummikub/presets");
  if (!presets) return;
  const { bots, players } = await facts("rummikub");
  const setup = recall("rummikub.setup", { rules: standard(), seats: ["you", OPPONENT] });
  const seats = h("div");
  const banner = h("div", { class: "rk-banner", "aria-hidden": true });

  /** @param {number} count */
  function seat(count) {
    setup.seats = Array.from({ length: count }, (_, index) => setup.seats[index] ?? OPPONENT);
    const labels = setup.seats.map((_, index) => `Player ${index + 1}`);
    fill(seats, seatPicker(setup.seats, labels, bots));
  }

  function start() {
    remember("rummikub.setup", setup);
    startMatch(task, { game: "rummikub", rules: spec(setup.rules), players: setup.seats });
  }

  const counts = players.map((n) => /** @type {[string, string]} */ ([`${n}`, `${n} players`]));
  const count = select(counts, `${setup.seats.length}`, (chosen) => seat(Number(chosen)));
  const drawBanner = () => fill(banner, picture());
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
        field("Players", count),
        field("Play with", notationPicker(drawBanner)),
      ),
      seats,
      rulesPicker(presets, setup.rules, () => task.cancel()),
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
