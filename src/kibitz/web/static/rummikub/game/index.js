// A game of Rummikub: the server judges a turn as it takes shape.

import { runMatch } from "../../match/index.js";
import { hintsAllowed, isLive, isMyTurn } from "../../match/state.js";
import { adviceOptions, loadAdvice } from "../advice/load.js";
import { keepSettings, keepTiles, recallSettings, recallTiles } from "../stored.js";
import { names } from "../surface/layout.js";
import { prose } from "../tiles.js";
import { arrived, canMove, events, hasChanged, initial, isShared, kept } from "./state.js";
import { keys, view } from "./view.js";

/** @import {GameAsk, GamePage, GameTools} from "../../match/index.js" */
/** @import {Match, State} from "./state.js" */
/** @typedef {GamePage<State, typeof events, typeof load, typeof commands>} Page */

/**
 * @param {State} state
 * @param {GameAsk<typeof events>} ask
 */
function load(state, ask) {
  const { id, revision, clock, board } = state.turn;
  const touched = isLive(state) && hasChanged(state);
  const turn = { ...board.position, rows: names(state.layout.table) };
  // Whoever runs out of time with the table disturbed draws three tiles, and not one.
  if (clock && isMyTurn(state)) {
    ask("touch", "POST", `/matches/${id}/touch`, { revision, touched }, { quiet: true });
  }
  const drawer =
    state.drew === null ? null : ask("drew", "GET", `/matches/${id}?seat=${state.drew}`);
  const wantsHelp = (state.advice || state.hint) && canMove(state) && hintsAllowed(state);
  return {
    verdict: touched
      ? ask("turn", "POST", "/rummikub/turn", turn, { onanswer: ask.act.judged })
      : null,
    drawn: /** @type {Match | null | undefined} */ (drawer?.answer)?.board.drawn,
    ...(wantsHelp ? loadHelp(state, ask) : { advice: null, hint: null }),
  };
}

/**
 * A hint is the advice, given away a little at a time.
 * @param {State} state
 * @param {GameAsk<typeof events>} ask
 */
function loadHelp(state, ask) {
  const { board, names, seat, rounds } = state.turn;
  const { position, others, passes } = board;
  const opponents = [...names.slice(seat + 1), ...names.slice(0, seat)];
  const question = {
    ...position,
    others,
    passes,
    aim: rounds?.aim,
    ...adviceOptions(state, opponents),
  };
  const reply = ask("advice", "POST", "/rummikub/advise", question, {
    oncancel: ask.act.stopHelp,
    onanswer: ask.act.adviceCame,
  });
  const { answer } = reply;
  const hint = answer && {
    text: answer.hints[state.hint - 1],
    played: state.hint > 1 && answer.moves[0].played,
  };
  return {
    advice: loadAdvice(state, ask, position, opponents, reply),
    hint: state.hint ? hint : null,
  };
}

/** @param {GameTools<State, typeof events>} tools */
function commands({ now, act, send }) {
  return {
    async draw() {
      const before = now();
      const mustSee = isShared(before) && before.turn.board.pool > 0;
      if ((await act.play("draw")) && mustSee) act.showDraw(before.turn.seat);
    },

    /** @param {number} round the one that has ended */
    async nextRound(round) {
      const match = await send("POST", `/matches/${now().present.id}/next`, { round });
      if (match) act.received(match);
    },
  };
}

/** @param {State} state */
function keep(state) {
  keepSettings(state.settings);
  if (state.turn.mine.length) keepTiles(kept(state));
}

/** @param {import("../../lib/page.js").Visit} visit */
export default function (visit) {
  const state = (/** @type {Match} */ match) => initial(match, recallSettings(), recallTiles());
  runMatch(visit, { state, arrived, events, load, commands, view, keys, keep, words: prose });
}
