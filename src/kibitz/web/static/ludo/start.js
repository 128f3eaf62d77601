// A new game: the rules, who plays, and a look at the board. It may start from a given position.

import { facts } from "../lib/api.js";
import { button, checkbox, fill, h } from "../lib/dom.js";
import { keepInAddress, recall, remember } from "../lib/page.js";
import { seatPicker, startMatch } from "../lib/seats.js";
import { Task } from "../lib/task.js";
import { Board } from "./board.js";
import { rulesControls } from "./settings.js";
import { colourNames, positionIn } from "./words.js";

/** @import {Position} from "./types.js" */

const STRENGTHS = {
  random: "Plays anything",
  simple: "A casual player",
  heuristic: "Weighs the risks",
  best: "The strongest",
  perfect: "Needs a solved table",
};
const USUAL_SEATS = ["you", "best", "best", "best"];

/** @param {import("../lib/page.js").Visit} visit */
export async function showStart({ root, query, leaving }) {
  const task = new Task(leaving);
  fill(root, task.element);
  const found = await task.ask("GET", "/ludo/presets");
  if (!found) return;
  const offer = found;
  const bots = { ...facts("ludo").bots, ...STRENGTHS };
  const saved = { rules: offer.presets[0].rules, seats: USUAL_SEATS, ...recall("ludo.start", {}) };
  const board = new Board(offer.presets[0]);
  const form = h("div", { class: "stack" });
  const more = h("details", { class: "ludo-more" });
  let realDice = recall("ludo.realDice", /** @type {boolean} */ (false));
  let choosing = Promise.resolve();
  /** @type {Position} */
  let start = { ...offer.presets[0], text: "", setup: "", at_start: true };
  let seats = saved.seats.slice();

  /** @param {import("../lib/api.js").Body<"POST", "/ludo/position">} asked */
  function choose(asked) {
    const question = { finished: start.finished, ...asked };
    choosing = task.ask("POST", "/ludo/position", question).then((answer) => {
      if (answer?.at_start && !start.at_start) keepInAddress({});
      start = answer ?? start;
      draw();
    });
    return choosing;
  }

  async function begin() {
    await choosing;
    remember("ludo.start", { rules: start.rules, seats });
    const people = [...seats.keys()].filter((player) => !(seats[player] in bots));
    const throwers = realDice && people.length ? `; real_dice=${people.join(" ")}` : "";
    startMatch(task, {
      game: "ludo",
      rules: start.rules,
      players: seats,
      setup: start.setup + throwers,
    });
  }

  function draw() {
    const names = colourNames(start.layout);
    const controls = rulesControls(offer, start, choose);
    const { perfect, ...usualBots } = bots;
    const solvable = names.length === 2 && start.options.scoring !== "figures";
    seats = names.map((_, player) => seats[player] ?? USUAL_SEATS[player]);
    if (!solvable) seats = seats.map((seat) => (seat === "perfect" ? "best" : seat));
    board.show(start);
    board.showNames(names, start.mover);
    more.hidden = !controls.houseRules.length;
    fill(more, h("summary", {}, "House rules"), controls.houseRules);
    fill(
      form,
      controls.ruleSets,
      more,
      controls.sizes,
      controls.teams,
      seatPicker(seats, names, solvable ? { ...usualBots, perfect } : usualBots),
      checkbox("People throw real dice, and enter them", realDice, (on) => {
        realDice = on;
        remember("ludo.realDice", on);
      }),
      !start.at_start &&
        h(
          "p",
          { class: "row spread small" },
          "From the position on the board.",
          button("Use the usual start", () => choose({ rules: start.rules })),
        ),
    );
  }

  await choose({ rules: saved.rules, ...positionIn(query), streak: 0 });
  const panel = h(
    "div",
    { class: "panel stack" },
    h("h2", {}, "New game"),
    form,
    task.element,
    button("Start game", begin, { class: "primary" }),
  );
  const stage = h("div", { class: "ludo-stage" }, board.element);
  fill(root, h("div", { class: "split ludo-start" }, stage, panel));
}
