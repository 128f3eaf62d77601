// Checking what was read from a photo: correcting, adding and removing tiles, and what has changed.

import { button, checkbox, fill, h } from "../lib/dom.js";
import { actionRow } from "./controls.js";
import { keypad } from "./keypad.js";
import { gained, lacking } from "./layout.js";
import { addMark, centre, merged, rowsOf, sameMeld, sameRack, tilesOf, width } from "./marks.js";
import { brokenNote, TileTask, warning } from "./notes.js";
import { Photo } from "./photo.js";
import { counted, drawTile, prose, spoken, written } from "./tiles.js";

/** @import {Mark, Point, Scan} from "./marks.js" */

/**
 * @typedef {object} Setting
 * @property {import("./layout.js").Zone} zone
 * @property {string[][]} earlier the rows that were known there before this photo
 * @property {boolean} adding whether the photo adds to them, or replaces them
 * @property {string} rules
 */

const MOST_NAMED = 8; // tiles in a sentence

export class Correction {
  /** @type {Photo | undefined} */
  #photo;
  /** @type {Mark | null} */
  #chosen = null;
  /** @type {import("./solver.js").Reading | null} */
  #reading = null;
  /** @type {Set<Mark[]>} rows that the user says are not the earlier ones they look like */
  #twins = new Set();
  #zoomed = false;
  #anyTile = false; // whether the keypad is out, as well as the likeliest tiles
  #scan;
  #marks;
  #setting;
  #task;
  #note = h("div", { class: "rk-findings", role: "status" });
  #question = actionRow();
  #keypad = keypad(
    (name) => this.#name(name),
    (colour) => this.#recolour(colour),
  );
  tools = h("div", { class: "row" });

  /**
   * @param {Scan} scan
   * @param {Setting} setting
   * @param {AbortSignal} leaving
   */
  static async of(scan, setting, leaving) {
    const correction = new Correction(scan, setting, leaving);
    correction.#photo = await Photo.of(scan, (picked) => correction.#pick(picked));
    correction.#goOn();
    return correction;
  }

  /**
   * @param {Scan} scan
   * @param {Setting} setting
   * @param {AbortSignal} leaving
   */
  constructor(scan, setting, leaving) {
    this.#scan = scan;
    this.#marks = rowsOf(scan);
    this.#setting = setting;
    this.#task = new TileTask(leaving);
    this.#question.classList.add("rk-question");
  }

  get parts() {
    const controls = [this.#task.element, this.#note, this.#question, this.#keypad.element];
    return [this.#photo?.element, h("div", { class: "rk-dock" }, controls)];
  }

  /** The tiles as corrected, with the earlier ones if this photo adds to them. */
  get rows() {
    return this.#merged().rows;
  }

  #merged() {
    const { zone, earlier, adding } = this.#setting;
    const rows = this.#marks.map(tilesOf);
    /** @type {(old: string[], at: number) => boolean} */
    const isSame = (old, at) =>
      !this.#twins.has(this.#marks[at]) &&
      (zone === "rack" ? sameRack(old, rows[at]) : sameMeld(old, rows[at], this.#isCutOff(at)));
    return merged(adding ? earlier : [], rows, isSame, zone === "rack");
  }

  /** @param {number} row */
  #isCutOff(row) {
    const size = [this.#scan.width, this.#scan.height];
    return this.#marks[row].some((mark) =>
      centre(mark).some((at, axis) => Math.min(at, size[axis] - at) < 1.5 * width(mark)),
    );
  }

  /** @param {Mark | Point} picked */
  #pick(picked) {
    const again = picked === this.#chosen;
    this.#dropUnnamed();
    const mark = Array.isArray(picked)
      ? addMark(this.#marks, picked, this.#scan.width / 12)
      : picked;
    this.#choose(again && this.#anyTile ? null : mark, true);
  }

  /** @param {Mark | null} mark */
  #choose(mark, anyTile = false) {
    this.#chosen = mark;
    this.#anyTile = anyTile;
    this.#keypad.draw(mark?.tile[0]);
    this.#draw();
    if (mark) this.#photo?.reveal(mark);
  }

  /** @param {string} tile empty to remove it */
  #name(tile) {
    if (this.#chosen) Object.assign(this.#chosen, { tile, doubtful: false });
    this.#dropUnnamed();
    this.#goOn();
  }

  /** @param {string} colour */
  #recolour(colour) {
    const rank = this.#chosen?.tile.slice(1);
    if (!this.#chosen || !rank) return;
    Object.assign(this.#chosen, { tile: colour + rank, doubtful: false });
    this.#draw();
    this.#judge();
  }

  #dropUnnamed() {
    for (const row of this.#marks) row.splice(0, row.length, ...row.filter(({ tile }) => tile));
  }

  /** To the next tile in doubt. */
  #goOn() {
    this.#choose(this.#marks.flat().find(({ doubtful }) => doubtful) ?? null);
    this.#judge();
  }

  async #judge() {
    const { zone, rules } = this.#setting;
    const tiles = zone === "rack" ? { rack: this.rows.flat() } : { table: this.rows };
    this.#reading = (await this.#task.ask("POST", "/rummikub/read", { ...tiles, rules })) ?? null;
    this.#draw();
  }

  #draw() {
    const { earlier, adding } = this.#setting;
    const { rows, again } = this.#merged();
    const named = this.#marks.map((row) => row.filter(({ tile }) => tile));
    const tiles = named.map(tilesOf);
    const isNew = adding
      ? tiles.map((row, at) => gained([again[at]], [row])[0])
      : gained(earlier, tiles);
    const fresh = named.flatMap((row, at) => row.filter((_, place) => isNew[at][place]));
    const broken = (this.#reading?.rows ?? []).filter(({ problem }) => problem);
    const astray = named.filter((_, at) =>
      broken.some(
        (row) =>
          !lacking(tiles[at], row.tiles).length &&
          (adding || row.tiles.length === tiles[at].length),
      ),
    );
    const states = (/** @type {Mark} */ mark) =>
      Object.entries({
        doubtful: mark.doubtful,
        new: earlier.length && fresh.includes(mark),
        counted: adding && mark.tile && !fresh.includes(mark),
        broken: astray.some((row) => row.includes(mark)),
      }).flatMap(([state, holds]) => (holds ? [state] : []));
    this.#photo?.draw(this.#marks.flat(), states, this.#chosen, this.#zoomed);
    this.#question.hidden = !this.#chosen;
    this.#keypad.element.hidden = !this.#chosen || !this.#anyTile;
    fill(this.#question, this.#chosen && this.#drawQuestion(this.#chosen, again));
    fill(this.#note, this.#drawFindings(rows, tilesOf(fresh)));
    fill(this.tools, this.#drawTools());
  }

  #drawTools() {
    const setting = this.#setting;
    const zoom = () => {
      this.#zoomed = !this.#zoomed;
      this.#draw();
      const mark = this.#chosen ?? this.#marks.flat()[0];
      if (mark) this.#photo?.reveal(mark);
    };
    const add = (/** @type {boolean} */ adding) => {
      setting.adding = adding;
      this.#judge();
    };
    return [
      setting.earlier.length > 0 && checkbox("Add to the last", setting.adding, add),
      button("Zoom", zoom, { "aria-pressed": this.#zoomed }),
    ];
  }

  /**
   * @param {Mark} mark
   * @param {string[][]} again
   */
  #drawQuestion(mark, again) {
    const guesses = [...new Set([mark.tile, ...mark.alternatives])].filter(Boolean).slice(0, 3);
    const keys = guesses.map((tile, key) =>
      drawTile(tile, {
        key,
        "aria-label": `It is ${spoken(tile)}`,
        onclick: () => this.#name(tile),
      }),
    );
    const at = this.#marks.findIndex((row) => row.includes(mark));
    const count = () => {
      this.#twins.add(this.#marks[at]);
      this.#goOn();
    };
    return [
      this.#photo?.closeUp(mark),
      h("span", {}, mark.tile ? keys : written("Which tile is it?")),
      again[at].length > 0 &&
        button("Count it", count, { title: "This row is not the earlier one" }),
      !this.#anyTile && button("Other", () => this.#choose(mark, true)),
      button("Remove", () => this.#name("")),
    ];
  }

  /**
   * @param {string[][]} rows
   * @param {string[]} fresh
   */
  #drawFindings(rows, fresh) {
    const { zone, earlier, adding } = this.#setting;
    const list = (/** @type {string[]} */ tiles) =>
      tiles.length > MOST_NAMED ? counted(tiles.length, "tile") : tiles.join(" ");
    const doubts = this.#marks.flat().filter(({ doubtful, tile }) => doubtful && tile).length;
    const gone = lacking(earlier.flat(), rows.flat());
    const changes = [
      fresh.length ? `${adding ? "Added" : "New"}: ${list(fresh)}.` : "Nothing new.",
      gone.length ? `${zone === "rack" ? "Gone" : "Not found"}: ${list(gone)}.` : "",
    ];
    const surplus = this.#reading?.problems[0]?.replaceAll("'", "");
    const help = written("Tap a tile to correct it, or a gap to add one.");
    return [
      h(
        "p",
        {},
        h(
          "strong",
          {},
          counted(rows.flat().length, "tile"),
          doubts ? `, ${doubts} to check. ` : ". ",
        ),
        earlier.length > 0 && prose(changes.join(" ")),
        !this.#chosen && h("span", { class: "quiet" }, help),
      ),
      !this.#chosen &&
        h("p", {}, surplus ? warning(surplus) : brokenNote(this.#reading?.rows ?? [])),
    ];
  }
}
