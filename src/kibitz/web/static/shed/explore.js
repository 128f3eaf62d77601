// The explorer: any position, with the value of every move. The address holds all of it.

import { button, capital, field, fill, h } from "../lib/dom.js";
import { keepInAddress, shortcuts } from "../lib/page.js";
import { startMatch } from "../lib/seats.js";
import { stepper } from "../lib/stepper.js";
import { Task } from "../lib/task.js";
import { Felt } from "./cards.js";
import { DeckPicker } from "./decks.js";
import { inPairs, repetition } from "./lines.js";
import { inWords, ranking, tone } from "./values.js";

/** @import {Line} from "./decks.js" */
/** @import {Rated} from "./values.js" */
/**
 * `hand` belongs to the seat `mover`, which is the first player's if it is empty.
 * @typedef {Record<"deck" | "hand" | "opponent" | "pile" | "mover" | "moves" | "ply", string>} Place
 */

const NAMES = ["First player", "Second player"];
const ZONES = [...NAMES, "Pile", "Talon"];
const EMPTY = { hand: "", opponent: "", pile: "", mover: "", moves: "", ply: "" };

/** @param {import("../lib/page.js").Visit} visit */
export async function showExplorer({ root, query, leaving }) {
  /** @type {Place} */
  let place = { deck: "7", ...EMPTY };
  for (const key of /** @type {(keyof Place)[]} */ (Object.keys(place))) {
    place[key] = query.get(key) ?? place[key];
  }
  /** @type {Line | undefined} */
  let line;
  /** @type {Rated[]} */
  let values = [];
  /** @type {Promise<string[] | undefined> | undefined} once the position is solved */
  let bestLine;
  /** @type {Promise<boolean> | null} */
  let changingDeck = null;
  /** @type {number | null} the zone where a tapped card goes, while the position is edited */
  let destination = null;
  let hasTyped = false; // moves that are not yet on the board

  const [reading, solving] = [new Task(leaving), new Task(leaving)];
  const picker = new DeckPicker(place.deck, leaving, followDeck);
  const felt = new Felt();
  const [verdict, tools] = [1, 2].map(() => h("div", { class: "stack" }));
  const typed = h("textarea", {
    rows: 2,
    value: place.moves,
    placeholder: "3 - X, 1 - 2",
    spellcheck: "false",
  });

  /** Go to a place. False if the server does not accept it. */
  async function visit(/** @type {Partial<Place>} */ change) {
    const asked = { ...place, ...change };
    const numbers = { ply: asked.ply ? Number(asked.ply) : null, mover: Number(asked.mover) };
    const found = await reading.ask("POST", "/shed/line", { ...asked, ...numbers });
    if (!found) return false;
    [line, values] = [found, []];
    const ply = line.ply === line.moves.length ? "" : String(line.ply);
    place = { ...asked, moves: line.moves.join(" "), ply };
    keepInAddress(place);
    hasTyped &&= "deck" in change;
    if (!hasTyped) typed.value = inPairs(line.moves);
    draw(line);
    bestLine = evaluate(line);
    return true;
  }

  /** Bring the board to the deck in the box. False if that cannot be done. */
  async function followDeck() {
    while (await picker.read()) {
      if (picker.text === place.deck) return true;
      changingDeck ??= visit({ deck: picker.text, ...EMPTY });
      const changed = await changingDeck;
      changingDeck = null;
      if (!changed) break;
    }
    return false;
  }

  /** An action on the cards that are shown. If the box has another deck, that comes instead. */
  async function onBoard(/** @type {(line: Line) => unknown} */ action) {
    const { deck } = place;
    if ((await followDeck()) && deck === place.deck && line) action(line);
  }

  /** @param {(ply: number) => number} step from the ply that is shown */
  function go(step) {
    onBoard(({ ply, moves }) => {
      if (step(ply) >= 0 && step(ply) <= moves.length) visit({ ply: String(step(ply)) });
    });
  }

  /** @param {string[]} played from here, in place of what followed */
  function play(played) {
    onBoard(({ ply, moves }) => {
      const known = played.length === 1 && played[0] === moves[ply];
      const next = known ? moves : [...moves.slice(0, ply), ...played];
      visit({ moves: next.join(" "), ply: String(ply + 1) });
    });
  }

  async function enter() {
    hasTyped = true;
    if (await followDeck()) visit({ moves: typed.value, ply: "" });
  }

  async function followBestLine() {
    const moves = (await followDeck()) && (await bestLine);
    if (moves) play(moves);
  }

  async function playFromHere() {
    if (!(await followDeck()) || !line) return;
    const places = Object.entries(line.position).map(([zone, cards]) => `${zone} ${cards}`);
    const players = ["you", "best"];
    startMatch(reading, { game: "shed", rules: place.deck, players, setup: places.join(" | ") });
  }

  /**
   * Begin a new line from a position.
   * @param {string[][]} zones the two hands by seat, and the pile
   * @param {number} mover
   */
  function setUp(zones, mover) {
    const [hand, opponent, pile] = [zones[mover], zones[1 - mover], zones[2]].map(String);
    visit({ ...EMPTY, hand, opponent, pile, mover: mover ? "1" : "" });
  }

  /** @param {string} card */
  function relocate(card) {
    onBoard(({ layout }) => {
      const zones = [...layout.hands, layout.pile].map((cards, zone) =>
        zone === destination
          ? layout.cards.filter((each) => each === card || cards.includes(each))
          : cards.filter((each) => each !== card),
      );
      setUp(zones, layout.mover);
    });
  }

  /** @param {Line} line */
  function draw(line) {
    drawCards(line);
    fill(tools, destination === null ? lineTools(line) : editTools(line));
  }

  /** @param {Line} line */
  function drawCards({ layout }) {
    const editing = destination !== null;
    felt.draw(layout, {
      names: NAMES,
      choices: editing ? layout.cards : layout.legal,
      choose: (move) => (editing ? relocate(move) : play([move])),
      values: editing ? [] : values,
      over: !editing && layout.winner !== null,
    });
  }

  /** @param {number | null} zone */
  function edit(zone) {
    destination = zone;
    if (line) draw(line);
  }

  /** @param {Line} line */
  function lineTools({ layout, ply, moves, repeat }) {
    const goTo = (/** @type {number} */ to) => go(() => to);
    return [
      stepper(ply, moves.length, goTo),
      repeat && repetition(moves, repeat, { ply, goTo }),
      h(
        "div",
        { class: "row" },
        button("Edit position", () => edit(0), { "data-next": true }),
        button("Reset", async () => (await followDeck()) && visit(EMPTY)),
        button("Play from here", playFromHere, { disabled: layout.winner !== null }),
      ),
    ];
  }

  /** @param {Line} line */
  function editTools({ layout }) {
    const passTurn = () =>
      onBoard(({ layout }) => setUp([...layout.hands, layout.pile], 1 - layout.mover));
    const zones = ZONES.map((label, zone) =>
      button(label, () => edit(zone), { "aria-pressed": zone === destination, "data-next": true }),
    );
    return [
      h("div", { class: "row" }, h("span", { class: "quiet" }, "Tap a card to give it to"), zones),
      h(
        "div",
        { class: "row spread" },
        button(`Give the turn to the ${layout.mover ? "first" : "second"}`, passTurn, {
          key: "turn",
        }),
        button("Done", () => edit(null), { class: "primary" }),
      ),
    ];
  }

  /** @type {(shown: Line) => Promise<string[] | undefined>} */
  async function evaluate(shown) {
    const { hand, opponent, pile } = shown.position;
    const { mover, winner } = shown.layout;
    const question = { deck: place.deck, hand, opponent, pile };
    verdict.classList.toggle("shed-stale", winner === null);
    if (winner !== null) {
      solving.cancel();
      return void fill(verdict, h("p", { class: "status" }, `${NAMES[winner]} has won`));
    }
    const answer = await (shown.solvable
      ? solving.ask("POST", "/shed/solve", { ...question, line: true })
      : solving.ask("POST", "/shed/advise", question));
    if (shown !== line) return;
    verdict.classList.remove("shed-stale");
    if (!answer) {
      const retry = () => {
        bestLine = evaluate(shown);
      };
      return void fill(verdict, button("Solve this position", retry));
    }
    values = answer.moves;
    drawCards(shown);
    const [best] = values;
    const solved = "unique" in answer ? answer : null;
    const unique = solved?.unique && values.length > 1;
    const moves = solved?.line?.map((step) => step.move);
    const cycleStart = solved?.cycle_start ?? null;
    fill(
      verdict,
      h(
        "div",
        { role: "status" },
        h("p", { class: `status ${tone(best)}` }, capital(inWords(best))),
        h(
          "p",
          { class: "quiet small" },
          `for the ${NAMES[mover].toLowerCase()}. `,
          unique && `Only one move ${best.result === "win" ? "wins" : "holds the draw"}.`,
          !best.result && "This is too large to solve.",
        ),
      ),
      ranking(values, (move) => play([move])),
      moves && button("Follow the best line", followBestLine),
      moves &&
        cycleStart !== null &&
        !shown.repeat &&
        repetition(moves, [cycleStart, moves.length]),
    );
    return moves;
  }

  typed.addEventListener("input", () => {
    hasTyped = true;
  });
  typed.addEventListener("keydown", (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    enter();
  });
  shortcuts(leaving, {
    ArrowLeft: () => go((ply) => ply - 1),
    ArrowRight: () => go((ply) => ply + 1),
  });
  const entry = h(
    "div",
    { class: "shed-entry" },
    field("Moves: type or paste a line", typed),
    button("Go", enter),
  );
  fill(
    root,
    h(
      "div",
      { class: "split" },
      h(
        "div",
        { class: "stack" },
        felt.element,
        h("div", { class: "panel stack" }, tools, entry, reading.element),
      ),
      h(
        "div",
        { class: "stack" },
        h("div", { class: "panel stack" }, solving.element, verdict),
        h("div", { class: "panel" }, picker.element),
      ),
    ),
  );
  if (await visit({})) picker.read();
}
