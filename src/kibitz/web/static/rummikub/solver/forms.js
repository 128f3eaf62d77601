// The sheets for who sits at a real table, and for scoring a round.

import { capital, field, h, select, textBox } from "../../lib/html.js";
import { counted, worded } from "../notation.js";
import { sheet } from "../settings/view.js";
import { prose } from "../tiles.js";

/** @import {Child, View} from "../../lib/html.js" */
/** @import {Page} from "./index.js" */
/** @import {Change, Form, Game} from "./state.js" */

const COUNTS = [2, 3, 4, 5, 6].map((count) => [`${count}`, counted(count, "player")]);
const NUMBER = { inputmode: "numeric", pattern: " *[0-9]+ *", required: true };

/** @type {(page: Page, game: Game) => View} */
export function playersSheet(page, game) {
  const { seats, mover } = page.state.form;
  const resize = (/** @type {string} */ count) => {
    const newcomer = (/** @type {number} */ at) => ({
      ...seats[seats.length - 1],
      name: `P${at + 1}`,
    });
    const all = Array.from({ length: Number(count) }, (_, at) => seats[at] ?? newcomer(at));
    page.act.fill({ seats: all, mover: mover !== null && mover < all.length ? mover : null });
  };
  const rows = seats.map(({ name, tiles, opened }, at) => {
    const label = (/** @type {string} */ what) => ({ "aria-label": `Player ${at + 1}: ${what}` });
    const set = setter(page, at);
    const moves = { type: "radio", name: "mover", checked: at === mover, ...label("to play") };
    const open = { type: "checkbox", checked: opened, ...label("opened") };
    return h(
      "div",
      {},
      h("input", { ...moves, onchange: () => page.act.fill({ mover: at }) }),
      textBox(name, (name) => set({ name }), { maxlength: 30, required: true, ...label("name") }),
      textBox(tiles, (tiles) => set({ tiles }), { ...NUMBER, disabled: !at, ...label("tiles") }),
      h("input", { ...open, onchange: () => set({ opened: !opened }) }),
    );
  });
  const heads = ["to play", "name", "tiles", "opened"].map((text) =>
    h("span", {}, capital(worded(text))),
  );
  const others = seats.slice(1).map(({ tiles, opened }) => ({ tiles: Number(tiles), opened }));
  // What the user has left alone stays the server's to work out.
  const isAsKnown = others.every(
    (other, at) => JSON.stringify(other) === JSON.stringify(game.others[at] ?? game.others.at(-1)),
  );
  /** @type {Change} */
  const change = {
    do: "seats",
    players: seats.map(({ name }) => name.trim()),
    opened: seats[0].opened,
    others: isAsKnown ? undefined : others,
    mover: mover === game.mover ? undefined : mover,
  };
  return form(page, "Players", "Save", () => page.act.adjust(change), [
    field("You first, then the others in turn", select(COUNTS, `${seats.length}`, resize)),
    h("div", { class: "rk-seats" }, h("div", { class: "quiet small" }, heads), rows),
  ]);
}

/** @type {(page: Page) => View} */
export function scoreSheet(page) {
  const { seats } = page.state.form;
  const boxes = seats.map(({ name, points }, at) =>
    field(
      name,
      textBox(points, (points) => setter(page, at)({ points }), NUMBER),
    ),
  );
  const score = () =>
    page.act.change({ do: "score", points: seats.map(({ points }) => Number(points)) });
  return form(page, "End of the round", "Score, and start the next round", score, [
    h("p", {}, "The points left on each rack: 0 for whoever went out."),
    h("div", { class: "rk-pair" }, boxes),
  ]);
}

/** @type {(page: Page, at: number) => (changes: Partial<Form["seats"][number]>) => void} */
function setter({ state: { form }, act }, at) {
  return (changes) => act.fill({ seats: form.seats.with(at, { ...form.seats[at], ...changes }) });
}

/** @type {(page: Page, title: string, label: string, save: () => unknown, parts: Child) => View} */
function form({ state, act }, title, label, save, parts) {
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    save();
  };
  const error = state.refusal && h("p", { class: "error", role: "alert" }, prose(state.refusal));
  const submit = h("button", { class: "primary", disabled: state.queue.length > 0 }, label);
  return sheet(
    title,
    () => act.showSheet(null),
    h("form", { class: "stack", onsubmit }, parts, error, submit),
  );
}
