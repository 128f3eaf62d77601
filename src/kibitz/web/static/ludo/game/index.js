import { recall, remember } from "../../lib/page.js";
import { runMatch } from "../../match/index.js";
import { hintsAllowed, isLive } from "../../match/state.js";
import { moveKeys } from "../moves.js";
import { askRisks } from "../risks.js";
import { pickedMove } from "./picking.js";
import {
  arrived,
  automatic,
  choices,
  events,
  initial,
  movesOf,
  shownRoll,
  unplayedRoll,
} from "./state.js";
import { view } from "./view.js";

/** @import {GameAsk, GamePage, GameTools} from "../../match/index.js" */
/** @import {Reviewed} from "./review.js" */
/** @import {State} from "./state.js" */
/** @typedef {GamePage<State, typeof events, typeof load, typeof commands>} LudoPage */

const TIME_TO_READ = 900; // milliseconds before a move is made for the user
const TIME_TO_SKIP = 120;

/** @param {State["match"]} match */
function state(match) {
  const kept = recall("ludo.roll", { turn: "", entered: null });
  // "New game" and "Play from here" go on with the dice that this game has.
  if (match.mine.length) remember("ludo.realDice", match.board.real_dice.length > 0);
  const entered = kept.turn === `${match.id} ${match.revision}` ? kept.entered : null;
  return initial(match, recall("ludo.game", {}), entered);
}

/** @param {State} state */
function keep({ prefer, match, entered }) {
  remember("ludo.game", prefer);
  remember("ludo.roll", { turn: `${match.id} ${match.revision}`, entered });
}

/** @param {State} state @param {GameAsk<typeof events>} ask @param {{review: {answer: Reviewed | null} | null}} data */
function load(state, ask, { review }) {
  const { id, revision, board, ply } = state.match;
  const next = automatic(state);
  if (next) {
    const delay = "skip" in next && next.skip ? TIME_TO_SKIP : TIME_TO_READ;
    const options = { delay, onanswer: ask.act.received };
    if ("skip" in next)
      ask("next", "POST", `/matches/${id}/advance`, { revision, ...next }, options);
    else ask("next", "POST", `/matches/${id}/moves`, { revision, again: true, ...next }, options);
  }
  const played = review?.answer?.moves[ply];
  const roll = played?.roll ?? (board.mover === null ? board.last?.roll : null) ?? shownRoll(state);
  const moves = isLive(state) ? choices(state) : movesOf(board, roll);
  const { rules, figures, mover, streak } = board;
  const isAdvised = hintsAllowed(state) && state.prefer.advice && moves[0]?.steps.length > 0;
  const question = { rules, figures, mover: mover ?? 0, streak, roll };
  const advice = isAdvised ? ask("advice", "POST", "/ludo/advise", question) : null;
  return {
    roll,
    played: played?.move,
    // The moves wait for their advice, which would reorder them under the finger.
    moves: advice?.waiting ? [] : (advice?.answer?.moves ?? moves),
    advice: advice?.answer,
    risks: hintsAllowed(state) && state.prefer.risk ? askRisks(board, ask) : null,
  };
}

/** @param {GameTools<State, typeof events>} tools */
function commands({ now, act, notify }) {
  /** @param {{move: string}} option */
  const move = ({ move }) => act.play(`${shownRoll(now())}: ${move}`);
  return {
    move,

    /** @param {number | null} place */
    tap(place) {
      act.aim(place);
      const picked = pickedMove(choices(now()), now().picking);
      if (!picked) return act.roll();
      act.aim(null);
      move(picked);
    },

    takeBack() {
      const roll = unplayedRoll(now());
      if (!roll) return act.undo();
      act.enter(null);
      notify(`Took back the roll of ${roll}.`);
    },
  };
}

/** @param {LudoPage} page */
function keys({ state, data, act }) {
  return {
    ...moveKeys(choices(state).length ? data.moves : [], act.move),
    a: () => act.choose({ advice: !state.prefer.advice }),
    r: () => act.choose({ risk: !state.prefer.risk }),
    d: act.roll,
    s: act.skip,
    Escape: () => act.aim(null),
  };
}

/** @param {import("../../lib/page.js").Visit} visit */
export default (visit) =>
  runMatch(visit, { state, arrived, events, load, commands, view, keys, keep });
