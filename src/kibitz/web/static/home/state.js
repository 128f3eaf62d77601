// The front page. Which page of the saved games it shows is in the address, so Back returns to it.

/**
 * @typedef {object} State
 * @property {number} page from 1
 * @property {number} edition counts deletions and revocations, after which the lists are read anew
 * @property {number} link which of the computer's addresses the QR code is for
 */

export const PAGE_SIZE = 20;

/** @type {(query: URLSearchParams) => State} */
export function initial(query) {
  return { page: Math.max(1, Math.floor(Number(query.get("page"))) || 1), edition: 0, link: 0 };
}

/** @param {number} total */
export function lastPage(total) {
  return Math.max(1, Math.ceil(total / PAGE_SIZE));
}

export const events = {
  /** @type {(state: State, change: Partial<State>) => State} */
  set: (state, change) => ({ ...state, ...change }),

  /** @type {(state: State) => State} */
  changed: (state) => ({ ...state, edition: state.edition + 1 }),

  /** @type {(state: State, list: {total: number}) => State} */
  listed: (state, { total }) => ({ ...state, page: Math.min(state.page, lastPage(total)) }),
};
