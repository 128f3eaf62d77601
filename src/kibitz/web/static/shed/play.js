// Setting up a game.

import { facts } from "../lib/api.js";
import { button, field, fill, h, select } from "../lib/dom.js";
import { recall, remember } from "../lib/page.js";
import { seatPicker, startMatch } from "../lib/seats.js";
import { Task } from "../lib/task.js";
import { face } from "./cards.js";
import { deckPicker } from "./decks.js";

/** @param {import("../lib/page.js").Visit} visit */
export async function showPlay({ root, leaving }) {
  const choice = recall("shed.play", { rules: "7", players: ["you", "medium"], setup: "" });
  const [reading, starting] = [new Task(leaving), new Task(leaving)];
  const preview = h("div", { class: "stack shed-crowded" });
  const seats = h("div");

  /** @param {string} deck */
  async function pick(deck) {
    choice.rules = deck;
    const line = await reading.ask("POST", "/shed/line", { deck });
    if (!line) return fill(preview);
    const size = `${line.layout.cards.length} cards`;
    const how = line.quick ? "Hints and the best bot are exact." : "Hints and bots estimate.";
    fill(
      preview,
      h("div", { class: "shed-cards" }, line.layout.cards.map(face)),
      h("p", { class: "quiet small" }, `${size}. ${how}`),
    );
  }

  function start() {
    remember("shed.play", choice);
    startMatch(starting, { game: "shed", ...choice });
  }

  /** @type {[string, string][]} */
  const setups = [
    ["", "Every card in the talon"],
    ["deal", "A random deal"],
  ];
  const setup = select(setups, choice.setup, (value) => Object.assign(choice, { setup: value }));
  fill(
    root,
    h(
      "div",
      { class: "panel stack narrow" },
      h("h1", {}, "Play Shed"),
      deckPicker(choice.rules, pick),
      reading.element,
      preview,
      field("Start with", setup),
      seats,
      starting.element,
      button("Start", start, { class: "primary" }),
    ),
  );
  pick(choice.rules);
  fill(seats, seatPicker(choice.players, ["First", "Second"], (await facts("shed")).bots));
}
