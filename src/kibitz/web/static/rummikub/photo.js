// A photo with each tile marked. It is drawn on a canvas, and kept nowhere.

import { fill, h, svg } from "../lib/dom.js";
import { centre, width } from "./marks.js";
import { numeral, spoken } from "./tiles.js";

/** @import {Mark, Point, Scan} from "./marks.js" */

const ZOOMED_TILE = 44; // pixels on the screen, enough for a finger
const CLOSE_UP = 128; // pixels

export class Photo {
  #scan;
  #canvas;
  #pick;
  #overlay;
  #sheet;

  /**
   * @param {Scan} scan
   * @param {(mark: Mark | Point) => unknown} pick hears a tap on a tile, or beside them all
   */
  static async of(scan, pick) {
    const bytes = Uint8Array.from(atob(scan.preview), (byte) => byte.charCodeAt(0));
    return new Photo(scan, await createImageBitmap(new Blob([bytes])), pick);
  }

  /**
   * @param {Scan} scan
   * @param {ImageBitmap} picture
   * @param {(mark: Mark | Point) => unknown} pick
   */
  constructor(scan, picture, pick) {
    this.#scan = scan;
    this.#pick = pick;
    this.#canvas = h("canvas", { width: picture.width, height: picture.height });
    this.#canvas.getContext("2d")?.drawImage(picture, 0, 0);
    const onclick = (/** @type {MouseEvent} */ click) => {
      const box = this.#overlay.getBoundingClientRect();
      const scale = scan.width / box.width;
      if (click.target !== this.#overlay) return;
      pick([(click.clientX - box.x) * scale, (click.clientY - box.y) * scale]);
    };
    const viewBox = `0 0 ${scan.width} ${scan.height}`;
    this.#overlay = svg("svg", { viewBox, role: "group", "aria-label": "Tiles read", onclick });
    this.#sheet = h("div", { style: { "--shape": scan.width / scan.height } }, this.#canvas);
    this.#sheet.append(this.#overlay);
    this.element = h("div", { class: "rk-photo" }, this.#sheet);
  }

  /**
   * @param {Mark[]} marks
   * @param {(mark: Mark) => string[]} states each is a class, and a word for a screen reader
   * @param {Mark | null} chosen
   * @param {boolean} zoomed
   */
  draw(marks, states, chosen, zoomed) {
    const sizes = marks.map(width).sort((a, b) => a - b);
    const tile = sizes[sizes.length >> 1] ?? this.#scan.width / 10;
    const wide = `max(200%, ${(ZOOMED_TILE * this.#scan.width) / tile}px)`;
    this.#sheet.style.width = zoomed ? wide : "";
    const drawn = marks.map((mark, key) =>
      this.#drawMark(mark, key, states(mark), mark === chosen),
    );
    fill(this.#overlay, drawn);
  }

  /**
   * Scroll the photo, and not the page, to a tile.
   * @param {Mark} mark
   */
  reveal(mark) {
    const { clientWidth, clientHeight } = this.element;
    const [x, y] = centre(mark).map((at) => (at * this.#sheet.clientWidth) / this.#scan.width);
    this.element.scrollTo(x - clientWidth / 2, y - clientHeight / 2);
  }

  /**
   * One tile of the photo, upright and large.
   * @param {Mark} mark
   */
  closeUp(mark) {
    const canvas = h("canvas", { class: "rk-close-up", width: CLOSE_UP, height: CLOSE_UP });
    const [[left, top], [right, bottom]] = mark.corners;
    const [[x, y], scale] = [centre(mark), CLOSE_UP / (1.6 * width(mark))];
    const pen = canvas.getContext("2d");
    pen?.translate(CLOSE_UP / 2, CLOSE_UP / 2);
    pen?.scale(scale, scale);
    pen?.rotate(-Math.atan2(bottom - top, right - left));
    pen?.drawImage(this.#canvas, -x, -y, this.#scan.width, this.#scan.height);
    return canvas;
  }

  /**
   * The name goes at the tile's foot, which leaves its own numeral in sight.
   * @param {Mark} mark
   * @param {number} key
   * @param {string[]} states
   * @param {boolean} chosen
   */
  #drawMark(mark, key, states, chosen) {
    const { tile, corners } = mark;
    const [x, y] = centre(mark).map((at, i) => 0.2 * at + 0.4 * (corners[2][i] + corners[3][i]));
    const name = tile === "j" ? "J" : tile ? numeral(tile) : "+";
    const press = (/** @type {KeyboardEvent} */ event) => {
      if (event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      this.#pick(mark);
    };
    return svg(
      "g",
      {
        class: ["rk-mark", `rk-${tile[0] ?? "k"}`, ...states.map((s) => `rk-is-${s}`)].join(" "),
        key,
        role: "button",
        tabindex: 0,
        "aria-label": [tile ? spoken(tile) : "tile to add", ...states].join(", "),
        "aria-pressed": chosen,
        onclick: () => this.#pick(mark),
        onkeydown: press,
      },
      svg("polygon", { points: corners.join(" ") }),
      svg(
        "g",
        { transform: `translate(${x} ${y}) scale(${width(mark) / 20})` },
        svg("rect", { x: -8.5, y: -6.5, width: 17, height: 13, rx: 3 }),
        svg("text", { y: 4 }, name),
      ),
    );
  }
}
