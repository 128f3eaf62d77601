// A puzzle, which its deck, difficulty and seed fix, and the moves tried in it.

/** @typedef {Record<"deck" | "difficulty" | "seed", string>} Choice */
/** @typedef {{choice: Choice, tried: string[], revealed: boolean}} State */

/** @type {(query: URLSearchParams, seed: string) => State} */
export function initial(query, seed) {
  const choice = {
    deck: query.get("deck") ?? "9",
    difficulty: query.get("difficulty") ?? "1",
    seed: query.get("seed") ?? seed,
  };
  return { choice, tried: [], revealed: false };
}

export const events = {
  /** @type {(state: State, change: Partial<Choice>) => State} */
  choose: ({ choice }, change) => ({
    choice: { ...choice, ...change },
    tried: [],
    revealed: false,
  }),

  /** @type {(state: State, move: string) => State} */
  guess: (state, move) => ({ ...state, tried: [...state.tried, move] }),

  /** @type {(state: State) => State} */
  reveal: (state) => ({ ...state, revealed: true }),
};
