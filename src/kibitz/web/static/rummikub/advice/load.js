// Asking for what open advice shows.

import { chosenMove, FIRST_LOOK, MOST } from "./state.js";

/** @import {Ask} from "../../lib/run.js" */
/** @import {Advice, Advisee, adviceEvents, FirstLook} from "./state.js" */

/** @type {(assumed: Advisee["settings"]["advice"], name: string) => string} */
export const kindOf = ({ kinds, against }, name) =>
  (Object.hasOwn(kinds, name) ? kinds[name] : against) || "unknown";

/**
 * What the user has chosen, as the advice is asked for it.
 * @param {Advisee} state
 * @param {string[]} opponents their names, in turn order
 */
export function adviceOptions({ advice, settings }, opponents) {
  const { me, aim, max_steps, hold, effort } = settings.advice;
  return {
    hold,
    effort,
    ...(max_steps && { max_steps }),
    ...(me && { me }),
    ...(aim && { aim }),
    against: opponents.map((name) => kindOf(settings.advice, name)),
    propose: advice?.proposed ? [advice.proposed] : [],
  };
}

/**
 * @param {Advisee & {sheet: string | null}} state
 * @param {Ask<typeof adviceEvents>} ask
 * @param {import("../../lib/api.js").Schema<"RummikubBoard">["position"]} position
 * @param {string[]} opponents
 * @param {import("../../lib/questions.js").Reply<Advice>} reply
 */
export function loadAdvice({ advice, settings, sheet }, ask, position, opponents, reply) {
  if (!advice) return null;
  const weighed = reply.answer;
  const firstLook = /** @type {FirstLook | null} */ (reply.draft ?? null);
  const isEarly = reply.waiting || advice.move === FIRST_LOOK;
  const { goal, max_steps } = settings.advice;
  const most = { ...position, goal, max_steps: max_steps || null };
  const move =
    advice.move === MOST
      ? ask("most", "POST", "/rummikub/solve", most, { oncancel: ask.act.closeAdvice }).answer
      : (isEarly && firstLook) || (weighed && chosenMove(advice, weighed));
  const draws = Boolean(move && !move.steps?.length);
  // The advice says what a rack is waiting for, but the most that can be played does not.
  const isStuck = draws && advice.move === MOST;
  const wanted = isStuck ? ask("wanted", "POST", "/rummikub/wanted", position).answer : null;
  const kinds = sheet === "advice" ? ask("ladder", "GET", "/rummikub/ladder").answer?.kinds : [];
  return { weighed, move, draws, wanted, opponents, kinds };
}
