// Putting figures anywhere: drag one, tap it and then a square, or step it with the arrow keys.

import { YARD } from "./types.js";
import { colourNames, placeText } from "./words.js";

/** @typedef {import("./figures.js").Figure} Figure */

const SHORTEST_DRAG = 0.4; // cells
/** @type {Record<string, number>} */
const STRIDES = {
  ArrowRight: 1,
  ArrowLeft: -1,
  ArrowUp: 6,
  ArrowDown: -6,
  Delete: -Infinity,
  Backspace: -Infinity,
};

export class Placing {
  /** @type {Figure | null} */
  #held = null;
  /** @type {import("./scenery.js").Point | null} where the pointer went down on it */
  #grip = null;
  #dragging = false;
  /** @type {Figure | null} was in hand when another was pressed, and joins it if that is a tap */
  #joining = null;

  /**
   * @param {import("./board.js").Board} board
   * @param {(figures: number[][]) => unknown} onchange the server may still refuse them
   */
  constructor(board, onchange) {
    this.board = board;
    this.onchange = onchange;
    const { element } = board;
    element.classList.add("editable");
    element.setAttribute("role", "group");
    element.addEventListener("pointerdown", (event) => this.#press(event));
    element.addEventListener("pointermove", (event) => this.#drag(event));
    element.addEventListener("pointerup", (event) => this.#release(event));
    element.addEventListener("pointercancel", () => this.refresh());
    element.addEventListener("keydown", (event) => this.#key(event));
    // Only a touch that picks up a figure is kept from scrolling the page.
    element.addEventListener("touchstart", (event) => this.#grip && event.preventDefault());
  }

  /** Let go, and name each figure for the keyboard. Call it when the board has changed. */
  refresh() {
    const { figures, layout } = this.board;
    this.#hold(null);
    figures.settle();
    for (const { element, player, place } of figures.all) {
      element.setAttribute("tabindex", "0");
      element.setAttribute("role", "button");
      element.setAttribute("aria-label", `${colourNames(layout)[player]} ${placeText(place)}`);
    }
  }

  /** @param {PointerEvent} event */
  #press(event) {
    if (event.button) return;
    const { board } = this;
    const touched = board.nearest(event, board.figures.all, this.#held ? 0.45 : undefined);
    if (this.#held && !touched) return this.#drop(this.#held, event);
    const before = this.#held;
    this.#hold(touched ?? null);
    if (!touched) return;
    if (before && this.#mayJoin(before, touched)) this.#joining = before;
    this.#grip = board.pointer(event);
    board.element.setPointerCapture(event.pointerId);
  }

  /** @param {PointerEvent} event */
  #drag(event) {
    if (!this.#held || !this.#grip) return;
    const at = this.board.pointer(event);
    this.#dragging ||= Math.hypot(at.x - this.#grip.x, at.y - this.#grip.y) > SHORTEST_DRAG;
    if (this.#dragging) this.board.figures.lift(this.#held, at);
  }

  /** @param {PointerEvent} event */
  #release(event) {
    this.#grip = null;
    if (this.#held && this.#dragging) this.#drop(this.#held, event);
    else if (this.#held && this.#joining === this.#held) this.refresh();
    else if (this.#held && this.#joining) this.#drop(this.#joining, event);
  }

  /**
   * Whether a figure may share another's square. A second tap on itself lets it go.
   * @param {Figure} figure
   * @param {Figure} other
   */
  #mayJoin(figure, other) {
    const { layout, options } = this.board.scene;
    if (figure === other) return true;
    if (!layout.stacking || other.place === YARD) return false;
    if (figure.player === other.player) return true;
    const cell = String(layout.paths[layout.seats[other.player]][other.place]);
    const partners = options.teams && figure.player === (other.player + 2) % 4;
    return other.place < layout.walk && (partners || layout.safe.map(String).includes(cell));
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    if (event.key === "Escape") this.refresh();
    const focused = this.board.figures.all.find(({ element }) => element === event.target);
    if (!focused || !Object.hasOwn(STRIDES, event.key)) return;
    event.preventDefault();
    const last = this.board.layout.paths[0].length - 1;
    this.#put(focused, Math.max(YARD, Math.min(last, focused.place + STRIDES[event.key])));
  }

  /**
   * @param {Figure} held
   * @param {PointerEvent} event
   */
  #drop(held, event) {
    const { board } = this;
    const squares = [
      ...board.layout.paths[0].map((_, place) => ({ place, at: board.locate(held.player, place) })),
      ...board.layout.yards[0].map((_, slot) => ({
        place: YARD,
        at: board.locate(held.player, YARD, slot),
      })),
    ];
    const square = board.nearest(event, squares);
    if (square) this.#put(held, square.place);
    else this.refresh();
  }

  /**
   * @param {Figure} moved
   * @param {number} place
   */
  #put(moved, place) {
    const { figures, layout } = this.board;
    moved.place = place;
    this.refresh();
    const rowOf = (/** @type {number} */ player) =>
      figures.all.filter((each) => each.player === player).map((each) => each.place);
    this.onchange([...layout.seats.keys()].map(rowOf));
  }

  /** @param {Figure | null} held */
  #hold(held) {
    this.#held?.element.classList.remove("held");
    held?.element.classList.add("held");
    this.#held = held;
    this.#grip = null;
    this.#dragging = false;
    this.#joining = null;
  }
}
