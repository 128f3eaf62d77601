// After the game: the plays that were missed, each to step through.

import { button, capital, fill, h } from "../lib/dom.js";
import { EMPTY } from "./layout.js";
import { Surface } from "./surface.js";
import { counted, written } from "./tiles.js";
import { Walk } from "./walk.js";

/**
 * @typedef {object} Judged one turn
 * @property {number} turn
 * @property {number} seat
 * @property {boolean} drew
 * @property {string[]} played
 * @property {number} missed_tiles
 * @property {number} missed_points
 * @property {boolean} missed_win
 * @property {import("./frames.js").Solution | null} better
 */

/**
 * @param {{turns: Judged[], seats: {turns: number, missed: number, missed_wins: number}[]}} review
 * @param {import("../lib/match.js").Match} match
 */
export function drawReview({ turns, seats }, { names, people }) {
  const element = h("div", { class: "stack" });
  const number = (/** @type {"th" | "td"} */ tag) => (/** @type {string | number} */ text) =>
    h(tag, { class: "number" }, text);
  const heads = ["Turns", "Missed plays", "Missed wins"].map(number("th"));

  /** @param {number} chosen whose turns to list */
  function draw(chosen) {
    const rows = seats.map(({ turns, missed, missed_wins }, seat) => {
      const pick = button(capital(names[seat]), () => draw(seat), {
        "aria-pressed": seat === chosen,
      });
      return h("tr", {}, h("td", {}, pick), [turns, missed, missed_wins].map(number("td")));
    });
    const missed = turns.filter(({ seat }) => seat === chosen).flatMap(drawMissed);
    const verdict = missed.length
      ? "Each turn is compared with the move that plays the most tiles. Holding back can be wise."
      : "No play was missed.";
    fill(
      element,
      h("table", {}, h("tr", {}, h("th", {}, "Player"), heads), rows),
      h("p", { class: "quiet small" }, written(verdict)),
      h("div", {}, missed),
    );
  }

  draw(Math.max(0, people.indexOf(true)));
  return element;
}

/** @param {Judged} judged */
function drawMissed({ turn, drew, played, missed_tiles, missed_points, missed_win, better }) {
  if (!better) return [];
  const did = drew ? "drew" : `played ${counted(played.length, "tile")}`;
  const gain = missed_tiles
    ? `played ${counted(missed_tiles, drew ? "tile" : "more tile")}`
    : `shed ${counted(missed_points, "more point")}`;
  const could = missed_win ? h("strong", { class: "bad" }, "gone out") : gain;
  const summary = h("summary", {}, h("b", {}, `Move ${turn}: `), `${did}, but could have `, could);
  const details = h("details", { class: "rk-missed", name: "missed" }, summary);
  const open = () => {
    const guide = h("div");
    const surface = new Surface({}, guide);
    const walk = new Walk(better, EMPTY, surface);
    guide.append(walk.element);
    details.append(surface.element);
    walk.draw();
  };
  details.addEventListener("toggle", open, { once: true });
  return [details];
}
