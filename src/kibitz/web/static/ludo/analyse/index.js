import { keepInAddress, recall, remember } from "../../lib/page.js";
import { run } from "../../lib/run.js";
import { judge } from "../judge.js";
import { moveKeys } from "../moves.js";
import { askRisks } from "../risks.js";
import { positionQuery } from "../words.js";
import { placing } from "./placing.js";
import { events as editing, initial, shownRoll } from "./state.js";
import { view } from "./view.js";

/** @import {Ask, Page} from "../../lib/run.js" */
/** @import {State} from "./state.js" */
/** @typedef {Page<State, typeof events, typeof load>} Editor */

const events = { ...editing, ...placing };

/** @param {State} state @param {Ask<typeof events>} ask */
function load(state, ask) {
  const { position, change, showRisk } = state;
  const offer = ask("offer", "GET", "/ludo/presets").answer;
  judge(change, ask);
  if (!position) return { offer };
  const { rules, figures, finished, streak } = position;
  const [turn, roll] = [{ rules, figures, streak, mover: position.mover ?? 0 }, shownRoll(state)];
  const isThrown = position.mover !== null && roll.every(Boolean);
  return {
    offer,
    chances: ask("chances", "POST", "/ludo/chances", { ...turn, finished }).answer,
    advice: isThrown ? ask("advice", "POST", "/ludo/advise", { ...turn, roll }).answer : null,
    risks: showRisk ? askRisks(position, ask) : null,
  };
}

/** @param {Editor} page */
function keys({ data, act }) {
  return { ...moveKeys(data.advice?.moves ?? [], act.play), Escape: () => act.set({ hand: null }) };
}

/** @param {State} state */
function keep(state) {
  const roll = shownRoll(state).every(Boolean) ? state.roll.join(" ") : "";
  if (state.position) keepInAddress({ ...positionQuery(state.position), roll });
  remember("ludo.editor.risk", state.showRisk);
}

/** @param {import("../../lib/page.js").Visit} visit */
export default (visit) => {
  const state = initial(visit.query, recall("ludo.editor.risk", true));
  run(visit, { state, events, load, view, keys, keep });
};
