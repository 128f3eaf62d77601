// A place on the page for one line of work: its progress, a way to cancel it, and its error.

import { ApiError, api, reconnected, UNREACHABLE } from "./api.js";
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
   * While the server is down, a GET waits for it.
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
    const { signal } = this.current;
    try {
      const onProgress = this.#progressBar();
      const answer = await api(method, path, body, { signal, onProgress });
      fill(this.element);
      return answer;
    } catch (error) {
      if (signal.aborted) return null;
      if (!(error instanceof ApiError)) throw error;
      this.fail(error);
      if (error.status !== UNREACHABLE) return null;
      const back = reconnected().then(() => !signal.aborted);
      if (method === "GET") return (await back) ? this.ask(method, path, body) : null;
      back.then((wanted) => wanted && this.cancel());
      return null;
    }
  }

  /** Stop waiting, and clear what is shown. */
  cancel() {
    this.current.abort();
    this.current = new AbortController();
    this.error = null;
    fill(this.element);
  }

  /** @param {ApiError} error */
  fail(error, message = error.message) {
    this.error = error;
    this.complain(message);
  }

  /**
   * Show an error. If its place is off the screen, it floats over the page instead.
   * @param {string} message
   */
  complain(message) {
    // "r4 must go back…" starts with a tile, not with a word to capitalise.
    const sentence = /^([a-z]{2,}|a) /.test(message) ? capital(message) : message;
    const text = h("p", { role: "alert" }, sentence.replaceAll("`", ""));
    const close = button("×", () => box.classList.remove("floating"), {
      class: "plain close",
      "aria-label": "Close",
    });
    const box = h("div", { class: "error notice" }, text, close);
    fill(this.element, box);
    const observer = new IntersectionObserver(([{ intersectionRatio }]) => {
      box.classList.toggle("floating", intersectionRatio < 0.95);
      observer.disconnect();
    });
    observer.observe(box);
  }

  /** @param {HTMLElement} remedy a button, to stand beside the error that is shown */
  offer(remedy) {
    this.element.querySelector("[role=alert]")?.after(remedy);
  }

  /** For the refusal of something that the user did: it goes when they do the next thing. */
  expireError() {
    const { signal } = this.current;
    const clear = (/** @type {Event} */ { target }) => {
      if (!this.element.contains(/** @type {Node} */ (target))) this.cancel();
    };
    if (!this.error) return;
    for (const type of ["click", "input"]) addEventListener(type, clear, { signal, capture: true });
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
