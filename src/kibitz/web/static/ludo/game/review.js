// After the game: how the chances went, and how much of that was luck and how much mistakes.

import { button, capital, h } from "../../lib/html.js";
import { graph } from "../../lib/widgets.js";
import { badge, dice, figure, icon } from "../board/pieces.js";
import { change, equity, moveText, ORDINALS, sourceText, units } from "../words.js";

/** @import {Child} from "../../lib/html.js" */
/** @import {LudoPage} from "./index.js" */
/** @typedef {import("../../lib/api.js").Schema<"LudoReview">} Reviewed */
/** @typedef {Reviewed["moves"][number]} Roll */
/** @typedef {Reviewed["sides"][number]} Side a team, or a player alone */

const CAUSES = { luck: "Dice", mistakes: "Own mistakes", gifts: "Others' mistakes" };

/** @type {(reviewed: Reviewed, page: LudoPage) => Child} */
export function review(reviewed, page) {
  const { state, act } = page;
  const { exact, start, sides, moves } = reviewed;
  const side = sides.find(({ players }) => players.includes(state.reviewed)) ?? sides[0];
  const [player] = side.players;
  const tabs = sides.map((each) => {
    const onclick = () => act.review(each.players[0]);
    return h("button", { "aria-pressed": each === side, onclick }, members(each, page));
  });
  /** @type {(roll: Roll, text: string) => string} */
  const by = (roll, text) => `${capital(state.present.names[roll.player])}: ${text.toLowerCase()}`;
  const faults = side.costliest.map((number) => {
    const roll = moves[number - 1];
    const text = `${moveText(roll.move)}; better ${moveText(roll.best).toLowerCase()}`;
    return moment(page, roll, side.players.length > 1 ? by(roll, text) : text, -roll.loss);
  });
  const swings = side.weightiest.map((number) => {
    const [roll, before] = [moves[number - 1], moves[number - 2]?.after_move ?? start];
    return moment(
      page,
      roll,
      by(roll, moveText(roll.move)),
      roll.after_roll[player] - before[player],
    );
  });
  /** @type {(title: string, rows: Child[], none: string) => Child} */
  const list = (title, rows, none) =>
    h("div", {}, h("h3", {}, title), rows.length ? rows : h("p", { class: "quiet" }, none));
  const source = `${capital(sourceText(exact))}. A ? marks a mistake.`;
  return h(
    "div",
    { class: "stack ludo-review" },
    h("div", { class: "row" }, tabs),
    heading(units(state.present.board.options), h("span", { class: "quiet small" }, source)),
    chances(reviewed, side, page),
    heading("Luck and mistakes, added up", legend()),
    causes(reviewed, side, page),
    accounts(reviewed, page),
    h(
      "div",
      { class: "ludo-moments" },
      list("Costliest moves", faults, "No move gave anything away."),
      list("Weightiest rolls", swings, "No roll was made."),
    ),
  );
}

/** @type {(side: Side, page: LudoPage) => Child} */
function members({ players }, { state: { present } }) {
  return players.map((player, index) => [
    index > 0 && " + ",
    badge(present.board.layout.seats[player], capital(present.names[player])),
  ]);
}

/** @type {(page: LudoPage, roll: Roll) => void} */
function explain({ act }, { number }) {
  act.choose({ advice: true });
  act.lookAt(number - 1);
}

/** @type {(reviewed: Reviewed, side: Side, page: LudoPage) => Child} */
function chances({ start, moves, sides }, side, page) {
  const { options, layout } = page.state.present.board;
  const history = [start, ...moves.map((roll) => roll.after_move)];
  const lines = [...sides.filter((each) => each !== side), side].map((each) => {
    const seats = each.players.map((player) => layout.seats[player]);
    const values = history.map((equities) => equities[each.players[0]]);
    return { seats, values, class: `ludo-seat-${seats[0]} ${each === side ? "chosen" : "other"}` };
  });
  // Lines all meet at the end, so each is named by its figures at its peak.
  const signs = lines.map(({ seats, values }) => {
    const value = Math.max(...values);
    const element = h(
      "span",
      { class: "ludo-dice" },
      seats.map((seat) => icon(figure(seat))),
    );
    return { ply: values.indexOf(value), value, element };
  });
  const slips = side.costliest.map((number) => {
    const roll = moves[number - 1];
    const title = `Roll ${number}: a mistake, ${change(-roll.loss, options)}`;
    const props = { class: "ludo-slip", title, "aria-label": title, tabindex: -1 };
    const element = button("?", () => explain(page, roll), props);
    return { ply: number, value: roll.after_move[roll.player], element };
  });
  const top = options.scoring === "figures" ? Number(options.figures_each) : 1;
  const last = layout.seats.length - 1;
  /** @type {[number, string][]} */
  const ticks =
    options.scoring === "places"
      ? layout.seats.map((_, rank) => [rank / last, ORDINALS[last - rank]])
      : [0, top / 2, top].map((value) => [value, short(equity(value, options))]);
  const cursor = { ply: page.state.match.ply, onpick: page.act.goTo };
  return graph({ label: units(options), lines, ticks, marks: [...signs, ...slips], ...cursor });
}

/** @type {(reviewed: Reviewed, side: Side, page: LudoPage) => Child} */
function causes({ start, moves }, { players }, { state, act }) {
  const [player] = players;
  const sums = { luck: [0], mistakes: [0], gifts: [0] };
  for (const [ply, { after_roll, after_move, player: mover }] of moves.entries()) {
    const before = moves[ply - 1]?.after_move ?? start;
    const slip = after_move[player] - after_roll[player];
    sums.luck.push(sums.luck[ply] + after_roll[player] - before[player]);
    sums.mistakes.push(sums.mistakes[ply] + (players.includes(mover) ? slip : 0));
    sums.gifts.push(sums.gifts[ply] + (players.includes(mover) ? 0 : slip));
  }
  const values = Object.values(sums).flat();
  const [low, high] = [-1, 1].map((sign) => {
    const furthest = Math.max(0.01, ...values.map((value) => sign * value));
    return (sign * Math.ceil(4 * furthest)) / 4;
  });
  return graph({
    label: "What luck and mistakes did",
    lines: Object.entries(sums).map(([cause, values]) => ({ values, class: cause })),
    ticks: [low, 0, high].map((gain) => [gain, short(change(gain, state.present.board.options))]),
    ply: state.match.ply,
    onpick: act.goTo,
  });
}

/** @param {string} number */
function short(number) {
  return number.replace(/\.0+(?=%|$)/, "");
}

/** @type {(reviewed: Reviewed, page: LudoPage) => Child} */
function accounts({ sides }, page) {
  const { options } = page.state.present.board;
  const rows = sides.map((side) => {
    const changes = [side.luck, -side.mistakes, side.gifts].map((gain) => change(gain, options));
    const cells = [equity(side.start, options), ...changes, equity(side.result, options)];
    const numbers = cells.map((text) => h("td", { class: "number" }, text));
    return h("tr", {}, h("td", {}, members(side, page)), numbers);
  });
  const titles = ["Start", ...Object.values(CAUSES), "End"];
  const head = titles.map((title) => h("th", { class: "number" }, title));
  return [
    h("table", {}, h("tr", {}, h("th", {}, options.teams ? "Team" : "Player"), head), rows),
    options.scoring === "places" && h("p", { class: "quiet small" }, "A plus is places climbed."),
  ];
}

/** @type {(page: LudoPage, roll: Roll, text: string, gain: number) => Child} */
function moment(page, roll, text, gain) {
  const { layout, options } = page.state.present.board;
  return h(
    "button",
    { class: "plain small", onclick: () => explain(page, roll) },
    h("span", { class: "quiet" }, roll.number),
    h("span", { class: `ludo-seat-${layout.seats[roll.player]}` }, dice(roll.roll)),
    h("span", { class: "text" }, text),
    h("strong", { class: gain < 0 ? "bad" : "good" }, change(gain, options)),
  );
}

/** @type {(title: string, aside: Child) => Child} */
function heading(title, aside) {
  return h("div", { class: "row spread" }, h("h3", {}, title), aside);
}

function legend() {
  const keys = Object.entries(CAUSES).map(([cause, label]) => {
    const line = h("polyline", { class: cause, points: "0,4 24,4" });
    return h(
      "span",
      {},
      h("svg", { width: 24, height: 8, "aria-hidden": true }, line),
      ` ${label}`,
    );
  });
  return h("div", { class: "row small quiet" }, keys);
}
