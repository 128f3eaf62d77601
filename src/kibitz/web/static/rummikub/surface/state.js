// What a tap on the table or the rack means, given the tiles that are chosen.

import { ids } from "./layout.js";

/** @import {Gesture, Layout, Place, Zone} from "./layout.js" */

/**
 * @typedef {object} Scene the table and the rack as a page wants them shown
 * @property {Layout} layout
 * @property {string} title of the rack
 * @property {Zone[]} [free] where tiles can be moved
 * @property {string[]} [chosen]
 * @property {string[]} [marked]
 * @property {string[]} [doubtful] tiles that may belong to another row
 * @property {{tiles: string[], problem: string | null}[]} [verdicts] the server's word on each row
 * @property {Place} [cursor] where the keypad's next tile will go
 * @property {boolean} [entering] whether tiles are entered and removed here, and not just moved
 * @property {import("../../lib/html.js").Child} [cover] shown in place of the rack's tiles
 * @property {string} [name] of a second surface on one page
 */

/** @type {(chosen: string[], id: string) => string[]} */
export const toggled = (chosen, id) =>
  chosen.includes(id) ? chosen.filter((each) => each !== id) : [...chosen, id];

/** @type {(scene: Scene, zone: Zone) => Place} */
export const newRow = ({ layout }, zone) => ({ zone, row: layout[zone].length });

/**
 * The chosen tiles go to the end of a row. If they end it already they go to its front, which is
 * how a tap moves a joker there.
 * @type {(scene: Scene, place: Place) => Gesture}
 */
export function laidOn({ layout, chosen = [] }, place) {
  const row = ids([layout[place.zone][place.row] ?? []]);
  const areLast = String(row.slice(-chosen.length)) === String(chosen);
  return { do: "move", tiles: chosen, to: { ...place, before: areLast ? row[0] : undefined } };
}

/** @type {(scene: Scene) => {label: string, key: string, gesture: Gesture}[]} */
export function tools(scene) {
  const { layout, chosen: tiles = [], free = [], entering } = scene;
  const onTable = ids(layout.table).some((id) => tiles.includes(id));
  const inner =
    tiles.length === 1 && ids(layout.table.map((row) => row.slice(1))).includes(tiles[0]);
  /** @type {[string, string, unknown, Gesture][]} */
  const all = [
    ["Lay", "n", free.includes("table"), laidOn(scene, newRow(scene, "table"))],
    ["Split", "s", inner, { do: "split", before: tiles[0] }],
    ["To rack", "r", onTable, { do: "move", tiles, to: { zone: "rack", row: 0 } }],
    ["Set aside", "a", !entering && !onTable, laidOn(scene, newRow(scene, "rack"))],
    ["Remove", "Delete", entering, { do: "remove", tiles }],
  ];
  const offered = all.filter(([, , applies]) => applies && tiles.length);
  return offered.map(([label, key, , gesture]) => ({ label, key, gesture }));
}
