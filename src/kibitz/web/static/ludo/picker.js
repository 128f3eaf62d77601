// Choosing one of the server's moves by tapping the board. With two dice it may take two steps.

/** @typedef {import("./types.js").Step} Step */
/** @typedef {import("./types.js").Move} Move */

export class Picker {
  #player = 0;
  /** @type {Move[]} */
  #moves = [];
  /** @type {Step[]} the steps settled so far */
  #chosen = [];
  /** @type {number | null} the place of a figure that has several ways to go */
  #held = null;

  /**
   * @param {import("./board.js").Board} board
   * @param {(move: Move) => unknown} onpick
   */
  constructor(board, onpick) {
    this.board = board;
    this.onpick = onpick;
    board.element.addEventListener("click", (event) => this.#tap(event));
    board.element.addEventListener("mousemove", (event) => this.#hover(event));
  }

  /**
   * @param {number} player
   * @param {Move[]} moves
   */
  offer(player, moves) {
    this.#player = player;
    this.#moves = moves;
    this.reset();
  }

  /** Forget a half-made move. */
  reset() {
    this.#chosen = [];
    this.#held = null;
    this.#draw();
  }

  /** @param {MouseEvent} event */
  #tap(event) {
    if (event.detail > 1) return; // or a double click could play the next roll too
    const steps = this.#aimedAt(event);
    if (!steps.length) return this.reset();
    this.#held = steps.length > 1 ? steps[0][0] : null;
    if (steps.length === 1) this.#chosen.push(steps[0]);
    const move = this.#candidates().find((each) => each.steps.length === this.#chosen.length);
    if (!move) return this.#draw();
    this.reset();
    this.onpick(move);
  }

  /** @param {MouseEvent} event */
  #hover(event) {
    const steps = this.#aimedAt(event);
    this.board.element.classList.toggle("aiming", steps.length > 0);
    this.board.trace(this.#player, [...this.#chosen, ...steps]);
  }

  /**
   * The steps of the figure under the pointer, or those that end there.
   * @param {MouseEvent} event
   */
  #aimedAt(event) {
    const [all, shown] = [this.#nextSteps(), this.#shownSteps()];
    const figures = all.flatMap(([origin]) => {
      const steps = all.filter((step) => step[0] === origin);
      return this.board.figures.on(this.#player, origin).map(({ at }) => ({ at, steps }));
    });
    const targets = shown.map(([, target]) => ({
      at: this.board.locate(this.#player, target),
      steps: shown.filter((step) => step[1] === target),
    }));
    // A square may be both. It means its figure, unless another is already in hand.
    const aims = this.#held === null ? [...figures, ...targets] : [...targets, ...figures];
    return this.board.nearest(event, aims)?.steps ?? [];
  }

  #candidates() {
    return this.#moves.filter(({ steps }) => this.#chosen.every((step) => includes(steps, step)));
  }

  #nextSteps() {
    const steps = this.#candidates().flatMap((move) => move.steps);
    return steps.filter((step, at) => !includes([...this.#chosen, ...steps.slice(0, at)], step));
  }

  #shownSteps() {
    return this.#nextSteps().filter(([origin]) => this.#held === null || origin === this.#held);
  }

  #draw() {
    this.board.offer(this.#player, this.#shownSteps());
    this.board.trace(this.#player, this.#chosen);
  }
}

/**
 * @param {Step[]} steps
 * @param {Step} step
 */
function includes(steps, [origin, target]) {
  return steps.some((step) => step[0] === origin && step[1] === target);
}
