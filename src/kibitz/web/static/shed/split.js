// Split and choose: the two moves before the first card.

import { button } from "../lib/dom.js";
import { recall, remember } from "../lib/page.js";

/** @import {Felt} from "./cards.js" */
/** @import {Match} from "./board.js" */

/**
 * Draw the two hands. Returns what to tell the player, and their buttons.
 * @param {Felt} felt
 * @param {Match} match
 * @param {boolean} myTurn
 * @param {(move: string) => unknown} play
 * @param {() => unknown} redraw
 */
export function drawSplit(felt, { id, board }, myTurn, play, redraw) {
  const splitting = board.phase === "split";
  const leading = splitting ? recallSplit(id) : board.start.hand;
  const hands = [true, false].map((leads) =>
    board.cards.filter((card) => leading.includes(card) === leads),
  );
  const moveOver = (/** @type {string} */ card) => {
    const others = leading.filter((each) => each !== card);
    rememberSplit(id, leading.includes(card) ? others : [...leading, card]);
    redraw();
  };
  felt.draw(
    { ...board, hands },
    {
      names: ["This hand leads", "This hand follows"],
      near: 1,
      choices: splitting && myTurn ? board.cards : [],
      choose: moveOver,
      handsOnly: true,
    },
  );
  if (!myTurn) return { told: "", buttons: [] };
  /** @type {(label: string, cards: string[]) => HTMLElement} */
  const offer = (label, cards) =>
    button(label, () => play(String(cards)), {
      class: "primary",
      disabled: hands.some((hand) => !hand.length),
    });
  return splitting
    ? {
        told: "Tap cards to split the deck. Your opponent then takes either hand.",
        buttons: [offer("Offer this split", hands[0])],
      }
    : {
        told: "Take the hand that you prefer.",
        buttons: [offer("Take the lead", hands[0]), offer("Take the other hand", hands[1])],
      };
}

/** @type {{id: string, leading: string[]}} the split in the making, which outlives a reload */
let draft = recall("shed.split", { id: "", leading: [] });

/** @param {string} id */
function recallSplit(id) {
  return draft.id === id ? draft.leading : [];
}

/** @type {(id: string, leading: string[]) => void} */
export function rememberSplit(id, leading) {
  draft = { id, leading };
  remember("shed.split", draft);
}
