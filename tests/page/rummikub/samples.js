import { names } from "../../../src/kibitz/web/static/rummikub/surface/layout.js";

export const row = (text) => text.split(" ").filter(Boolean);
export const rows = (text) =>
  text
    .split(",")
    .map(row)
    .filter((each) => each.length);

/** A layout as text: the rack's rows, a bar, and the table's. */
export const text = ({ rack, table }) =>
  [rack, table]
    .map((zone) =>
      names(zone)
        .map((each) => each.join(" "))
        .join(", "),
    )
    .join(" | ");

/** The state after some events, each given as its name and its arguments. */
export const player =
  (events) =>
  (state, ...steps) =>
    steps.reduce((now, [name, ...given]) => events[name](now, ...given), state);
