// A photo with each tile marked, and the controls that correct what was read.

import { button, fileButton, h, select } from "../../../lib/html.js";
import { counted, numeral, spoken, worded } from "../../notation.js";
import { ink, prose, tile, warning } from "../../tiles.js";
import { keypad } from "../keypad.js";
import { centre, inZone, needsLook, widthOf } from "./state.js";

/** @import {Child, View} from "../../../lib/html.js" */
/** @import {Page} from "../index.js" */
/** @import {Mark, Photos, Shot, Subject} from "./state.js" */

const ZONES = /** @type {const} */ (["table", "rack"]);
const ZOOMED_TILE = 44; // pixels on the screen, enough for a finger
const SUBJECTS = [
  ["both", "Rack and table"],
  ["table", "The table only"],
  ["rack", "My rack only"],
];

/**
 * With `capture` a phone opens its camera, even over plain HTTP. Firefox does so only if all that
 * is accepted starts with "image/".
 * @type {(label: string, onfile: (file: File) => unknown) => View}
 */
export function camera(label, onfile) {
  const take = (/** @type {File} */ file) => {
    onfile(file);
    scrollTo(0, 0);
  };
  return fileButton(label, take, { accept: "image/*", capture: "environment" });
}

/** @type {(page: Page, photos: Photos) => {stage: Child, turn: Child}} */
export function photoScreen(page, photos) {
  const { data, act } = page;
  const { shot, chosen, zoomed } = photos;
  const subject = select(SUBJECTS, photos.as, (as) => act.readAs(/** @type {Subject} */ (as)), {
    "aria-label": "A photo of",
  });
  const zoom = button("Zoom", () => act.checkPhoto({ zoomed: !zoomed }), {
    "aria-pressed": zoomed,
    disabled: !shot,
  });
  const error = data.seen?.error;
  const waiting = h(
    "p",
    { role: error ? "alert" : "status" },
    error ? warning(error) : "Reading the photo…",
  );
  const seen = shot && result(page, photos, shot);
  const take = () => seen && act.takePhotos(seen);
  const advise = () => {
    take();
    act.advise();
  };
  const hasRack = seen?.rack || page.state.layout.rack.flat().length > 0;
  return {
    stage: h(
      "div",
      { class: "rk-board" },
      h("div", { class: "row spread" }, subject, zoom),
      h("div", { class: "rk-photo", tabindex: 0 }, shot ? picture(page, photos, shot) : waiting),
    ),
    turn: [
      shot &&
        h(
          "div",
          { class: "rk-note rk-findings", role: "status", tabindex: 0 },
          findings(page, photos, shot),
        ),
      shot && chosen !== null && correction(page, photos, shot, shot.marks[chosen]),
      h(
        "div",
        { class: "rk-actions" },
        button("Cancel", act.dropPhoto),
        camera(error ? "Try again" : "Add a photo", act.addPhoto),
        button("Done", take, { disabled: !seen }),
        button("Advice", advise, { class: "primary", disabled: !seen || !hasRack }),
      ),
    ],
  };
}

/**
 * The tiles as corrected, once the server has joined them and nothing is left unanswered.
 * @type {(page: Page, photos: Photos, shot: Shot) => Partial<import("../../surface/layout.js").Tiles> | null}
 */
function result({ data }, { answers }, { marks }) {
  if (marks.some((mark) => mark.counts && !mark.tile)) return null;
  const [table, rack] = ZONES.map((zone) => {
    const reply = data.seen?.[zone];
    const question = reply?.answer?.question;
    if (question) return question.choices[answers[zone] ?? -1]?.rows ?? null;
    return reply && (reply.answer?.rows ?? null);
  });
  if (table === null || rack === null) return null;
  return { ...(table && { table }), ...(rack && { rack: rack.flat() }) };
}

/** @type {(page: Page, photos: Photos, shot: Shot) => Child} */
function findings({ data, act }, { chosen, alone, answers }, { marks, warnings }) {
  const [table, rack] = [data.seen?.table?.latest, data.seen?.rack?.latest];
  const unclear = ZONES.filter((zone) => data.seen?.[zone]?.answer?.question);
  const zone = unclear.find((each) => !(each in answers)) ?? unclear[0];
  const question = zone && data.seen?.[zone]?.answer?.question;
  if (alone) {
    const count = counted(
      marks.filter((mark, at) => mark.tile !== alone[at].tile).length,
      "other tile",
    );
    return [`That ink was also changed on ${count}.`, button("Only that one", act.correctAlone)];
  }
  if (question && chosen === null) {
    const choices = question.choices.map(({ text }, at) => {
      const onclick = () => act.checkPhoto({ answers: { ...answers, [zone]: at } });
      return h("button", { key: text, onclick, "aria-pressed": at === answers[zone] }, prose(text));
    });
    return h("div", { class: "rk-question" }, prose(question.text), choices);
  }
  const doubts = marks.filter(needsLook).length;
  const omitted = marks.filter((mark) => mark.tile && !mark.counts).length;
  const counts = [
    table ? `${counted(table.tiles.length, "tile")} on the table` : "The table stays",
    rack ? `${counted(rack.tiles.length, "tile")} on the rack` : "the rack stays",
    omitted && `${omitted} left out`,
    doubts && `${doubts} to check`,
  ];
  // A correction outdates the reader's warnings, and those of the joined photos take their place.
  const isAsRead = marks.every((mark) => mark.tile === "j" || mark.ink !== null || mark.doubtful);
  const remarks = new Set([
    ...(isAsRead ? warnings : []),
    ...(table?.warnings ?? []),
    ...(rack?.warnings ?? []),
  ]);
  const help = h(
    "span",
    { class: "quiet" },
    worded("Tap a tile to correct it, or a gap to add one."),
  );
  if ([data.seen?.table, data.seen?.rack].some((reply) => reply && !reply.latest)) return null;
  return h(
    "span",
    {},
    h("strong", {}, `${counts.filter(Boolean).join(", ")}. `),
    chosen === null && (remarks.size ? [...remarks].map((text) => [warning(text), " "]) : help),
  );
}

/** @type {(page: Page, photos: Photos, shot: Shot, mark: Mark) => Child} */
function correction({ act }, { as, chosen, colour }, shot, mark) {
  const name = (/** @type {string} */ tile) => act.correctMark({ tile });
  const guesses = [...new Set([mark.tile, ...mark.alternatives])].filter(Boolean).slice(0, 3);
  const [[x, y], size] = [centre(mark), 1.6 * widthOf(mark)];
  const closeUp = {
    class: "rk-close-up",
    viewBox: `${x - size / 2} ${y - size / 2} ${size} ${size}`,
  };
  const other = mark.zone === "rack" ? "table" : "rack";
  return [
    h(
      "div",
      { class: "rk-actions rk-guesses" },
      h("svg", closeUp, image(shot)),
      guesses.map((each) =>
        tile(each, {
          key: `${chosen} ${each}`,
          "aria-label": `It is ${spoken(each)}`,
          onclick: () => name(each),
        }),
      ),
      colour === null && button("Other", () => act.pickMark(chosen, true)),
      as === "both" && mark.tile && button(`To ${other}`, () => act.correctMark({ zone: other })),
      button("Remove", () => act.correctMark({ counts: false })),
    ),
    colour !== null && keypad(colour, (colour) => act.checkPhoto({ colour }), name),
  ];
}

/** @type {(shot: Shot) => View} */
const image = ({ preview, width, height }) =>
  h("image", { href: `data:image/jpeg;base64,${preview}`, width, height });

/** @type {(page: Page, photos: Photos, shot: Shot) => View} */
function picture({ data, act }, { chosen, zoomed, earlier }, shot) {
  const { width, height, marks } = shot;
  const [joined, sent] = [data.seen?.table?.answer, inZone(marks, "table")];
  /** @type {Map<Mark, string>} */
  const states = new Map();
  for (const { row, seen, new: isNew } of joined?.tiles ?? []) {
    const state = joined?.not_melds.includes(row)
      ? "broken"
      : seen.length > 1
        ? "seen"
        : isNew && "new";
    for (const [photo, at] of seen)
      if (state && photo === earlier.length) states.set(sent[at], state);
  }
  const drawn = marks.map((mark, at) => {
    const state = !mark.counts ? "omitted" : mark.doubtful ? "doubtful" : states.get(mark);
    return (
      (mark.tile || mark.counts) &&
      markView(mark, state, at === chosen, () =>
        act.pickMark(at === chosen ? null : at, !mark.doubtful),
      )
    );
  });
  const onclick = (/** @type {MouseEvent & {currentTarget: SVGSVGElement}} */ click) => {
    const toPhoto = click.currentTarget.getScreenCTM()?.inverse();
    const { x, y } = new DOMPoint(click.clientX, click.clientY).matrixTransform(toPhoto);
    if (click.target instanceof SVGImageElement)
      chosen === null ? act.addMark([x, y]) : act.pickMark(null);
  };
  const typical = marks.map(widthOf).sort((a, b) => a - b)[marks.length >> 1] ?? width;
  const style = {
    width: zoomed ? `max(200%, ${(ZOOMED_TILE * width) / typical}px)` : null,
    height: zoomed ? "auto" : null,
  };
  const props = { viewBox: `0 0 ${width} ${height}`, role: "group", "aria-label": "Tiles read" };
  return h("svg", { ...props, style, onclick }, image(shot), drawn);
}

/** @type {(mark: Mark, state: string | undefined, isChosen: boolean, pick: () => unknown) => View} */
function markView(mark, state, isChosen, pick) {
  const { tile, corners, zone } = mark;
  // The name goes at the tile's foot, which leaves its own numeral in sight.
  const [x, y] = centre(mark).map((at, i) => 0.3 * at + 0.35 * (corners[2][i] + corners[3][i]));
  const props = {
    class: `rk-mark ${ink(tile)} rk-on-${zone} ${state ? `rk-is-${state}` : ""}`,
    role: "button",
    tabindex: 0,
    "aria-label": [tile ? spoken(tile) : worded("unread tile"), zone, state]
      .filter(Boolean)
      .join(", "),
    "aria-pressed": isChosen,
    onclick: pick,
    onkeydown: (/** @type {KeyboardEvent} */ { key }) => (key === "Enter" || key === " ") && pick(),
    drawn: (/** @type {Element} */ element) =>
      isChosen && element.scrollIntoView({ block: "nearest" }),
  };
  return h(
    "g",
    props,
    h("polygon", { points: corners.join(" ") }),
    h(
      "g",
      { transform: `translate(${x} ${y}) scale(${widthOf(mark) / 27})` },
      h("rect", { x: -8.5, y: -6.5, width: 17, height: 13, rx: 3 }),
      h("text", { y: 4 }, tile[0] === "j" ? "J" : tile ? numeral(tile) : "?"),
    ),
  );
}
