// The page of a player's progress. It has the server take in new games, one at a time.

import { download, keepInAddress } from "../../lib/page.js";
import { run } from "../../lib/run.js";
import { view } from "./view.js";

/** @import {Ask, Page, Tools} from "../../lib/run.js" */
/** @typedef {{player: string, changes: number}} State `changes` counts those to the progress */
/** @typedef {Page<State, typeof events, typeof load, typeof commands>} ProgressPage */

const events = {
  /** @type {(state: State, player: string) => State} */
  choose: (state, player) => ({ ...state, player }),

  /** @type {(state: State, player?: string) => State} */
  changed: (state, player = state.player) => ({ player, changes: state.changes + 1 }),
};

/** @param {State} state @param {Ask<typeof events>} ask */
function load({ player, changes }, ask) {
  const query = new URLSearchParams({ ...(player && { player }), changes: String(changes) });
  // An address may name a player whose progress has since been deleted.
  const onerror = () => player && ask.act.choose("");
  const { answer, latest, error } = ask("progress", "GET", `/coach/progress?${query}`, undefined, {
    onerror,
  });
  if (answer?.waiting) {
    ask(`game ${changes}`, "POST", "/coach/review", undefined, {
      onanswer: () => ask.act.changed(),
    });
  }
  return { progress: latest, error };
}

/** @param {Tools<State, typeof events>} tools */
function commands({ act, send }) {
  return {
    async save() {
      const stored = await send("GET", "/coach/export");
      if (stored) download("kibitz-progress.json", stored);
    },

    async forget() {
      const isSure = confirm("Delete all progress and the practice queue? Your games stay.");
      if (isSure && (await send("DELETE", "/coach/progress"))) act.changed("");
    },
  };
}

/** @param {import("../../lib/page.js").Visit} visit */
export default function (visit) {
  const state = { player: visit.query.get("player") ?? "", changes: 0 };
  const keep = (/** @type {State} */ { player }) => keepInAddress({ player });
  run(visit, { state, events, load, commands, view, keep });
}
