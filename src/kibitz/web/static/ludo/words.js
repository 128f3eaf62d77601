// Numbers, moves and players as the pages write them.

import { capital } from "../lib/dom.js";
import { YARD } from "./types.js";

/** @type {Record<string, string>} what an equity is, by the scoring */
export const UNITS = {
  win: "Winning chances",
  places: "Expected scores",
  figures: "Expected figures in the goal",
};
export const ORDINALS = ["1st", "2nd", "3rd", "4th"];

/**
 * An expected score: a winning chance, unless figures or places are scored.
 * @param {number} value
 * @param {unknown} scoring
 */
export function equity(value, scoring) {
  if (scoring === "win") return `${(100 * value).toFixed(1)}%`;
  return value.toFixed(scoring === "places" ? 3 : 2);
}

/**
 * A change in an equity.
 * @param {number} value
 * @param {unknown} scoring
 */
export function change(value, scoring) {
  const size = equity(Math.abs(value), scoring);
  return Number.parseFloat(size) ? `${value < 0 ? "−" : "+"}${size}` : size;
}

/**
 * What equities mean, and where they come from.
 * @param {boolean} exact
 * @param {unknown} scoring
 */
export function sourceText(exact, scoring) {
  const source = exact ? "exact, from the solved table" : "estimated";
  return scoring === "places" ? `${source}; first place scores 1, and last 0` : source;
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

/**
 * A scene as part of an address.
 * @param {import("./types.js").Scene} scene
 */
export function positionQuery({ rules, figures, finished, mover, streak }) {
  return {
    rules,
    figures: figures.map((row) => row.join(" ")).join(" / "),
    finished: finished.length > 1 ? finished.join(" ") : "",
    mover: String(mover || ""),
    streak: String(streak || ""),
  };
}

/**
 * What an address says of a position, for the server to judge.
 * @param {URLSearchParams} query
 */
export function positionIn(query) {
  const given = [...query].filter(([key]) => ["rules", "figures", "mover", "streak"].includes(key));
  const finished = (query.get("finished")?.match(/\d/g) ?? []).map(Number);
  return { ...Object.fromEntries(given), finished };
}
