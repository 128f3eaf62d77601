// Asking for what open advice shows.

import { chosenMove, MOST } from "./state.js";

/** @import {Ask} from "../../lib/run.js" */
/** @import {Advice, Advisee, adviceEvents} from "./state.js" */

/** @type {(assumed: Advisee["settings"]["advice"], name: string) => string} */
export const kindOf = ({ kinds, against }, name) =>
  (Object.hasOwn(kinds, name) ? kinds[name] : against) || "unknown";

/**
 * What the user has chosen, as the advice is asked for it.
 * @param {Advisee} state
 * @param {string[]} opponents their names, in turn order
 */
export function adviceOptions({ advice, settings }, opponents) {
  const { aim, hold, effort } = settings.advice;
  return {
    ...{ hold, effort, ...(aim && { aim }) },
    against: kindOf(settings.advice, opponents[0]).replace("unknown", "casual"),
    propose: advice?.proposed ? [advice.proposed] : [],
  };
}

/**
 * @param {Advisee & {sheet: string | null}} state
 * @param {Ask<typeof adviceEvents>} ask
 * @param {import("../../lib/api.js").Schema<"RummikubBoard">["position"]} position
 * @param {string[]} opponents
 * @param {Advice | null} weighed
 */
export function loadAdvice({ advice, settings, sheet }, ask, position, opponents, weighed) {
  if (!advice) return null;
  const { goal } = settings.advice;
  const most = { ...position, goal };
  const move =
    advice.move === MOST
      ? ask("most", "POST", "/rummikub/solve", most, { oncancel: ask.act.closeAdvice }).answer
      : weighed && chosenMove(advice, weighed);
  const draws = Boolean(move && !move.steps?.length);
  const wanted = draws ? ask("wanted", "POST", "/rummikub/wanted", position).answer : null;
  const kinds = sheet ? ["casual", "greedy", "expert"].map((kind) => ({ kind, blurb: "" })) : [];
  return { weighed, move, draws, wanted, opponents, kinds };
}
