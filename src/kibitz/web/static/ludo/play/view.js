import { button, checkbox, h } from "../../lib/html.js";
import { playersForm } from "../../lib/players.js";
import { board } from "../board/view.js";
import { rulesForm } from "../settings.js";
import { colourNames } from "../words.js";
import { seated } from "./state.js";

/** @type {Record<string, string>} shorter than the library's words */
const STRENGTHS = {
  random: "Plays anything",
  simple: "A casual player",
  heuristic: "Weighs the risks",
  best: "The strongest",
  perfect: "Plays by the solved table",
};

/** @param {import("./index.js").PlayPage} page */
export function view({ state, data: { offer, bots }, act }) {
  const { start, change, realDice } = state;
  if (!offer || !start || !bots) return null;
  const names = colourNames(start.layout);
  const seating = seated(state.seating, start, bots);
  const blurbs = Object.entries(bots).map(([bot, blurb]) => [bot, STRENGTHS[bot] ?? blurb]);
  const shown = { ...start, options: change?.options ?? start.options };
  return h(
    "div",
    { class: "ludo-start" },
    h(
      "div",
      { class: "panel stack" },
      h("h1", {}, "Play Ludo"),
      rulesForm(offer, shown, (change) => act.set({ change })),
      playersForm(seating, names, Object.fromEntries(blurbs), (seating) => act.set({ seating })),
      checkbox("People throw real dice, and enter them", realDice, (realDice) =>
        act.set({ realDice }),
      ),
      !start.at_start &&
        h(
          "p",
          { class: "row spread small" },
          "From the position on the board.",
          button("Use the usual start", () => act.set({ change: { rules: start.rules } })),
        ),
      button("Start game", () => act.begin(seating), {
        class: "primary start",
        disabled: !!change,
      }),
    ),
    board(start, { names }),
  );
}
