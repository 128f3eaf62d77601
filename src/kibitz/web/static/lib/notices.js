// Progress, errors and news, in one strip at the top of the screen, where they are always in sight.

import { button, capital, h } from "./html.js";

/**
 * @typedef {object} Notice
 * @property {string} [text]
 * @property {boolean} [isError]
 * @property {import("./api.js").Progress} [progress]
 * @property {Record<string, () => unknown>} actions by their labels
 */

/**
 * @param {(Notice | null)[]} notices
 * @param {(text: string) => import("./html.js").Child} words
 */
export function noticeStrip(notices, words) {
  // When the server is away, every question says so; once is enough.
  const distinct = new Map(notices.map((each) => [each?.progress?.title ?? each?.text, each]));
  const boxes = [...distinct].map(([key, notice]) => {
    if (!notice) return null;
    const { text = "", isError, progress, actions } = notice;
    return h(
      "div",
      { key, class: isError ? "notice error" : "notice" },
      progress
        ? h(
            "div",
            { class: "small", role: "status" },
            `${progress.title}… ${progress.note}`,
            h("progress", {
              key: progress.done === null,
              value: progress.done ?? undefined,
              "aria-label": "Progress",
            }),
          )
        : h("p", { role: isError ? "alert" : "status" }, words(sentence(text))),
      Object.entries(actions).map(([label, action]) => button(label, action)),
    );
  });
  return h("div", { class: "notices" }, boxes);
}

/**
 * A message of the server's as a sentence. One like "r4 must go back" starts with a tile, which
 * keeps its case.
 * @param {string} message
 */
export function sentence(message) {
  return (/^([a-z]{2,}|a) /.test(message) ? capital(message) : message).replaceAll("`", "");
}
