import { button, capital, checkbox, field, h, linkButton, textBox } from "../../lib/html.js";
import { address } from "../../lib/page.js";
import { oneScreen, panel } from "../../lib/widgets.js";
import { nearest, pointer, standing, transform } from "../board/figures.js";
import { badge, dicePicker } from "../board/pieces.js";
import { board } from "../board/view.js";
import { moveButtons, sourceNote } from "../moves.js";
import { riskList } from "../risks.js";
import { rulesForm } from "../settings.js";
import { YARD } from "../types.js";
import {
  colourNames,
  equity,
  placeText,
  positionQuery,
  sides,
  sourceText,
  units,
} from "../words.js";
import { shown, shownRoll } from "./state.js";

/** @import {Child} from "../../lib/html.js" */
/** @import {Position} from "../types.js" */
/** @import {Editor} from "./index.js" */

/** @type {Record<string, number>} */
const STRIDES = {
  ArrowRight: 1,
  ArrowLeft: -1,
  ArrowUp: 6,
  ArrowDown: -6,
  Delete: -Infinity,
  Backspace: -Infinity,
};
const FIGURES = "Figures: squares from each player's start, with -1 or y for the yard";
const HELP = "Drag a figure, or tap it and then a square. Arrow keys move a focused one.";

/** @param {Editor} page */
export function view(page) {
  const { state, data, act } = page;
  const position = shown(state);
  if (!position || !data.offer) return null;
  const onward = address("ludo/play", { ...positionQuery(position), streak: "" });
  const type = (/** @type {string} */ typed) => act.set({ typed });
  return oneScreen(
    { class: "ludo-editor" },
    {
      above: h("h1", { class: "unseen" }, "Analyse Ludo"),
      stage: editedBoard(page, position),
      turn: [
        position.mover !== null && dicePicker(shownRoll(state), (roll) => act.set({ roll })),
        h("div", { class: "ludo-offers" }, advice(page, position)),
        h(
          "div",
          { class: "row" },
          position.mover !== null &&
            linkButton("Play from here", onward, { class: "button primary" }),
          button("Undo", act.undo, { disabled: !state.history.length }),
          button("Reset", () => act.edit({ figures: null, mover: 0 }), { "data-next": true }),
        ),
      ],
      more: [
        panel("chances", chances(page, position)),
        panel(
          "figures",
          field(FIGURES, textBox(state.typed ?? position.text, type, { onchange: act.enter })),
          h("p", { class: "quiet small" }, HELP),
          checkbox("Show risks", state.showRisk, (showRisk) => act.set({ showRisk })),
          data.risks && riskList(position, data.risks, position.mover ?? 0),
        ),
        panel("rules", rulesForm(data.offer, position, act.edit)),
      ],
    },
  );
}

/** @type {(page: Editor, position: Position) => Child} */
function editedBoard({ state, data, act }, position) {
  const { hand, placed, change } = state;
  const names = colourNames(position.layout);
  const moves = (!change && data.advice?.moves) || [];
  const at = (/** @type {PointerEvent} */ event) => pointer(event, event.currentTarget);
  const props = {
    class: "ludo-board editable",
    role: "group",
    onpointerdown(/** @type {PointerEvent & {currentTarget: Element}} */ event) {
      if (event.button) return;
      event.currentTarget.setPointerCapture(event.pointerId);
      act.press(at(event));
    },
    onpointermove: (/** @type {PointerEvent} */ event) => hand?.grip && act.drag(at(event)),
    onpointerup: (/** @type {PointerEvent} */ event) => act.release(at(event)),
    onpointercancel: () => act.set({ hand: null }),
    // Only a touch that picks up a figure is kept from scrolling the page.
    ontouchstart(/** @type {TouchEvent} */ event) {
      const touched = pointer(event.touches[0], event.currentTarget);
      if (nearest(touched, standing(position))) event.preventDefault();
    },
  };
  /** @param {import("../board/figures.js").Figure} figure */
  const figureProps = (figure) => ({
    tabindex: 0,
    role: "button",
    "aria-label": `${names[figure.player]} ${placeText(figure.place)}`,
    "data-next": placed?.player === figure.player && placed.place === figure.place,
    onkeydown(/** @type {KeyboardEvent} */ event) {
      if (!Object.hasOwn(STRIDES, event.key)) return;
      event.preventDefault();
      const last = position.layout.paths[0].length - 1;
      act.put(figure, Math.max(YARD, Math.min(last, figure.place + STRIDES[event.key])));
    },
    ...(hand?.figure.player === figure.player &&
      hand.figure.index === figure.index && {
        class: "ludo-figure held",
        style: { transform: transform(hand.at ?? figure.at, 1.15) },
      }),
  });
  return board(position, {
    names,
    roll: moves.length ? state.roll : [],
    offered: moves.flatMap(({ steps }) => steps),
    traced: change ? [] : (state.pointed ?? moves[0]?.steps),
    risks: change ? null : data.risks,
    walk: change ? null : state.walk,
    props,
    figureProps,
  });
}

/** @type {typeof editedBoard} */
function advice({ data: { advice }, act }, position) {
  const colour = colourNames(position.layout)[position.mover ?? 0];
  const note = (/** @type {string} */ text) => h("p", { class: "quiet small" }, text);
  if (position.mover === null) return note("The game is over.");
  if (!advice) return note(`${colour} is to roll. Pick the dice to see the moves, best first.`);
  if (!advice.moves.length) {
    const pass = button("Pass", () => act.play({ move: "pass", steps: [] }));
    return [note(`${colour} cannot move: ${advice.why_no_move}.`), pass];
  }
  const onpoint = (/** @type {number[][] | null} */ pointed) => act.set({ pointed });
  return [
    moveButtons(position, advice.moves, { onpick: act.play, onpoint }),
    sourceNote(position, advice),
  ];
}

/** @type {typeof editedBoard} */
function chances({ data: { chances }, act }, position) {
  const { layout, options, mover } = position;
  const names = colourNames(layout);
  const top = options.scoring === "figures" ? Number(options.figures_each) : 1;
  const rows = sides(position).map((players) => {
    const score = chances?.scores[players[0]];
    const rollers = players.map((player) => {
      const title = `Let ${names[player].toLowerCase()} roll`;
      const props = { class: "plain", title, "aria-pressed": player === mover };
      const onclick = () => act.edit({ mover: player });
      return h("button", { ...props, onclick }, badge(layout.seats[player], names[player]));
    });
    return h(
      "div",
      { class: `ludo-seat-${layout.seats[players[0]]}` },
      rollers,
      h(
        "span",
        { class: "bar" },
        h("span", { style: { width: `${(100 * (score ?? 0)) / top}%` } }),
      ),
      h("span", { class: "number" }, score === undefined ? "…" : equity(score, options)),
    );
  });
  const when = mover === null ? "the game is over" : `${names[mover].toLowerCase()} to roll`;
  return h(
    "div",
    { class: "ludo-chances" },
    h("h2", {}, units(options), h("span", { class: "quiet small" }, ` ${when}`)),
    rows,
    h("p", { class: "ludo-source quiet small" }, chances && capital(sourceText(chances.exact))),
  );
}
