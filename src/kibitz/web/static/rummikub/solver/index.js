// The Solver, for use at a real table: enter the tiles, see the advice, accept it, and go on.

import { keepInAddress, recall, remember } from "../../lib/page.js";
import { run } from "../../lib/run.js";
import { adviceOptions, loadAdvice } from "../advice/load.js";
import { keepSettings, keepTiles, recallSettings, recallTiles } from "../stored.js";
import { names } from "../surface/layout.js";
import { prose } from "../tiles.js";
import { shown } from "./entry.js";
import { loadPhotos } from "./photo/load.js";
import { events, initial, kept } from "./state.js";
import { keys, view } from "./view.js";

/** @import {Ask, Tools} from "../../lib/run.js" */
/** @import {Game, State} from "./state.js" */
/** @typedef {import("../../lib/run.js").Page<State, typeof events, typeof load, typeof commands>} Page */

const FOLLOWED = "/rummikub/followed";
const EARLIER = "rummikub.solver"; // where earlier releases kept the whole game

/** @type {(state: State, ask: Ask<typeof events>) => void} Get the game, and send it each change. */
function follow({ id, starting, game, stale, queue, sent }, ask) {
  const { listed, loaded, lost, answered, refused } = ask.act;
  if (starting) {
    const onanswer = (/** @type {Game} */ made) => {
      if (starting.browser) remember(EARLIER, null);
      loaded(made);
    };
    const onerror = game ? refused : undefined;
    ask("start", "POST", FOLLOWED, starting, { onanswer, onerror, once: true });
  } else if (!id) {
    ask("list", "GET", FOLLOWED, undefined, { onanswer: listed });
  } else if (stale || !game) {
    ask("game", "GET", `${FOLLOWED}/${encodeURIComponent(id)}`, undefined, {
      onanswer: loaded,
      onerror: lost,
    });
  } else if (queue.length) {
    const asked = { revision: game.revision, change: queue[0] };
    ask(`change ${sent}`, "POST", `${FOLLOWED}/${id}/changes`, asked, {
      onanswer: answered,
      onerror: refused,
    });
  }
}

/**
 * @param {State} state
 * @param {Ask<typeof events>} ask
 */
function load(state, ask) {
  follow(state, ask);
  const { game, queue, trial, reviewed } = state;
  const presets = ask("presets", "GET", "/rummikub/presets").answer;
  if (!game) return { presets, advice: null };
  const { id, position, players } = game;
  const opponents = players.slice(1);
  const advise = () => {
    const options = adviceOptions(state, opponents);
    const hooks = { oncancel: ask.act.closeAdvice, onanswer: ask.act.adviceCame };
    const reply = ask("advice", "POST", `${FOLLOWED}/${id}/advise`, options, hooks);
    return loadAdvice(state, ask, position, opponents, reply);
  };
  const turn = { ...position, rows: names(shown(state).table) };
  const oncancel = () => ask.act.showReview(null);
  return {
    presets,
    advice: state.advice && !queue.length ? advise() : null,
    verdict: trial && trial.length > 1 ? ask("turn", "POST", "/rummikub/turn", turn) : null,
    review:
      reviewed &&
      ask("review", "POST", `${FOLLOWED}/${id}/review`, { round: reviewed }, { oncancel }).answer,
    seen: state.photos && loadPhotos(state.photos, position, ask),
  };
}

/** @param {Tools<State, typeof events>} tools */
function commands({ now, act, send }) {
  return {
    /** Make melds of the tiles on the table, as when an opponent's were only tapped in loose. */
    async makeMelds() {
      const { layout, game } = now();
      const answer = await send("POST", "/rummikub/arrange", {
        table: names(layout.table),
        rules: game?.rules,
      });
      if (answer && layout === now().layout) act.rearranged(answer);
    },
  };
}

/** @param {State} state */
function keep(state) {
  keepSettings(state.settings);
  if (!state.game || state.queue.length) return;
  keepInAddress({ id: state.game.id });
  keepTiles(kept(state, state.game));
}

/** @param {import("../../lib/page.js").Visit} visit */
export default function (visit) {
  const state = initial(
    visit.query.get("id"),
    recallSettings(),
    recallTiles(),
    recall(EARLIER, null),
  );
  const { act } = run(visit, { state, events, load, commands, view, keys, keep, words: prose });
  const options = { signal: visit.leaving };
  /** @type {(event: Event, data: DataTransfer | null) => void} */
  const receive = (event, data) => {
    if (!data?.types.includes("Files")) return;
    event.preventDefault();
    const onRack = event.target instanceof Element && event.target.closest(".rk-rack");
    if (data.files.length) act.photograph(data.files[0], onRack ? "rack" : "both");
  };
  addEventListener(
    "dragover",
    (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault(),
    options,
  );
  addEventListener("drop", (event) => receive(event, event.dataTransfer), options);
  addEventListener("paste", (event) => receive(event, event.clipboardData), options);
  document.addEventListener("visibilitychange", () => document.hidden || act.refresh(), options);
}
