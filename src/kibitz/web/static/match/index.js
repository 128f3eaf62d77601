// The page of a match, for any game. It follows the server's events; the game draws the board.

import { api, stream, within } from "../lib/api.js";
import { h } from "../lib/html.js";
import { download, recall, remember } from "../lib/page.js";
import { enter, matchAddress } from "../lib/players.js";
import { run } from "../lib/run.js";
import { chime } from "./chime.js";
import { events, hasGuests, initial, isTimely, moment, movesNow } from "./state.js";
import { mayBeTutored, objection } from "./tutor.js";
import { view } from "./view.js";

/** @import {Ask, Page, Parts, Tools} from "../lib/run.js" */
/** @import {Match, MatchState} from "./state.js" */

/** @typedef {Page<MatchState, typeof events, typeof load, typeof commands>} MatchPage */
/**
 * What a game's view is given: the match's page, with its own state, events, data and commands.
 * @template State, Events
 * @template {(...given: any) => any} [Load=() => {}]
 * @template {(...given: any) => any} [Commands=() => {}]
 * @typedef {Page<State, Events, Load, Commands> & Omit<MatchPage, "state">} GamePage
 */
/**
 * @template State, Events
 * @typedef {Tools<State, Events> & {act: MatchPage["act"]}} GameTools
 */
/**
 * @template Events
 * @typedef {Ask<Events> & {act: MatchPage["act"]}} GameAsk
 */
/**
 * What a game brings: the parts of a page, with a view that fills slots.
 * @typedef {Omit<Parts<any, any, any, any>, "view" | "load" | "commands" | "keys"> & {
 *   state: (match: Match) => object,
 *   arrived?: (state: any, before: Match) => object,
 *   load?: (state: any, ask: any, data: MatchPage["data"]) => object,
 *   commands?: (tools: any) => object,
 *   keys?: (page: any) => Record<string, () => unknown>,
 *   view: (page: any) => import("./view.js").Slots,
 * }} Game
 */

/** @type {(visit: import("../lib/page.js").Visit, game: Game) => void} */
export function runMatch(visit, game) {
  const id = encodeURIComponent(visit.query.get("id") ?? "-");
  const opening = new AbortController();
  visit.leaving.addEventListener("abort", () => opening.abort());
  const onanswer = (/** @type {Match} */ match) => {
    opening.abort();
    if (location.hash.startsWith(`#/${match.game}/`)) follow(visit, game, match);
    else location.replace(matchAddress(match));
  };
  run(
    { ...visit, leaving: opening.signal },
    {
      state: null,
      load: (_, ask) => ask("match", "GET", `/matches/${id}`, undefined, { onanswer }),
      view: ({ data }) => data.error && h("a", { class: "button", href: "#/" }, "To your games"),
    },
  );
}

/** @type {(visit: import("../lib/page.js").Visit, game: Game, first: Match) => void} */
function follow(visit, game, first) {
  const { leaving } = visit;
  let heard = first;
  within(first.id, leaving);
  const { now, act, notify } = run(visit, {
    state: {
      ...initial(first, recall("muted", false), recall("tutor", false)),
      ...game.state(first),
    },
    events: { ...telling(game), ...game.events },
    load(state, ask) {
      const data = load(state, ask);
      return { ...data, ...game.load?.(state, ask, data) };
    },
    commands: (tools) => ({ ...commands(tools), ...game.commands?.(tools) }),
    view: (/** @type {any} */ page) => view(page, game.view(page)),
    keys: (/** @type {any} */ page) => ({ ...keys(page), ...game.keys?.(page) }),
    keep(state) {
      if (state.present !== heard) announce(state, heard, notify);
      heard = state.present;
      game.keep?.(state);
    },
    words: game.words,
  });
  const isUrgent = () => isTimely(now().present);
  const listeners = { onmessage: act.received, onconnect: act.connect, ongone: act.lose, isUrgent };
  stream(`/matches/${first.id}`, listeners, leaving);
  const ticking = setInterval(() => now().secondsLeft && act.tick(), 1000);
  leaving.addEventListener("abort", () => clearInterval(ticking));
}

/**
 * The match's events, which tell the game whenever another moment comes on show.
 * @param {Game} game
 */
function telling({ arrived = (state) => state }) {
  /** @type {Record<string, (state: MatchState, ...given: any) => object>} */
  const told = {};
  for (const [name, event] of Object.entries(events)) {
    told[name] = (state, ...given) => {
      const next = /** @type {typeof told[string]} */ (event)(state, ...given);
      const { match } = /** @type {MatchState} */ (next);
      return moment(match) === moment(state.match) ? next : arrived(next, state.match);
    };
  }
  return told;
}

/** @type {(state: MatchState, before: Match, notify: (text: string) => void) => void} */
function announce({ present, muted }, before, notify) {
  if (present.news && present.news.at !== before.news?.at) notify(present.news.text);
  if (isTimely(present) && !muted && movesNow(present) && !movesNow(before)) chime();
}

/** @type {(state: MatchState, ask: Ask<typeof events>) => {review: import("../lib/run.js").Reply<any> | null, bots: string[]}} */
function load({ present, past }, ask) {
  const { id, game, rules, revision, seats, ended, role } = present;
  if (past !== null) {
    ask("past", "GET", `/matches/${id}?ply=${past}`, undefined, { onanswer: ask.act.recalled });
  }
  const table = { game, rules, players: seats.length };
  const bots = role === "host" && hasGuests(present) ? ask("bots", "POST", "/bots", table) : null;
  return {
    review: ended ? ask(`review ${revision}`, "GET", `/matches/${id}/review`) : null,
    bots: Object.keys(bots?.answer?.bots ?? {}),
  };
}

/** @param {Tools<MatchState, typeof events>} tools */
function commands({ now, act, send }) {
  const path = /** @type {const} */ (`/matches/${now().present.id}`);
  const revision = () => now().present.revision;
  /** @param {Promise<Match | null>} sent */
  const show = async (sent) => {
    const match = await sent;
    if (match) act.received(match);
    // A refusal may mean that the stream has died unnoticed, and the page is behind.
    else api("GET", path).then(act.received, () => {});
    return Boolean(match);
  };
  /** @param {"undo" | "end"} what */
  const propose = (what) => show(send("POST", `${path}/proposal`, { revision: revision(), what }));
  return {
    /** @param {string} move */
    async play(move) {
      const intended = { revision: revision(), move };
      if (now().tutored && mayBeTutored(now()) && objection(now())?.move !== move) {
        const look = await send("POST", `${path}/tutor`, intended);
        if (look?.warning) act.object({ ...intended, text: look.warning });
        if (!look || look.warning) return false;
      }
      return show(send("POST", `${path}/moves`, { ...intended, again: true }));
    },
    advance: (skip = false) =>
      show(send("POST", `${path}/advance`, { revision: revision(), skip })),
    undo: () => propose("undo"),
    end: () => confirm("End this game for good?") && propose("end"),
    /** @param {boolean} agree */
    consent: (agree) => show(send("POST", `${path}/consent`, { agree })),
    rematch: async () => enter(await send("POST", `${path}/rematch`)),
    /** @param {import("../lib/api.js").Body<"POST", "/matches/-/settings">} change */
    change: (change) => show(send("POST", `${path}/settings`, change)),
    /** @type {(seat: number, player: string) => unknown} */
    giveSeat: (seat, player) => show(send("POST", `${path}/seats/${seat}`, { player })),
    /** @param {number} seat */
    moveSeat: (seat) => show(send("POST", `${path}/seats/${seat}/invitation`)),
    letWatch: () => show(send("POST", `${path}/watch`)),

    /** @param {boolean} on */
    sound(on) {
      act.mute(!on);
      remember("muted", !on);
      if (on) chime();
    },

    /** @param {boolean} on */
    useTutor(on) {
      act.tutor(on);
      remember("tutor", on);
    },

    /** @param {number} ply */
    lookAt(ply) {
      act.goTo(ply);
      document.querySelector(".stage")?.scrollIntoView({ block: "nearest" });
    },

    lookAtReview: () => document.querySelector(".review")?.scrollIntoView(),

    async download() {
      const record = await send("GET", `${path}/record`);
      const { game, id } = now().present;
      if (record) download(`${game}-${id}.json`, record);
    },
  };
}

/** @param {MatchPage} page */
function keys({ state, act }) {
  const ply = state.past ?? state.present.moves.length;
  return { ArrowLeft: () => act.goTo(ply - 1), ArrowRight: () => act.goTo(ply + 1) };
}
