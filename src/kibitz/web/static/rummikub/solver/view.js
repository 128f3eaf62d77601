// The Solver's screen: the players, the tiles, a line of guidance, and the buttons.

import { button, capital, checkbox, h, select } from "../../lib/html.js";
import { noticeStrip } from "../../lib/notices.js";
import { oneScreen } from "../../lib/widgets.js";
import { assumptionsSheet } from "../advice/assumptions.js";
import { adviceKeys, advicePanel, moveScene, stepButtons } from "../advice/view.js";
import { counted, inWords, worded } from "../notation.js";
import { player, strip } from "../players.js";
import { ids, names } from "../surface/layout.js";
import { brokenNote, surface, surfaceKeys } from "../surface/view.js";
import { prose, warning } from "../tiles.js";
import { cursorOf, isBusy, isTapping, shown } from "./entry.js";
import { playersSheet, scoreSheet } from "./forms.js";
import { keypad } from "./keypad.js";
import { more, review } from "./more.js";
import { camera, photoScreen } from "./photo/view.js";

/** @import {Child, View} from "../../lib/html.js" */
/** @import {Page} from "./index.js" */
/** @import {Game} from "./state.js" */

const PRIMARY = { class: "primary", "data-next": true };

/** @param {Page} page */
export function view(page) {
  const { state, act } = page;
  const { game, sheet, refusal } = state;
  const refused = refusal && { text: refusal, isError: true, actions: { OK: act.dismiss } };
  const notices = refused && !sheet && noticeStrip([refused], prose);
  if (!game) return [notices, state.starting?.browser && button("Start afresh", () => act.start())];
  const screen = state.photos
    ? photoScreen(page, state.photos)
    : {
        stage: h(
          "div",
          { class: "rk-board" },
          players(page, game),
          surface(scene(page, game), act),
        ),
        turn: (state.advice ? advising : state.trial ? trying : entering)(page, game),
      };
  return [
    h("h1", { class: "unseen" }, "Rummikub Solver"),
    oneScreen(
      { class: "rk-solver" },
      { ...screen, more: more(page, game), below: review(page, game) },
    ),
    sheet === "advice" && assumptionsSheet(page, { me: "aided", aim: "win" }),
    sheet === "players" && playersSheet(page, game),
    sheet === "score" && scoreSheet(page),
    notices,
  ];
}

/** @param {Page} page */
export function keys(page) {
  const { game, photos } = page.state;
  if (!game || photos) return {};
  return { ...surfaceKeys(scene(page, game), page.act), ...adviceKeys(page), u: page.act.undo };
}

/** @type {(page: Page, game: Game) => import("../surface/state.js").Scene} */
function scene({ state, data }, { entry, fresh }) {
  const { chosen, trial, advice, queue } = state;
  const layout = shown(state);
  if (data.advice?.move) return moveScene(layout, data.advice.move, advice?.step ?? null);
  const count = counted(layout.rack.flat().length, "tile");
  if (trial) {
    const marked = ids(layout.table).filter((id) => ids(trial[0].rack).includes(id));
    const verdicts = data.verdict?.latest?.rows;
    return { layout, title: count, chosen, marked, verdicts, free: ["rack", "table"] };
  }
  const title = `${count}, ${counted(entry.points, "point")}`;
  if (advice) return { layout, title };
  const marked = layout.table.flatMap((row, at) =>
    ids([row.filter((_, place) => fresh[at]?.[place])]),
  );
  const doubtful = entry.doubts.flatMap((row) => layout.table[row]?.[0].id ?? []);
  const verdicts = queue.length ? [] : finishedRows(state, entry);
  return {
    layout,
    title,
    chosen,
    marked,
    doubtful,
    verdicts,
    free: ["rack", "table"],
    entering: true,
    cursor: cursorOf(state),
  };
}

/** @type {(state: Page["state"], entry: Game["entry"]) => Game["entry"]["rows"]} */
function finishedRows(state, { rows }) {
  const isUnderWay =
    isTapping(state) && state.cursor === "table" && (rows.at(-1)?.tiles.length ?? 0) < 3;
  return isUnderWay ? rows.slice(0, -1) : rows;
}

/** @type {(page: Page, game: Game) => View} */
function players({ act }, { players, others, mover, position }) {
  const mine = checkbox("I have opened", position.opened, (opened) =>
    act.adjust({ do: "seats", opened }),
  );
  const seats = others.map((holds, index) =>
    player(players[index + 1], holds, mover === index + 1, () => act.openForm("players")),
  );
  const me = h("div", { class: "rk-player rk-me", "aria-current": mover === 0 }, mine);
  const toMore = () => document.querySelector(".more")?.scrollIntoView({ behavior: "smooth" });
  return strip([me, ...seats], button("More", toMore, { class: "rk-to-more" }));
}

/** @type {(page: Page, game: Game) => Child} */
function entering(page, game) {
  const { state, act } = page;
  const { entry, turn, drawing } = game;
  const [place, isIdle] = [cursorOf(state), !state.queue.length && !state.stale];
  const end = { zone: /** @type {const} */ ("table"), row: state.layout.table.length };
  const nextMeld = state.cursor === "table" && isTapping(state);
  const zones = [
    button("Rack", () => act.point({ zone: "rack", row: 0 }), {
      "aria-pressed": place?.zone === "rack",
    }),
    button(nextMeld ? "Next meld" : "Table", () => act.point(end), {
      key: "Table",
      "aria-pressed": place?.zone === "table",
      disabled: drawing || isBusy(state),
    }),
  ];
  const who = turn.seat ? capital(game.players[turn.seat]) : "I";
  const isSettled = !drawing && !entry.questions.length;
  const hasTiles = state.layout.rack.flat().length > 0 || Boolean(state.typed.rack);
  return [
    h("div", { class: "rk-note", role: "status", tabindex: 0 }, guidance(page, game)),
    place
      ? keypad(state.colour, act.turnTo, act.tap, { disabled: isBusy(state), beside: zones })
      : h("div", { class: "rk-tabs" }, h("span", { class: "quiet small" }, "Keypad for"), zones),
    h(
      "div",
      { class: "rk-actions" },
      camera("Photo", (file) => act.photograph(file, "both")),
      button("Undo", act.undo, { disabled: !game.undo && isIdle, title: inWords(game.undo ?? "") }),
      h(
        "button",
        {
          key: "Turn",
          onclick: () => act.change({ do: "turn" }),
          disabled: !isIdle || !isSettled || Boolean(game.over) || !(hasTiles || game.changed),
        },
        h("span", {}, who),
        " ",
        turn.did,
      ),
      button("Advice", act.advise, { ...PRIMARY, disabled: !hasTiles || (isIdle && !isSettled) }),
    ),
  ];
}

/** @type {(page: Page, game: Game) => Child} What is wrong or in doubt, or else what to do next. */
function guidance({ state, act, sending }, game) {
  const { entry, news, remarks, prompt, over } = game;
  const disabled = state.queue.length > 0 || sending;
  const [question] = entry.questions;
  if (entry.problems.length) return warning(entry.problems[0]);
  if (question) {
    const answers = question.answers.map((answer) => {
      const props = { key: answer.text, disabled, onclick: () => act.settle(answer) };
      return h("button", props, prose(answer.text));
    });
    return h("div", { class: "rk-question" }, prose(question.text), answers);
  }
  const broken = brokenNote(finishedRows(state, entry));
  if (broken) return [broken, button("Arrange", act.makeMelds, { disabled })];
  const canCorrect = game.changed && game.position.rack.length > 0 && !game.drawing;
  const correct = { disabled, title: worded("The tiles were entered wrongly, and nobody moved") };
  return [
    h(
      "span",
      {},
      remarks.map(warning),
      " ",
      prose([...news, entry.note, canCorrect ? "" : prompt].join(" ").trim()),
    ),
    game.turn.seat > 0 &&
      game.turn.did === "played" &&
      game.others.length > 1 &&
      layer(game, act, disabled),
    canCorrect
      ? button("Correction", () => act.change({ do: "correct" }), correct)
      : over && button("Score", () => act.openForm("score")),
  ];
}

/** @type {(game: Game, act: Page["act"], disabled: boolean) => View} Whoever is skipped drew. */
function layer({ players }, act, disabled) {
  const seats = players.map((name, seat) => (seat ? [`${seat}`, name] : ["", "Laid by"]));
  const take = (/** @type {string} */ seat) => act.change({ do: "turn", seat: Number(seat) });
  return select(seats, "", take, { "aria-label": "Laid by", disabled });
}

/** @type {(page: Page, game: Game) => Child} */
function advising(page, { news, remarks, pool }) {
  const { state, data, act } = page;
  const { move, draws } = data.advice ?? {};
  const said = state.queue.length ? [] : [remarks.map(warning), " ", prose(news.join(" "))];
  const own = h(
    "button",
    { key: "Own", onclick: act.tryOut, disabled: !data.advice },
    "My own ",
    h("span", {}, "move"),
  );
  const accept = () =>
    move && act.change(draws ? { do: "draw" } : { do: "play", table: move.table });
  return [
    advicePanel(page, { notes: h("span", { class: "small" }, said), choice: own }),
    h(
      "div",
      { class: "rk-actions" },
      button("Edit", act.closeAdvice),
      stepButtons(move, state.advice?.step ?? null, act.showStep),
      button(draws ? (pool ? "Draw" : "Pass") : "Accept", accept, { ...PRIMARY, disabled: !move }),
    ),
  ];
}

/** @type {(page: Page) => Child} */
function trying({ state, data, act }) {
  const [verdict, legal] = [data.verdict?.latest, data.verdict?.answer?.move];
  const fault = brokenNote(verdict?.rows) ?? (verdict?.fault && warning(`${verdict.fault}.`));
  const judge = () => act.endTrial(names(shown(state).table));
  return [
    h(
      "div",
      { class: "rk-note", role: "status" },
      fault || worded("Move the tiles as you would play them."),
    ),
    h(
      "div",
      { class: "rk-actions" },
      button("Back", () => act.endTrial(null)),
      button("Undo", act.undo, { disabled: !data.verdict }),
      button("Judge my move", judge, { ...PRIMARY, disabled: !legal }),
    ),
  ];
}
