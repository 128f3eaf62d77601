// Stepping through a move.

import { fill, h } from "../lib/dom.js";
import { stepper } from "../lib/stepper.js";
import { framesOf } from "./frames.js";
import { relaid } from "./layout.js";
import { counted, prose } from "./tiles.js";

export class Walk {
  #frames;
  #surface;
  #at = 0;
  #caption = h("p", { class: "rk-caption", role: "status" });

  /**
   * @param {import("./frames.js").Solution} solution
   * @param {import("./layout.js").Layout} like how the player has laid out the rack
   * @param {import("./surface.js").Surface} surface
   */
  constructor(solution, like, surface) {
    this.solution = solution;
    this.#frames = framesOf(like, solution);
    this.#surface = surface;
    this.#at = this.#frames.length - 1;
    const onkeydown = (/** @type {KeyboardEvent} */ event) => this.#press(event);
    this.controls = h("div", { tabindex: -1 });
    this.element = h("div", { class: "rk-walk", onkeydown }, this.#caption, this.controls);
    this.list = h("ol", { class: "rk-steps", "aria-label": "Steps", onkeydown });
  }

  /** How the move leaves the tiles. */
  get result() {
    return relaid(this.#frames[this.#frames.length - 1].layout, this.solution);
  }

  /** Show the result, and take the keyboard. */
  start() {
    this.#go(this.#at);
    this.controls.focus({ preventScroll: true });
  }

  draw() {
    const [at, last] = [this.#at, this.#frames.length - 1];
    const { steps, rack } = this.solution;
    const step = steps[at - 1];
    const heading = step ? `Step ${at} of ${steps.length}` : at ? "After the move" : "Before";
    this.#surface.draw({
      ...this.#frames[at],
      title: at === last ? `Rack: ${counted(rack.length, "tile")} left` : "Rack",
    });
    const text = step ? prose(step.text) : this.#headline();
    fill(this.#caption, h("span", { class: "quiet small" }, heading), text);
    // Forward from the result starts on the steps, which is what comes next at a real table.
    const buttons = stepper(at, last, (to) => this.#go(to));
    const begin = h("button", { key: "Forward", onclick: () => this.#go(1) }, "Step through");
    const focused = this.controls.contains(document.activeElement);
    fill(this.controls, at === last ? begin : buttons);
    if (focused && !this.controls.contains(document.activeElement)) {
      this.controls.focus({ preventScroll: true });
    }
    const items = steps.map(({ text }, index) => {
      const props = { class: "plain", key: index, onclick: () => this.#go(index + 1) };
      const number = h("span", { class: "quiet" }, index + 1);
      const current = { "aria-current": index + 1 === at ? "step" : null };
      return h("li", current, h("button", props, number, prose(text)));
    });
    fill(this.list, items);
  }

  #headline() {
    const { points, rack, position, proven } = this.solution;
    const played = this.#frames[0].marked.length;
    const taken = rack.length + played - position.rack.length;
    return h(
      "strong",
      {},
      `${position.opened ? "Play" : "Open with"} ${counted(played, "tile")}`,
      taken > 0 && ` and take ${taken} back`,
      points < 0
        ? `, for ${counted(-points, "more point")}`
        : `, shedding ${counted(points, "point")}`,
      rack.length ? "." : ", and go out.",
      !proven && " The search ran out of time: a better move may exist.",
    );
  }

  /** @param {number} to */
  #go(to) {
    this.#at = to;
    this.draw();
    this.#surface.reveal();
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const [at, last] = [this.#at, this.#frames.length - 1];
    if (event.key === "ArrowRight") this.#go(at === last ? 1 : at + 1);
    else if (event.key === "ArrowLeft") this.#go(Math.max(0, at - 1));
    else return;
    event.preventDefault();
  }
}
