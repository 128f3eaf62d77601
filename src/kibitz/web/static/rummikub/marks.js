// The tiles that were read from a photo, where they lie in it, and how two photos fit together.

import { lacking, shared } from "./layout.js";

/** @typedef {import("../lib/api.js").Answer<"POST", "/rummikub/scan">} Scan */
/** @typedef {number[]} Point x and y, in the photo's pixels */

/**
 * @typedef {object} Mark
 * @property {string} tile empty for one that is being added
 * @property {boolean} doubtful
 * @property {string[]} alternatives
 * @property {Point[]} corners clockwise from the tile's top left
 */

const NEIGHBOURS = 1.7; // tile widths between the centres of two tiles of a row, at most

/**
 * @param {Scan} scan
 * @returns {Mark[][]}
 */
export function rowsOf({ rows, tiles }) {
  return rows.map((_, index) => tiles.filter(({ row }) => row === index));
}

/** @param {Mark[]} row */
export function tilesOf(row) {
  return row.map(({ tile }) => tile).filter(Boolean);
}

/** @param {Mark} mark */
export function centre({ corners }) {
  return [0, 1].map((axis) => corners.reduce((sum, corner) => sum + corner[axis], 0) / 4);
}

/** @param {Mark} mark */
export function width({ corners }) {
  return distance(corners[0], corners[1]);
}

/**
 * Add a mark with no name, like its nearest neighbour, and in that one's row if it is close.
 * @param {Mark[][]} rows changed in place
 * @param {Point} point
 * @param {number} size of a tile, should there be no other
 */
export function addMark(rows, point, size) {
  const away = (/** @type {Mark} */ mark) => distance(centre(mark), point);
  const [near] = rows.flat().sort((a, b) => away(a) - away(b));
  const upright = [0, 1, 1, 0].map((x, index) => [x * size, index < 2 ? 0 : 1.4 * size]);
  const mark = { tile: "", doubtful: true, alternatives: [], corners: near?.corners ?? upright };
  const middle = centre(mark);
  mark.corners = mark.corners.map((corner) => corner.map((at, i) => at - middle[i] + point[i]));

  const [[left, top], [right, bottom]] = mark.corners;
  const along = (/** @type {Mark} */ each) =>
    (centre(each)[0] * (right - left) + centre(each)[1] * (bottom - top)) / width(mark);
  const beside = (/** @type {Mark} */ each) =>
    away(each) < NEIGHBOURS * width(mark) && Math.abs(along(each) - along(mark)) > 0.7 * away(each);
  // A tile that was missed in the middle of a row has parted it in two.
  const joined = rows.filter((row) => row.some(beside));
  const place = joined.length ? rows.indexOf(joined[0]) : rows.length;
  for (const row of joined) rows.splice(rows.indexOf(row), 1);
  rows.splice(
    place,
    0,
    [...joined.flat(), mark].sort((a, b) => along(a) - along(b)),
  );
  return mark;
}

/**
 * Earlier rows together with those of another photo, which may show some of them again.
 * @param {string[][]} earlier
 * @param {string[][]} rows
 * @param {(old: string[], row: number) => boolean} isSame
 * @param {boolean} loose whether the earlier rows are a rack, of which several rows can be part
 * @returns {{rows: string[][], again: string[][]}} and for each new row, what was there already
 */
export function merged(earlier, rows, isSame, loose) {
  const all = earlier.map((row) => [...row]);
  const unmatched = earlier.map((row) => [...row]);
  const again = rows.map(() => /** @type {string[]} */ ([]));
  const pairs = rows.flatMap((row, at) =>
    earlier.map((old, from) => {
      const fit = shared(row, old).length / Math.max(row.length, old.length);
      return { at, from, fit };
    }),
  );
  for (const { at, from } of pairs.sort((a, b) => b.fit - a.fit)) {
    if (again[at].length || !isSame(unmatched[from], at)) continue;
    again[at] = shared(rows[at], unmatched[from]);
    unmatched[from] = loose ? lacking(unmatched[from], again[at]) : [];
    all[from].push(...lacking(rows[at], again[at]));
  }
  return { rows: [...all, ...rows.filter((row, at) => row.length && !again[at].length)], again };
}

/**
 * Whether a row of the table is an earlier one, which either photo may show only in part.
 * @param {string[]} old
 * @param {string[]} row
 * @param {boolean} cutOff whether the row runs into the photo's edge
 */
export function sameMeld(old, row, cutOff) {
  const common = shared(row, old).length;
  return common > 0 && (common === Math.min(old.length, row.length) || (cutOff && common > 1));
}

/**
 * Whether a row goes on from, or lies within, a rack in the order it was photographed.
 * @param {string[]} rack
 * @param {string[]} row
 */
export function sameRack(rack, row) {
  const text = ` ${rack.join(" ")} `;
  const ends = [row.slice(0, 2), row.slice(-2)];
  return row.length > 0 && ends.some((end) => text.includes(` ${end.join(" ")} `));
}

/**
 * @param {Point} a
 * @param {Point} b
 */
function distance(a, b) {
  return Math.hypot(a[0] - b[0], a[1] - b[1]);
}
