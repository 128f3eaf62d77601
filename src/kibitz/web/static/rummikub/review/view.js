// After the game: everyone's chances turn by turn, and the decisions that gave most away.

import { button, capital, h } from "../../lib/html.js";
import { graph } from "../../lib/widgets.js";
import { advised, caption, moveScene, stepButtons } from "../advice/view.js";
import { counted, percent, signed } from "../notation.js";
import { EMPTY } from "../surface/layout.js";
import { surface } from "../surface/view.js";
import { prose } from "../tiles.js";
import { mistakesOf } from "./state.js";

/** @import {Child, View} from "../../lib/html.js" */
/** @import {Review, Reviewing} from "./state.js" */
/** @typedef {(changes: Partial<Reviewing>) => unknown} Show */

/**
 * @param {Review} review
 * @param {Reviewing} shown
 * @param {Show} show
 * @param {{names: string[], seat: number, ply?: number, goTo?: (ply: number) => unknown}} game
 */
export function reviewView(review, shown, show, game) {
  const seat = shown.seat ?? game.seat;
  const mistakes = mistakesOf(review, seat);
  const rows = game.names.map((name, at) => {
    const { turns, mistakes, missed_wins, worst } = review.seats[at];
    const props = { class: `rk-key rk-seat-${at}`, "aria-pressed": at === seat, disabled: !turns };
    const pick = button(capital(name), () => show({ seat: at, turn: null }), props);
    const cells = [mistakes, missed_wins, `${signed(-Math.round(100 * worst))}%`].map((n) =>
      h("td", { class: "number" }, turns ? n : "–"),
    );
    return h("tr", {}, h("td", {}, pick), cells);
  });
  const heads = ["Mistakes", "Missed wins", "Worst"].map((text) =>
    h("th", { class: "number" }, text),
  );
  const listed = mistakes.map((turn) => mistake(turn, shown, show));
  return h(
    "div",
    { class: "stack rk-review" },
    review.chances.length > 1 && chances(review, seat, show, game),
    h("table", {}, h("tr", {}, h("th", {}, "Player"), heads), rows),
    listed.length ? h("div", {}, listed) : h("p", {}, "No decision clearly gave anything away."),
    h("p", { class: "quiet small" }, prose(review.notes.join(" "))),
  );
}

/** @type {(review: Review, seat: number, show: Show, game: Parameters<typeof reviewView>[3]) => View} */
function chances(review, seat, show, { names, ply, goTo }) {
  const points = review.chances;
  const pointAt = (/** @type {number} */ turn) => points.findLastIndex((each) => each.turn <= turn);
  const lines = names.map((_, at) => ({
    values: points.map((point) => point.chances[at]),
    class: `rk-seat-${at} ${at === seat ? "rk-chosen" : ""}`,
  }));
  const marks = mistakesOf(review, seat).map(({ turn }) => {
    const props = { class: "rk-slip", "aria-label": `Go to move ${turn}` };
    const element = button("", () => show({ turn }), props);
    return { ply: pointAt(turn), value: lines[seat].values[pointAt(turn)], element };
  });
  return graph({
    label: "Each player’s chance of winning, turn by turn",
    lines,
    ticks: [0, 0.5, 1].map((chance) => [chance, percent(chance)]),
    marks,
    ply: ply && pointAt(ply),
    onpick: (point) => goTo?.(points[point].turn),
  });
}

/** @type {(turn: Review["turns"][number], shown: Reviewing, show: Show) => Child} */
function mistake({ turn, drew, played, missed_win, best, chance, advised: better }, shown, show) {
  const isOpen = shown.turn === turn;
  const fell = `${missed_win ? "a win" : percent(best)} → ${percent(chance)}`;
  const line = h(
    "span",
    {},
    h("b", {}, `Move ${turn}: `),
    drew ? "drew" : `played ${counted(played.length, "tile")}`,
    missed_win
      ? [", but could have ", h("strong", { class: "bad" }, "gone out")]
      : better && [". Better: ", prose(better.title)],
  );
  const onclick = () => show({ turn: isOpen ? null : turn });
  const props = { class: "plain rk-missed", key: turn, onclick, "aria-expanded": isOpen };
  const go = (/** @type {number | null} */ step) => show({ step });
  const drawn = (/** @type {HTMLElement} */ box) => {
    if (!box.dataset.seen) box.scrollIntoView({ block: "nearest" });
    box.dataset.seen = "true";
  };
  return [
    h("button", props, line, h("span", { class: "bad" }, fell)),
    isOpen &&
      better &&
      h(
        "div",
        { class: "rk-better", key: turn, drawn },
        surface({ ...moveScene(EMPTY, better, shown.step), name: "review" }),
        caption(better, shown.step, advised(better, "Better:")),
        h("div", { class: "rk-actions" }, stepButtons(better, shown.step, go)),
      ),
  ];
}
