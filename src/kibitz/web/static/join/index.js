import { matchAddress } from "../lib/players.js";
import { run } from "../lib/run.js";
import { events, initial } from "./state.js";
import { view } from "./view.js";

/** @import {Ask, Page, Tools} from "../lib/run.js" */
/** @import {State} from "./state.js" */
/** @typedef {Page<State, typeof events, typeof load, typeof commands>} JoinPage */

/**
 * The invitation leaves the browser's history, so that Back does not return to it.
 * @param {{game: string, id: string}} match
 */
const goTo = (match) => location.replace(`/${matchAddress(match)}`);

/** @param {State} state @param {Ask<typeof events>} ask */
function load({ code }, ask) {
  if (!code) return null;
  return ask(
    "look",
    "POST",
    "/invitations/look",
    { code },
    {
      quiet: true,
      onanswer: (found) => found.joined && goTo(found),
    },
  );
}

/** @param {Tools<State, typeof events>} tools */
function commands({ now, send }) {
  return {
    /** @param {string} name */
    async accept(name) {
      const match = await send("POST", "/invitations/accept", { code: now().code ?? "", name });
      if (match) goTo(match);
    },
  };
}

/** @param {import("../lib/page.js").Visit} visit */
export default (visit) =>
  run(visit, { state: initial(location.hash.slice(1)), events, load, commands, view });
