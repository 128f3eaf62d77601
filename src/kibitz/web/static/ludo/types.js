// What the server says about Ludo. A **place** is a figure's progress from its own start square.

/** @import {Answer, Schema} from "../lib/api.js" */

/** @typedef {Answer<"GET", "/ludo/presets">} Offer */
/** @typedef {Offer["presets"][number]} Preset */
/** @typedef {Omit<Preset, "blurb">} Scene a position, with all that it takes to draw it */
/** @typedef {Scene["layout"]} Layout */
/** @typedef {Layout["ring"][number]} Cell a row and a column */
/** @typedef {Answer<"POST", "/ludo/position">} Position */
/** @typedef {Schema<"LudoBoard">} Turn */
/** @typedef {Turn["moves"][number]} Move */
/** @typedef {Move["steps"][number]} Step an origin and a target */
/** @typedef {Answer<"POST", "/ludo/advise">["moves"][number]} Choice */
/** @typedef {Schema<"FigureRiskJson">} Risk */
/** @typedef {{player: number, steps: Step[], roll: number[], before: number[][]}} Walk a move just made */

export const YARD = -1;
