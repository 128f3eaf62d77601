import { h } from "../../lib/html.js";
import { face } from "../cards.js";

/**
 * Text in which the terms that it explains stand between stars.
 * @param {string} text
 */
const terms = (text) => text.split("*").map((part, at) => (at % 2 ? h("strong", {}, part) : part));
const p = (/** @type {string} */ text) => h("p", {}, terms(text));

export function view() {
  return h(
    "article",
    { class: "panel stack narrow prose" },
    h("h1", {}, "How to play Shed"),
    p(`Two players, no chance, nothing hidden. Every card starts face up in the *talon*. Make your
      opponent end up holding them all.`),
    h("h2", {}, "On your turn, do one thing"),
    p(`*Play a card*, from your hand or the talon, that is higher than the top of the pile. On an
      empty pile, play any card.`),
    p("Or *pick up the pile* into your hand. You may do so even when you could play."),
    h(
      "div",
      { class: "shed-cards shed-example" },
      ["2", "4", "7"].map(face),
      h("span", { class: "quiet" }, "A pile only goes up."),
    ),
    p(`A *trick* is the moves from an empty pile until someone picks it up. The other player then
      *leads*: plays the first card of the next trick.`),
    h("h2", {}, "Winning"),
    p(`You win when it is your turn and your hand, the pile and the talon are all empty. Playing your
      last card is not enough: if your opponent beats it, you must pick up. A position that comes up
      three times is a draw.`),
    h("h2", {}, "Other decks"),
    p(`Cards of different suits do not beat each other, but a trump beats any plain card. Under the
      *relaxed* rule you may play any card that is not lower than one in the pile.`),
    h("div", { class: "shed-cards shed-example" }, ["lj", "hj"].map(face)),
    p(`The *low joker* is below every other card, so it can only lead. The *high joker* is above them
      all, so nothing can be played on it.`),
    h("h2", {}, "Other ways to play"),
    p(`Under *normal play*, shedding your last card does win, once the talon is empty. Take the
      talon’s last card while only your opponent’s hand is empty, and they have won.`),
    p(`In *split and choose*, the first player splits the deck into two hands and says which leads.
      The other player takes the hand they prefer.`),
    h("h2", {}, "Reading moves and results"),
    p(`Moves are written in pairs, and *X* is a pick-up. In “3 - X, 1 - 2” the first player plays the
      3 and the second picks it up; then the 1 is beaten by the 2.`),
    p(`“Win in 20” counts the winner’s moves, against the best defence. On a card, that is *W 20*;
      *L* is a loss and *D* a draw.`),
    h("p", { class: "quiet small" }, "Shed was invented by Johan Wästlund in 2019."),
  );
}
