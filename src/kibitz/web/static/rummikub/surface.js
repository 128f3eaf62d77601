// The table and the rack, drawn; and choosing tiles and moving them, by tap, drag or key.

import { button, fill, h } from "../lib/dom.js";
import { followArrow, keepOneStop } from "./arrows.js";
import { drag } from "./dragging.js";
import { EMPTY, ids, moved, removed, sorted, split } from "./layout.js";
import { glide } from "./motion.js";
import { drawTile, spoken } from "./tiles.js";

/** @typedef {import("./layout.js").Layout} Layout */
/** @typedef {import("./layout.js").Place} Place */
/** @typedef {import("./layout.js").Tile} Tile */
/** @typedef {import("./layout.js").Zone} Zone */

/**
 * @typedef {object} Scene
 * @property {Layout} layout a tile with a negative id is the gap that one has left
 * @property {string} title of the rack
 * @property {Zone[]} [free] where tiles can be moved
 * @property {number[]} [marked]
 * @property {number[]} [doubtful] tiles that may belong to another row
 * @property {(string | null)[]} [problems] for each row of the table
 * @property {Place} [cursor] where the next tile entered will go
 * @property {Element} [cover] shown in place of the rack's tiles
 */

/**
 * @typedef {object} Owner
 * @property {(layout: Layout) => unknown} [edit] is to draw the new layout, if it agrees
 * @property {(place: Place) => unknown} [point] moves the cursor; such tiles can also be removed
 */

// With more tiles than this they are drawn shorter on a phone, and then smaller on a wide screen.
const FULL = 20;
const CROWD = 30;
const MARGIN = 10; // pixels around a row that is scrolled to

export class Surface {
  /** @type {Scene} */
  #scene = { layout: EMPTY, title: "" };
  /** @type {number[]} */
  #chosen = [];
  #owner;
  #zones = { table: this.#zone("table", "Table"), rack: this.#zone("rack", "Rack") };
  #bar = h("div", { class: "rk-bar" });
  #dock = h("div", { class: "rk-dock" });

  /** @param {Owner} owner */
  constructor(owner) {
    this.#owner = owner;
    this.element = h("div", { class: "rk-surface" }, this.#zones.table, this.#dock);
  }

  /**
   * Put controls under the rack. The last of them never move, since the table gives way.
   * @param {import("../lib/dom.js").Child[]} controls
   */
  dock(...controls) {
    fill(this.#dock, this.#bar, this.#zones.rack, ...controls);
  }

  /** What can be done with the chosen tiles, for `shortcuts`. */
  get keys() {
    return {
      n: () => this.#put(this.#newRow("table")),
      r: () => this.#put({ zone: "rack", row: 0 }),
      a: () => this.#put(this.#newRow("rack")),
      s: () => this.#split(),
      Delete: () => this.#remove(),
      Escape: () => this.#choose([]),
    };
  }

  /** @param {Scene} scene */
  draw(scene) {
    this.#scene = scene;
    const movable = ids((scene.free ?? []).flatMap((zone) => scene.layout[zone].flat()));
    this.#chosen = this.#chosen.filter((id) => movable.includes(id));
    const focused = this.element.contains(document.activeElement) && document.activeElement;
    glide(this.element, () => {
      this.element.classList.toggle("rk-choosing", this.#chosen.length > 0);
      this.#drawZone("table");
      this.#drawZone("rack");
      this.#drawBar();
    });
    if (focused && !focused.isConnected) this.focus(focused.getAttribute("data-key"));
    for (const zone of Object.values(this.#zones)) keepOneStop(zone);
  }

  /**
   * Give the focus to a button, in whichever zone it now is, or else to the rack: never to its
   * cover, which a second press of the same key would lift.
   * @param {string | null} [key]
   */
  focus(key) {
    const { rack } = this.#zones;
    const heir = this.#scene.cover
      ? rack
      : (this.element.querySelector(`[data-key="${key}"]`) ?? rack.querySelector("button"));
    if (heir instanceof HTMLElement) heir.focus({ preventScroll: true });
  }

  /** Scroll the table, and never the page, to the cursor, a broken row or the marked tiles. */
  reveal() {
    const { table } = this.#zones;
    const row = [".rk-cursor", ".rk-broken", ".rk-row:has(.rk-marked)"]
      .map((selector) => table.querySelector(selector))
      .find(Boolean);
    if (!(row instanceof HTMLElement)) return;
    const lowest = row.offsetTop + row.offsetHeight + MARGIN - table.clientHeight;
    table.scrollTop = Math.min(Math.max(table.scrollTop, lowest), row.offsetTop - MARGIN);
  }

  /**
   * @param {Zone} zone
   * @param {string} label
   */
  #zone(zone, label) {
    const props = { class: `rk-${zone}`, "aria-label": label, "data-zone": zone, tabindex: -1 };
    return h("section", { ...props, onkeydown: followArrow });
  }

  /** @param {Zone} zone */
  #drawZone(zone) {
    const { layout, cover, cursor } = this.#scene;
    const [element, rows] = [this.#zones[zone], layout[zone]];
    element.classList.toggle("rk-full", rows.flat().length > FULL);
    element.classList.toggle("rk-crowded", rows.flat().length > CROWD);
    // Tiles dropped on no row start a meld, or join the rack's loose ones.
    element.dataset.row = String(zone === "table" ? rows.length : 0);
    if (zone === "rack" && cover) return fill(element, cover);
    const drawn = rows.map((tiles, row) => this.#drawRow(tiles, { zone, row }));
    const place = this.#newRow(zone);
    const start = button("New meld", () => this.#tapEnd(place), {
      class: `rk-new ${cursor?.zone === zone && cursor.row === place.row ? "rk-cursor" : ""}`,
      key: "new-row",
    });
    fill(element, drawn, zone === "table" && this.#isFree(zone) && start);
  }

  /**
   * @param {Tile[]} tiles
   * @param {Place} place
   */
  #drawRow(tiles, place) {
    const { zone, row } = place;
    const { problems, cursor } = this.#scene;
    if (!tiles.length && !this.#isFree(zone)) return null;
    const problem = zone === "table" ? problems?.[row] : null;
    const here = cursor?.zone === zone && cursor.row === row;
    const what = zone === "table" ? `meld ${row + 1}` : row ? `group ${row}` : "the rack";
    const adding = this.#chosen.length || this.#owner.point;
    const end = button(adding ? "+" : "⋮", () => this.#tapEnd(place), {
      class: "rk-end",
      key: `${zone}-${row}`,
      "aria-label": adding ? `Add to ${what}` : `Choose all of ${what}`,
    });
    return h(
      "div",
      {
        class: `rk-row ${problem ? "rk-broken" : ""} ${here ? "rk-cursor" : ""}`,
        role: "group",
        title: problem,
        "aria-label": problem ? `${what}, not legal: ${problem}` : what,
        "data-zone": zone,
        "data-row": row,
      },
      tiles.map((tile) => this.#drawTile(tile, zone)),
      this.#isFree(zone) && end,
    );
  }

  /**
   * @param {Tile} tile
   * @param {Zone} zone
   */
  #drawTile({ id, name }, zone) {
    if (id < 0) return drawTile(name, { class: "rk-ghost", "aria-hidden": true });
    const marked = this.#scene.marked?.includes(id);
    const doubtful = this.#scene.doubtful?.includes(id);
    const look = {
      class: doubtful ? "rk-doubtful" : marked ? "rk-marked" : "",
      "aria-label": `${spoken(name)}${doubtful ? ", in doubt" : marked ? ", marked" : ""}`,
      "data-id": id,
    };
    if (!this.#isFree(zone)) return drawTile(name, look);
    const chosen = this.#chosen.includes(id);
    /** @type {import("./dragging.js").Hands} */
    const hands = {
      lift: () => (chosen ? this.#chosen : [id]),
      drop: (carried, place) => this.#put(place, carried),
    };
    return drawTile(name, {
      ...look,
      key: id,
      "aria-pressed": chosen,
      onclick: () => this.#choose(this.#chosen.filter((x) => x !== id).concat(chosen ? [] : id)),
      onpointerdown: (/** @type {PointerEvent} */ press) => drag(press, id, this.element, hands),
    });
  }

  #drawBar() {
    const { layout, title } = this.#scene;
    const sort = (/** @type {"colour" | "number"} */ by) =>
      button(`By ${by}`, () => this.#owner.edit?.(sorted(layout, by)), { title: `Sort by ${by}` });
    const { n, a, s, Delete, Escape } = this.keys;
    const tools = this.#chosen.length
      ? [
          this.#isFree("table") && button("Lay", n, { title: "As a new meld (N)" }),
          this.#canSplit() && button("Split", s, { title: "In front of this tile (S)" }),
          this.#owner.point
            ? button("Remove", Delete, { title: "Delete" })
            : button("Set aside", a, { title: "As a group on the rack (A)" }),
          button("✕", Escape, { "aria-label": "Choose none", title: "Escape" }),
        ]
      : this.#isFree("rack") && [sort("colour"), sort("number")];
    const text = this.#chosen.length ? `${this.#chosen.length} chosen` : title;
    fill(this.#bar, h("span", { class: "quiet small" }, text), tools);
  }

  /** @param {Place} place */
  #tapEnd(place) {
    const row = ids(this.#scene.layout[place.zone][place.row] ?? []);
    // Tiles that end a row already go to its front: that is how a tap moves a joker there.
    const last = String(row.slice(-this.#chosen.length)) === String(this.#chosen);
    if (this.#chosen.length) this.#put({ ...place, before: last ? row[0] : undefined });
    else if (this.#owner.point) this.#owner.point(place);
    else this.#choose(row);
  }

  /** @param {number[]} chosen */
  #choose(chosen) {
    this.#chosen = chosen;
    this.draw(this.#scene);
  }

  /**
   * @param {Place} place
   * @param {number[]} tiles
   */
  #put(place, tiles = this.#chosen) {
    if (tiles.length && this.#isFree(place.zone)) {
      this.#edit(moved(this.#scene.layout, tiles, place));
    }
  }

  #canSplit() {
    const inner = ids(this.#scene.layout.table.flatMap((row) => row.slice(1)));
    return this.#chosen.length === 1 && inner.includes(this.#chosen[0]);
  }

  #split() {
    if (this.#canSplit()) this.#edit(split(this.#scene.layout, this.#chosen[0]));
  }

  #remove() {
    if (this.#chosen.length && this.#owner.point) {
      this.#edit(removed(this.#scene.layout, this.#chosen));
    }
  }

  /** @param {Layout} layout */
  #edit(layout) {
    this.#chosen = [];
    this.#owner.edit?.(layout);
  }

  /**
   * @param {Zone} zone
   * @returns {Place}
   */
  #newRow(zone) {
    return { zone, row: this.#scene.layout[zone].length };
  }

  /** @param {Zone} zone */
  #isFree(zone) {
    return Boolean(this.#scene.free?.includes(zone));
  }
}
