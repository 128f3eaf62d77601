// A new game: the rules, who plays, and a look at the board. It may start from a given position.

import { facts } from "../lib/api.js";
import { button, checkbox, fill, h } from "../lib/dom.js";
import { keepInAddress, recall, remember } from "../lib/page.js";
import { seatPicker, startMatch } from "../lib/seats.js";
import { Task } from "../lib/task.js";
import { Board } from "./board.js";
import { rulesControls } from "./settings.js";
import { colourNames } from "./words.js";

/** @typedef {import("./types.js").Scene & {setup: string}} Start */

const STRENGTHS = {
  random: "Plays anything",
  simple: "A casual player",
  heuristic: "Weighs the risks",
  best: "The strongest",
};
const USUAL_SEATS = ["you", "best", "best", "best"];

/** @param {import("../lib/page.js").Visit} visit */
export async function showStart({ root, query, leaving }) {
  const task = new Task(leaving);
  fill(root, task.element);
  /** @type {{presets: import("./types.js").Preset[]} | null} */
  const offer = await task.ask("GET", "/ludo/presets");
  if (!offer) return;
  const { presets } = offer;
  const bots = { ...(await facts("ludo")).bots, ...STRENGTHS };
  const saved = { rules: presets[0].rules, seats: USUAL_SEATS, ...recall("ludo.start", {}) };
  const board = new Board(presets[0]);
  const form = h("div", { class: "stack" });
  const more = h("details", { class: "ludo-more" });
  let given = query.has("figures")
    ? { figures: query.get("figures"), mover: query.get("mover") ?? 0 }
    : null;
  let realDice = false;
  let choosing = Promise.resolve();
  /** @type {Start} */
  let start = { ...presets[0], setup: "" };
  let seats = saved.seats.slice();

  /**
   * @param {string} rules
   * @param {boolean} keepFigures
   */
  function choose(rules, keepFigures) {
    if (!keepFigures && given) keepInAddress({});
    if (!keepFigures) given = null;
    choosing = task.ask("POST", "/ludo/position", { rules, ...given }).then((answer) => {
      if (task.error) given = null;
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
    const controls = rulesControls(presets, start, choose);
    const blurb = presets.find(({ layout }) => layout.preset === start.layout.preset)?.blurb;
    seats = names.map((_, player) => seats[player] ?? USUAL_SEATS[player]);
    board.show(start);
    board.showNames(names, start.mover);
    fill(
      more,
      h("summary", {}, "House rules"),
      controls.houseRules,
      checkbox("People throw real dice, and enter them", realDice, (on) => {
        realDice = on;
      }),
    );
    fill(
      form,
      controls.preset,
      h("p", { class: "quiet small" }, blurb),
      controls.sizes,
      seatPicker(seats, names, bots),
      given &&
        h(
          "p",
          { class: "row spread small" },
          "From the position on the board.",
          button("Use the usual start", () => choose(start.rules, false)),
        ),
    );
  }

  await choose(query.get("rules") ?? saved.rules, true);
  const panel = h(
    "div",
    { class: "panel stack" },
    h("h2", {}, "New game"),
    form,
    more,
    task.element,
    button("Start game", begin, { class: "primary" }),
  );
  const stage = h("div", { class: "ludo-stage" }, board.element);
  fill(root, h("div", { class: "split ludo-start" }, stage, panel));
}
