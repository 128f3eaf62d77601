// What is on show in a review: whose decisions, which of them, and at which step.

/** @typedef {import("../../lib/api.js").Schema<"RummikubReview">} Review */
/** @typedef {{seat: number | null, turn: number | null, step: number | null}} Reviewing */

/** @type {Reviewing} */
export const OVERVIEW = { seat: null, turn: null, step: null };

export const reviewEvents = {
  /** @type {<S extends {review: Reviewing}>(state: S, changes: Partial<Reviewing>) => S} */
  showInReview: (state, changes) => ({
    ...state,
    review: { ...state.review, step: null, ...changes },
  }),
};

/** @type {(review: Review, seat: number) => Review["turns"]} The gravest comes first. */
export const mistakesOf = ({ turns }, seat) =>
  turns.filter((turn) => turn.seat === seat && turn.mistake).sort((a, b) => b.weight - a.weight);
