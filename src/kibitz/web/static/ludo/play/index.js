import { keepInAddress, recall, remember } from "../../lib/page.js";
import { startMatch } from "../../lib/players.js";
import { run } from "../../lib/run.js";
import { judge } from "../judge.js";
import { positionQuery } from "../words.js";
import { events, initial, setup } from "./state.js";
import { view } from "./view.js";

/** @import {Ask, Page, Tools} from "../../lib/run.js" */
/** @import {State} from "./state.js" */
/** @typedef {Page<State, typeof events, typeof load, typeof commands>} PlayPage */

/** @param {State} state @param {Ask<typeof events>} ask */
function load({ start, change }, ask) {
  judge(change, ask);
  const table = start && { game: "ludo", rules: start.rules, players: start.figures.length };
  return {
    offer: ask("offer", "GET", "/ludo/presets").answer,
    bots: table && ask("bots", "POST", "/bots", table).latest?.bots,
  };
}

/** @param {Tools<State, typeof events>} tools */
function commands({ now, send }) {
  return {
    /** @param {import("../../lib/players.js").Seating} seating */
    async begin(seating) {
      const { start, realDice } = now();
      if (!start) return;
      const [{ rules }, { players, ...table }] = [start, seating];
      const game = { game: "ludo", rules, setup: setup(start, seating, realDice), ...seating };
      if (await startMatch(send, game)) remember("ludo.start", { rules, seats: players, ...table });
    },
  };
}

/** @param {State} state */
function keep({ start, realDice }) {
  remember("ludo.realDice", realDice);
  if (start) keepInAddress(start.at_start ? { rules: start.rules } : positionQuery(start));
}

/** @param {import("../../lib/page.js").Visit} visit */
export default (visit) => {
  const state = initial(visit.query, recall("ludo.start", {}), recall("ludo.realDice", false));
  run(visit, { state, events, load, commands, view, keep });
};
