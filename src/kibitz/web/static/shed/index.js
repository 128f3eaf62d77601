// Shed's pages, and its rules.

import { fill, h } from "../lib/dom.js";
import { board } from "./board.js";
import { face } from "./cards.js";
import { showExplorer } from "./explore.js";
import { showPlay } from "./play.js";
import { showPuzzles } from "./puzzles.js";

/** @param {import("../lib/page.js").Visit} visit */
function showRules({ root }) {
  const b = (/** @type {string} */ text) => h("strong", {}, text);
  fill(
    root,
    h(
      "article",
      { class: "panel stack narrow prose" },
      h("h1", {}, "How to play Shed"),
      h(
        "p",
        {},
        "Two players, no chance, nothing hidden. Every card starts face up in the ",
        b("talon"),
        ". Make your opponent end up holding them all.",
      ),
      h("h2", {}, "On your turn, do one thing"),
      h(
        "ul",
        {},
        h(
          "li",
          {},
          b("Play a card"),
          ", from your hand or the talon, that is higher than the top of the pile. On an empty pile, play any card.",
        ),
        h(
          "li",
          {},
          b("Pick up the pile"),
          " into your hand. You may do so even when you could play.",
        ),
      ),
      h(
        "div",
        { class: "shed-cards shed-example" },
        ["2", "4", "7"].map(face),
        h("span", { class: "quiet" }, "A pile only goes up."),
      ),
      h(
        "p",
        {},
        "A ",
        b("trick"),
        " is the moves from an empty pile until someone picks it up. The other player then ",
        b("leads"),
        ": plays the first card of the next trick.",
      ),
      h("h2", {}, "Winning"),
      h(
        "p",
        {},
        "You win when it is your turn and your hand, the pile and the talon are all empty. Playing your last card is not enough: if your opponent beats it, you must pick up. A position that comes up three times is a draw.",
      ),
      h("h2", {}, "Other decks"),
      h(
        "p",
        {},
        "Cards of different suits do not beat each other, but a trump beats any plain card. Under the ",
        b("relaxed"),
        " rule you may play any card that is not lower than one in the pile.",
      ),
      h("div", { class: "shed-cards shed-example" }, ["lj", "hj"].map(face)),
      h(
        "p",
        {},
        "The ",
        b("low joker"),
        " is below every other card, so it can only lead. The ",
        b("high joker"),
        " is above them all, so nothing can be played on it.",
      ),
      h("h2", {}, "Other ways to play"),
      h(
        "p",
        {},
        "Under ",
        b("normal play"),
        ", shedding your last card does win, once the talon is empty. Take the talon’s last card while only your opponent’s hand is empty, and they have won.",
      ),
      h(
        "p",
        {},
        "In ",
        b("split and choose"),
        ", the first player splits the deck into two hands and says which leads. The other player takes the hand they prefer.",
      ),
      h("h2", {}, "Reading moves and results"),
      h(
        "p",
        {},
        "Moves are written in pairs, and ",
        b("X"),
        " is a pick-up. In “3 - X, 1 - 2” the first player plays the 3 and the second picks it up; then the 1 is beaten by the 2.",
      ),
      h(
        "p",
        {},
        "“Win in 20” counts the winner’s moves, against the best defence. On a card, that is ",
        b("W 20"),
        "; ",
        b("L"),
        " is a loss and ",
        b("D"),
        " a draw.",
      ),
      h("p", { class: "quiet small" }, "Shed was invented by Johan Wästlund in 2019."),
    ),
  );
}

/** @type {import("../lib/page.js").Section} */
export default {
  name: "shed",
  title: "Shed",
  pitch: "A tiny card game with nothing hidden, where one wrong card loses. Solved exactly.",
  picture: () => h("div", { class: "shed-fan" }, ["2", "3", "5", "8", "13"].map(face)),
  pages: [
    { path: "play", label: "Play", show: showPlay },
    { path: "explore", label: "Explore", show: showExplorer },
    { path: "puzzles", label: "Puzzles", show: showPuzzles },
    { path: "rules", label: "Rules", show: showRules },
  ],
  board,
};
