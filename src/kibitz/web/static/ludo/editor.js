// Any position: set it up, see its chances, risks and best moves, and play on from it.

import { api } from "../lib/api.js";
import { button, capital, checkbox, field, fill, h } from "../lib/dom.js";
import { address, keepInAddress, recall, remember, shortcuts } from "../lib/page.js";
import { Task } from "../lib/task.js";
import { Board } from "./board.js";
import { moveButtons, moveKeys, sourceNote } from "./moves.js";
import { badge, dicePicker } from "./pieces.js";
import { Placing } from "./placing.js";
import { Risks } from "./risks.js";
import { rulesControls } from "./settings.js";
import { colourNames, equity, positionIn, positionQuery, sourceText, UNITS } from "./words.js";

/** @import {Offer, Position} from "./types.js" */

/** @param {import("../lib/page.js").Visit} visit */
export async function showEditor(visit) {
  const task = new Task(visit.leaving);
  fill(visit.root, task.element);
  const offer = await task.ask("GET", "/ludo/presets");
  const start =
    offer && (await task.ask("POST", "/ludo/position", { rules: offer.presets[0].rules }));
  if (start) new Editor(visit, offer, start);
}

class Editor {
  #text = h("input", { spellcheck: "false", autocomplete: "off", autocapitalize: "off" });
  #players = h("div", { class: "ludo-chances", role: "group", "aria-label": "Who rolls" });
  #dice = h("div");
  #advice = h("div");
  #actions = h("div", { class: "row" });
  #rules = h("div", { class: "stack" });
  #showRisk = recall("ludo.editor.risk", true);
  /** @type {{position: Position, roll: number[]}[]} */
  #history = [];
  /** @type {number[]} */
  #roll;

  /**
   * @param {import("../lib/page.js").Visit} visit
   * @param {Offer} offer
   * @param {Position} position
   */
  constructor({ root, query, leaving }, offer, position) {
    this.offer = offer;
    this.position = position;
    this.board = new Board(position);
    this.placing = new Placing(this.board, (figures) => this.#edit({ figures }));
    this.risks = new Risks(this.board, leaving);
    this.task = new Task(leaving);
    this.chancesTask = new Task(leaving);
    this.adviceTask = new Task(leaving);
    this.#roll = (query.get("roll")?.match(/[1-6]/g) ?? []).map(Number);
    this.#text.addEventListener("change", () => this.#edit({ figures: this.#text.value }));
    shortcuts(leaving, moveKeys(this.#advice));
    fill(root, this.#page());
    this.#open(query);
  }

  #page() {
    const setRisk = (/** @type {boolean} */ wanted) => {
      this.#showRisk = wanted;
      remember("ludo.editor.risk", wanted);
      this.#drawRisks();
    };
    const help = "Drag a figure, or tap it and then a square. Arrow keys move a focused one.";
    const analysis = h(
      "div",
      { class: "panel stack" },
      this.#players,
      this.chancesTask.element,
      h("div", { class: "stack ludo-roll" }, this.#dice, this.adviceTask.element, this.#advice),
      this.#actions,
    );
    const risks = h(
      "div",
      { class: "panel" },
      checkbox("Show risks", this.#showRisk, setRisk),
      this.risks.element,
    );
    const setup = h(
      "div",
      { class: "panel stack ludo-typing" },
      this.task.element,
      field("Figures: squares from each player's start, with -1 or y for the yard", this.#text),
      h("p", { class: "quiet small" }, help),
    );
    const stage = h("div", { class: "ludo-stage" }, this.board.element);
    const rules = h("div", { class: "panel" }, this.#rules);
    return h(
      "div",
      { class: "split ludo-editor" },
      h("div", { class: "stack" }, stage, setup),
      h("div", { class: "stack" }, analysis, risks, rules),
    );
  }

  /**
   * A link that cannot be read leaves its figures in the box, beside the reason.
   * @param {URLSearchParams} query
   */
  async #open(query) {
    const asked = { rules: this.position.rules, ...positionIn(query) };
    const position = await this.task.ask("POST", "/ludo/position", asked);
    if (position) return this.#show(position);
    const start = await api("POST", "/ludo/position", { rules: asked.rules }).catch(() => null);
    if (this.task.leaving.aborted) return;
    this.#show(start ?? this.position);
    this.#text.value = query.get("figures") ?? this.#text.value;
  }

  /**
   * Change some of the position, if the server agrees.
   * @param {import("../lib/api.js").Body<"POST", "/ludo/position">} changes
   * @param {import("./figures.js").Walk} [walk]
   */
  async #edit(changes, walk) {
    const { rules, figures, finished, mover } = this.position;
    const asked = { rules, figures, finished, mover: mover ?? 0, ...changes };
    if (typeof changes.figures === "string") {
      asked.rules = rules.replace(/,players=\d/, ""); // the text says how many play
    }
    const position = await this.task.ask("POST", "/ludo/position", asked);
    if (position) {
      this.#history.push({ position: this.position, roll: this.#roll });
      if (changes.move) this.#roll = [];
      this.#show(position, walk);
    } else if (this.task.error) {
      this.board.figures.moveTo(figures);
      this.placing.refresh();
      this.#drawControls();
    }
  }

  /**
   * @param {Position} position
   * @param {import("./figures.js").Walk} [walk]
   */
  async #show(position, walk) {
    const { layout, mover, text } = position;
    this.position = position;
    this.#text.value = text;
    const arrival = this.board.show(position, walk);
    this.board.showNames(colourNames(layout), mover);
    this.placing.refresh();
    this.#drawControls();
    this.#setRoll(this.#roll.length === layout.dice ? this.#roll : Array(layout.dice).fill(0));
    this.#drawChances();
    await arrival;
    if (position === this.position) this.#drawRisks();
  }

  #drawRisks() {
    this.risks.show(this.#showRisk, this.position.mover ?? 0);
  }

  #drawControls() {
    const { ruleSets, sizes, teams, houseRules } = rulesControls(
      this.offer,
      this.position,
      (change) => this.#edit(change),
    );
    const undo = () => {
      this.task.cancel();
      const last = this.#history.pop();
      this.#roll = last?.roll ?? this.#roll;
      this.#show(last?.position ?? this.position);
    };
    const href = address("ludo/play", { ...positionQuery(this.position), streak: "" });
    fill(this.#rules, ruleSets, sizes, h("div", {}, teams, houseRules));
    fill(
      this.#actions,
      this.position.mover !== null && h("a", { class: "button primary", href }, "Play from here"),
      button("Undo", undo, { disabled: !this.#history.length }),
      button("Reset", () => this.#edit({ figures: null, mover: 0 }), { "data-next": true }),
    );
  }

  async #drawChances() {
    const { rules, figures, finished, mover, streak, layout, options } = this.position;
    const byFigures = options.scoring === "figures";
    const draw = (/** @type {number[]} */ values, source = "") => {
      const rows = colourNames(layout).map((name, player) => {
        const share = (values[player] ?? 0) / (byFigures ? Number(options.figures_each) : 1);
        const onclick = () => this.#edit({ mover: player });
        const title = `Let ${name.toLowerCase()} roll`;
        return h(
          "button",
          {
            class: `plain ludo-seat-${layout.seats[player]}`,
            key: name,
            title,
            "aria-pressed": player === mover,
            onclick,
          },
          badge(layout.seats[player], name),
          h("span", { class: "bar" }, h("span", { style: { width: `${100 * share}%` } })),
          h(
            "span",
            { class: "number" },
            player in values ? equity(values[player], options.scoring) : "…",
          ),
        );
      });
      const what = UNITS[String(options.scoring)];
      const when =
        mover === null ? "the game is over" : `${layout.colours[layout.seats[mover]]} to roll`;
      fill(
        this.#players,
        h("h2", {}, what, h("span", { class: "quiet small" }, ` ${when}`)),
        rows,
        h("p", { class: "ludo-source quiet small" }, capital(source)),
      );
    };
    draw([]);
    const asked = { rules, figures, finished, mover: mover ?? 0, streak };
    const found = await this.chancesTask.ask("POST", "/ludo/chances", asked);
    if (found) draw(found.scores, sourceText(found.exact, options.scoring));
  }

  /** @param {number[]} roll */
  async #setRoll(roll) {
    const { rules, figures, mover, streak } = this.position;
    const thrown = mover !== null && roll.every(Boolean);
    this.#roll = roll;
    keepInAddress({
      ...positionQuery(this.position),
      roll: thrown ? roll.join(" ") : "",
    });
    this.board.showDice(mover ?? 0, thrown ? roll : []);
    this.board.offer(0, []);
    this.adviceTask.cancel();
    fill(this.#dice, mover !== null && dicePicker(roll, (next) => this.#setRoll(next)));
    const hint = h(
      "p",
      { class: "quiet small", tabindex: -1, "data-next": true },
      "Pick a roll to see its moves, best first.",
    );
    fill(this.#advice, mover !== null && hint);
    if (!thrown) return;
    const advice = await this.adviceTask.ask("POST", "/ludo/advise", {
      rules,
      figures,
      mover,
      streak,
      roll,
    });
    if (!advice) return;
    const play = (/** @type {import("./moves.js").Option} */ { move, steps }) =>
      this.#edit({ streak, move: `${roll}: ${move}` }, { player: mover, steps, roll });
    const { moves } = advice;
    this.board.offer(
      mover,
      moves.flatMap(({ steps }) => steps),
    );
    this.board.trace(mover, moves[0]?.steps ?? []);
    fill(
      this.#advice,
      moveButtons(this.board, moves.length ? moves : [{ move: "pass", steps: [] }], play),
      moves.length > 0 && sourceNote(advice, this.position),
    );
  }
}
