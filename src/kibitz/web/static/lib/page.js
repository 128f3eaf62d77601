// What a page is given, and what a game gives the app. Addresses are `#/game/page?query`.

/**
 * @typedef {object} Visit
 * @property {HTMLElement} root to fill
 * @property {URLSearchParams} query
 * @property {AbortSignal} leaving aborts when the user leaves the page
 */

/**
 * @typedef {object} Section one game's part of the app
 * @property {string} name
 * @property {string} title
 * @property {string} pitch a sentence for the front page
 * @property {() => Element} picture
 * @property {{path: string, label: string, show: (visit: Visit) => unknown}[]} pages
 * @property {(table: import("./match.js").Table) => import("./match.js").Board} board
 */

/**
 * @param {string} path
 * @param {Record<string, string>} [query] empty values are left out
 */
export function address(path, query = {}) {
  const text = String(new URLSearchParams(Object.entries(query).filter(([, value]) => value)));
  return `#/${path}${text && `?${text}`}`;
}

const ADDRESS_INTERVAL = 400; // milliseconds; Safari throws at over 100 changes in 30 seconds
/** @type {{from: string, to: string} | null} */
let nextAddress = null;
let resting = false;

/**
 * Put the page's state in the address, without showing the page anew.
 * @param {Record<string, string>} query
 */
export function keepInAddress(query) {
  nextAddress = { from: location.hash, to: address(location.hash.slice(2).split("?")[0], query) };
  if (!resting) flushAddress();
}

/** Write the address that is waiting, unless the user has gone elsewhere since. */
export function flushAddress() {
  const next = nextAddress;
  nextAddress = null;
  resting = next?.from === location.hash && next.to !== location.hash;
  if (!resting) return;
  history.replaceState(history.state, "", next?.to);
  setTimeout(flushAddress, ADDRESS_INTERVAL);
}

/**
 * What this browser remembers under a key.
 * @template T
 * @param {string} key
 * @param {T} fallback
 * @returns {T}
 */
export function recall(key, fallback) {
  try {
    return JSON.parse(localStorage.getItem(`kibitz.${key}`) ?? "null") ?? fallback;
  } catch {
    return fallback;
  }
}

/**
 * @param {string} key
 * @param {unknown} value
 */
export function remember(key, value) {
  try {
    localStorage.setItem(`kibitz.${key}`, JSON.stringify(value));
  } catch {
    // Storage is switched off or full; the page works without it.
  }
}

/**
 * Keys that work anywhere on a page, except while typing.
 * @param {AbortSignal} leaving
 * @param {Record<string, () => unknown> | (() => Record<string, () => unknown>)} keys by `KeyboardEvent.key`
 */
export function shortcuts(leaving, keys) {
  const press = (/** @type {KeyboardEvent} */ event) => {
    const actions = typeof keys === "function" ? keys() : keys;
    const typing =
      event.target instanceof Element && event.target.matches("input, select, textarea");
    const taken = event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey;
    if (typing || taken || !Object.hasOwn(actions, event.key)) return;
    event.preventDefault();
    actions[event.key]();
  };
  addEventListener("keydown", press, { signal: leaving });
}
