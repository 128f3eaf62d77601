// Carrying tiles with a mouse, a pen or a finger.

import { h } from "../lib/dom.js";

const SLACK = 6; // pixels that a tap may wander

/**
 * @typedef {object} Hands
 * @property {(id: number) => number[]} lift the tiles that come along with this one
 * @property {(ids: number[], place: import("./layout.js").Place) => unknown} drop
 */

/**
 * Follow a press on a tile. Tiles are found by id each time, since a redraw may come in between.
 * @param {PointerEvent} press
 * @param {number} id
 * @param {HTMLElement} surface
 * @param {Hands} hands
 */
export function drag(press, id, surface, { lift, drop }) {
  if (press.button || !press.isPrimary) return;
  const held = new AbortController();
  const carried = lift(id);
  const tiles = () => carried.flatMap((id) => [...surface.querySelectorAll(`[data-id="${id}"]`)]);
  const hand = h("div", { class: "rk-hand", "aria-hidden": true });

  function unmark() {
    for (const mark of "rk-lifted rk-over rk-gap".split(" ")) {
      for (const marked of surface.querySelectorAll(`.${mark}`)) marked.classList.remove(mark);
    }
  }

  /** @param {PointerEvent} event */
  function aim({ clientX: x, clientY: y }) {
    const under = document.elementFromPoint(x, y)?.closest("[data-zone]");
    const row = under instanceof HTMLElement && surface.contains(under) ? under : null;
    const next = [...(row?.querySelectorAll(":scope > [data-id]") ?? [])].find((tile) => {
      const box = tile.getBoundingClientRect();
      const ahead = y < box.top - SLACK || (y < box.bottom + SLACK && x < box.x + box.width / 2);
      return ahead && !carried.includes(Number(tile.getAttribute("data-id")));
    });
    return { row, next };
  }

  /** @param {PointerEvent} event */
  function move(event) {
    if (!hand.isConnected) {
      if (Math.hypot(event.clientX - press.clientX, event.clientY - press.clientY) < SLACK) return;
      hand.append(...tiles().map((tile) => tile.cloneNode(true)));
      document.body.append(hand);
    }
    hand.style.translate = `${event.clientX}px ${event.clientY}px`;
    unmark();
    const { row, next } = aim(event);
    for (const tile of tiles()) tile.classList.add("rk-lifted");
    row?.classList.add("rk-over");
    next?.classList.add("rk-gap");
  }

  /** @param {PointerEvent} event */
  function release(event) {
    const { row, next } = aim(event);
    const dropped = hand.isConnected && event.type === "pointerup";
    held.abort();
    hand.remove();
    unmark();
    if (!dropped || !row) return;
    const zone = row.dataset.zone === "rack" ? "rack" : "table";
    const before = next && Number(next.getAttribute("data-id"));
    drop(carried, { zone, row: Number(row.dataset.row), before });
  }

  addEventListener("pointermove", move, { signal: held.signal });
  addEventListener("pointerup", release, { signal: held.signal });
  addEventListener("pointercancel", release, { signal: held.signal });
}
