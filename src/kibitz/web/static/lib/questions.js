// The questions that a page's state needs answered. The page asks them all again after every
// event; only a new question goes to the server, and one that is no longer asked is cancelled.

import { ApiError, api, CONFLICT } from "./api.js";

/** @import {Progress, Watch} from "./api.js" */
/** @import {Answer, Body, Method, PathOf} from "./routes.js" */

/**
 * @template T
 * @typedef {object} Reply
 * @property {T | null} answer to exactly the question that is now asked
 * @property {T | null} latest the last answer under this name, to show while the next loads
 * @property {boolean} waiting
 * @property {unknown} [draft] a rough answer, if the server has sent one while it works
 * @property {string | null} error
 */

/**
 * @template T
 * @typedef {object} Options
 * @property {(answer: T) => unknown} [onanswer]
 * @property {(message: string, status: number) => unknown} [onerror]
 * @property {() => unknown} [oncancel] called when the user stops the work
 * @property {number} [delay] milliseconds for which the question must stand before it is sent
 * @property {boolean} [once] whether it makes something, which a repeat must not make again
 * @property {boolean} [quiet] whether the page shows the error itself
 */

/**
 * @typedef {<M extends Method, Path extends PathOf<M>>(name: string, method: M, path: Path,
 *   body?: Body<M, Path>, options?: Options<Answer<M, Path>>) => Reply<Answer<M, Path>>} Ask
 */

/**
 * @typedef {object} Question
 * @property {string} text
 * @property {Blob | null} file
 * @property {Options<any>} options
 * @property {Reply<any>} reply
 * @property {Progress | null} progress
 * @property {AbortController} work
 * @property {boolean} [refused] whether asking again would only bring the same error
 * @property {boolean} [dismissed]
 */

const BAD_INPUT = 400;

export class Questions {
  /** @type {Map<string, Question>} */
  #open = new Map();

  /** @param {() => void} onchange */
  constructor(onchange) {
    this.onchange = onchange;
  }

  get waiting() {
    return [...this.#open.values()].some(({ reply }) => reply.waiting);
  }

  /**
   * @template Data
   * @param {(ask: Ask) => Data} load
   */
  update(load) {
    const before = this.#open;
    this.#open = new Map();
    const data = load((name, method, path, body, options = {}) => {
      const [text, file] = [JSON.stringify([method, path, body]), isFile(body) ? body : null];
      let question = before.get(name);
      if (question?.text !== text || question.file !== file) {
        const latest = question?.reply.latest ?? null;
        const reply = { answer: null, latest, waiting: true, error: null };
        question = { text, file, options, reply, progress: null, work: new AbortController() };
        this.#pursue(question, (watch) => api(method, path, body, watch));
      }
      question.options = options;
      this.#open.set(name, question);
      return question.reply;
    });
    for (const [name, old] of before) if (this.#open.get(name) !== old) old.work.abort();
    return data;
  }

  /** The progress of each slow question, and the error of each that failed. */
  notices() {
    return [...this.#open.values()].map((question) => this.#notice(question));
  }

  /** @type {(question: Question) => import("./notices.js").Notice | null} */
  #notice(question) {
    const { reply, progress, options, work } = question;
    const cancel = () => {
      work.abort();
      question.reply = { ...reply, waiting: false, error: "Stopped." };
      options.oncancel?.();
      this.onchange();
    };
    const retry = () => {
      question.text = ""; // which makes it a new question
      this.onchange();
    };
    const dismiss = () => {
      question.dismissed = true;
      this.onchange();
    };
    if (reply.waiting) return progress && { progress, actions: { Cancel: cancel } };
    if (!reply.error || question.dismissed || (options.quiet && !work.signal.aborted)) return null;
    const [label, action] = question.refused ? ["OK", dismiss] : ["Try again", retry];
    return { text: reply.error, isError: true, actions: { [label]: action } };
  }

  /** @type {(question: Question, request: (watch: Watch) => Promise<any>) => void} */
  async #pursue(question, request) {
    const { signal } = question.work;
    const onProgress = (/** @type {Progress} */ progress) => {
      question.progress = progress;
      question.reply = { ...question.reply, draft: progress.draft };
      this.onchange();
    };
    try {
      const answer = await request({
        signal,
        onProgress,
        patient: true,
        delay: question.options.delay,
        once: question.options.once,
      });
      question.reply = { ...question.reply, answer, latest: answer, waiting: false, error: null };
      question.options.onanswer?.(answer);
    } catch (error) {
      if (signal.aborted) return;
      if (!(error instanceof ApiError)) throw error;
      question.reply = { ...question.reply, waiting: false, error: error.message };
      // A question about a game that has moved on is about to be replaced.
      question.dismissed = error.status === CONFLICT;
      question.refused = error.status === BAD_INPUT;
      question.options.onerror?.(error.message, error.status);
    }
    this.onchange();
  }
}

/** @type {(body: unknown) => body is Blob} */
const isFile = (body) => body instanceof Blob;
