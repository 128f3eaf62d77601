// The advice: each move with what it is worth and why, and its steps.

import { button, h } from "../../lib/html.js";
import { counted, percent, signed, worded } from "../notation.js";
import { prose, tileRow } from "../tiles.js";
import { framesOf } from "./frames.js";
import { MOST, nameOf, stepFrom } from "./state.js";

/** @import {Child, View} from "../../lib/html.js" */
/** @import {Bound} from "../../lib/run.js" */
/** @import {settingsEvents} from "../settings/state.js" */
/** @import {Layout} from "../surface/layout.js" */
/** @import {Move} from "./frames.js" */
/** @import {adviceEvents, Advice, Advised, Advisee, FirstLook} from "./state.js" */

/**
 * @typedef {object} Page any page that gives advice
 * @property {Advisee} state
 * @property {{advice: ReturnType<typeof import("./load.js").loadAdvice>}} data
 * @property {Bound<typeof adviceEvents & typeof settingsEvents>} act
 */

/** @type {(like: Layout, move: Move, step: number | null) => import("../surface/state.js").Scene} */
export function moveScene(like, move, step) {
  const frames = framesOf(like, move);
  const left = `Rack after the move: ${counted(move.rack.length, "tile")}`;
  const title = step === null && move.steps?.length ? left : "Rack";
  return { ...(frames[step ?? frames.length - 1] ?? frames[0]), title };
}

/** @type {(move: Move, step: number | null, headline: Child) => View} */
export function caption({ steps = [] }, step, headline) {
  const heading = step ? `Step ${step} of ${steps.length}` : "Before the move";
  return h(
    "div",
    { class: "rk-caption", role: "status", tabindex: 0 },
    step !== null && h("span", { class: "quiet small" }, heading),
    step && steps[step - 1] ? prose(steps[step - 1].text) : headline,
  );
}

/** @type {(move: Move | null | undefined, step: number | null, go: (step: number | null) => unknown) => View[]} */
export function stepButtons(move, step, go) {
  const steps = move?.steps?.length ?? 0;
  const label = step === null ? "Step through" : step === steps ? "Result" : "Next step";
  const back = { class: "rk-small", "aria-label": "Previous step", disabled: !steps };
  return [
    button("‹", () => go(stepFrom(step, steps, -1)), back),
    button(label, () => go(stepFrom(step, steps, 1)), { key: "Forward", disabled: !steps }),
  ];
}

/** @type {(page: Page) => Record<string, () => unknown>} */
export function adviceKeys({ state, data, act }) {
  const steps = data.advice?.move?.steps?.length ?? 0;
  const go = (/** @type {1 | -1} */ way) => () =>
    steps && act.showStep(stepFrom(state.advice?.step ?? null, steps, way));
  return state.advice ? { ArrowLeft: go(-1), ArrowRight: go(1), Escape: act.closeAdvice } : {};
}

/**
 * What stands under the rack. While steps are followed, the table needs the room.
 * @param {Page} page
 * @param {{notes?: Child, choice?: Child}} [own] what the page adds
 */
export function advicePanel({ state, data, act }, own = {}) {
  const { weighed, move, wanted } = data.advice ?? {};
  const step = state.advice?.step ?? null;
  const hope = wanted?.wanted.length && [
    h("span", { class: "quiet small" }, worded("These tiles would let you play:")),
    tileRow(wanted.wanted.map(({ tile }) => tile)),
  ];
  const waiting = weighed && state.advice?.move !== MOST ? "Choose a move." : "Thinking…";
  const headline = [move ? verdict(move, weighed, own.notes) : waiting, hope || null];
  const chips = weighed?.moves.map((each) => {
    const worth = h("b", {}, each.tied && "≈ ", worthOf(each, weighed));
    return choice(act, nameOf(each), each === move, [h("span", {}, brief(each)), worth]);
  });
  const goal = worded(state.settings.advice.goal);
  const assumed = { class: "plain small rk-assumed", key: "Assumptions" };
  return [
    caption(move ?? /** @type {Move} */ ({}), move ? step : null, headline),
    step === null && [
      button(basis(weighed), () => act.showSheet("advice"), assumed),
      h(
        "div",
        { class: "rk-choices", role: "group", "aria-label": "Moves to choose from" },
        h("div", {}, chips),
        choice(act, MOST, state.advice?.move === MOST, ["Most ", h("span", {}, goal)]),
        own.choice,
      ),
    ],
  ];
}

/** @type {(page: Page) => Child} Every move with its reason, and the steps of the one on show. */
export function adviceList({ state, data, act }) {
  const { weighed, move } = data.advice ?? {};
  const rows = weighed?.moves.map((each, index) =>
    choice(act, nameOf(each), each === move, advised(each, `${index + 1}.`)),
  );
  const steps = move?.steps?.map(({ text }, index) => {
    const current = index + 1 === state.advice?.step ? "step" : null;
    const props = { class: "plain", "aria-current": current };
    return h(
      "li",
      {},
      h("button", { ...props, onclick: () => act.showStep(index + 1) }, prose(text)),
    );
  });
  return [
    weighed && [h("h2", {}, "Advice"), h("div", { class: "rk-moves" }, rows), grounds(weighed)],
    Boolean(steps?.length) && [h("h2", {}, "Steps"), h("ol", { class: "rk-steps" }, steps)],
  ];
}

/** @type {(advice: Advice) => View} What the advice assumed, and what it concluded. */
export const grounds = ({ summary, notes }) =>
  h("p", { class: "quiet small" }, prose([summary, ...notes].join(" ")));

/** @type {(move: Advised, label?: string | false, notes?: Child) => View} What a move is, its worth, and why. */
export function advised(move, label, notes) {
  return h(
    "span",
    { class: "rk-advised" },
    h("strong", {}, label && `${label} `, prose(move.title)),
    h("span", { class: "rk-odds" }, odds(move)),
    notes,
    h("span", { class: "small" }, prose(move.reason)),
  );
}

/** @type {(move: Advised) => string} */
function odds({ odds, score, score_error, loss }) {
  const error = score_error >= 0.5 ? ` ± ${Math.round(score_error)}` : "";
  const stake = loss >= 0.5 ? `; a loss costs ${Math.round(loss)}` : "";
  return `Wins ${odds}, scores ${signed(Math.round(score))}${error}${stake}`;
}

/** @type {(move: Advised, advice: Advice) => string} A move's worth, by what the advice aims at. */
const worthOf = (move, { aim }) =>
  aim === "score" ? signed(Math.round(move.score)) : move.odds.replace(/^about | ±.*/g, "");

/** @type {(move: Move | Advised | FirstLook, advice: Advice | null | undefined, notes: Child) => Child} */
function verdict(move, advice, notes) {
  if ("title" in move && !("reason" in move)) return [firstLook(move), notes];
  if (!("reason" in move && advice)) return [unweighed(move, advice), notes];
  const [best, ...others] = advice.moves;
  const isClose = move === best ? others.some((other) => other.tied) : move.tied;
  const text = isClose
    ? `Too close to call against ${move === best ? "the moves marked ≈" : "the first move"}.`
    : move === best
      ? move.proposed && "It is the best of these moves."
      : `The first move is better: ${worthOf(best, advice)}, against ${worthOf(move, advice)}.`;
  return [
    advised(move, move.proposed && "Your move:", notes),
    h("span", { class: "small quiet" }, text),
  ];
}

/** @type {(move: FirstLook) => Child} */
const firstLook = ({ title, caveat }) =>
  h(
    "span",
    { class: "rk-advised" },
    h("strong", {}, prose(title)),
    h("span", { class: "small" }, caveat),
  );

/** @type {(move: Move, advice?: Advice | null) => Child} */
function unweighed({ position, rack, tiles, points, steps, proven, caveat }, advice) {
  const same = advice?.moves.find((each) => String(each.rack) === String(rack));
  const sheds = `sheds ${counted(tiles, "tile")} and ${counted(points, "point")}`;
  const text = steps?.length
    ? `The most you can ${position?.opened ? "play" : "open with"} ${sheds}${rack.length ? "" : ", and goes out"}.`
    : `Draw: ${proven ? "nothing can be played" : "no play was found"}.`;
  return h(
    "span",
    { class: "rk-advised" },
    h("strong", {}, text),
    same && h("span", { class: "rk-odds" }, odds(same)),
    caveat && h("span", { class: "small" }, prose(caveat)),
  );
}

/** @type {(advice?: Advice | null) => string} */
function basis(advice) {
  if (!advice) return "What the advice assumes…";
  const { me, max_steps, weakest, strongest } = advice;
  const range =
    weakest &&
    strongest &&
    `${percent(strongest.chance)} to ${percent(weakest.chance)} by who they are`;
  const you = me === "aided" ? "Asking Kibitz every turn" : "Playing on your own";
  const limit = max_steps && `${max_steps} steps at most`;
  return `${[you, limit, range].filter(Boolean).join("; ")}…`;
}

/** @type {(act: Page["act"], name: string, isShown: boolean, face: Child) => View} */
function choice(act, name, isShown, face) {
  const onclick = () => act.showMove(name);
  return h("button", { key: name, onclick, "aria-pressed": isShown }, face);
}

/** @type {(move: Advised) => Child} */
function brief({ proposed, steps, rack, played, title }) {
  if (proposed) return "Yours";
  if (!steps?.length || !rack.length) return title;
  return played.length === 1 ? prose(played[0]) : counted(played.length, "tile");
}
