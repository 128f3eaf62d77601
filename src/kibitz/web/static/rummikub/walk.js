// Stepping through a move.

import { button, fill, h } from "../lib/dom.js";
import { framesOf } from "./frames.js";
import { relaid } from "./layout.js";
import { counted, prose } from "./tiles.js";

/** @import {Frame, Solution} from "./frames.js" */

/** Its owner places `caption`, `back` and `forward`, which stay the same from move to move. */
export class Walk {
  /** @type {{solution: Solution, frames: Frame[], headline: () => Node} | null} */
  #move = null;
  #at = 0;
  #surface;
  #stepped;
  #keys = { onkeydown: (/** @type {KeyboardEvent} */ event) => this.#press(event) };
  caption = h("div", { class: "rk-caption", role: "status" });
  back = button("‹", () => this.#goBack(), {
    "aria-label": "Previous step",
    "data-repeats": true,
    ...this.#keys,
  });
  forward = button("", () => this.#goForward(), { "data-repeats": true, ...this.#keys });
  list = h("ol", { class: "rk-steps", "aria-label": "Steps", ...this.#keys });

  /**
   * @param {import("./surface.js").Surface} surface
   * @param {() => unknown} [stepped] is called after each step is drawn
   */
  constructor(surface, stepped) {
    this.#surface = surface;
    this.#stepped = stepped;
  }

  /** How the move leaves the tiles. */
  get result() {
    const move = this.#move;
    return move && relaid(move.frames[this.#last].layout, move.solution);
  }

  /** Whether a step is on show, and not the result. */
  get underWay() {
    return this.#at < this.#last;
  }

  get #last() {
    return (this.#move?.frames.length ?? 1) - 1;
  }

  /**
   * Take up a move, at its result.
   * @param {Solution} solution
   * @param {import("./layout.js").Layout} like how the player has laid out the rack
   * @param {() => Node} headline what to say of the result
   */
  begin(solution, like, headline) {
    this.#move = { solution, frames: framesOf(like, solution), headline };
    this.#at = this.#last;
  }

  end() {
    this.#move = null;
    this.#at = 0;
  }

  draw() {
    const [move, at, last] = [this.#move, this.#at, this.#last];
    const steps = move?.solution.steps ?? [];
    this.back.disabled = this.forward.disabled = !steps.length;
    this.forward.textContent =
      at === last ? "Step through" : at === last - 1 ? "Result" : "Next step";
    const items = steps.map(({ text }, index) => {
      const props = { class: "plain", key: index, onclick: () => this.#go(index + 1) };
      const number = h("span", { class: "quiet" }, index + 1);
      const current = { "aria-current": index + 1 === at ? "step" : null };
      return h("li", current, h("button", props, number, prose(text)));
    });
    fill(this.list, items);
    if (!move) return fill(this.caption);
    const left = `Rack after the move: ${counted(move.solution.rack.length, "tile")}`;
    this.#surface.draw({ ...move.frames[at], title: at === last && steps.length ? left : "Rack" });
    const step = steps[at - 1];
    const heading = step ? `Step ${at} of ${steps.length}` : !at && "Before the move";
    fill(
      this.caption,
      heading && h("span", { class: "quiet small" }, heading),
      step ? prose(step.text) : move.headline(),
    );
  }

  /** @param {number} to */
  #go(to) {
    this.#at = to;
    this.draw();
    this.#stepped?.();
    this.#surface.reveal();
  }

  #goBack() {
    this.#go(Math.max(0, this.#at - 1));
  }

  /** After the result comes the first step again, as it does at a real table. */
  #goForward() {
    this.#go((this.#at % this.#last) + 1);
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    if (event.key === "ArrowRight") this.#goForward();
    else if (event.key === "ArrowLeft") this.#goBack();
    else return;
    event.preventDefault();
  }
}
