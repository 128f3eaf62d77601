// Double taps and double clicks, whose second half is seldom meant.

const DOUBLE_TAP = { milliseconds: 300, pixels: 24 };

// Older iPhones do not say on a click what made it, so this is noted at each press.
let isTouch = false;

/**
 * Safari does not count taps in `detail`, so they are told by time and place. A key's click has a
 * `detail` of 0.
 * @param {MouseEvent} first
 * @param {MouseEvent} click
 */
function isSecond(first, click) {
  const soon = click.timeStamp - first.timeStamp < DOUBLE_TAP.milliseconds;
  const near = Math.hypot(click.x - first.x, click.y - first.y) < DOUBLE_TAP.pixels;
  return click.detail > 1 || (isTouch && click.detail > 0 && soon && near);
}

/** The second half must not land on whatever has taken the place of the first's button or link. */
export function guardDoubleTaps() {
  /** @type {{click: MouseEvent, control: Element, place: DOMRect} | null} */
  let last = null;
  const screen = (/** @type {MouseEvent} */ click) => {
    const first = last;
    const control = click.target instanceof Element ? click.target.closest("button, a") : null;
    const again = first && isSecond(first.click, click) && isWithin(first.place, click);
    if (again && nameOf(control) !== nameOf(first.control)) {
      last = null;
      click.preventDefault();
      click.stopPropagation();
    } else last = control && { click, control, place: control.getBoundingClientRect() };
  };
  const press = (/** @type {PointerEvent} */ { pointerType }) => {
    isTouch = pointerType !== "mouse";
  };
  addEventListener("pointerdown", press, { capture: true });
  addEventListener("click", screen, { capture: true });
}

/**
 * A control is drawn anew at most changes, so it is known by what it says.
 * @param {Element | null} control
 */
function nameOf(control) {
  return control?.getAttribute("aria-label") ?? control?.textContent;
}

/**
 * @param {DOMRect} place
 * @param {MouseEvent} click
 */
function isWithin({ left, right, top, bottom }, { x, y }) {
  return left <= x && x <= right && top <= y && y <= bottom;
}
