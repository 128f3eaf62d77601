// What the page of a game of Shed adds to the match: a hint, and a split in the making.

/** @typedef {import("../../lib/api.js").Schema<"ShedBoard">} Board */
/**
 * @typedef {object} Own
 * @property {boolean} hinted
 * @property {string[]} leading the cards put into the hand that leads, before the split is offered
 */
/** @typedef {import("../../match/state.js").MatchState<Board> & Own} State */

/** @type {(state: State) => State} */
export const arrived = (state) => ({ ...state, hinted: false });

export const events = {
  /** @type {(state: State, hinted: boolean) => State} */
  hint: (state, hinted) => ({ ...state, hinted }),

  /** @type {(state: State, advice: {moves: {move: string}[]}) => State} */
  advised: (state, { moves }) =>
    state.match.board.phase === "split" ? { ...state, leading: moves[0].move.split(", ") } : state,

  /** @type {(state: State, card: string) => State} */
  moveOver(state, card) {
    const others = state.leading.filter((each) => each !== card);
    return { ...state, leading: state.leading.includes(card) ? others : [...others, card] };
  },
};

/**
 * The hand that leads and the hand that follows, before the first card is played.
 * @param {State} state
 */
export function splitHands({ match: { board }, leading }) {
  const cards = board.phase === "split" ? leading : board.start.hand;
  return [true, false].map((leads) => board.cards.filter((card) => cards.includes(card) === leads));
}
