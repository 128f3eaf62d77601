// The front page: the games, the user's saved ones, and the way in for a phone.

import { phonePanel } from "./connect.js";
import { facts } from "./lib/api.js";
import { button, fill, h } from "./lib/dom.js";
import { outcome } from "./lib/match.js";
import { enterMatch } from "./lib/seats.js";
import { Task } from "./lib/task.js";

const FIRST_LISTED = 30;

/**
 * @param {import("./lib/page.js").Visit} visit
 * @param {import("./lib/page.js").Section[]} sections
 */
export function showHome({ root, leaving }, sections) {
  const hero = h(
    "div",
    { class: "hero" },
    h("h1", {}, "The best move, and why"),
    h("p", { class: "quiet" }, "Play, solve and explore."),
  );
  const cards = h("div", { class: "game-cards" }, sections.map(gameCard));
  fill(
    root,
    h("div", { class: "stack home" }, hero, cards, phonePanel(leaving), savedGames(leaving)),
  );
}

/** @param {import("./lib/page.js").Section} section */
function gameCard({ name, title, pitch, picture, pages }) {
  const links = pages.map(({ path, label }, index) =>
    h("a", { class: index ? "button" : "button primary", href: `#/${name}/${path}` }, label),
  );
  return h(
    "section",
    { class: "panel stack game-card" },
    h("a", { class: "picture", href: `#/${name}`, tabindex: -1, "aria-hidden": true }, picture()),
    h("h2", {}, title),
    h("p", { class: "quiet" }, pitch),
    h("div", { class: "row" }, links),
  );
}

/** @param {AbortSignal} leaving */
function savedGames(leaving) {
  const [listing, task] = [new Task(leaving), new Task(leaving)];
  const list = h("ul", { class: "saved" });
  const more = h("div", { class: "row" });
  let limit = FIRST_LISTED;
  const file = h("input", { type: "file", accept: ".json", hidden: true, onchange: load });

  async function load() {
    await enterMatch(task, () => task.ask("POST", "/matches/load", file.files?.[0]));
    file.value = "";
  }

  /** @param {string} id */
  async function remove(id) {
    if (!confirm("Delete this game?")) return;
    await task.ask("DELETE", `/matches/${id}`);
    task.expireError();
    refresh();
  }

  async function refresh() {
    const answer = await listing.ask("GET", `/matches?limit=${limit}`);
    if (!answer) return;
    const showAll = () => {
      limit = Number.MAX_SAFE_INTEGER;
      refresh();
    };
    fill(more, answer.total > limit && button(`Show all ${answer.total} games`, showAll));
    const rows = answer.matches.map((match) =>
      h(
        "li",
        {},
        summary(match),
        button("Delete", () => remove(match.id), { class: "plain quiet small" }),
      ),
    );
    const none = h(
      "li",
      {},
      h("p", { class: "quiet" }, "Games you start are saved here as you play."),
    );
    fill(list, rows.length ? rows : none);
  }

  refresh();
  const open = button("Load a game…", () => file.click());
  const heading = h("div", { class: "row spread" }, h("h2", {}, "Your games"), open, file);
  return h("section", { class: "panel stack" }, heading, task.element, list, listing.element, more);
}

/** @typedef {import("./lib/api.js").Schema<"MatchListJson">["matches"][number]} Saved */

/** @param {Saved} match */
function summary(match) {
  if ("error" in match) return h("p", { class: "bad" }, `Cannot be opened: ${match.error}`);
  const when = new Date(1000 * match.time).toLocaleString([], {
    dateStyle: "medium",
    timeStyle: "short",
  });
  return h(
    "a",
    { href: `#/${match.game}/game?id=${match.id}` },
    h("strong", {}, facts(match.game).title),
    h("span", {}, match.names.join(" · ")),
    h("span", { class: "quiet" }, match.rules_in_words.join(" · ")),
    h("span", { class: match.ended ? "quiet" : "good" }, match.ended ? outcome(match) : "In play"),
    h("time", { class: "quiet" }, when),
  );
}
