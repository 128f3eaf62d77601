// Taking up an invitation, by its link or by its short code.

/**
 * @typedef {object} State
 * @property {string} typed
 * @property {string | null} code the one being looked up. Guesses are limited, so not each keystroke.
 * @property {string | null} name null until the guest has changed the one suggested
 */

/** @type {(secret: string) => State} */
export function initial(secret) {
  return { typed: "", code: secret || null, name: null };
}

export const events = {
  /** @type {(state: State, typed: string) => State} */
  type: (state, typed) => ({ ...state, typed, code: null }),

  /** @type {(state: State) => State} */
  look: (state) => ({ ...state, code: state.typed.trim() || null }),

  /** @type {(state: State, name: string) => State} */
  rename: (state, name) => ({ ...state, name }),
};
