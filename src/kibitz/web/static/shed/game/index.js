import { recall, remember } from "../../lib/page.js";
import { runMatch } from "../../match/index.js";
import { hintsAllowed, isMyTurn } from "../../match/state.js";
import { arrived, events } from "./state.js";
import { view } from "./view.js";

/** @import {GameAsk, GamePage} from "../../match/index.js" */
/** @import {State} from "./state.js" */
/** @typedef {GamePage<State, typeof events, typeof load>} ShedPage */

const KEPT = "shed.split";

/** @param {{id: string}} match */
function state({ id }) {
  const kept = recall(KEPT, { id, leading: [] });
  return { hinted: false, leading: kept.id === id ? kept.leading : [] };
}

/** @param {State} state @param {GameAsk<typeof events>} ask */
function load(state, ask) {
  if (!state.hinted || !isMyTurn(state) || !hintsAllowed(state)) return { values: [] };
  const { id, revision } = state.match;
  const advice = ask("hint", "GET", `/shed/matches/${id}/advice?revision=${revision}`, undefined, {
    onanswer: ask.act.advised,
    oncancel: () => ask.act.hint(false),
  });
  return { values: advice.answer?.moves ?? [] };
}

/** @param {State} state */
function keep({ match, leading }) {
  if (match.board.phase === "split") remember(KEPT, { id: match.id, leading });
}

/** @param {import("../../lib/page.js").Visit} visit */
export default (visit) => runMatch(visit, { state, arrived, events, load, view, keep });
