import { keepInAddress } from "../../lib/page.js";
import { run } from "../../lib/run.js";
import { events, initial } from "./state.js";
import { view } from "./view.js";

/** @import {Ask, Page, Tools} from "../../lib/run.js" */
/** @import {State} from "./state.js" */
/** @typedef {Page<State, typeof events, typeof load, typeof commands>} PuzzlePage */

const freshSeed = () => String(Math.floor(Math.random() * 1e9));

/** @param {State} state @param {Ask<typeof events>} ask */
function load({ choice: { deck, difficulty, seed } }, ask) {
  const question = { deck, difficulty: Number(difficulty), seed: Number(seed) };
  return ask("puzzle", "POST", "/shed/puzzle", question);
}

/** @param {Tools<State, typeof events>} tools */
function commands({ act }) {
  return { next: (change = {}) => act.choose({ ...change, seed: freshSeed() }) };
}

/** @param {State} state */
const keep = ({ choice }) => keepInAddress(choice);

/** @param {import("../../lib/page.js").Visit} visit */
export default (visit) =>
  run(visit, { state: initial(visit.query, freshSeed()), events, load, commands, view, keep });
