// Beside the Solver's screen, or below it: typing, the score pad, the rules and the review.

import { button, field, h, linkButton, textBox } from "../../lib/html.js";
import { address } from "../../lib/page.js";
import { panel } from "../../lib/widgets.js";
import { adviceList } from "../advice/view.js";
import { typed, worded } from "../notation.js";
import { scorePad } from "../players.js";
import { reviewView } from "../review/view.js";
import { notationForm, rulesForm, winnerField } from "../settings/view.js";
import { tilesOf } from "../surface/layout.js";
import { camera } from "./photo/view.js";

/** @import {Child} from "../../lib/html.js" */
/** @import {Page} from "./index.js" */
/** @import {Game} from "./state.js" */

const TYPING =
  "Also red 1 2 3, r1-3, Q♠ or 10h; j is a joker. Commas part melds. Enter gives the advice.";

/** @type {(page: Page, game: Game) => Child} */
export function more(page, game) {
  const { state, data, act } = page;
  const { preset, options, house_rules, pad, reviewable, entry } = game;
  const isBlank = !entry.rack.length && !entry.rows.length;
  const changes = Object.fromEntries(house_rules.map((rule) => [rule, options[rule]]));
  const setRules = (/** @type {string} */ rules) => act.adjust({ do: "rules", rules });
  // On a phone these buttons lie below the screen that they change.
  const atTheTop = (/** @type {() => unknown} */ change) => () => {
    change();
    scrollTo(0, 0);
  };
  const clear = atTheTop(() => act.change({ do: "clear" }));
  const reviews = reviewable.map((round) =>
    button(`Review round ${round}`, () => act.showReview(round)),
  );
  return [
    (data.advice?.weighed || data.advice?.move) && panel("advice", adviceList(page)),
    panel(
      "typing",
      typing(page),
      h(
        "div",
        { class: "row" },
        camera("Photograph the table", (file) => act.photograph(file, "table")),
        camera("Photograph my rack", (file) => act.photograph(file, "rack")),
        isBlank && button("Show an example", atTheTop(act.showExample)),
      ),
    ),
    panel(
      "game",
      h("h2", {}, `Round ${game.round}`),
      pad.scores.length > 0 && [
        scorePad(pad),
        winnerField(game.winner, (winner) => act.adjust({ do: "rules", winner })),
      ],
      h(
        "div",
        { class: "row" },
        button("Players", () => act.openForm("players")),
        button("Score the round", () => act.openForm("score")),
        reviews,
        button(worded("Clear the tiles"), clear, { disabled: isBlank }),
        button("New game", atTheTop(act.start), { disabled: isBlank && !pad.scores.length }),
        h(
          "a",
          {
            class: "button",
            href: `/api/v1/rummikub/followed/${game.id}/file`,
            download: `rummikub-${game.id}.json`,
          },
          "Download",
        ),
      ),
    ),
    panel(
      "rules",
      data.presets &&
        rulesForm(data.presets, { preset, changes }, setRules, (rule, value) =>
          setRules(`${rule}=${value}`),
        ),
      notationForm(state.settings, act.configure),
    ),
  ];
}

/** @type {(page: Page) => Child} The boxes follow the tiles, until something is typed in them. */
function typing({ state, act }) {
  const { rack, table } = tilesOf(state.layout);
  const write = (/** @type {string[]} */ row) => row.map(typed).join(" ");
  const onkeydown = (/** @type {KeyboardEvent} */ press) => {
    if (press.key !== "Enter" || press.shiftKey) return;
    press.preventDefault();
    act.advise();
    scrollTo(0, 0);
  };
  /** @type {(zone: "rack" | "table", text: string, example: string[]) => import("../../lib/html.js").View} */
  const box = (zone, text, example) => {
    const props = { rows: 2, placeholder: write(example), onkeydown, onblur: act.takeTyped };
    return textBox(state.typed[zone] ?? text, (text) => act.type(zone, text), props);
  };
  return [
    field("Type your rack", box("rack", write(rack), ["r4", "b9", "k12", "j"])),
    field("Type the table", box("table", table.map(write).join(", "), ["o1", "o2", "o3"])),
    h("p", { class: "quiet small" }, TYPING),
  ];
}

/** @type {(page: Page, game: Game) => Child} */
export function review({ state, data, act }, { players }) {
  if (!data.review) return null;
  const close = button("Close", () => act.showReview(null));
  const drawn = (/** @type {HTMLElement} */ box) => {
    if (!box.dataset.seen) box.scrollIntoView();
    box.dataset.seen = "true";
  };
  const asked = { followed: state.game?.id ?? "", round: String(state.reviewed) };
  return h(
    "div",
    { class: "panel stack review", drawn },
    h("div", { class: "row spread" }, h("h2", {}, `Review of round ${state.reviewed}`), close),
    reviewView(data.review, state.review, act.showInReview, { names: players, seat: 0 }),
    linkButton("Try your mistakes again", address("rummikub/puzzles", asked)),
  );
}
