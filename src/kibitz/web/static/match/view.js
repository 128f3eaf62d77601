// The frame around any game's board: the status, the moves so far, and what to do with the game.

import { ME } from "../lib/api.js";
import { button, capital, h, linkButton } from "../lib/html.js";
import { sentence } from "../lib/notices.js";
import { address } from "../lib/page.js";
import { oneScreen, panel, stepper } from "../lib/widgets.js";
import { invitations, people } from "./people.js";
import { isLive, status } from "./state.js";
import { secondLook, tutorSwitch } from "./tutor.js";

/** @import {Child} from "../lib/html.js" */
/** @import {MatchPage} from "./index.js" */

/**
 * @typedef {object} Slots what a game draws
 * @property {Child} board
 * @property {Child} [turn] the main buttons, which a phone shows together with the board
 * @property {Child} [side]
 * @property {Child} [review]
 * @property {Child} [status] in place of the usual sentence
 * @property {{text: string | null, action: () => unknown} | null} [undo] what *Undo* takes back
 */

const HURRY = 10; // seconds

/** @type {(page: MatchPage, slots: Slots) => Child} */
export function view(page, slots) {
  const { present } = page.state;
  return oneScreen(
    { class: "match", "data-game": present.game },
    {
      above: [
        h("h1", { class: "unseen" }, `A game of ${capital(present.game)}`),
        invitations(page),
      ],
      stage: slots.board,
      turn: [now(page, slots), secondLook(page), slots.turn, whatNext(page)],
      more: [
        slots.side && panel("side", slots.side),
        panel("moves", moveList(page), controls(page, slots), tutorSwitch(page)),
        people(page),
      ],
      below:
        slots.review && h("div", { class: "review panel stack" }, reviewTitle(page), slots.review),
    },
  );
}

/** @param {MatchPage} page */
function reviewTitle({ state }) {
  const { game, id, rounds, mine } = state.present;
  const match = rounds && !id.includes("-") ? `${id}-${rounds.round}` : id;
  const again = linkButton("Try your mistakes again", address(`${game}/puzzles`, { match }));
  const isCoached = mine.length > 0 && ME.role !== "guest";
  return h("div", { class: "row spread" }, h("h2", {}, "Review"), isCoached && again);
}

/** @type {(page: MatchPage, slots: Slots) => Child} */
function now({ state, act }, slots) {
  const { present, secondsLeft, connected, gone, past } = state;
  const seconds = Math.ceil(secondsLeft ?? 0);
  const clock = { class: seconds <= HURRY ? "clock bad" : "clock", role: "timer" };
  if (gone) return h("p", { class: "error", role: "alert" }, sentence(gone));
  return [
    h(
      "div",
      { class: "match-status" },
      h("p", { class: "status", role: "status" }, slots.status || status(state)),
      secondsLeft !== null && h("span", clock, `${seconds} s`),
      past !== null && stepper(past, present.moves.length, act.goTo),
    ),
    !connected && h("p", { class: "error small", role: "alert" }, "Reconnecting to Kibitz…"),
    present.bot_note && h("p", { class: "quiet small" }, sentence(present.bot_note)),
    present.stalled && present.mine.length > 0 && button("Go on", act.advance),
    proposal({ state, act }),
  ];
}

/** @param {Pick<MatchPage, "state" | "act">} page */
function proposal({ state, act }) {
  const { proposal, mine, names } = state.present;
  if (!proposal) return null;
  const isAsked = proposal.waiting.some((seat) => mine.includes(seat));
  const others = proposal.waiting.map((seat) => names[seat]).join(" and ");
  return h(
    "div",
    { class: "proposal row small", role: "alert", drawn: reveal },
    h("p", {}, `${sentence(proposal.text)}.`, !isAsked && ` Waiting for ${others}.`),
    isAsked && button("Agree", () => act.consent(true), { class: "primary" }),
    isAsked && button("Refuse", () => act.consent(false)),
    mine.some((seat) => seat === proposal.by) && button("Withdraw", () => act.consent(false)),
  );
}

/**
 * Bring an element into sight when it is new.
 * @param {HTMLElement} element
 */
function reveal(element) {
  if (!element.dataset.seen) element.scrollIntoView({ block: "nearest" });
  element.dataset.seen = "true";
}

/** @param {MatchPage} page */
function whatNext({ state, data, act }) {
  const { ended, rounds, rematch, mine, game } = state.present;
  if (!ended || state.past !== null || rounds?.over === false) return null;
  const again = rematch ? "Go to the rematch" : "Rematch";
  return h(
    "div",
    { class: "row", key: "next" },
    mine.length > 0 && button(again, act.rematch, { class: "primary" }),
    button("Review ↓", act.lookAtReview, { disabled: !data.review?.answer }),
    ME.role !== "guest" && linkButton("New game", `#/${game}/play`),
  );
}

/** @param {MatchPage} page */
function moveList({ state, act }) {
  const { moves, names } = state.present;
  const ply = state.past ?? moves.length;
  const rows = moves.map(({ seat, text }, index) =>
    h(
      "li",
      { "aria-current": index + 1 === ply ? "step" : null, onclick: () => act.lookAt(index + 1) },
      h("span", { class: "quiet" }, index + 1),
      h("span", { class: "quiet who" }, names[seat]),
      h("span", {}, text),
    ),
  );
  const drawn = (/** @type {HTMLElement} */ list) => {
    if (list.dataset.ply === String(ply)) return; // the user may have scrolled it since
    list.dataset.ply = String(ply);
    const current = /** @type {HTMLElement | undefined} */ (list.children[ply - 1]);
    list.scrollTop = (current?.offsetTop ?? 0) - list.clientHeight / 2;
  };
  return [
    h("ol", { class: "move-list", "aria-label": "Moves", tabindex: 0, drawn }, rows),
    stepper(ply, moves.length, act.goTo),
  ];
}

/** @type {(page: MatchPage, slots: Slots) => Child} */
function controls({ state, act }, { undo }) {
  const { ended, secrets, rules_in_words, role, proposal } = state.present;
  const plays = role !== "watcher" && !state.gone;
  const why = secrets && "The file would give away what is to come. Finish or end the game first.";
  return [
    h(
      "div",
      { class: "row" },
      plays && undo && button("Undo", undo.action, { disabled: !undo.text || Boolean(proposal) }),
      button("Download", act.download, { disabled: secrets, title: why }),
      plays && !ended && button("End game", act.end, { disabled: !isLive(state) || !!proposal }),
    ),
    plays && undo?.text && h("p", { class: "quiet small" }, `Undo takes back ${undo.text}.`),
    h("p", { class: "quiet small" }, `Rules: ${rules_in_words.join(" · ")}`),
  ];
}
