// After the game: everyone's chances turn by turn, and the decisions that gave most away.

import { button, capital, fill, h } from "../lib/dom.js";
import { graph } from "../lib/graph.js";
import { actionRow } from "./controls.js";
import { EMPTY } from "./layout.js";
import { Surface } from "./surface.js";
import { counted, prose, written } from "./tiles.js";
import { Walk } from "./walk.js";
import { advised, percent } from "./words.js";

/** @typedef {import("../lib/api.js").Schema<"RummikubReview">} Review */
/** @typedef {Review["turns"][number]} Judged */

const MOST_LISTED = 5;

/**
 * @param {Review} review
 * @param {string[]} names
 * @param {number[]} people the seats whose decisions are of most interest
 * @param {(ply: number) => unknown} [goTo] shows the game after so many turns
 */
export function drawReview(review, names, people, goTo) {
  const element = h("div", { class: "stack rk-review" });

  /** @param {number} chosen whose decisions to list */
  function draw(chosen) {
    const worst = review.turns
      .filter(({ seat, mistake }) => seat === chosen && mistake)
      .sort((a, b) => b.cost - a.cost)
      .filter(({ missed_win }, rank) => rank < MOST_LISTED || missed_win);
    const listed = worst.map(drawMistake);
    const marks = worst.map(({ turn }, index) => {
      const open = () => {
        const details = listed[index];
        const show = () => details.scrollIntoView();
        // Until it has opened and been filled, the page is too short to scroll that far.
        if (details.open) show();
        else details.addEventListener("toggle", show, { once: true });
        details.open = true;
      };
      const props = { class: "rk-slip", "aria-label": `Go to move ${turn}` };
      return { turn, element: button("", open, props) };
    });
    const verdict = worst.length
      ? "The decisions that gave most away. Holding back is no mistake."
      : "No decision clearly gave anything away.";
    fill(
      element,
      drawChances(review, names.length, chosen, marks, goTo),
      h(
        "table",
        {},
        drawHeads(),
        review.chances.length > 0 && names.map((_, seat) => drawSeat(seat, chosen)),
      ),
      h("p", { class: "quiet small" }, verdict),
      h("div", {}, listed),
      h("p", { class: "quiet small" }, written(review.notes.join(" "))),
    );
  }

  /**
   * @param {number} seat
   * @param {number} chosen
   */
  function drawSeat(seat, chosen) {
    const { turns, mistakes, cost, missed_wins } = review.seats[seat];
    const pick = button(capital(names[seat]), () => draw(seat), {
      class: `rk-key rk-seat-${seat}`,
      "aria-pressed": seat === chosen,
      disabled: !turns, // it is then only the graph's key
    });
    const cells = turns ? [mistakes, percent(cost), missed_wins] : ["–", "–", "–"];
    return h(
      "tr",
      {},
      h("td", {}, pick),
      cells.map((text) => h("td", { class: "number" }, text)),
    );
  }

  draw(people[0] ?? 0);
  return element;
}

function drawHeads() {
  const heads = ["Mistakes", "Given away", "Missed wins"];
  return h(
    "tr",
    {},
    h("th", {}, "Player"),
    heads.map((text) => h("th", { class: "number" }, text)),
  );
}

/**
 * @param {Review} review
 * @param {number} players
 * @param {number} chosen
 * @param {{turn: number, element: HTMLElement}[]} mistakes
 * @param {(ply: number) => unknown} [goTo]
 */
function drawChances({ chances }, players, chosen, mistakes, goTo) {
  if (chances.length < 2) return null;
  const lines = Array.from({ length: players }, (_, seat) => ({
    values: chances.map((point) => point.chances[seat]),
    class: `rk-seat-${seat} ${seat === chosen ? "rk-chosen" : ""}`,
  }));
  const marks = mistakes.map(({ turn, element }) => {
    const ply = chances.findLastIndex((point) => point.turn <= turn);
    return { ply, value: lines[chosen].values[ply], element };
  });
  return graph({
    label: "Each player’s chance of winning, turn by turn",
    lines,
    ticks: [0, 0.5, 1].map((chance) => [chance, percent(chance)]),
    marks,
    onpick: (ply) => goTo?.(chances[ply].turn),
  });
}

/** @param {Judged} judged */
function drawMistake({ turn, drew, played, missed_win, chance, cost, advised: better }) {
  const did = drew ? "drew" : `played ${counted(played.length, "tile")}`;
  const fell = `${percent(Math.min(1, chance + cost))} → ${percent(chance)}`;
  const summary = h(
    "summary",
    {},
    [h("b", {}, `Move ${turn}: `), did],
    missed_win
      ? [", but could have ", h("strong", { class: "bad" }, "gone out")]
      : better && [". Better: ", prose(better.title)],
    h("span", { class: "rk-cost bad" }, fell),
  );
  const details = h("details", { class: "rk-missed", name: "missed" }, summary);
  const open = () => {
    if (!better) return;
    const surface = new Surface({});
    const walk = new Walk(surface);
    surface.dock(walk.caption, better.steps?.length ? actionRow(walk.back, walk.forward) : null);
    walk.begin(better, EMPTY, () => advised(better, "Better:"));
    details.append(surface.element);
    walk.draw();
  };
  details.addEventListener("toggle", open, { once: true });
  return details;
}
