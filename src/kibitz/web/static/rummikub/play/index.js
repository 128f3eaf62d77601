// The page that starts a game.

import { recall, remember } from "../../lib/page.js";
import { startMatch } from "../../lib/players.js";
import { run } from "../../lib/run.js";
import { keepSettings, recallSettings } from "../stored.js";
import { prose } from "../tiles.js";
import { events, initial, request } from "./state.js";
import { view } from "./view.js";

/** @import {State} from "./state.js" */
/** @typedef {import("../../lib/run.js").Page<State, typeof events, typeof load, typeof commands>} Page */

/** @param {State} _ @param {import("../../lib/run.js").Ask<typeof events>} ask */
const load = (_, ask) => ({
  presets: ask("presets", "GET", "/rummikub/presets").answer,
  ladder: ask("ladder", "GET", "/rummikub/ladder").answer,
});

/** @param {import("../../lib/run.js").Tools<State, typeof events>} tools */
const commands = ({ now, send }) => ({ start: () => startMatch(send, request(now())) });

/** @param {State} state */
function keep({ settings, setup }) {
  keepSettings(settings);
  remember("rummikub.setup", setup);
}

/** @param {import("../../lib/page.js").Visit} visit */
export default function (visit) {
  const state = initial(recallSettings(), recall("rummikub.setup", {}));
  run(visit, { state, events, load, commands, view, keep, words: prose });
}
