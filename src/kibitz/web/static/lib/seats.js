// Choosing who plays, and starting the match.

import { h, select } from "./dom.js";

/**
 * A row for each seat. `seats` is edited in place: a bot's name, `you`, or `person:NAME`.
 * @param {string[]} seats
 * @param {string[]} labels
 * @param {Record<string, string>} bots each with its description
 */
export function seatPicker(seats, labels, bots) {
  /** @type {[string, string][]} */
  const choices = [["you", "Person"]];
  for (const bot of Object.keys(bots)) choices.push([bot, `Bot: ${bot}`]);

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
 * @param {{game: string, rules: string, players: string[], setup?: string}} request
 */
export async function startMatch(task, request) {
  const match = await task.ask("POST", "/matches", request);
  if (match) location.hash = `#/${match.game}/game?id=${match.id}`;
}
