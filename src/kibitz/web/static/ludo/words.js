// Numbers, moves and players as the pages write them.

import { capital } from "../lib/html.js";
import { YARD } from "./types.js";

/** @import {Scene} from "./types.js" */

export const ORDINALS = ["1st", "2nd", "3rd", "4th"];

/**
 * What an equity is under some rules.
 * @param {Scene["options"]} options
 */
export function units({ scoring, teams }) {
  if (scoring === "places") return "Expected places";
  if (scoring === "figures") return "Expected figures in the goal";
  return teams ? "Each team’s winning chances" : "Winning chances";
}

/**
 * An expected score. First place scores 1 and last 0, and that is told as the place.
 * @type {(score: number, options: Scene["options"]) => string}
 */
export function equity(score, options) {
  const players = Number(options.players);
  if (options.scoring === "places") return (players - score * (players - 1)).toFixed(2);
  return options.scoring === "win" ? `${(100 * score).toFixed(1)}%` : score.toFixed(2);
}

/**
 * A gain in expected score. A gain in places is a climb.
 * @type {(gain: number, options: Scene["options"]) => string}
 */
export function change(gain, options) {
  const climb = Math.abs(gain) * (Number(options.players) - 1);
  const size = options.scoring === "places" ? climb.toFixed(2) : equity(Math.abs(gain), options);
  return Number.parseFloat(size) ? `${gain < 0 ? "−" : "+"}${size}` : size;
}

/**
 * Who win together: the two teams, or each player alone.
 * @param {Scene} scene
 */
export function sides({ options, figures }) {
  const players = [...figures.keys()];
  return options.teams ? [0, 1].map((first) => [first, first + 2]) : players.map((each) => [each]);
}

/** @param {boolean} exact */
export function sourceText(exact) {
  return exact ? "exact, from the solved table" : "estimated";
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
 * @param {Scene} scene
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
