// A field of buttons that is one stop for Tab, and is walked with the arrow keys.

/** The props that make an element such a field. */
export const ARROW_FIELD = { onkeydown: followArrow, drawn: keepOneStop };

/**
 * The focused button, or else the first, is the stop.
 * @param {HTMLElement} field
 */
function keepOneStop(field) {
  const all = buttons(field);
  const stop = all.find((each) => each === document.activeElement) ?? all[0];
  for (const each of field.querySelectorAll("button")) each.tabIndex = each === stop ? 0 : -1;
}

/** @param {KeyboardEvent} event heard by the field */
function followArrow(event) {
  const { currentTarget: field, target: from, key } = event;
  if (!(field instanceof HTMLElement && from instanceof HTMLButtonElement)) return;
  if (!key.startsWith("Arrow") || event.altKey || event.metaKey) return;
  event.preventDefault();
  const all = buttons(field);
  const way = key === "ArrowRight" || key === "ArrowDown" ? 1 : -1;
  const sideways = key === "ArrowLeft" || key === "ArrowRight";
  (sideways ? all[all.indexOf(from) + way] : nearest(all, from, way))?.focus();
  keepOneStop(field);
}

/** @param {HTMLElement} field */
function buttons(field) {
  return [...field.querySelectorAll("button")].filter((each) => each.offsetParent);
}

/**
 * The closest button on the next line up (-1) or down (1).
 * @param {HTMLElement[]} all
 * @param {HTMLElement} from
 * @param {number} way
 */
function nearest(all, from, way) {
  const here = from.getBoundingClientRect();
  const others = all.map((button) => {
    const { x, y } = button.getBoundingClientRect();
    return { button, along: way * (y - here.y), across: Math.abs(x - here.x) };
  });
  const ahead = others.filter(({ along }) => along > here.height / 2);
  return ahead.sort((a, b) => 10 * (a.along - b.along) + a.across - b.across)[0]?.button;
}
