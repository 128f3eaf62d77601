// For each game: the chance given away over time, the usual mistakes, the results, and the dice.

import { SECTIONS } from "../../games.js";
import { ME } from "../../lib/api.js";
import { button, capital, field, h, linkButton, select } from "../../lib/html.js";
import { address } from "../../lib/page.js";
import { panel } from "../../lib/widgets.js";

/** @import {Schema} from "../../lib/api.js" */
/** @import {Child} from "../../lib/html.js" */
/** @import {ProgressPage} from "./index.js" */
/** @typedef {Schema<"GameProgressJson">} Summary */

const KINDS_SHOWN = 5;

const points = (/** @type {number} */ loss) => (100 * loss).toFixed(2);
const percent = (/** @type {number} */ rate) => `${Math.round(100 * rate)}%`;

/** @param {ProgressPage} page */
export function view({ data: { progress, error }, act }) {
  const names = progress?.players.map((name) => [name, capital(name)]) ?? [];
  const kept = ME.limits
    ? `Only this browser can see this. It is deleted after ${ME.limits.idle_days} days without use.`
    : "This is kept on the computer that runs Kibitz.";
  return h(
    "div",
    { class: "stack coach-progress" },
    h("h1", {}, "Your progress"),
    names.length > 1 && field("Player", select(names, progress?.player ?? "", act.choose)),
    progress?.waiting
      ? h(
          "p",
          { class: "quiet", role: "status" },
          `Reviewing your games: ${progress.waiting} to go…`,
        )
      : null,
    progress && games(progress),
    (progress || error) &&
      panel(
        "stored",
        h("p", { class: "quiet small" }, kept),
        h("div", { class: "row" }, button("Export", act.save), button("Delete", act.forget)),
      ),
  );
}

/**
 * Those that the player has played come first.
 * @param {Schema<"OwnProgressJson">} progress
 */
function games({ by_game, due, player }) {
  const summaryOf = (/** @type {string} */ name) => by_game.find(({ game }) => game === name);
  return SECTIONS.toSorted((a, b) => Number(!summaryOf(a.name)) - Number(!summaryOf(b.name))).map(
    (section) => game(section, summaryOf(section.name), due[section.name], player ?? ""),
  );
}

/** @type {(section: {name: string, title: string}, summary: Summary | undefined, due: number, player: string) => Child} */
function game({ name, title }, summary, due, player) {
  const practice = address(`${name}/puzzles`, { practice: "1", player });
  return panel(
    name,
    h("h2", {}, title, summary && ` · ${summary.games} ${summary.games > 1 ? "games" : "game"}`),
    h("p", {}, summary?.next.text ?? "Finish a game, and it is summed up here."),
    h(
      "div",
      { class: "row" },
      due > 0 && linkButton(`Practice: ${due} due`, practice, { class: "button primary" }),
      linkButton("Play", `#/${name}/play`),
      linkButton("Puzzles", `#/${name}/puzzles`),
    ),
    summary && [losses(summary), mistakes(summary), results(summary), dice(summary)],
  );
}

/** @param {Summary} summary */
function losses({ overall, periods, trend }) {
  if (!overall) return null;
  const top = Math.max(...periods.map(({ high }) => high)) || 1;
  const height = (/** @type {number} */ loss) => `${(100 * loss) / top}%`;
  const columns = periods.map(({ loss, low, high, until }) => {
    const day = new Date(1000 * until).toLocaleDateString([], { day: "numeric", month: "short" });
    const label = `Until ${day}: ${points(loss)}, between ${points(low)} and ${points(high)}`;
    const interval = h("i", { style: { bottom: height(low), height: height(high - low) } });
    const mean = h("b", { style: { bottom: height(loss) } });
    return h(
      "div",
      { role: "img", "aria-label": label, title: label },
      h("div", {}, interval, mean),
      points(loss),
      h("span", { class: "quiet" }, day),
    );
  });
  return [
    h("h3", {}, "Winning chance given away"),
    h(
      "p",
      {},
      h("strong", {}, `${points(overall.loss)} points`),
      ` per decision, over ${overall.decisions} so far. Allowing for noise, it is between `,
      `${points(overall.low)} and ${points(overall.high)}. Lower is better.`,
    ),
    periods.length > 1 && h("div", { class: "coach-chart" }, columns),
    h("p", { class: "quiet small" }, periods.length > 1 && "The bands are 95% intervals. ", trend),
  ];
}

/** @param {Summary} summary */
function mistakes({ mistakes }) {
  const rows = mistakes
    .slice(0, KINDS_SHOWN)
    .map(({ kind, count, loss }) => [capital(kind), count, Math.round(100 * loss)]);
  return titled("Your costliest kinds of mistake", ["Kind", "Times", "Points"], rows);
}

/** @param {Summary} summary */
function results({ results }) {
  const rows = results.map(({ against, games, wins, low, high, fair }) => [
    capital(against),
    `${Number(wins.toFixed(1))} of ${games}`,
    `${Math.round(100 * low)}–${percent(high)}`,
    percent(fair),
  ]);
  return titled("Results", ["Against", "Won", "Likely rate", "Fair share"], rows);
}

/** @param {Summary} summary */
function dice({ dice }) {
  if (!dice) return null;
  const faces = ["Face", "1", "2", "3", "4", "5", "6"];
  return [titled("Your dice", faces, [["Times", ...dice.counts]]), h("p", {}, dice.text)];
}

/** @type {(title: string, heads: string[], rows: (string | number)[][]) => Child} */
function titled(title, heads, rows) {
  /** @type {(tag: string, cells: (string | number)[]) => Child} */
  const row = (tag, cells) =>
    h(
      "tr",
      {},
      cells.map((cell, at) => h(tag, { class: at > 0 && "number" }, cell)),
    );
  const table = h(
    "table",
    {},
    row("th", heads),
    rows.map((cells) => row("td", cells)),
  );
  return rows.length > 0 && [h("h3", {}, title), table];
}
