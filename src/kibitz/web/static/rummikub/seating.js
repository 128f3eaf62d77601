// The form for who sits at a real table, what each holds, and whose turn it is.

import { capital, field, fill, h } from "../lib/dom.js";
import { numberPicker } from "./controls.js";
import { written } from "./tiles.js";

/**
 * @typedef {object} Seating
 * @property {string[]} players the user first
 * @property {{tiles: number, opened: boolean}[]} others
 * @property {number} [mover]
 */

const COUNTS = [2, 3, 4, 5, 6];

/**
 * @param {Seating} seating
 * @param {Element} errors
 * @param {(seating: Seating) => unknown} save
 */
export function seatingForm({ players, others, mover = 0 }, errors, save) {
  const seats = players.map((name, seat) => ({ name, ...others[seat - 1] }));
  const rows = h("div", { class: "rk-seats" });

  /**
   * @param {(typeof seats)[number]} seat
   * @param {number} index
   */
  function row(seat, index) {
    /** @type {(what: string, props: object, set: (input: HTMLInputElement) => unknown) => Node} */
    const cell = (what, props, set) => {
      const input = h("input", { "aria-label": `Player ${index + 1}: ${what}`, ...props });
      input.addEventListener("input", () => set(input));
      return input;
    };
    const turn = { type: "radio", name: "mover", checked: index === mover };
    const name = { value: seat.name, maxlength: 30, required: true };
    const tiles = { type: "number", min: 0, required: true, value: seat.tiles };
    const opened = { type: "checkbox", checked: seat.opened };
    return [
      cell("to play", turn, () => (mover = index)),
      cell("name", name, (input) => (seat.name = input.value.trim())),
      index ? cell("tiles", tiles, (input) => (seat.tiles = input.valueAsNumber)) : h("span"),
      index ? cell("opened", opened, (input) => (seat.opened = input.checked)) : h("span"),
    ];
  }

  /** @param {number} count */
  function resize(count) {
    seats.splice(count);
    while (seats.length < count) seats.push({ ...seats[1], name: `Player ${seats.length + 1}` });
    if (mover >= count) mover = 0;
    const heads = ["to play", "name", "tiles", "opened"].map((text) =>
      h("span", { class: "quiet small" }, capital(written(text))),
    );
    fill(rows, heads, seats.map(row));
  }

  /** @param {Event} event */
  function onsubmit(event) {
    event.preventDefault();
    const others = seats.slice(1).map(({ tiles, opened }) => ({ tiles, opened: Boolean(opened) }));
    save({ players: seats.map(({ name }) => name), others, mover });
  }

  const count = numberPicker(COUNTS, "player", seats.length, resize);
  resize(seats.length);
  return h(
    "form",
    { class: "stack", onsubmit },
    [field("You first, then the others in turn", count), rows, errors],
    h("button", { class: "primary" }, "Save"),
  );
}
