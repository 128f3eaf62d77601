// Tiles glide from where they were to where a redraw puts them.

import { isStill } from "../lib/dom.js";

const TIMING = { duration: 260, easing: "cubic-bezier(0.2, 0.7, 0.3, 1)" };

/**
 * @param {HTMLElement} surface
 * @param {() => unknown} redraw
 */
export function glide(surface, redraw) {
  const before = isStill() ? new Map() : boxes(surface);
  redraw();
  if (!before.size) return;
  for (const [id, { tile, x, y }] of boxes(surface)) {
    const old = before.get(id);
    if (!old) tile.animate({ opacity: 0, scale: 1.3, offset: 0 }, TIMING);
    else if (Math.hypot(old.x - x, old.y - y) > 1) {
      const transform = `translate(${old.x - x}px, ${old.y - y}px)`;
      tile.animate({ transform: [transform, "none"], zIndex: [3, 3] }, TIMING);
    }
  }
}

/** @param {HTMLElement} surface */
function boxes(surface) {
  const tiles = [...surface.querySelectorAll("[data-id]")];
  return new Map(
    tiles.map((tile) => {
      const { x, y } = tile.getBoundingClientRect();
      return [tile.getAttribute("data-id"), { tile, x, y }];
    }),
  );
}
