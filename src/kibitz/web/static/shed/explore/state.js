// The explorer: any position and a line of moves from it. The address holds all of that.

/** @import {Line, Pick} from "../deck.js" */
/**
 * `hand` belongs to the seat `mover`, which is the first player's if it is empty.
 * @typedef {Record<"deck" | "hand" | "opponent" | "pile" | "mover" | "moves" | "ply", string>} Place
 */
/**
 * @typedef {object} State
 * @property {Pick} pick
 * @property {Place} wanted which the server may still refuse
 * @property {{place: Place, line: Line} | null} shown the last place that it accepted
 * @property {string | null} typed moves that are not yet on the board
 * @property {number | null} destination the zone where a tapped card goes, while editing
 */

const FIRST_DECK = "7";
const EMPTY = { hand: "", opponent: "", pile: "", mover: "", moves: "", ply: "" };

/** @type {(query: URLSearchParams) => State} */
export function initial(query) {
  const entries = Object.entries({ deck: FIRST_DECK, ...EMPTY });
  const wanted = /** @type {Place} */ (
    Object.fromEntries(entries.map(([key, usual]) => [key, query.get(key) ?? usual]))
  );
  return { pick: { text: wanted.deck }, wanted, shown: null, typed: null, destination: null };
}

/**
 * The line on the board, unless the box names another deck: nothing may then act on it.
 * @param {State} state
 */
export function currentLine({ shown, wanted }) {
  return shown?.place.deck === wanted.deck ? shown.line : null;
}

/** @type {(state: State, change: (line: Line) => Partial<Place>) => State} */
function onBoard(state, change) {
  const line = currentLine(state);
  if (!line || !state.shown) return state;
  return { ...state, typed: null, wanted: { ...state.shown.place, ...change(line) } };
}

/**
 * A new line from a position.
 * @param {string[][]} zones the two hands by seat, and the pile
 * @param {number} mover
 */
function setUp(zones, mover) {
  const [hand, opponent, pile] = [zones[mover], zones[1 - mover], zones[2]].map(String);
  return { ...EMPTY, hand, opponent, pile, mover: mover ? "1" : "" };
}

/** @type {(state: State, pick: Pick) => State} */
function pickDeck(state, pick) {
  const place = state.shown?.place;
  return {
    ...state,
    pick,
    wanted: place?.deck === pick.text ? place : { deck: pick.text, ...EMPTY },
  };
}

export const events = {
  /** @type {(state: State, line: Line) => State} */
  accepted(state, line) {
    const ply = line.ply === line.moves.length ? "" : String(line.ply);
    const place = { ...state.wanted, moves: line.moves.join(" "), ply };
    const typed = state.typed === state.wanted.moves ? null : state.typed;
    return { ...state, shown: { place, line }, typed };
  },

  pickDeck,

  /** @type {(state: State, typed: string) => State} */
  type: (state, typed) => ({ ...state, typed }),

  /** @type {(state: State) => State} */
  enter(state) {
    const place = currentLine(state) && state.shown ? state.shown.place : state.wanted;
    return { ...state, wanted: { ...place, moves: state.typed ?? place.moves, ply: "" } };
  },

  /**
   * Back to the start of the deck; or, if the deck itself cannot be read, to one that can.
   * @type {(state: State) => State}
   */
  reset(state) {
    const { deck, ...rest } = state.wanted;
    const isBadDeck = !currentLine(state) && !Object.values(rest).some(Boolean);
    if (isBadDeck) return pickDeck(state, { text: state.shown?.place.deck ?? FIRST_DECK });
    return { ...state, typed: null, wanted: { deck, ...EMPTY } };
  },

  /** @type {(state: State, ply: number) => State} */
  goTo: (state, ply) =>
    onBoard(state, ({ moves }) => ({ ply: String(Math.max(0, Math.min(moves.length, ply))) })),

  /**
   * Make the first of some moves. They replace what followed, unless the line goes on so anyway.
   * @type {(state: State, ...played: string[]) => State}
   */
  play: (state, ...played) =>
    onBoard(state, ({ ply, moves }) => {
      const isKnown = played.length === 1 && played[0] === moves[ply];
      const next = isKnown ? moves : [...moves.slice(0, ply), ...played];
      return { moves: next.join(" "), ply: String(ply + 1) };
    }),

  /** @type {(state: State, destination: number | null) => State} */
  edit: (state, destination) => ({ ...state, destination }),

  /** @type {(state: State, card: string) => State} */
  relocate: (state, card) =>
    onBoard(state, ({ layout }) => {
      const zones = [...layout.hands, layout.pile].map((cards, zone) =>
        zone === state.destination
          ? layout.cards.filter((each) => each === card || cards.includes(each))
          : cards.filter((each) => each !== card),
      );
      return setUp(zones, layout.mover);
    }),

  /** @type {(state: State) => State} */
  passTurn: (state) =>
    onBoard(state, ({ layout }) => setUp([...layout.hands, layout.pile], 1 - layout.mover)),
};
