// A place on the page for one line of work: its progress, a way to cancel it, and its error.

import { ApiError, api } from "./api.js";
import { button, capital, fill, h } from "./dom.js";

/** @import {Answer, Body, Method, PathOf} from "./routes.js" */

export class Task {
  /** @param {AbortSignal} leaving aborts when the user leaves the page */
  constructor(leaving) {
    this.element = h("div", { class: "task" });
    this.current = new AbortController();
    /** @type {ApiError | null} */
    this.error = null;
    this.leaving = leaving;
    leaving.addEventListener("abort", () => this.cancel());
  }

  /**
   * Ask the server, in place of any earlier question. Null if it failed or was cancelled.
   * @template {Method} M
   * @template {PathOf<M>} Path
   * @param {M} method
   * @param {Path} path
   * @param {Body<M, Path>} [body]
   * @returns {Promise<Answer<M, Path> | null>}
   */
  async ask(method, path, body) {
    this.cancel();
    if (this.leaving.aborted) return null;
    this.current = new AbortController();
    const { signal } = this.current;
    try {
      const onProgress = this.#progressBar();
      const answer = await api(method, path, body, { signal, onProgress });
      fill(this.element);
      return answer;
    } catch (error) {
      if (signal.aborted) return null;
      if (!(error instanceof ApiError)) throw error;
      this.error = error;
      this.complain(error.message);
      return null;
    }
  }

  /** Stop waiting, and clear what is shown. */
  cancel() {
    this.current.abort();
    this.error = null;
    fill(this.element);
  }

  /** @param {string} message */
  complain(message) {
    // "r4 must go back…" starts with a tile, not with a word to capitalise.
    const sentence = /^([a-z]{2,}|a) /.test(message) ? capital(message) : message;
    fill(this.element, h("p", { class: "error", role: "alert" }, sentence));
  }

  #progressBar() {
    const [title, bar] = [
      h("span", { role: "status" }),
      h("progress", { "aria-label": "Progress" }),
    ];
    const cancel = button("Cancel", () => this.cancel());
    const box = h("div", { class: "working" }, h("div", { class: "small" }, title, bar), cancel);
    return (/** @type {import("./api.js").Progress} */ progress) => {
      title.textContent = `${progress.title}… ${progress.note}`;
      if (progress.done === null) bar.removeAttribute("value");
      else bar.value = progress.done;
      if (!box.isConnected) fill(this.element, box);
    };
  }
}
