// Carrying tiles with a mouse, a pen or a finger. The state hears only of the drop.

const SLACK = 6; // pixels that a tap may wander
const MARKS = ["rk-lifted", "rk-over", "rk-next"];

/**
 * Follow a press on a tile. Tiles are found by id each time, since a redraw may come in between.
 * @param {PointerEvent} press
 * @param {string[]} carried
 * @param {(place: import("./layout.js").Place) => unknown} drop
 */
export function drag(press, carried, drop) {
  if (press.button || !press.isPrimary) return;
  const held = new AbortController();
  const hand = Object.assign(document.createElement("div"), { className: "rk-hand" });
  const tiles = () => carried.flatMap((id) => all(document, `[data-zone] [data-key="${id}"]`));
  const unmark = () => {
    for (const marked of all(document, `.${MARKS.join(", .")}`)) marked.classList.remove(...MARKS);
  };

  /** @param {PointerEvent} event */
  function aim({ clientX: x, clientY: y }) {
    const row = document.elementFromPoint(x, y)?.closest("[data-zone]");
    if (!(row instanceof HTMLElement)) return {};
    const next = all(row, ":scope > .rk-tile").find((tile) => {
      const box = tile.getBoundingClientRect();
      const ahead = y < box.top - SLACK || (y < box.bottom + SLACK && x < box.x + box.width / 2);
      return ahead && !tiles().includes(tile);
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
    next?.classList.add("rk-next");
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
    drop({ zone, row: Number(row.dataset.row), before: next?.dataset.key });
  }

  addEventListener("pointermove", move, { signal: held.signal });
  addEventListener("pointerup", release, { signal: held.signal });
  addEventListener("pointercancel", release, { signal: held.signal });
}

/** @type {(parent: ParentNode, selector: string) => HTMLElement[]} */
const all = (parent, selector) =>
  /** @type {HTMLElement[]} */ ([...parent.querySelectorAll(selector)]);
