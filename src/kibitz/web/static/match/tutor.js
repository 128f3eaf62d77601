// The tutor: against bots, a second look before a move that gives much away.

import { button, checkbox, h } from "../lib/html.js";

/** @import {Child} from "../lib/html.js" */
/** @import {MatchPage} from "./index.js" */
/** @import {MatchState} from "./state.js" */

/** @param {MatchState} state */
export function mayBeTutored({ present: { people, mine, hints, ended } }) {
  return hints && !ended && mine.length === 1 && people.filter(Boolean).length === 1;
}

/**
 * The tutor's objection to a move of this turn, if it has one.
 * @param {MatchState} state
 */
export function objection({ doubt, present, past }) {
  return doubt?.revision === present.revision && !present.ended && past === null ? doubt : null;
}

/** @type {(page: MatchPage) => Child} */
export function tutorSwitch({ state, act }) {
  const label = "Tutor: offer a second look before a costly move";
  return mayBeTutored(state) && checkbox(label, state.tutored, act.useTutor);
}

/** @type {(page: MatchPage) => Child} */
export function secondLook({ state, act }) {
  const doubt = objection(state);
  if (!doubt) return null;
  return h(
    "div",
    { class: "proposal coach-tutor row small", role: "alert", key: "tutor" },
    h("p", {}, doubt.text),
    button("Look again", () => act.object(null), { class: "primary" }),
    button("Play it anyway", () => act.play(doubt.move)),
  );
}
