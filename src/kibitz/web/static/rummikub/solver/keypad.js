// Every tile there is, to tap. A narrow screen shows one colour at a time.

import { h } from "../../lib/html.js";
import { COLOURS, colourOf, RANKS } from "../notation.js";
import { ARROW_FIELD } from "../surface/arrows.js";
import { ink, pip, tile } from "../tiles.js";

/**
 * @param {string} shown the colour
 * @param {(colour: string) => unknown} turnTo
 * @param {(name: string) => unknown} tap
 * @param {{disabled?: boolean, beside?: import("../../lib/html.js").Child}} [options]
 */
export function keypad(shown, turnTo, tap, { disabled, beside } = {}) {
  const tabs = COLOURS.map((colour) => {
    const state = { "aria-pressed": colour === shown, "aria-label": colourOf(colour) };
    const props = { class: `rk-tab ${ink(colour)}`, key: colour, onclick: () => turnTo(colour) };
    return h("button", { ...props, ...state }, pip(colour));
  });
  const names = [...COLOURS.flatMap((colour) => RANKS.map((rank) => `${colour}${rank}`)), "j"];
  const keys = names.map((name) => {
    const look = name === "j" ? "rk-joker-key" : name[0] !== shown && "rk-away";
    return tile(name, { key: name, class: look, disabled, onclick: () => tap(name) });
  });
  return h(
    "div",
    { class: "rk-keypad", role: "group", "aria-label": "Keypad" },
    h("div", { class: "rk-tabs" }, beside, tabs),
    h("div", { class: "rk-keys", ...ARROW_FIELD }, keys),
  );
}
