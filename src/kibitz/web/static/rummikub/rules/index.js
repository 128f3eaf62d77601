// The rules page has no state of its own.

import { run } from "../../lib/run.js";
import { recallSettings } from "../stored.js";
import { view } from "./view.js";

/** @param {import("../../lib/page.js").Visit} visit */
export default (visit) =>
  run(visit, {
    state: recallSettings(),
    load: (_, ask) => ask("presets", "GET", "/rummikub/presets").answer,
    view: ({ data }) => view(data),
  });
