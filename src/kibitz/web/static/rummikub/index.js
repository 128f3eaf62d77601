import { Game } from "./game.js";
import { picture, showPlay } from "./play.js";
import { showRules } from "./rules.js";
import { showSolver } from "./solver.js";

/** @type {import("../lib/page.js").Section} */
export default {
  name: "rummikub",
  title: "Rummikub",
  pitch: "Photograph a real table and see which move wins, or play against the bots.",
  picture,
  pages: [
    { path: "play", label: "Play", show: showPlay },
    { path: "solver", label: "Solver", show: showSolver },
    { path: "rules", label: "Rules", show: showRules },
  ],
  board: (table) => new Game(table),
};
