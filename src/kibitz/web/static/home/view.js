// The front page: the games, the user's saved ones, and the way in for another device.

import { SECTIONS } from "../games.js";
import { ME } from "../lib/api.js";
import { button, capital, fileButton, h, linkButton } from "../lib/html.js";
import { address } from "../lib/page.js";
import { matchAddress } from "../lib/players.js";
import { qrCode } from "../lib/widgets.js";
import { movesNow, outcome } from "../match/state.js";
import { lastPage } from "./state.js";

/** @import {Child} from "../lib/html.js" */
/** @import {Home} from "./index.js" */
/** @typedef {NonNullable<Home["data"]["saved"]>["matches"][number]} Saved */

/** @param {Home} page */
export function view(page) {
  const isGuest = ME.role === "guest";
  const lead = isGuest
    ? "You are a guest here. The host’s own devices need the link that kibitz serve printed."
    : "Play, solve and explore.";
  return h(
    "div",
    { class: "stack home", drawn: page.data.isComplete && page.act.returnToPlace },
    h(
      "div",
      { class: "hero stack" },
      h("h1", {}, "The best move, and why"),
      h("p", { class: "quiet" }, lead),
      h(
        "p",
        { class: "row" },
        linkButton("Join a friend’s game with a code", "/join"),
        !isGuest && linkButton("Your progress and practice", "#/coach"),
      ),
    ),
    !isGuest && h("div", { class: "game-cards" }, SECTIONS.map(gameCard)),
    ownDevices(page),
    savedGames(page),
  );
}

/** @param {typeof SECTIONS[number]} section */
function gameCard({ name, title, pitch, pages }) {
  const links = pages.map((path, index) =>
    linkButton(capital(path), `#/${name}/${path}`, index ? {} : { class: "button primary" }),
  );
  return h(
    "section",
    { class: "panel stack game-card" },
    h("img", { class: "picture", src: `/home/${name}.svg`, alt: "" }),
    h("h2", {}, title),
    h("p", { class: "quiet" }, pitch),
    h("div", { class: "row" }, links),
  );
}

/** @param {Home} page */
function savedGames(page) {
  const { state, data, act } = page;
  const real = state.page > 1 ? [] : data.followed;
  const rows = [
    ...real.map(({ id, players, status, saved }) =>
      row(page, `/rummikub/followed/${id}`, address("rummikub/solver", { id }), saved, [
        h("strong", {}, "Rummikub at a real table"),
        h("span", {}, players.join(" · ")),
        h("span", { class: "good" }, capital(status)),
      ]),
    ),
    ...(data.saved?.matches ?? []).map((match) => savedMatch(page, match)),
  ];
  const last = lastPage(data.saved?.total ?? 0);
  /** @type {(label: string, to: number) => Child} */
  const turn = (label, to) =>
    button(label, () => act.set({ page: to }), { disabled: to < 1 || to > last });
  const none = data.isComplete && h("p", { class: "quiet" }, "Games are saved here as you play.");
  return h(
    "section",
    { class: "panel stack", key: "saved" },
    h(
      "div",
      { class: "row spread" },
      h("h2", {}, "Your games"),
      ME.role !== "guest" && fileButton("Load a game…", act.open, { accept: ".json" }),
    ),
    ME.limits && h("p", { class: "quiet small" }, publicTerms(ME.limits)),
    rows.length ? h("ul", { class: "saved" }, rows) : none,
    last > 1 &&
      h(
        "div",
        { class: "row spread", key: "pages" },
        turn("Newer", state.page - 1),
        `Page ${state.page} of ${last}`,
        turn("Older", state.page + 1),
      ),
  );
}

/** @param {NonNullable<typeof ME.limits>} limits */
function publicTerms({ games, idle_days }) {
  return `This server is shared. Only this browser sees these games, and clearing its cookies loses
    them. You can keep ${games}, and one that is not played for ${idle_days} days is deleted.`;
}

/** @type {(page: Home, match: Saved) => Child} */
function savedMatch(page, match) {
  const path = /** @type {const} */ (`/matches/${match.id}`);
  if ("error" in match) {
    return row(
      page,
      path,
      null,
      match.time,
      h("span", { class: "bad" }, `Cannot be opened: ${match.error}`),
    );
  }
  const { rounds, ended } = match;
  const goesOn = rounds ? !rounds.over : !ended;
  const leaders = rounds && { names: rounds.pad.players, winners: rounds.pad.leaders };
  const now = movesNow(match) ? "Your turn" : "In play";
  return row(page, match.role === "host" ? path : null, matchAddress(match), match.time, [
    h("strong", {}, capital(match.game)),
    h("span", {}, match.names.join(" · ")),
    h("span", { class: "quiet" }, match.rules_in_words.join(" · ")),
    rounds && h("span", {}, `Round ${rounds.round} of ${rounds.rounds}`),
    h("span", { class: goesOn ? "good" : "quiet" }, goesOn ? now : outcome(leaders ?? match)),
  ]);
}

/**
 * @param {Home} page
 * @param {Parameters<Home["act"]["remove"]>[0] | null} path to delete it by, if the user may
 * @param {string | null} href
 * @param {number} time
 * @param {Child} about
 */
function row({ act }, path, href, time, about) {
  const when = new Date(1000 * time).toLocaleString([], {
    dateStyle: "medium",
    timeStyle: "short",
  });
  return h(
    "li",
    { key: href ?? path },
    h(
      href ? "a" : "p",
      { href, onclick: act.notePlace },
      about,
      h("time", { class: "quiet" }, when),
    ),
    path && button("Delete", () => act.remove(path), { class: "plain quiet small" }),
  );
}

/** @param {Home} page */
function ownDevices({ state, data, act }) {
  if (!data.links) return null;
  const { links, local, token, reachable } = data.links;
  const link = links[state.link] ?? links[0];
  const others = links.map((each, index) =>
    each === link ? null : button(new URL(each.url).host, () => act.set({ link: index })),
  );
  const text = [
    link && [
      h(
        "p",
        {},
        h("strong", {}, "This link is for your own devices only. "),
        "Whoever has it can see, play and delete all your games.",
      ),
      h(
        "p",
        {},
        reachable
          ? "Put the phone on the same network, and point its camera at the code. Or open:"
          : "On this computer, open:",
      ),
      h("p", {}, h("code", {}, link.url)),
    ],
    links.length > 1 && h("div", { class: "row small" }, "If it does not open:", others),
    !reachable &&
      h(
        "p",
        {},
        "Only this computer can reach Kibitz now. For a phone, start it with ",
        h("code", {}, "kibitz serve --host 0.0.0.0"),
        ".",
      ),
    h(
      "p",
      {},
      h("strong", {}, "Friends get invitations instead. "),
      "Start a game, and choose “Friend on their phone” for their seat.",
    ),
    token && local && h("div", { class: "row" }, button("Revoke this link", act.revoke)),
  ];
  return h(
    "details",
    { class: "panel", open: Boolean(link) && local },
    h("summary", {}, "Connect a phone"),
    h(
      "div",
      { class: "connect" },
      link && reachable && qrCode(link.qr),
      h("div", { class: "stack" }, text),
    ),
  );
}
