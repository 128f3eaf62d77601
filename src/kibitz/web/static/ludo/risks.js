// Each figure's chance of being captured.

import { h } from "../lib/html.js";
import { badge } from "./board/pieces.js";
import { colourNames, percent } from "./words.js";

/** @import {Risk, Scene} from "./types.js" */

const MOST_ROLLS_NAMED = 3;
const NEGLIGIBLE = 0.005; // would be shown as 0%

/** @type {(scene: Scene, ask: import("../lib/questions.js").Ask) => Risk[] | null} */
export function askRisks({ rules, figures }, ask) {
  const { answer } = ask("risk", "POST", "/ludo/risk", { rules, figures });
  return answer && "risks" in answer ? answer.risks.filter(({ risk }) => risk >= NEGLIGIBLE) : null;
}

/**
 * One player's risks, in words.
 * @type {(scene: Scene, risks: Risk[], player: number) => import("../lib/html.js").View}
 */
export function riskList({ layout }, risks, player) {
  const names = colourNames(layout);
  const own = risks.filter((each) => each.player === player).sort((a, b) => b.risk - a.risk);
  const rows = own.map(({ place, risk, threats }) => {
    const causes = threats
      .filter((threat) => threat.risk >= NEGLIGIBLE / threats.length)
      .map(({ attacker, rolls }) => `${names[attacker].toLowerCase()} ${how(rolls)}`);
    return h(
      "div",
      {},
      badge(layout.seats[player], `${names[player]} ${place}`),
      h("strong", { class: "number" }, percent(risk)),
      h("span", { class: "quiet" }, causes.join("; ")),
    );
  });
  const heading = rows.length
    ? "Chance of capture within a round"
    : `${names[player]} has little or nothing to fear.`;
  return h("div", { class: "ludo-risks small" }, h("p", { class: "quiet" }, heading), rows);
}

/** @param {number[][]} rolls those that capture at once */
function how(rolls) {
  if (!rolls.length) return "on a later roll";
  if (rolls.length > MOST_ROLLS_NAMED) return `with any of ${rolls.length} rolls`;
  return `with ${rolls.map((roll) => roll.join("+")).join(" or ")}`;
}
