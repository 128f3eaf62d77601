// Stepping through a move.

import { button, fill, h } from "../lib/dom.js";
import { framesOf } from "./frames.js";
import { relaid } from "./layout.js";
import { counted, prose } from "./tiles.js";

export class Walk {
  #frames;
  #surface;
  #at;
  #caption = h("p", { class: "rk-caption", role: "status" });
  #back = button("‹", () => this.#goBack(), { "aria-label": "Previous step" });
  #forward = button("", () => this.#goForward());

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
    const buttons = h("div", {}, this.#back, this.#forward);
    this.element = h("div", { class: "rk-walk", onkeydown }, this.#caption, buttons);
    this.list = h("ol", { class: "rk-steps", "aria-label": "Steps", onkeydown });
  }

  /** How the move leaves the tiles. */
  get result() {
    return relaid(this.#frames[this.#frames.length - 1].layout, this.solution);
  }

  /** Show the result, and take the keyboard. */
  start() {
    this.#go(this.#at);
    this.#forward.focus({ preventScroll: true });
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
    this.#forward.textContent =
      at === last ? "Step through" : at === last - 1 ? "Result" : "Next step";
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

  #goBack() {
    this.#go(Math.max(0, this.#at - 1));
  }

  /** After the result comes the first step again, as it does at a real table. */
  #goForward() {
    this.#go((this.#at % (this.#frames.length - 1)) + 1);
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    if (event.key === "ArrowRight") this.#goForward();
    else if (event.key === "ArrowLeft") this.#goBack();
    else return;
    event.preventDefault();
  }
}
