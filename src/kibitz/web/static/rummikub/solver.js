// The solver, for use at a real table: enter the tiles, see the move, accept it, and go on.

import { button, checkbox, field, fill, h, select } from "../lib/dom.js";
import { shortcuts } from "../lib/page.js";
import { Task } from "../lib/task.js";
import { Entry } from "./entry.js";
import { keypad } from "./keypad.js";
import { EMPTY, relaid } from "./layout.js";
import { brokenNote, problemsOf, TileTask, warning } from "./notes.js";
import { rulesPicker } from "./options.js";
import { Surface } from "./surface.js";
import { counted, drawTiles, notationPicker, written } from "./tiles.js";
import { Typing } from "./typing.js";
import { Walk } from "./walk.js";

/** @typedef {{rack: string[], points: number, rows: import("./notes.js").RowVerdict[], problems: string[]}} Reading */

/** @type {[string, string][]} */
const GOALS = [
  ["tiles", "Most tiles"],
  ["points", "Most points"],
];
const EXAMPLE = {
  rack: "k4 k10 b1 b4 b12 o8 o9 r6 r11 r13".split(" "),
  table: ["r3 r4 r5 r6 r7 r8", "k10 b10 o10 r10", "b7 j=b8 b9", "k11 k12 k13"].map((meld) =>
    meld.split(" "),
  ),
};

/** @param {import("../lib/page.js").Visit} visit */
export async function showSolver(visit) {
  const task = new Task(visit.leaving);
  fill(visit.root, task.element);
  const presets = await task.ask("GET", "/rummikub/presets");
  if (presets) new Solver(visit, presets);
}

class Solver {
  #entry = new Entry();
  /** @type {Reading | null} */
  #reading = null;
  #judged = false; // whether that reading is of the tiles as they now lie
  /** @type {Walk | null} */
  #walk = null;
  /** @type {Element | null} the answer, when it is to draw */
  #stuck = null;
  #news = "";
  #judging;
  #solving;
  #typing;
  #surface;
  #keypad = keypad((name) => this.#change(() => this.#entry.enter(name), true));
  #note = h("div", { class: "rk-note", role: "status" });
  #answer = h("div");
  #actions = h("div", { class: "rk-actions" });
  #steps = h("div", { class: "panel stack" });
  #opened = h("div", { class: "row spread" });

  /**
   * @param {import("../lib/page.js").Visit} visit
   * @param {import("./options.js").Presets} presets
   */
  constructor({ root, leaving }, presets) {
    const entry = this.#entry;
    this.#judging = new TileTask(leaving);
    this.#solving = new TileTask(leaving);
    this.#typing = new Typing(leaving, {
      rules: () => entry.position.rules,
      read: (reading) => this.#typed(reading),
      submit: () => this.#solve(),
    });
    this.#surface = new Surface(
      {
        edit: (layout) => this.#change(() => entry.change({ layout })),
        point: (place) => this.#point(place),
      },
      [this.#judging.element, this.#solving.element, this.#note, this.#answer],
      [this.#keypad.element, this.#actions],
    );
    const goal = select(GOALS, entry.goal, (goal) => this.#adjust(() => (entry.goal = goal)));
    const nameGoal = () => (goal.options[0].text = written(GOALS[0][1]));
    nameGoal();
    const notation = notationPicker(() => {
      nameGoal();
      if (!this.#typing.unread) this.#typing.show(entry.position);
      this.#keypad.draw();
      this.#draw();
    });
    const settings = h(
      "div",
      { class: "panel stack" },
      h("div", { class: "rk-pair" }, field("Play the", goal), field("Play with", notation)),
      rulesPicker(presets, entry.rules, () => this.#adjust(() => {})),
    );
    const text = h("div", { class: "panel stack" }, this.#opened, this.#typing.element);
    const side = h("div", { class: "stack" }, this.#steps, text, settings);
    fill(root, h("div", { class: "split rk-solver" }, this.#surface.element, side));
    shortcuts(leaving, { ...this.#surface.keys, u: () => this.#change(() => entry.undo()) });
    this.#keypad.draw();
    this.#change(() => {});
    if (entry.wasSolved) this.#solve();
  }

  /**
   * Change the tiles.
   * @param {() => unknown} change
   * @param {boolean} [reveal] whether to keep the cursor in sight
   */
  #change(change, reveal = false) {
    this.#news = "";
    change();
    this.#typing.show(this.#entry.position);
    this.#adjust(() => {});
    if (reveal) this.#surface.reveal();
  }

  /**
   * Change the question in some way, so that its answer no longer holds.
   * @param {() => unknown} change
   */
  #adjust(change) {
    change();
    this.#forget(null);
    this.#judge();
  }

  /** @param {Reading | null} reading */
  #forget(reading) {
    this.#reading = reading ?? this.#reading;
    this.#judged = Boolean(reading);
    this.#walk = this.#stuck = null;
    this.#solving.cancel();
    this.#judging.cancel();
    this.#draw();
  }

  /** @param {Reading} reading */
  #typed(reading) {
    const tiles = { rack: reading.rack, table: reading.rows.map((row) => row.tiles) };
    this.#entry.change({ layout: relaid(this.#entry.now.layout, tiles) });
    this.#news = "";
    this.#forget(reading);
  }

  /** @param {import("./layout.js").Place} place */
  #point(place) {
    this.#entry.point(place);
    this.#draw();
    this.#surface.reveal();
  }

  /** @returns {Promise<Reading | null>} */
  async #judge() {
    const { rack, table, rules } = this.#entry.position;
    const reading = await this.#judging.ask("POST", "/rummikub/read", { rack, table, rules });
    if (!reading) return null;
    if (!this.#entry.settle(reading.rows)) return this.#judge();
    this.#reading = reading;
    this.#judged = true;
    if (!this.#typing.unread) this.#typing.show(this.#entry.position);
    this.#draw();
    return reading;
  }

  async #solve() {
    if (!(await this.#typing.finish()) || !(this.#judged || (await this.#judge()))) return;
    const { position, goal } = this.#entry;
    if (!position.rack.length) return this.#solving.complain("enter your rack first");
    const solution = await this.#solving.ask("POST", "/rummikub/solve", { ...position, goal });
    if (!solution) return;
    if (!solution.steps.length) return this.#adviseDrawing(solution.proven);
    this.#walk = new Walk(solution, this.#entry.now.layout, this.#surface);
    this.#draw();
    this.#walk.start();
  }

  /** @param {boolean} proven */
  async #adviseDrawing(proven) {
    const why = proven ? "nothing can be played" : "no play was found in time";
    const stuck = h("div", { class: "rk-stuck", role: "status" }, h("strong", {}, `Draw: ${why}.`));
    this.#stuck = stuck;
    this.#draw();
    const hope = await this.#solving.ask("POST", "/rummikub/wanted", this.#entry.position);
    if (!hope?.wanted.length) return;
    const chance = `These would let you play (${Math.round(100 * hope.chance)}% of unseen tiles):`;
    const tiles = hope.wanted.map((/** @type {{tile: string}} */ { tile }) => tile);
    stuck.append(h("span", { class: "quiet small" }, written(chance)), drawTiles(tiles));
  }

  #accept() {
    const layout = this.#walk?.result;
    this.#change(() => {
      this.#entry.change(layout ? { layout, opened: true, cursor: "new" } : { cursor: "rack" });
      if (!layout) this.#news = "Tap the tile you drew, then enter what the others play.";
      else if (layout.rack.flat().length) this.#news = "Next turn: enter what the others play.";
      else this.#news = "You are out. Clear the tiles for the next round.";
    });
  }

  #draw() {
    const [entry, walk] = [this.#entry, this.#walk];
    const solved = Boolean(walk ?? this.#stuck);
    this.#note.hidden = this.#keypad.element.hidden = solved;
    this.#steps.hidden = !walk;
    fill(this.#steps, h("h2", {}, "Steps"), walk?.list);
    fill(this.#answer, walk?.element ?? this.#stuck);
    fill(this.#note, this.#drawNote());
    fill(this.#actions, solved ? this.#answerActions() : this.#entryActions());
    fill(this.#opened, this.#positionTools());
    entry.keep(solved);
    if (walk) return walk.draw();
    const { layout } = entry.now;
    const points = this.#reading?.points ? `, ${counted(this.#reading.points, "point")}` : "";
    this.#surface.draw({
      layout,
      title: `Rack: ${counted(layout.rack.flat().length, "tile")}${points}`,
      free: solved ? [] : ["rack", "table"],
      cursor: solved ? undefined : entry.cursor,
      problems: problemsOf(layout.table, this.#finishedRows()),
    });
  }

  /** A row that is being tapped in is not yet told off for being short. */
  #finishedRows() {
    const { now, cursor } = this.#entry;
    const rows = this.#reading?.rows ?? [];
    return rows.filter(
      ({ tiles }, row) => !(now.flowing && row === cursor.row && tiles.length < 3),
    );
  }

  #drawNote() {
    const surplus = this.#reading?.problems[0];
    if (surplus) return warning(surplus.replaceAll("'", ""));
    const usual =
      this.#entry.cursor.zone === "rack"
        ? "Tap the tiles on your rack."
        : "Tap the melds, one after another.";
    return brokenNote(this.#finishedRows()) ?? written(this.#news || usual);
  }

  #entryActions() {
    const entry = this.#entry;
    const { zone } = entry.cursor;
    const newMeld = () => this.#point({ zone: "table", row: entry.now.layout.table.length });
    return [
      button("Rack", () => this.#point({ zone: "rack", row: 0 }), {
        "aria-pressed": zone === "rack",
      }),
      button(zone === "rack" ? "Table" : "Next meld", newMeld, {
        key: "Table",
        "aria-pressed": zone === "table",
      }),
      button("Undo", () => this.#change(() => entry.undo()), { disabled: !entry.canUndo }),
      button("Best move", () => this.#solve(), { class: "primary", "data-next": true }),
    ];
  }

  #answerActions() {
    const label = this.#walk ? "Accept, next turn" : "Draw, next turn";
    // A double click on the button that was here must not accept a move unseen.
    const accept = (/** @type {MouseEvent} */ click) => click.detail > 1 || this.#accept();
    return [
      button("Edit", () => this.#adjust(() => {})),
      button(label, accept, { class: "primary", "data-next": true }),
    ];
  }

  #positionTools() {
    const entry = this.#entry;
    const { rack, table, opened } = entry.position;
    const blank = !rack.length && !table.length;
    const layout = blank ? relaid(EMPTY, EXAMPLE) : EMPTY;
    const replace = () =>
      this.#change(() => entry.change({ layout, cursor: "rack", opened: blank || opened }));
    return [
      checkbox("I have opened", opened, (opened) => this.#adjust(() => entry.change({ opened }))),
      button(blank ? "Show an example" : "Clear", replace, { key: "Clear" }),
    ];
  }
}
