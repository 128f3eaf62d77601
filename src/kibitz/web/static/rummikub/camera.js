// Getting a photo, from the camera or by drop or paste, and having the server read it.

import { button, fill, h, select, svg } from "../lib/dom.js";
import { actionRow } from "./controls.js";
import { Correction } from "./correction.js";
import { TileTask } from "./notes.js";

/** @import {Position, Zone} from "./layout.js" */

/**
 * @typedef {object} Owner
 * @property {() => Position} position
 * @property {(zone: Zone, rows: string[][]) => unknown} take what was read, once it is checked
 * @property {() => unknown} advise
 */

const MOST_MIB = 100; // the server's limit, checked here to spare a long upload
const LABELS = { table: "Photograph the table", rack: "Photograph my rack" };

/** While a photo is being checked, `element` takes the place of the table. */
export class Camera {
  /** @type {Correction | null} */
  #correction = null;
  /** @type {{file: Blob, zone: Zone} | null} */
  #photo = null;
  #adding = false; // whether the next photo adds to the last
  #owner;
  #leaving;
  #task;
  #inputs = { table: this.#input("table"), rack: this.#input("rack") };
  #top = h("div", { class: "rk-top" });
  #body = h("div", { class: "rk-correction" });
  #more = actionRow();
  #actions = actionRow();

  /**
   * @param {AbortSignal} leaving
   * @param {Owner} owner
   */
  constructor(leaving, owner) {
    this.#owner = owner;
    this.#leaving = leaving;
    this.#task = new TileTask(leaving);
    const dock = h("div", { class: "rk-dock" }, this.#task.element, this.#more, this.#actions);
    const inputs = Object.values(this.#inputs);
    const surface = h("div", { class: "rk-surface" }, this.#body, dock);
    this.element = h("div", { class: "rk-camera", hidden: true }, inputs, this.#top, surface);

    const options = { signal: leaving };
    const hover = (/** @type {DragEvent} */ event) =>
      event.dataTransfer?.types.includes("Files") && event.preventDefault();
    addEventListener("dragover", hover, options);
    addEventListener("drop", (event) => this.#receive(event, event.dataTransfer), options);
    addEventListener("paste", (event) => this.#receive(event, event.clipboardData), options);
  }

  buttons() {
    return [this.#button("table"), this.#button("rack")];
  }

  /**
   * @param {Zone} zone
   * @param {string} [label]
   * @param {boolean} [adding]
   */
  #button(zone, label = LABELS[zone], adding = false) {
    const onclick = () => {
      this.#adding = adding;
      this.#inputs[zone].click();
    };
    return h("button", { key: label, "data-photo": zone, onclick }, lens(), label);
  }

  /**
   * With `capture`, a phone opens its camera, even over plain HTTP.
   * @param {Zone} zone
   */
  #input(zone) {
    const props = { type: "file", accept: "image/*,.heic,.heif", capture: "environment" };
    const input = h("input", { ...props, hidden: true, name: zone });
    input.addEventListener("change", () => {
      const file = input.files?.[0];
      if (file) this.#next(file, zone, this.#adding);
      input.value = "";
    });
    return input;
  }

  /**
   * A picture is of the table, unless it lands on the rack or its button.
   * @param {Event} event
   * @param {DataTransfer | null} data
   */
  #receive(event, data) {
    const file = data?.files[0];
    if (!file) return;
    event.preventDefault();
    const rack =
      event.target instanceof Element && event.target.closest(".rk-rack, [data-photo=rack]");
    this.#next(file, rack ? "rack" : "table", false);
  }

  /**
   * @param {Blob} file
   * @param {Zone} zone
   * @param {boolean} adding
   */
  #next(file, zone, adding) {
    const again = this.#photo?.zone === zone && this.#correction;
    if (!again || adding) this.#keep();
    scrollTo(0, 0);
    this.#read(file, zone, adding);
  }

  /**
   * @param {Blob} file
   * @param {Zone} zone
   * @param {boolean} adding
   */
  async #read(file, zone, adding) {
    const photo = { file, zone };
    this.#photo = photo;
    this.#correction = null;
    this.#draw();
    if (file.size > MOST_MIB * 2 ** 20) {
      this.#task.cancel();
      return this.#task.complain(`a photo may hold ${MOST_MIB} MiB at most`);
    }
    fill(this.#body, h("p", { class: "quiet", role: "status" }, "Reading the photo…"));
    const { rack, table, rules } = this.#owner.position();
    const query = new URLSearchParams({ as: zone, rules });
    if (zone === "table" && !adding)
      query.set("previous", table.map((row) => row.join(" ")).join("; "));
    const scan = await this.#task.ask("POST", `/rummikub/scan?${query}`, file);
    const earlier = zone === "table" ? table : [rack].filter((row) => row.length);
    const correction =
      scan && (await Correction.of(scan, { zone, earlier, adding, rules }, this.#leaving));
    if (photo !== this.#photo) return;
    this.#correction = correction;
    this.#draw();
  }

  #keep() {
    if (this.#photo && this.#correction) this.#owner.take(this.#photo.zone, this.#correction.rows);
  }

  /** @param {boolean} keep whether what was read is to stand */
  #close(keep) {
    this.element.hidden = true; // first, so that the table can be scrolled to what is new
    if (keep) this.#keep();
    this.#photo = this.#correction = null;
    this.#task.cancel();
    this.#draw();
  }

  #draw() {
    const [photo, correction] = [this.#photo, this.#correction];
    this.element.hidden = !photo;
    fill(this.#body, correction?.parts);
    if (!photo) return;
    const { file, zone } = photo;
    /** @type {[Zone, string][]} */
    const zones = [
      ["table", "The table"],
      ["rack", "My rack"],
    ];
    const reread = (/** @type {string} */ as) =>
      this.#read(file, as === "rack" ? as : "table", false);
    fill(this.#top, select(zones, zone, reread, { "aria-label": "A photo of" }), correction?.tools);
    fill(
      this.#more,
      correction
        ? this.#button(zone, "Add a photo", true)
        : this.#button(zone, "Try again", this.#adding),
      this.#button(zone === "rack" ? "table" : "rack"),
    );
    const advise = () => {
      this.#close(true);
      this.#owner.advise();
    };
    const noRack = zone === "table" && !this.#owner.position().rack.length;
    fill(
      this.#actions,
      button("Cancel", () => this.#close(false)),
      button("Done", () => this.#close(true), { disabled: !correction }),
      button("Advice", advise, { class: "primary", disabled: !correction || noRack }),
    );
  }
}

function lens() {
  const outline = "M2 7h4l2-3h8l2 3h4v13H2zM12 9.5a3.7 3.7 0 1 0 0 7.4 3.7 3.7 0 0 0 0-7.4";
  return svg("svg", { class: "rk-lens", viewBox: "0 0 24 24" }, svg("path", { d: outline }));
}
