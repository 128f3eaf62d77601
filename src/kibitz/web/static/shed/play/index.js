import { recall, remember } from "../../lib/page.js";
import { startMatch } from "../../lib/players.js";
import { run } from "../../lib/run.js";
import { TYPING_PAUSE } from "../deck.js";
import { choice, events, initial } from "./state.js";
import { view } from "./view.js";

/** @import {Ask, Page, Tools} from "../../lib/run.js" */
/** @import {State} from "./state.js" */
/** @typedef {Page<State, typeof events, typeof load, typeof commands>} PlayPage */

const KEPT = "shed.play";

/** @param {State} state @param {Ask<typeof events>} ask */
function load({ deck }, ask) {
  const options = { quiet: true, delay: deck.typed ? TYPING_PAUSE : 0 };
  return ask("deck", "POST", "/shed/line", { deck: deck.text }, options);
}

/** @param {Tools<State, typeof events>} tools */
function commands({ now, send }) {
  return {
    async start() {
      const chosen = choice(now());
      if (await startMatch(send, { game: "shed", ...chosen })) remember(KEPT, chosen);
    },
  };
}

/** @param {import("../../lib/page.js").Visit} visit */
export default (visit) =>
  run(visit, { state: initial(recall(KEPT, {})), events, load, commands, view });
