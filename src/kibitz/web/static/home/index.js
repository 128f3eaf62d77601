import { ME } from "../lib/api.js";
import { keepInAddress } from "../lib/page.js";
import { enter } from "../lib/players.js";
import { run } from "../lib/run.js";
import { events, initial, PAGE_SIZE } from "./state.js";
import { view } from "./view.js";

/** @import {Ask, Page, Tools} from "../lib/run.js" */
/** @import {State} from "./state.js" */
/** @typedef {Page<State, typeof events, typeof load, typeof commands>} Home */

/** Where the page was scrolled to when a saved game was opened. */
let left = { address: "", y: 0 };

/** @param {State} state @param {Ask<typeof events>} ask */
function load({ page, edition }, ask) {
  const path = /** @type {const} */ (
    `/matches?limit=${PAGE_SIZE}&offset=${(page - 1) * PAGE_SIZE}&edition=${edition}`
  );
  const saved = ask("saved", "GET", path, undefined, {
    onanswer: ask.act.listed,
    quiet: ME.role === "guest",
  });
  const followed =
    ME.role === "guest" ? null : ask("followed", "GET", `/rummikub/followed?edition=${edition}`);
  const links = ME.role === "owner" ? ask("links", "GET", `/links?edition=${edition}`) : null;
  const isComplete = [saved, followed, links].every((reply) => !reply?.waiting);
  return {
    saved: saved.latest,
    followed: followed?.latest?.games ?? [],
    links: links?.latest,
    isComplete,
  };
}

/** @param {Tools<State, typeof events>} tools */
function commands({ act, send }) {
  return {
    /** @param {File} file */
    open: async (file) => enter(await send("POST", "/matches/load", file)),

    /** @param {`/matches/${string}` | `/rummikub/followed/${string}`} path */
    async remove(path) {
      if (!confirm("Delete this game?")) return;
      await send("DELETE", path);
      act.changed();
    },

    async revoke() {
      if (!confirm("Shut out every device that has this link, and make a new one?")) return;
      await send("DELETE", "/links");
      act.changed();
    },

    notePlace() {
      left = { address: location.hash.replace(/^#\/*/, ""), y: scrollY };
    },

    returnToPlace() {
      if (left.y && left.address === location.hash.replace(/^#\/*/, "")) scrollTo(0, left.y);
      left.y = 0;
    },
  };
}

/** @param {State} state */
const keep = ({ page }) => keepInAddress({ page: page > 1 ? String(page) : "" });

/** @param {import("../lib/page.js").Visit} visit */
export default (visit) =>
  run(visit, { state: initial(visit.query), events, load, commands, view, keep });
