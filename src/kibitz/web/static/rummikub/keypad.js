// Every tile there is, to tap. A narrow screen shows one colour at a time.

import { fill, h } from "../lib/dom.js";
import { followArrow, keepOneStop } from "./arrows.js";
import { COLOURS, drawTile, pip, RANKS, spokenColour } from "./tiles.js";

/**
 * @param {(name: string) => unknown} enter
 * @param {(colour: string) => unknown} [recolour] hears a tap on a colour
 */
export function keypad(enter, recolour) {
  const props = { class: "rk-keypad", role: "group", "aria-label": "Keypad" };
  const element = h("div", { ...props, onkeydown: followArrow });
  let shown = COLOURS[0];

  /** @param {string} name */
  function key(name) {
    const away = name !== "j" && name[0] !== shown;
    return drawTile(name, { key: name, class: away ? "rk-away" : "", onclick: () => enter(name) });
  }

  /** @param {string} colour */
  function tab(colour) {
    const onclick = () => {
      draw(colour);
      recolour?.(colour);
    };
    const state = { "aria-pressed": colour === shown, "aria-label": spokenColour(colour) };
    return h(
      "button",
      { class: `rk-tab rk-${colour}`, key: colour, onclick, ...state },
      pip(colour),
    );
  }

  /** @param {string} [turnTo] a colour */
  function draw(turnTo) {
    if (turnTo && COLOURS.includes(turnTo)) shown = turnTo;
    const names = COLOURS.flatMap((colour) => RANKS.map((rank) => `${colour}${rank}`));
    fill(element, h("div", { class: "rk-tabs" }, COLOURS.map(tab)), [...names, "j"].map(key));
    keepOneStop(element);
  }

  return { element, draw };
}
