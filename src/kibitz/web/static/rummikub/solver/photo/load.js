// The server reads each photo, and joins the corrected photos into one table and one rack.

import { inZone } from "./state.js";

/** @import {Photos, photoEvents, Zone} from "./state.js" */

/**
 * @param {Photos} photos
 * @param {import("../../../lib/api.js").Schema<"RummikubBoard">["position"]} position as last known
 * @param {import("../../../lib/run.js").Ask<typeof photoEvents>} ask
 */
export function loadPhotos({ as, file, earlier, shot }, { rack, table, rules }, ask) {
  if (!shot) {
    const hooks = { onanswer: ask.act.scanned, oncancel: ask.act.dropPhoto, quiet: true };
    const path = /** @type {const} */ (`/rummikub/scan?${new URLSearchParams({ as, rules })}`);
    return { error: ask("scan", "POST", path, file, hooks).error };
  }
  /** @param {Zone} zone @param {{previous?: string, held?: string}} known */
  const join = (zone, known) => {
    const photos = [...earlier, shot].map(({ width, height, marks }) => {
      return { width, height, tiles: /** @type {any[]} */ (inZone(marks, zone)) };
    });
    if (!photos.some(({ tiles }) => tiles.length)) return undefined;
    return ask(zone, "POST", "/rummikub/join", { photos, as: zone, rules, ...known });
  };
  const previous = table.map((row) => row.join(" ")).join("; ");
  return { table: join("table", { previous }), rack: join("rack", { held: rack.join(" ") }) };
}
