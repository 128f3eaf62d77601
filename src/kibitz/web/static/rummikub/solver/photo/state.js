// Photos that are being checked: the tiles read from each, as the user has corrected them.

import { bare } from "../../notation.js";

/** @typedef {import("../../../lib/api.js").Answer<"POST", "/rummikub/scan">} Scan */
/** @typedef {import("../../surface/layout.js").Zone} Zone */
/** @typedef {Zone | "both"} Subject */

/**
 * @typedef {object} Mark a place on a photo
 * @property {string} tile empty where none could be read
 * @property {number[][]} corners clockwise from the tile's top left, in the photo's pixels
 * @property {Zone} zone
 * @property {boolean} counts false for a tile that the reader or the user has left out
 * @property {boolean} doubtful
 * @property {number} [confidence]
 * @property {string[]} alternatives
 * @property {number | null} ink equal for tiles whose ink looks alike; null once the user has spoken
 */
/** @typedef {Pick<Scan, "width" | "height" | "preview" | "warnings"> & {marks: Mark[]}} Shot */
/**
 * @typedef {object} Photos
 * @property {Subject} as
 * @property {Blob} file the last photo
 * @property {Shot[]} earlier
 * @property {Shot | null} shot the last photo, once it has been read
 * @property {number | null} chosen one of its marks
 * @property {string | null} colour of the keypad, if that is out
 * @property {Mark[] | null} alone the marks if the last correction had not spread to like inks
 * @property {{table?: number, rack?: number}} answers to the questions of how the photos join
 * @property {boolean} zoomed
 */
/** @typedef {{photos: Photos | null}} Photographer */

const UNREAD = { tile: "", counts: true, doubtful: true, alternatives: [], ink: null };
const UNCHECKED = {
  shot: null,
  chosen: null,
  colour: null,
  alone: null,
  answers: {},
  zoomed: false,
};

/** @type {<S extends Photographer>(state: S, changes: Partial<Photos>) => S} */
const amended = (state, changes) => ({
  ...state,
  photos: state.photos && { ...state.photos, ...changes },
});

export const photoEvents = {
  /** @type {<S extends Photographer>(state: S, file: Blob, as: Subject) => S} */
  photograph: (state, file, as) => ({ ...state, photos: { ...UNCHECKED, as, file, earlier: [] } }),

  /** @type {<S extends Photographer>(state: S, file: Blob) => S} */
  addPhoto(state, file) {
    const { earlier = [], shot } = state.photos ?? {};
    return amended(state, { ...UNCHECKED, file, earlier: shot ? [...earlier, shot] : earlier });
  },

  /** @type {<S extends Photographer>(state: S, as: Subject) => S} */
  readAs: (state, as) => amended(state, { ...UNCHECKED, as }),

  /** @type {<S extends Photographer>(state: S) => S} A photo that was not read gives way to the last. */
  dropPhoto(state) {
    const { earlier = [], shot } = state.photos ?? {};
    if (shot || !earlier.length) return { ...state, photos: null };
    return amended(state, { shot: earlier.at(-1), earlier: earlier.slice(0, -1) });
  },

  /** @type {<S extends Photographer>(state: S, scan: Scan) => S} */
  scanned(state, { width, height, preview, warnings, ...scan }) {
    const zone = state.photos?.as === "rack" ? "rack" : "table";
    /** @type {(tiles: Scan["tiles"], zone: Zone, counts: boolean) => Mark[]} */
    const marked = (tiles, zone, counts) => tiles.map((tile) => ({ ...tile, zone, counts }));
    const marks = [
      ...marked(scan.tiles, zone, true),
      ...marked(scan.rack_tiles, "rack", true),
      ...scan.unread.map(({ corners, zone }) => ({ ...UNREAD, corners, zone })),
      ...marked(scan.left_out, zone, false),
    ];
    return corrected(amended(state, { shot: { width, height, preview, warnings, marks } }), marks);
  },

  /** @type {<S extends Photographer>(state: S, chosen: number | null, withKeypad?: boolean) => S} */
  pickMark(state, chosen, withKeypad) {
    const tile = marksOf(state)[chosen ?? -1]?.tile;
    const colour = withKeypad || tile === "" ? (tile?.match(/^[kbor]/)?.[0] ?? "k") : null;
    return amended(state, { chosen, colour });
  },

  /** @type {<S extends Photographer>(state: S, point: number[]) => S} A tile like its neighbour. */
  addMark(state, point) {
    const marks = marksOf(state);
    const away = (/** @type {Mark} */ mark) => distance(centre(mark), point);
    const [near] = marks.toSorted((a, b) => away(a) - away(b));
    if (!near) return state;
    const corners = near.corners.map((corner) =>
      corner.map((at, i) => at - centre(near)[i] + point[i]),
    );
    const next = corrected(state, [...marks, { ...UNREAD, corners, zone: near.zone }]);
    return photoEvents.pickMark(next, marks.length);
  },

  /** @type {<S extends Photographer>(state: S, changes: Partial<Mark>) => S} */
  correctMark(state, changes) {
    const [marks, chosen] = [marksOf(state), state.photos?.chosen ?? 0];
    const [old, sure] = [
      marks[chosen],
      { counts: true, doubtful: false, confidence: 1, ink: null },
    ];
    const alone = marks.with(chosen, { ...old, ...sure, ...changes });
    const [was, now] = [bare(old.tile), bare(alone[chosen].tile)];
    const isInk = old.ink !== null && was !== now && was.slice(1) === now.slice(1);
    const isLike = (/** @type {Mark} */ mark) =>
      isInk && mark.ink === old.ink && mark.tile[0] === was[0];
    const spread = alone.map((mark) =>
      isLike(mark) ? { ...mark, tile: now[0] + mark.tile.slice(1) } : mark,
    );
    return amended(corrected(state, spread), { alone: alone.some(isLike) ? alone : null });
  },

  /** @type {<S extends Photographer>(state: S) => S} */
  correctAlone: (state) => corrected(state, state.photos?.alone ?? marksOf(state)),

  /** @type {<S extends Photographer>(state: S, changes: Partial<Pick<Photos, "colour" | "answers" | "zoomed">>) => S} */
  checkPhoto: (state, changes) => amended(state, changes),
};

/** @type {(mark: Mark) => boolean} */
export const needsLook = ({ counts, doubtful }) => counts && doubtful;

/** @type {(marks: Mark[], zone: Zone) => Mark[]} */
export const inZone = (marks, zone) =>
  marks.filter((mark) => mark.counts && mark.tile && mark.zone === zone);

/** @type {(mark: Mark) => number[]} */
export const centre = ({ corners }) =>
  [0, 1].map((axis) => corners.reduce((sum, corner) => sum + corner[axis], 0) / corners.length);

/** @type {(mark: Mark) => number} */
export const widthOf = ({ corners }) => distance(corners[0], corners[1]);

/** @type {(a: number[], b: number[]) => number} */
const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

/** @type {(state: Photographer) => Mark[]} */
const marksOf = ({ photos }) => photos?.shot?.marks ?? [];

/** @type {<S extends Photographer>(state: S, marks: Mark[]) => S} It goes on to the next doubt. */
function corrected(state, marks) {
  const [shot, next] = [state.photos?.shot, marks.findIndex(needsLook)];
  const changes = { shot: shot && { ...shot, marks }, alone: null, answers: {} };
  return photoEvents.pickMark(amended(state, changes), next < 0 ? null : next);
}
