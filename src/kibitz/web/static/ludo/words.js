// Numbers, moves and players as the pages write them.

import { capital } from "../lib/dom.js";
import { YARD } from "./types.js";

/**
 * A winning chance, or under scoring by figures how many can be expected in the goal.
 * @param {number} value
 * @param {unknown} scoring
 */
export function prospect(value, scoring) {
  return scoring === "figures" ? value.toFixed(2) : `${(100 * value).toFixed(1)}%`;
}

/**
 * A change in a prospect.
 * @param {number} value
 * @param {unknown} scoring
 */
export function change(value, scoring) {
  const size = prospect(Math.abs(value), scoring);
  return Number.parseFloat(size) ? `${value < 0 ? "−" : "+"}${size}` : size;
}

/** @param {number} risk */
export function percent(risk) {
  return `${Math.round(100 * risk)}%`;
}

/** @param {string} move in the server's notation */
export function moveText(move) {
  return capital(move.replaceAll(" ", ", ").replaceAll(">", " → "));
}

/** @param {number} place */
export function placeText(place) {
  return place === YARD ? "in the yard" : `on ${place}`;
}

/**
 * Each player's colour.
 * @param {import("./types.js").Layout} layout
 */
export function colourNames({ seats, colours }) {
  return seats.map((seat) => capital(colours[seat]));
}
