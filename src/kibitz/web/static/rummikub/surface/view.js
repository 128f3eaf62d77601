// The table and the rack, whose tiles are chosen and moved by tap, drag or key.

import { button, h } from "../../lib/html.js";
import { inWords, spoken } from "../notation.js";
import { tile, warning } from "../tiles.js";
import { ARROW_FIELD } from "./arrows.js";
import { drag } from "./dragging.js";
import { ids, names } from "./layout.js";
import { laidOn, newRow, toggled, tools } from "./state.js";

/** @import {Child, View} from "../../lib/html.js" */
/** @import {Gesture, Place, Tile, Zone} from "./layout.js" */
/** @import {Scene} from "./state.js" */

/**
 * @typedef {object} Hands the events of a page whose tiles can be moved
 * @property {(ids: string[]) => unknown} choose
 * @property {(gesture: Gesture) => unknown} arrange
 * @property {(place: Place) => unknown} [point] moves the keypad's cursor
 */

const CROWD = 24; // With more tiles than this in a zone, they are drawn smaller.
/** @type {Hands} */
const NO_HANDS = { choose() {}, arrange() {} };

/** @type {(scene: Scene, hands?: Hands) => View} */
export function surface(scene, hands = NO_HANDS) {
  return h(
    "div",
    { class: `rk-surface ${scene.chosen?.length ? "rk-choosing" : ""}` },
    zoneView(scene, hands, "table"),
    bar(scene, hands),
    scene.cover ? h("div", { class: "rk-cover" }, scene.cover) : zoneView(scene, hands, "rack"),
  );
}

/** @type {(scene: Scene, hands: Hands) => Record<string, () => unknown>} */
export function surfaceKeys(scene, { choose, arrange }) {
  const keys = tools(scene).map(({ key, gesture }) => [key, () => arrange(gesture)]);
  return { ...Object.fromEntries(keys), Escape: () => choose([]) };
}

/** @type {(rows: Scene["verdicts"]) => Child} What is wrong with the first row that is no meld. */
export function brokenNote(rows = []) {
  const [first, ...others] = rows.filter((row) => row.problem);
  const more = others.length ? ` (and ${others.length} more to mend)` : "";
  return first && warning(`${first.tiles.join(" ")}: ${first.problem}${more}.`);
}

/** @type {(scene: Scene, hands: Hands, zone: Zone) => View} */
function zoneView(scene, hands, zone) {
  const [rows, place] = [scene.layout[zone], newRow(scene, zone)];
  const isFree = scene.free?.includes(zone);
  const start = button("New meld", () => tapEnd(scene, hands, place), {
    class: `rk-new ${isAt(scene, place) ? "rk-cursor" : ""}`,
  });
  const props = {
    class: `rk-${zone} ${rows.flat().length > CROWD ? "rk-crowded" : ""}`,
    role: "group",
    "aria-label": zone === "table" ? "Table" : "Rack",
    tabindex: isFree ? -1 : 0,
    // Tiles dropped on no row start a meld, or join the rack's loose ones.
    "data-zone": isFree && zone,
    "data-row": zone === "table" ? rows.length : 0,
    ...ARROW_FIELD,
  };
  return h(
    "div",
    props,
    rows.map((tiles, row) => rowView(scene, hands, tiles, { zone, row })),
    zone === "table" && isFree && start,
  );
}

/** @type {(scene: Scene, hands: Hands, tiles: Tile[], place: Place) => Child} */
function rowView(scene, hands, tiles, place) {
  const { zone, row } = place;
  const isFree = scene.free?.includes(zone);
  // Rows are matched by their tiles, so an older verdict serves until the next is in.
  const verdict = scene.verdicts?.find((each) => `${each.tiles}` === `${names([tiles])}`);
  const problem = zone === "table" && verdict?.problem;
  const title = problem && inWords(problem);
  const what = zone === "table" ? `meld ${row + 1}` : row ? `group ${row}` : "the rack";
  const adds = scene.chosen?.length || scene.entering;
  const end = button(adds ? "+" : "⋮", () => tapEnd(scene, hands, place), {
    class: "rk-end",
    key: `${zone} ${row}`,
    "aria-label": adds ? `Add to ${what}` : `Choose all of ${what}`,
  });
  const props = {
    class: `rk-row ${problem ? "rk-broken" : ""} ${isAt(scene, place) ? "rk-cursor" : ""}`,
    role: "group",
    title,
    "aria-label": problem ? `${what}, not legal: ${title}` : what,
    "data-zone": isFree && zone,
    "data-row": row,
    drawn: (/** @type {HTMLElement} */ element) => reveal(element, scene),
  };
  const drawn = tiles.map((each) => tileView(scene, hands, each, isFree));
  return (tiles.length > 0 || isFree) && h("div", props, drawn, isFree && end);
}

/** @type {(scene: Scene, hands: Hands, tile: Tile, isFree?: boolean) => View} */
function tileView(scene, { choose, arrange }, { id, name }, isFree) {
  if (!id) return tile(name, { class: "rk-gap", "aria-hidden": true });
  const { chosen = [] } = scene;
  const note = scene.doubtful?.includes(id) ? "doubtful" : scene.marked?.includes(id) && "marked";
  const look = {
    key: id,
    glide: `${scene.name ?? ""}${id}`,
    class: note && `rk-${note}`,
    "aria-label": spoken(name) + (note ? `, ${note}` : ""),
  };
  if (!isFree) return tile(name, look);
  const tiles = chosen.includes(id) ? chosen : [id];
  return tile(name, {
    ...look,
    "aria-pressed": chosen.includes(id),
    onclick: () => choose(toggled(chosen, id)),
    onpointerdown: (/** @type {PointerEvent} */ press) =>
      drag(press, tiles, (to) => arrange({ do: "move", tiles, to })),
  });
}

/** @type {(scene: Scene, hands: Hands) => View} */
function bar(scene, { choose, arrange }) {
  const count = scene.chosen?.length;
  const sort = (/** @type {"colour" | "number"} */ by) =>
    button(`By ${by}`, () => arrange({ do: "sort", by }), { title: `Sort by ${by}` });
  const forChosen = tools(scene).map(({ label, key, gesture }) =>
    button(label, () => arrange(gesture), { "aria-keyshortcuts": key }),
  );
  return h(
    "div",
    { class: "rk-bar" },
    h("span", { class: "quiet small" }, count ? `${count} chosen` : scene.title),
    count
      ? [forChosen, button("✕", () => choose([]), { "aria-label": "Choose none" })]
      : scene.free?.includes("rack") && [sort("colour"), sort("number")],
  );
}

/** @type {(scene: Scene, hands: Hands, place: Place) => unknown} */
function tapEnd(scene, hands, place) {
  if (scene.chosen?.length) return hands.arrange(laidOn(scene, place));
  if (scene.entering) return hands.point?.(place);
  return hands.choose(ids([scene.layout[place.zone][place.row] ?? []]));
}

/** @type {(scene: Scene, place: Place) => boolean} */
const isAt = ({ cursor }, { zone, row }) => cursor?.zone === zone && cursor.row === row;

/**
 * When a row that wants attention has changed, scroll its zone, and never the page, to it.
 * @type {(row: HTMLElement, scene: Scene) => void}
 */
function reveal(row, scene) {
  const zone = /** @type {HTMLElement} */ (row.parentElement);
  const stands = row.matches(".rk-cursor, .rk-broken") || row.querySelector(".rk-marked");
  const seen = stands ? `${row.textContent} ${scene.marked}` : "";
  if (stands && seen !== row.dataset.seen) {
    const lowest = row.offsetTop + row.offsetHeight - zone.clientHeight;
    zone.scrollTop = Math.max(lowest + 4, Math.min(zone.scrollTop, row.offsetTop - 8));
  }
  row.dataset.seen = seen;
}
