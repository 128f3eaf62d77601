// Double taps and double clicks, whose second half is seldom meant.

const DOUBLE_TAP = { milliseconds: 300, pixels: 24 };

/** The second half must not land on whatever has taken the place of the first's button or link. */
export function guardDoubleTaps() {
  /** @type {{click: MouseEvent, name: unknown, place: DOMRect} | null} */
  let last = null;
  // Older iPhones do not say on a click what made it, so this is noted at each press.
  let isTouch = false;
  addEventListener("pointerdown", ({ pointerType }) => (isTouch = pointerType !== "mouse"), true);

  /** @param {MouseEvent} click */
  function isSecond({ x, y, detail, timeStamp }) {
    if (!last || !detail) return false; // a key's click counts no presses
    const { left, right, top, bottom } = last.place;
    const soon = timeStamp - last.click.timeStamp < DOUBLE_TAP.milliseconds;
    const near = Math.hypot(x - last.click.x, y - last.click.y) < DOUBLE_TAP.pixels;
    // Safari does not count taps, so they are told by time and place.
    const isDouble = detail > 1 || (isTouch && soon && near);
    return isDouble && left <= x && x <= right && top <= y && y <= bottom;
  }

  /** @param {MouseEvent} click */
  function screen(click) {
    const control = click.target instanceof Element ? click.target.closest("button, a") : null;
    const name = control?.getAttribute("aria-label") ?? control?.textContent;
    if (isSecond(click) && name !== last?.name) {
      last = null;
      click.preventDefault();
      click.stopPropagation();
    } else last = control && { click, name, place: control.getBoundingClientRect() };
  }
  addEventListener("click", screen, true);
}
