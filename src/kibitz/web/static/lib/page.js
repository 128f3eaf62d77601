// What a page has of the browser: its address, storage and keys. Addresses are `#/game/page?query`.

/**
 * @typedef {object} Visit
 * @property {HTMLElement} root to fill
 * @property {URLSearchParams} query
 * @property {AbortSignal} leaving aborts when the user leaves the page
 */

/**
 * @param {string} path
 * @param {Record<string, string>} [query] empty values are left out
 */
export function address(path, query = {}) {
  const text = String(new URLSearchParams(Object.entries(query).filter(([, value]) => value)));
  return `#/${path}${text && `?${text}`}`;
}

// Safari throws at over 100 changes of address in 30 seconds, so after a burst they are spaced out.
const ADDRESSES = { burst: 30, window: 30_000, interval: 500 };
let recentAddresses = 0;
/** @type {(() => void) | null} */
let nextAddress = null;

/**
 * Put the page's state in the address, without showing the page anew.
 * @param {Record<string, string>} query
 */
export function keepInAddress(query) {
  const from = location.hash;
  const to = address(from.slice(2).split("?")[0], query);
  const isWaiting = Boolean(nextAddress);
  nextAddress = () => {
    nextAddress = null;
    if (location.hash !== from || to === from) return;
    history.replaceState(null, "", to);
    recentAddresses++;
    setTimeout(() => recentAddresses--, ADDRESSES.window);
  };
  if (isWaiting) return;
  if (recentAddresses < ADDRESSES.burst) nextAddress();
  else setTimeout(() => nextAddress?.(), ADDRESSES.interval);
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
 * Have the browser save some JSON as a file.
 * @type {(name: string, content: unknown) => void}
 */
export function download(name, content) {
  const href = URL.createObjectURL(new Blob([JSON.stringify(content, null, 1)]));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000); // Safari asks before it fetches
}

/**
 * Keys that work anywhere on a page, except while typing.
 * @param {AbortSignal} leaving
 * @param {() => Record<string, () => unknown>} keys by `KeyboardEvent.key`
 */
export function shortcuts(leaving, keys) {
  const press = (/** @type {KeyboardEvent} */ event) => {
    const actions = keys();
    const typing =
      event.target instanceof Element && event.target.matches("input, select, textarea");
    const taken = event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey;
    if (typing || taken || !Object.hasOwn(actions, event.key)) return;
    event.preventDefault();
    actions[event.key]();
  };
  addEventListener("keydown", press, { signal: leaving });
}
