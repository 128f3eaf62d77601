import { run } from "../../lib/run.js";
import { view } from "./view.js";

/** @param {import("../../lib/page.js").Visit} visit */
export default (visit) =>
  run(visit, { state: null, load: (_, ask) => ask("offer", "GET", "/ludo/presets").answer, view });
