// The solver, for use at a real table: enter the tiles, see the advice, accept it, and go on.

import { button, field, fill, h } from "../lib/dom.js";
import { shortcuts } from "../lib/page.js";
import { Task } from "../lib/task.js";
import { Advisor } from "./advisor.js";
import { editAssumptions } from "./assumptions.js";
import { Camera } from "./camera.js";
import { actionRow } from "./controls.js";
import { Entry, NEW_ROUND } from "./entry.js";
import { Following } from "./following.js";
import { keypad } from "./keypad.js";
import { claim, EMPTY, ids, names, relaid } from "./layout.js";
import { brokenNote, problemsOf, TileTask } from "./notes.js";
import { rulesPicker } from "./options.js";
import { finishedRows, prompt } from "./prompt.js";
import { Surface } from "./surface.js";
import { counted, notationPicker, written } from "./tiles.js";
import { Typing } from "./typing.js";

/** @import {Layout, Place, Zone} from "./layout.js" */
/** @typedef {import("../lib/api.js").Answer<"POST", "/rummikub/read">} Reading */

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
  /** @type {Layout | null} where the tiles lay before the user began to show a move of their own */
  #beforeTrial = null;
  #taps = Promise.resolve();
  #judging;
  #typing;
  #surface;
  #advisor;
  #following;
  #camera;
  #keypad = keypad((name) => this.#inOrder(() => this.#enter(name)));
  #note = h("div", { class: "rk-note", role: "status" });
  #photos = actionRow();
  #actions = actionRow();
  #tools = h("div", { class: "row" });

  /**
   * @param {import("../lib/page.js").Visit} visit
   * @param {import("./options.js").Presets} presets
   */
  constructor({ root, leaving }, presets) {
    const entry = this.#entry;
    this.#judging = new TileTask(leaving);
    this.#following = new Following(
      leaving,
      entry,
      (change) => this.#change(change),
      (change) => this.#adjust(change),
    );
    this.#typing = new Typing(leaving, {
      rules: () => entry.position.rules,
      read: (reading) => this.#typed(reading),
      submit: () => this.#advise().then(() => this.#advisor.isOpen && scrollTo(0, 0)),
    });
    this.#camera = new Camera(leaving, {
      position: () => entry.position,
      take: (zone, rows) => this.#photographed(zone, rows),
      advise: () => this.#advise(),
    });
    this.#surface = new Surface({
      edit: (layout) => this.#change(() => entry.edit(layout)),
      point: (place) => this.#point(place),
    });
    this.#advisor = new Advisor(leaving, () => this.#draw(), this.#surface);
    const following = this.#following;
    this.#surface.dock(
      [this.#judging.element, following.task.element, this.#note],
      [this.#advisor.element, this.#keypad.element, this.#photos, this.#actions],
    );
    const notation = notationPicker(() => {
      if (!this.#typing.unread) this.#typing.show(entry.position);
      this.#keypad.draw();
      this.#draw();
    });
    const more = button("More", () => side.scrollIntoView({ behavior: "smooth" }));
    const top = h("div", { class: "rk-top" }, following.strip, more);
    const screen = h(
      "div",
      { class: "rk-screen" },
      top,
      this.#surface.element,
      this.#camera.element,
    );
    const side = h(
      "div",
      { class: "stack" },
      h("div", { class: "panel rk-advice" }, this.#advisor.side),
      h("div", { class: "panel stack" }, this.#tools, this.#typing.element),
      h("div", { class: "panel stack" }, h("h2", {}, "This game"), following.panel),
      h(
        "div",
        { class: "panel stack" },
        field("Play with", notation),
        rulesPicker(presets, entry.rules, notation, () => this.#adjust(() => {})),
        button("What the advice assumes", () => editAssumptions(() => this.#adjust(() => {}))),
      ),
    );
    const page = h("div", { class: "split rk-solver" }, screen, side);
    fill(root, h("div", { class: "stack" }, page, following.review));
    shortcuts(leaving, { ...this.#surface.keys, u: () => this.#change(() => entry.undo()) });
    this.#keypad.draw();
    this.#change(() => {});
    if (entry.wasSolved) this.#advise();
  }

  /**
   * Change the tiles, or the game.
   * @param {() => unknown} change
   */
  #change(change) {
    change();
    this.#typing.show(this.#entry.position);
    this.#ask();
  }

  /**
   * Change what is assumed of the tiles, and renew the advice if it is on show.
   * @param {() => unknown} change
   */
  #adjust(change) {
    const advising = this.#advisor.isOpen;
    change();
    this.#ask();
    if (advising) this.#inOrder(() => this.#advise());
  }

  /** The question has changed, so its answers no longer hold. */
  #ask() {
    this.#forget(null);
    this.#judge();
    this.#follow();
  }

  /** @param {Reading | null} reading */
  #forget(reading) {
    this.#reading = reading ?? (this.#reading && { ...this.#reading, doubts: [] });
    this.#judged = Boolean(reading);
    this.#advisor.close();
    this.#judging.cancel();
    this.#following.task.cancel();
    this.#draw();
  }

  /** @returns {Promise<Reading | null>} */
  async #judge() {
    const reading = await this.#judging.ask("POST", "/rummikub/read", this.#entry.draft);
    if (!reading) return null;
    this.#entry.settle(reading.rows.map((row) => row.tiles));
    this.#reading = reading;
    this.#judged = true;
    if (!this.#typing.unread) this.#typing.show(this.#entry.position);
    this.#draw();
    if (this.#entry.now.tapped.length) this.#surface.reveal();
    return reading;
  }

  async #follow() {
    if (await this.#following.update()) this.#draw();
  }

  /**
   * Some taps need the server's answer to have their effect, and quick fingers must not overtake it.
   * @param {() => unknown} action
   */
  #inOrder(action) {
    this.#taps = this.#taps.then(action).then(() => {}, reportError);
  }

  /** @param {string} name */
  #enter(name) {
    this.#change(() => {
      this.#entry.enter(name);
      this.#following.noticeDraw();
    });
    this.#surface.reveal();
  }

  /** @param {Reading} reading */
  #typed(reading) {
    const tiles = { rack: reading.rack, table: reading.rows.map((row) => row.tiles) };
    this.#entry.change({ layout: relaid(this.#entry.now.layout, tiles) });
    this.#following.noticeDraw();
    this.#forget(reading);
    this.#follow();
  }

  /**
   * @param {Zone} zone
   * @param {string[][]} rows
   */
  #photographed(zone, rows) {
    const entry = this.#entry;
    const layout = this.#beforeTrial ?? entry.now.layout;
    this.#beforeTrial = null;
    const seen =
      zone === "rack"
        ? { ...layout, rack: [claim(rows.flat(), layout.rack.flat())] }
        : relaid(layout, { ...entry.position, table: rows });
    this.#change(() => {
      entry.change({ layout: seen });
      this.#following.noticeDraw();
      if (entry.now.cursor !== "drawn") entry.amend({ cursor: "none" });
    });
    this.#surface.reveal();
  }

  /**
   * The tiles tapped so far are split before the cursor leaves them.
   * @param {Place} place
   */
  #point(place) {
    const entry = this.#entry;
    const isNew = place.zone === "table" && place.row === entry.now.layout.table.length;
    this.#inOrder(async () => {
      if (!this.#judged && entry.now.tapped.length) await this.#judge();
      entry.point(isNew ? { ...place, row: entry.now.layout.table.length } : place);
      this.#draw();
      this.#surface.reveal();
    });
  }

  /** Whether the tiles are a position. If not, the page says why. */
  async #ready() {
    if (!(await this.#typing.finish()) || !(this.#judged || (await this.#judge()))) return false;
    this.#entry.amend({ tapped: [] });
    this.#draw();
    const { rows = [], problems = [] } = this.#reading ?? {};
    if (!problems.length && !rows.some((row) => row.problem)) return true;
    this.#judging.complain("first mend the tiles, as it says below");
    return false;
  }

  /** @param {string[][]} [move] the table as the user's own move leaves it */
  async #advise(move) {
    const [entry, following] = [this.#entry, this.#following];
    if (!(await this.#ready())) return;
    if (!entry.position.rack.length) return this.#judging.complain("enter your rack first");
    if (entry.now.cursor === "drawn") return this.#judging.complain("first tap the tile you drew");
    const known = await following.catchUp();
    if (!known) return;
    this.#advisor.advise({ position: entry.position, ...known, move }, entry.now.layout);
  }

  #beginTrial() {
    this.#beforeTrial = this.#entry.now.layout;
    this.#ask();
  }

  /** @param {boolean} judge whether to weigh the move that was shown */
  async #endTrial(judge) {
    const layout = this.#beforeTrial;
    if (!layout || (judge && !(await this.#ready()))) return;
    const { position } = this.#entry;
    if (judge) {
      const began = { rack: names(layout.rack).flat(), table: names(layout.table) };
      const question = { ...position, ...began, rows: position.table };
      const verdict = await this.#judging.ask("POST", "/rummikub/turn", question);
      if (verdict?.fault) this.#judging.complain(verdict.fault);
      if (!verdict?.move) return;
    }
    this.#beforeTrial = null;
    this.#change(() => this.#entry.amend({ layout }));
    this.#advise(judge ? position.table : undefined);
  }

  async #arrange() {
    const { table, rules } = this.#entry.position;
    const answer = await this.#judging.ask("POST", "/rummikub/arrange", { table, rules });
    if (!answer) return;
    const layout = relaid(this.#entry.now.layout, { ...this.#entry.position, ...answer });
    this.#change(() => this.#entry.edit(layout));
  }

  #draw() {
    const [entry, advisor, trial] = [this.#entry, this.#advisor, this.#beforeTrial];
    const entering = !advisor.isOpen && !trial;
    this.#keypad.element.hidden = !entering || !entry.cursor;
    this.#photos.hidden = !entering;
    fill(this.#note, this.#drawNote());
    this.#note.hidden = !this.#note.hasChildNodes();
    fill(this.#photos, this.#camera.buttons());
    fill(this.#actions, this.#drawActions());
    fill(this.#tools, this.#drawTools());
    this.#following.draw(this.#reading?.points);
    if (!trial) entry.keep(advisor.isOpen);
    advisor.draw();
    if (advisor.chosen) return;
    const { layout } = entry.now;
    const points = this.#reading?.points ? `, ${counted(this.#reading.points, "point")}` : "";
    const news = this.#following.news.flat();
    this.#surface.draw({
      layout,
      title: `${counted(layout.rack.flat().length, "tile")}${points}`,
      free: advisor.isOpen ? [] : ["rack", "table"],
      cursor: entering ? entry.cursor : undefined,
      problems: problemsOf(layout.table, finishedRows(entry, this.#reading)),
      marked: ids(layout.table.flat()).filter((_, index) => news[index]),
      doubtful: this.#reading?.doubts.map((row) => entry.firstTapped(row)?.id ?? 0),
    });
  }

  #drawNote() {
    const [entry, reading, following] = [this.#entry, this.#reading, this.#following];
    if (this.#advisor.isOpen) return null;
    if (this.#beforeTrial) {
      return brokenNote(reading?.rows ?? []) ?? written("Move the tiles as you would play them.");
    }
    return prompt(entry, reading, following.state, {
      arrange: () => this.#arrange(),
      moveBack: (row) => this.#change(() => entry.moveBack(row)),
      score: () => following.scoreRound(reading?.points),
    });
  }

  #drawActions() {
    const [entry, advisor] = [this.#entry, this.#advisor];
    const primary = { class: "primary", "data-next": true };
    if (advisor.isOpen) {
      const draw = this.#following.state?.pool === 0 ? "Pass" : "Draw";
      const label = advisor.chosen && !advisor.result ? `${draw}, next turn` : "Accept, next turn";
      return [
        button("Edit", () => this.#ask()),
        button("My own move", () => this.#beginTrial()),
        button(label, () => this.#following.accept(advisor.result), {
          ...primary,
          disabled: !advisor.chosen,
        }),
      ];
    }
    const canUndo = entry.canUndo && entry.now.layout !== this.#beforeTrial;
    const undo = button("Undo", () => this.#change(() => entry.undo()), {
      disabled: !canUndo,
      "data-repeats": true,
    });
    const played = this.#following.hasNews;
    if (this.#beforeTrial) {
      return [
        button("Back", () => this.#endTrial(false)),
        undo,
        button("Judge my move", () => this.#endTrial(true), primary),
      ];
    }
    const zone = entry.cursor?.zone;
    const newMeld = () => this.#point({ zone: "table", row: entry.now.layout.table.length });
    const endTurn = async () => (await this.#ready()) && this.#following.endTurn();
    const drew = this.#following.state?.pool === 0 ? "Passed" : "Drew";
    return [
      button("Rack", () => this.#point({ zone: "rack", row: 0 }), {
        "aria-pressed": zone === "rack",
      }),
      button(entry.now.tapped.length ? "Next meld" : "Table", newMeld, {
        key: "Table",
        "aria-pressed": zone === "table",
      }),
      undo,
      button(played ? "Played" : drew, () => this.#inOrder(endTurn), {
        key: "Turn",
        title: "End the turn of whoever is to play",
        disabled: entry.isBlank || entry.now.cursor === "drawn",
      }),
      button("Advice", () => this.#inOrder(() => this.#advise()), primary),
    ];
  }

  #drawTools() {
    const entry = this.#entry;
    /** @param {Partial<import("./entry.js").Moment>} tiles */
    const replace = (tiles) => {
      this.#beforeTrial = null;
      this.#change(() => entry.change({ ...NEW_ROUND, ...tiles }));
      scrollTo(0, 0);
    };
    const example = () => replace({ layout: relaid(EMPTY, EXAMPLE), opened: true, cursor: "new" });
    const clear = () => confirm("Clear the rack and the table?") && replace({});
    return entry.isBlank ? button("Show an example", example) : button("Clear", clear);
  }
}
