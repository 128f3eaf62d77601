import { keepInAddress } from "../../lib/page.js";
import { startMatch } from "../../lib/players.js";
import { run } from "../../lib/run.js";
import { TYPING_PAUSE } from "../deck.js";
import { currentLine, events, initial } from "./state.js";
import { view } from "./view.js";

/** @import {Ask, Page, Tools} from "../../lib/run.js" */
/** @import {State} from "./state.js" */
/** @typedef {Page<State, typeof events, typeof load, typeof commands>} Explorer */

/** @param {State} state @param {Ask<typeof events>} ask */
function load(state, ask) {
  const { wanted, pick, shown } = state;
  const line = currentLine(state);
  const numbers = { ply: wanted.ply ? Number(wanted.ply) : null, mover: Number(wanted.mover) };
  const read = ask(
    "line",
    "POST",
    "/shed/line",
    { ...wanted, ...numbers },
    {
      onanswer: ask.act.accepted,
      delay: pick.typed && !line ? TYPING_PAUSE : 0,
      quiet: Boolean(shown) && !line, // an error in the deck stands under its box
    },
  );
  if (!line || line.layout.winner !== null) return { read };
  const { hand, opponent, pile } = line.position;
  const question = { deck: wanted.deck, hand, opponent, pile };
  if (!line.solvable)
    return { read, values: ask("value", "POST", "/shed/advise", question).answer };
  const solved = ask("value", "POST", "/shed/solve", { ...question, line: true }).answer;
  return { read, values: solved, solved };
}

/** @param {Tools<State, typeof events>} tools */
function commands({ now, send }) {
  return {
    playFromHere() {
      const zones = Object.entries(currentLine(now())?.position ?? {});
      const setup = zones.map(([zone, cards]) => `${zone} ${cards}`).join(" | ");
      startMatch(send, { game: "shed", rules: now().wanted.deck, players: ["you", "best"], setup });
    },
  };
}

/** @param {Explorer} page */
function keys({ state, act }) {
  const ply = state.shown?.line.ply ?? 0;
  return { ArrowLeft: () => act.goTo(ply - 1), ArrowRight: () => act.goTo(ply + 1) };
}

/** @param {State} state */
function keep({ shown }) {
  if (shown) keepInAddress(shown.place);
}

/** @param {import("../../lib/page.js").Visit} visit */
export default (visit) =>
  run(visit, { state: initial(visit.query), events, load, commands, view, keys, keep });
