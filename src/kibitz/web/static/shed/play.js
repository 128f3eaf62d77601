// Setting up a game.

import { facts } from "../lib/api.js";
import { button, field, fill, h, select } from "../lib/dom.js";
import { recall, remember } from "../lib/page.js";
import { seatPicker, startMatch } from "../lib/seats.js";
import { Task } from "../lib/task.js";
import { face } from "./cards.js";
import { DeckPicker } from "./decks.js";

/** @param {import("../lib/page.js").Visit} visit */
export function showPlay({ root, leaving }) {
  const choice = recall("shed.play", { rules: "7", players: ["you", "medium"], setup: "" });
  const starting = new Task(leaving);
  const picker = new DeckPicker(choice.rules, leaving, drawPreview);
  const preview = h("div", { class: "stack shed-crowded" });

  async function drawPreview() {
    const line = await picker.read();
    if (!line) return fill(preview);
    const size = `${line.layout.cards.length} cards`;
    const how = line.quick ? "Hints and the best bot are exact." : "Hints and bots estimate.";
    const goal = line.layout.normal_play
      ? "Shed your last card once the talon is empty, and you win."
      : "Whoever picks up the whole deck loses.";
    fill(
      preview,
      h("div", { class: "shed-cards" }, line.layout.cards.map(face)),
      h("p", { class: "quiet small" }, `${size}. ${how} ${goal}`),
    );
  }

  async function start() {
    if (!(await picker.read())) return;
    choice.rules = picker.text;
    remember("shed.play", choice);
    startMatch(starting, { game: "shed", ...choice });
  }

  /** @type {[string, string][]} */
  const setups = [
    ["", "Every card in the talon"],
    ["deal", "A random deal"],
    ["split", "Split and choose: the first player splits the deck"],
  ];
  const setup = select(setups, choice.setup, (value) => Object.assign(choice, { setup: value }));
  fill(
    root,
    h(
      "div",
      { class: "panel stack narrow" },
      h("h1", {}, "Play Shed"),
      picker.element,
      preview,
      field("Start with", setup),
      seatPicker(choice.players, ["First", "Second"], facts("shed").bots),
      starting.element,
      button("Start", start, { class: "primary" }),
    ),
  );
  drawPreview();
}
