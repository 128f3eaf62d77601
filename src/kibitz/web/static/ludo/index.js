// Ludo's part of the app.

import { showEditor } from "./editor.js";
import { Game } from "./game.js";
import { showRules } from "./rules.js";
import { sketch } from "./sketch.js";
import { showStart } from "./start.js";

/** @type {import("../lib/page.js").Section} */
export default {
  name: "ludo",
  title: "Ludo",
  pitch: "Race round the board with every risk in sight, then see what was luck and what was you.",
  picture: () =>
    sketch({
      roll: 3,
      figures: [
        [0, 0],
        [1, 3],
        [3, 2],
        [4, 1],
      ],
      jump: [0, 3],
    }),
  pages: [
    { path: "play", label: "Play", show: showStart },
    { path: "analyse", label: "Analyse", show: showEditor },
    { path: "rules", label: "Rules", show: showRules },
  ],
  board: (table) => new Game(table),
};
