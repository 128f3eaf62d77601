// Choosing who plays, and starting the match.

import { checkbox, h, select, textBox } from "./html.js";
import { address } from "./page.js";

/**
 * @typedef {object} Seating
 * @property {string[]} players each a bot, `you`, `person:NAME` or `guest:NAME`
 * @property {boolean} hints
 * @property {30 | 60 | 120 | null} clock
 */

const PEOPLE = [
  ["person", "Person at this screen"],
  ["guest", "Friend on their phone"],
];
const CLOCKS = [["", "No clock"], ...[30, 60, 120].map((s) => [`${s}`, `${s} seconds a turn`])];

/**
 * A row for each seat, and then the host's choices.
 * @param {Seating} seating
 * @param {string[]} labels
 * @param {Record<string, string>} bots each spec with its description
 * @param {(seating: Seating) => unknown} onchange
 * @param {Record<string, string>} [titles] for bots that the list shows by another name
 */
export function playersForm(seating, labels, bots, onchange, titles = {}) {
  const choices = [
    ...PEOPLE,
    ...Object.keys(bots).map((bot) => [bot, titles[bot] ?? `Bot: ${bot}`]),
  ];
  const rows = seating.players.map((player, seat) => {
    const [kind, name] = readPlayer(player);
    /** @type {(kind: string, name: string) => unknown} */
    const set = (kind, name) => {
      const players = seating.players.with(seat, kind in bots ? kind : `${kind}:${name}`);
      return onchange({ ...seating, players });
    };
    const about = { placeholder: "Name", maxlength: 30, "aria-label": `${labels[seat]}: name` };
    return h(
      "div",
      { class: "seat" },
      h("span", {}, labels[seat]),
      select(choices, kind, (kind) => set(kind, name ?? ""), { "aria-label": labels[seat] }),
      name === null
        ? h("span", { class: "quiet small" }, bots[kind])
        : textBox(name, (name) => set(kind, name), { ...about, autocapitalize: "words" }),
    );
  });
  const withFriends = seating.players.some((player) => player.startsWith("guest:"));
  const settings = tableSettings(seating, (change) => onchange({ ...seating, ...change }));
  const isUsual = seating.hints && !seating.clock;
  return h(
    "div",
    { class: "stack" },
    rows,
    withFriends &&
      h("p", { class: "quiet small" }, "Each friend gets a code to scan when you start."),
    h(
      "details",
      { open: withFriends || !isUsual || null },
      h("summary", {}, "Hints and clock"),
      settings,
    ),
  );
}

/** @type {(now: Omit<Seating, "players">, onchange: (change: Partial<Seating>) => unknown) => import("./html.js").View} */
export function tableSettings({ hints, clock }, onchange) {
  const setClock = (/** @type {string} */ text) =>
    onchange({ clock: /** @type {Seating["clock"]} */ (Number(text) || null) });
  return h(
    "div",
    { class: "row spread" },
    checkbox("Allow hints", hints, (hints) => onchange({ hints })),
    select(CLOCKS, String(clock ?? ""), setClock, { "aria-label": "Clock" }),
  );
}

/**
 * A player's kind, which for a bot is its spec, and a person's name.
 * @param {string} player
 * @returns {[string, string | null]}
 */
export function readPlayer(player) {
  const [, kind, name] =
    (player === "you" ? "person:" : player).match(/^(person|guest):(.*)/) ?? [];
  return kind ? [kind, name] : [player, null];
}

/**
 * Start a match and go to it. False if it was refused.
 * @param {import("./run.js").Send} send
 * @param {import("./api.js").Body<"POST", "/matches">} request
 */
export async function startMatch(send, request) {
  const players = request.players.map((player) =>
    player
      .replace(/:\s+/, ":")
      .trim()
      .replace(/^person:$/, "you"),
  );
  return enter(await send("POST", "/matches", { ...request, players }));
}

/** @param {{game: string, id: string} | null} match */
export function enter(match) {
  if (match) location.hash = matchAddress(match);
  return Boolean(match);
}

/** @param {{game: string, id: string}} match */
export function matchAddress({ game, id }) {
  return address(`${game}/game`, { id });
}
