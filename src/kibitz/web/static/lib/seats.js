// Choosing who plays, and starting the match.

import { h, select } from "./dom.js";

/**
 * A row for each seat. `seats` is edited in place: a bot's name, `you`, or `person:NAME`.
 * @param {string[]} seats
 * @param {string[]} labels
 * @param {Record<string, string>} bots each spec with its description
 * @param {Record<string, string>} [titles] for bots that the list shows by another name
 */
export function seatPicker(seats, labels, bots, titles = {}) {
  /** @type {[string, string][]} */
  const choices = [["you", "Person"]];
  for (const bot of Object.keys(bots)) choices.push([bot, titles[bot] ?? `Bot: ${bot}`]);

  const rows = seats.map((seat, index) => {
    const name = h("input", {
      value: seat.startsWith("person:") ? seat.slice("person:".length) : "",
      placeholder: "Name",
      maxlength: 30,
      "aria-label": `${labels[index]}: name`,
      oninput: () => update(),
    });
    const blurb = h("span", { class: "quiet small" });
    const who = select(choices, seat in bots ? seat : "you", () => update(), {
      "aria-label": labels[index],
    });
    const update = () => {
      name.hidden = who.value !== "you";
      blurb.hidden = !name.hidden;
      blurb.textContent = bots[who.value] ?? "";
      seats[index] = name.hidden || !name.value.trim() ? who.value : `person:${name.value.trim()}`;
    };
    update();
    return h("div", { class: "seat" }, h("span", {}, labels[index]), who, name, blurb);
  });
  return h("div", { class: "stack" }, rows);
}

/**
 * Start a match and go to it. An error shows in the task.
 * @param {import("./task.js").Task} task
 * @param {import("./api.js").Body<"POST", "/matches">} request
 */
export function startMatch(task, request) {
  return enterMatch(task, () => task.ask("POST", "/matches", request));
}

/** @type {WeakSet<AbortSignal>} the pages that are making a match, or have made one */
const entering = new WeakSet();

/**
 * Make a match and go to it. However often it is asked to, a page makes only one.
 * @param {import("./task.js").Task} task
 * @param {() => Promise<{game: string, id: string} | null>} make asks by that task
 */
export async function enterMatch(task, make) {
  if (entering.has(task.leaving)) return;
  entering.add(task.leaving);
  const match = await make();
  if (match) location.hash = `#/${match.game}/game?id=${match.id}`;
  else entering.delete(task.leaving);
  task.expireError();
}
