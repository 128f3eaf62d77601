// The front page's panel on how to connect a phone.

import { button, fill, h, svg } from "./lib/dom.js";
import { Task } from "./lib/task.js";

const QUIET_ZONE = 4; // light modules around a QR code

/** @param {AbortSignal} leaving */
export function phonePanel(leaving) {
  const task = new Task(leaving);
  const body = h("div", { class: "connect" });
  const summary = h("summary", {}, "Connect a phone");
  const panel = h("details", { class: "panel" }, summary, task.element, body);

  /** @param {import("./lib/api.js").Schema<"LinksJson"> | null} answer */
  function draw(answer) {
    if (!answer) return;
    const [first, ...others] = answer.links;
    if (!first) return fill(body, howToServe());
    panel.open ||= answer.local;
    const code = h("div", {}, qrCode(first.qr));
    const choose = (/** @type {typeof first} */ link) =>
      draw({ ...answer, links: [link, ...answer.links.filter((each) => each !== link)] });
    const alternatives = others.map((link) => button(new URL(link.url).host, () => choose(link)));
    const text = h(
      "div",
      { class: "stack" },
      h("p", {}, "Put the phone on the same network, and point its camera at the code. Or open:"),
      h("p", {}, h("code", {}, first.url)),
      h(
        "p",
        { class: "quiet small" },
        "The link keeps working after a restart. Whoever has it can see and play your games.",
      ),
      others.length > 0 && h("div", { class: "row small" }, "If it does not open:", alternatives),
      answer.local && h("div", { class: "row" }, button("Revoke this link", revoke)),
    );
    fill(body, code, text);
  }

  async function revoke() {
    if (confirm("Shut out every device that has this link, and make a new one?")) {
      draw(await task.ask("DELETE", "/links"));
    }
  }

  task.ask("GET", "/links").then(draw);
  return panel;
}

function howToServe() {
  return h(
    "div",
    { class: "stack" },
    h("p", {}, "Only this computer can reach Kibitz now. Stop it with Ctrl-C, and start it with:"),
    h("p", {}, h("code", {}, "kibitz serve --host 0.0.0.0")),
    h("p", {}, "It then shows a QR code, here and in the terminal, for a phone on your network."),
  );
}

/** @param {string[]} rows with "1" for a dark module */
function qrCode(rows) {
  const size = rows.length + 2 * QUIET_ZONE;
  const modules = rows.flatMap((row, y) =>
    [...row].map((bit, x) => (bit === "1" ? `M${x} ${y}h1v1h-1z` : "")),
  );
  const viewBox = `${-QUIET_ZONE} ${-QUIET_ZONE} ${size} ${size}`;
  const props = { class: "qr", viewBox, role: "img", "aria-label": "QR code of the link" };
  return svg("svg", props, svg("path", { d: modules.join("") }));
}
