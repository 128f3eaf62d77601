// An engine for any game: kibitz arena ludo --bots "exec:node examples/engine.mjs,random"
import { createInterface } from "node:readline";

let game;

// A Ludo move such as "3>9" ends with its target: go furthest. Elsewhere take the first move.
function choose({ moves }) {
  if (game !== "ludo") return moves[0];
  const target = (move) => Number(move.split(">").pop());
  return moves.reduce((best, move) => (target(move) > target(best) ? move : best));
}

for await (const line of createInterface({ input: process.stdin })) {
  const request = JSON.parse(line);
  game = request.game ?? game; // the first line names it
  console.log(JSON.stringify(request.moves ? { move: choose(request) } : { version: "1" }));
}
