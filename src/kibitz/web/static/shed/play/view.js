import { facts } from "../../lib/api.js";
import { button, field, h, select } from "../../lib/html.js";
import { playersForm } from "../../lib/players.js";
import { face } from "../cards.js";
import { deckPicker } from "../picker.js";

const SETUPS = [
  ["", "Every card in the talon"],
  ["deal", "A random deal"],
  ["split", "Split and choose: the first player splits the deck"],
];

/** @param {import("./index.js").PlayPage} page */
export function view({ state, data, act }) {
  return h(
    "div",
    { class: "panel stack narrow" },
    h("h1", {}, "Play Shed"),
    deckPicker(state.deck, data, (deck) => act.set({ deck })),
    data.latest && !data.error && preview(data.latest),
    field(
      "Start with",
      select(SETUPS, state.setup, (setup) => act.set({ setup })),
    ),
    playersForm(state.seating, ["First", "Second"], facts("shed").bots, (seating) =>
      act.set({ seating }),
    ),
    button("Start game", act.start, { class: "primary start" }),
  );
}

/** @param {import("../deck.js").Line} line */
function preview({ layout, quick }) {
  const how = quick ? "Hints and the best bot are exact." : "Hints and bots estimate.";
  const goal = layout.normal_play
    ? "Shed your last card once the talon is empty, and you win."
    : "Whoever picks up the whole deck loses.";
  return h(
    "div",
    { class: "shed-preview stack" },
    h("div", { class: "shed-cards" }, layout.cards.map(face)),
    h("p", { class: "quiet small" }, `${layout.cards.length} cards. ${how} ${goal}`),
  );
}
