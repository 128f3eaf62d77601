// Who is at the table: the invitations, each seat, and the host's choices.

import { button, capital, checkbox, h, select } from "../lib/html.js";
import { tableSettings } from "../lib/players.js";
import { qrCode } from "../lib/widgets.js";
import { hasGuests } from "./state.js";

/** @import {Child} from "../lib/html.js" */
/** @import {MatchPage} from "./index.js" */

const LOOPBACK = /^(localhost|127\.[\d.]+|\[::1\])$/;

/**
 * The host's open invitations come before all else, until they are taken up.
 * @param {MatchPage} page
 */
export function invitations({ state }) {
  const { invitations, names, role, ended } = state.present;
  if (role !== "host" || ended || !invitations.length) return null;
  return h(
    "details",
    { class: "match-invitations panel", open: true },
    h("summary", {}, "Invite your friends"),
    LOOPBACK.test(new URL(invitations[0].link).hostname) &&
      h(
        "p",
        { class: "error" },
        "Only this computer can reach Kibitz now. Start it again with ",
        h("code", {}, "kibitz serve --host 0.0.0.0"),
        " and come back to this game.",
      ),
    h(
      "div",
      { class: "invitations" },
      invitations.map((each) => invitation(`For ${names[each.seat]}`, each)),
    ),
  );
}

/** @type {(title: string, invitation: {link: string, code: string, qr: string[]}) => Child} */
function invitation(title, { link, code, qr }) {
  const { host, pathname } = new URL(link);
  // A page on plain HTTP has no clipboard API.
  const copy = (/** @type {{target: HTMLInputElement}} */ { target }) => {
    target.select();
    document.execCommand("copy");
  };
  const box = { readonly: true, value: link, "aria-label": `${title}: link`, onclick: copy };
  return h(
    "section",
    { class: "invitation", key: link },
    qrCode(qr),
    h(
      "div",
      { class: "stack" },
      h("h2", {}, title),
      h("p", { class: "small" }, `Scan this, or enter the code at ${host}${pathname}`),
      h("p", { class: "short-code" }, code),
      h("label", { class: "field" }, h("span", {}, "Or tap to copy the link"), h("input", box)),
    ),
  );
}

/** @param {MatchPage} page */
export function people(page) {
  const { state, act } = page;
  const { seats, role, hints, clock, watch, ended, invitations } = state.present;
  if (state.gone) return null;
  const isShared = hasGuests(state.present);
  const seconds = /** @type {import("../lib/players.js").Seating["clock"]} */ (clock?.seconds);
  return h(
    "details",
    { class: "panel", key: "people", open: isShared || null },
    h("summary", {}, "Players and settings"),
    h(
      "div",
      { class: "stack" },
      isShared &&
        h(
          "ul",
          { class: "seats" },
          [...seats.keys()].map((seat) => seatRow(page, seat)),
        ),
      role === "guest" && invitations.map((each) => invitation("On your other device", each)),
      role === "host" && !ended && tableSettings({ hints, clock: seconds }, act.change),
      role !== "host" && !hints && h("p", { class: "quiet small" }, "The host allows no hints."),
      role !== "watcher" && [
        (isShared || clock) && checkbox("Sound and buzz at my turn", !state.muted, act.sound),
        watch ? invitation("To watch", watch) : button("Let others watch", act.letWatch),
      ],
    ),
  );
}

/** @type {(page: MatchPage, seat: number) => Child} */
function seatRow({ state, data, act }, seat) {
  const { seats, names, mine, role, ended } = state.present;
  const { kind, joined, present } = seats[seat];
  const isMine = mine.includes(seat);
  const where = present ? "here" : joined ? "away" : "invited";
  const heirs = [
    ["", "Give the seat to…"],
    ["guest:", "A new guest"],
    ...data.bots.map((bot) => [bot, `Bot: ${bot}`]),
  ];
  const give = (/** @type {string} */ player) => player && act.giveSeat(seat, player);
  const mayGive = role === "host" && !ended && kind === "guest" && !present;
  return h(
    "li",
    { class: "row" },
    h("strong", {}, capital(names[seat])),
    h("span", { class: "quiet small" }, kind === "bot" ? "bot" : isMine ? "this device" : where),
    mayGive && select(heirs, "", give, { "aria-label": `Give ${names[seat]}’s seat to` }),
    role === "guest" && isMine && button("Move to another device", () => act.moveSeat(seat)),
  );
}
