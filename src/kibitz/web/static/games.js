// The games of the app. A page `path` is the folder `<name>/<path>/`, loaded when it is visited.

export const SECTIONS = [
  {
    name: "shed",
    title: "Shed",
    pitch: "A tiny card game with nothing hidden, where one wrong card loses. Solved exactly.",
    pages: ["play", "explore", "puzzles", "rules"],
  },
  {
    name: "rummikub",
    title: "Rummikub",
    pitch: "Photograph a real table and see which move wins, or play against friends and bots.",
    pages: ["play", "solver", "puzzles", "rules"],
  },
  {
    name: "ludo",
    title: "Ludo",
    pitch:
      "Race round the board with every risk in sight, then see what was luck and what was you.",
    pages: ["play", "analyse", "puzzles", "rules"],
  },
];
