// The explorer: any position, with the value of every move. The address holds all of it.

import { button, capital, field, fill, h } from "../lib/dom.js";
import { keepInAddress, shortcuts } from "../lib/page.js";
import { startMatch } from "../lib/seats.js";
import { stepper } from "../lib/stepper.js";
import { Task } from "../lib/task.js";
import { Felt } from "./cards.js";
import { deckPicker } from "./decks.js";
import { inWords, ranking, tone } from "./values.js";

/** @typedef {Record<"deck" | "hand" | "opponent" | "pile" | "moves" | "ply", string>} Place */
/** @typedef {"hand" | "opponent" | "pile" | "talon"} Zone */
/**
 * @typedef {object} Line as the server sends it
 * @property {string[]} moves
 * @property {number} ply
 * @property {import("./cards.js").Layout} layout
 * @property {Record<Zone, string[]>} position for the player to move
 * @property {boolean} solvable
 */

const NAMES = ["First player", "Second player"];
const EMPTY = { hand: "", opponent: "", pile: "", moves: "", ply: "" };
/** @type {[Zone, string][]} */
const ZONES = [
  ["hand", NAMES[0]],
  ["opponent", NAMES[1]],
  ["pile", "Pile"],
  ["talon", "Talon"],
];

/** @param {import("../lib/page.js").Visit} visit */
export function showExplorer({ root, query, leaving }) {
  /** @type {Place} */
  let place = { deck: "7", ...EMPTY };
  for (const key of /** @type {(keyof Place)[]} */ (Object.keys(place))) {
    place[key] = query.get(key) ?? place[key];
  }
  /** @type {Line | undefined} */
  let line;
  /** @type {Zone | null} where a tapped card goes, while the position is edited */
  let destination = null;

  const [reading, solving, picking] = [1, 2, 3].map(() => new Task(leaving));
  const felt = new Felt();
  const [verdict, tools] = [1, 2].map(() => h("div", { class: "stack" }));
  const typed = h("textarea", {
    rows: 2,
    value: place.moves,
    placeholder: "3 - X, 1 - 2",
    spellcheck: "false",
  });

  /** Go to a place, if the server accepts it. */
  async function visit(/** @type {Partial<Place>} */ change, task = reading) {
    const { ply, ...asked } = { ...place, ...change };
    const found = await task.ask("POST", "/shed/line", { ...asked, ply: ply ? Number(ply) : null });
    if (!found) return;
    line = /** @type {Line} */ (found);
    const atEnd = line.ply === line.moves.length;
    place = { ...asked, moves: line.moves.join(" "), ply: atEnd ? "" : String(line.ply) };
    keepInAddress(place);
    typed.value = inPairs(line.moves);
    draw(line);
    evaluate(line);
  }

  /** @param {number} ply */
  function goTo(ply) {
    if (line && ply >= 0 && ply <= line.moves.length) visit({ ply: String(ply) });
  }

  /** @param {string[]} moves played from here, in place of what followed */
  function play(moves) {
    if (!line) return;
    const { ply } = line;
    const known = moves.length === 1 && moves[0] === line.moves[ply];
    const next = known ? line.moves : [...line.moves.slice(0, ply), ...moves];
    visit({ moves: next.join(" "), ply: String(ply + 1) });
  }

  /** Move a card, and begin a new line from the position that leaves. */
  function relocate(/** @type {Line} */ { layout }, /** @type {string} */ card) {
    const [hand, opponent] = layout.hands;
    const [held, opposed, piled] = [hand, opponent, layout.pile].map((cards, index) => {
      const gets = ZONES[index][0] === destination;
      return String(layout.cards.filter((each) => (each === card ? gets : cards.includes(each))));
    });
    visit({ ...EMPTY, hand: held, opponent: opposed, pile: piled });
  }

  /** @type {(line: Line, values?: import("./values.js").Rated[]) => void} */
  function draw(line, values = []) {
    const { layout, ply, moves, position } = line;
    const editing = destination !== null;
    felt.draw(layout, {
      names: NAMES,
      choices: editing ? layout.cards : layout.legal,
      choose: (move) => (editing ? relocate(line, move) : play([move])),
      values: editing ? [] : values,
      over: !layout.legal.length,
    });
    const edit = (/** @type {Zone | null} */ zone) => {
      destination = zone;
      draw(line, values);
    };
    const setup = ZONES.map(([zone]) => `${zone} ${position[zone]}`).join(" | ");
    const request = { game: "shed", rules: place.deck, players: ["you", "best"], setup };
    fill(
      tools,
      editing
        ? h(
            "div",
            { class: "row" },
            h("span", { class: "quiet" }, "Tap a card to give it to"),
            ZONES.map(([zone, label]) =>
              button(label, () => edit(zone), {
                "aria-pressed": zone === destination,
                "data-next": true,
              }),
            ),
            button("Done", () => edit(null), { class: "primary" }),
          )
        : [
            stepper(ply, moves.length, goTo),
            h(
              "div",
              { class: "row" },
              button("Edit position", () => edit("hand"), { "data-next": true }),
              button("Reset", () => visit(EMPTY)),
              button("Play from here", () => startMatch(reading, request), {
                disabled: !layout.legal.length,
              }),
            ),
          ],
    );
  }

  /** @type {(shown: Line) => Promise<void>} */
  async function evaluate(shown) {
    const { deck } = place;
    const { hand, opponent, pile } = shown.position;
    const mover = NAMES[shown.layout.mover];
    const question = { deck, hand, opponent, pile };
    verdict.classList.add("shed-stale");
    const answer = await (shown.solvable
      ? solving.ask("POST", "/shed/solve", { ...question, line: true })
      : solving.ask("POST", "/shed/advise", question));
    if (shown !== line) return;
    verdict.classList.remove("shed-stale");
    if (!answer)
      return fill(
        verdict,
        button("Solve this position", () => evaluate(shown)),
      );
    draw(shown, answer.moves);
    if (!answer.moves.length) return fill(verdict, h("p", { class: "status" }, `${mover} has won`));
    const [best] = answer.moves;
    const unique = "unique" in answer && answer.unique && answer.moves.length > 1;
    const only = unique && `Only one move ${best.result === "win" ? "wins" : "holds the draw"}.`;
    const bestLine = "line" in answer && answer.line?.map((step) => step.move);
    fill(
      verdict,
      h(
        "div",
        { role: "status" },
        h("p", { class: `status ${tone(best)}` }, capital(inWords(best))),
        h(
          "p",
          { class: "quiet small" },
          `for the ${mover.toLowerCase()}. `,
          only,
          !best.result && "This is too large to solve.",
        ),
      ),
      ranking(answer.moves, (move) => play([move])),
      bestLine && button("Follow the best line", () => play(bestLine)),
    );
  }

  const enter = () => visit({ moves: typed.value, ply: "" });
  typed.addEventListener("keydown", (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    enter();
  });
  shortcuts(leaving, {
    ArrowLeft: () => line && goTo(line.ply - 1),
    ArrowRight: () => line && goTo(line.ply + 1),
  });
  const entry = h(
    "div",
    { class: "shed-entry" },
    field("Moves: type or paste a line", typed),
    button("Go", enter),
  );
  const picker = deckPicker(place.deck, (deck) => visit({ deck, ...EMPTY }, picking));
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
        h("div", { class: "panel stack" }, picker, picking.element),
      ),
    ),
  );
  visit({});
}

/** @param {string[]} moves */
function inPairs(moves) {
  return moves.map((move, ply) => (ply ? (ply % 2 ? " - " : ", ") : "") + move).join("");
}
