// Running a page: its one state, the events that change it, its questions, and its view.

import { ApiError, api, CONFLICT } from "./api.js";
import { noticeStrip } from "./notices.js";
import { shortcuts } from "./page.js";
import { Questions } from "./questions.js";
import { render } from "./render.js";

/** @import {Child} from "./html.js" */
/** @import {Notice} from "./notices.js" */
/** @import {Answer, Body, Method, PathOf} from "./routes.js" */

/**
 * @template T
 * @typedef {import("./questions.js").Reply<T>} Reply
 */
/**
 * Events with their first argument, the state, left out.
 * @template Events
 * @typedef {{[Name in keyof Events]: Events[Name] extends (state: any, ...rest: infer Rest) => any
 *   ? (...rest: Rest) => void : never}} Bound
 */
/**
 * @template [Events={}]
 * @typedef {import("./questions.js").Ask & Pick<Tools<unknown, Events>, "act" | "notify">} Ask
 */
/**
 * @typedef {<M extends Method, Path extends PathOf<M>>(method: M, path: Path, body?: Body<M, Path>)
 *   => Promise<Answer<M, Path> | null>} Send
 */
/**
 * What a command works with.
 * @template State, Events
 * @typedef {object} Tools
 * @property {() => State} now
 * @property {Bound<Events>} act
 * @property {Send} send changes something on the server; null after an error, which it shows
 * @property {(text: string, isError?: boolean) => void} notify shows a sentence until the user's next tap
 */
/**
 * What a view is given.
 * @template State, Events
 * @template {(...given: any) => any} [Load=() => {}]
 * @template {(...given: any) => any} [Commands=() => {}]
 * @typedef {object} Page
 * @property {State} state
 * @property {ReturnType<Load>} data
 * @property {Bound<Events> & ReturnType<Commands>} act
 * @property {boolean} sending
 */
/**
 * @template State, Events, Data, Commands
 * @typedef {object} Parts
 * @property {Events} [events] pure functions from a state and some arguments to the next state
 * @property {(state: State, ask: Ask<Events>) => Data} [load] asks what the state needs to know
 * @property {(tools: Tools<State, Events>) => Commands} [commands] all that is not pure
 * @property {(page: Page<State, Events, () => Data, () => Commands>) => Child} view
 * @property {(page: Page<State, Events, () => Data, () => Commands>) => Record<string, () => unknown>} [keys]
 * @property {(state: State) => void} [keep] writes to the address or the browser's storage
 * @property {(text: string) => Child} [words] puts a message in the game's own words
 */

const TOO_LATE = "The game had moved on, so that was not done. Here it is now.";

/**
 * @template State, Events, Data, Commands
 * @param {import("./page.js").Visit} visit
 * @param {Parts<State, Events, Data, Commands> & {state: State}} parts
 * @returns {Tools<State, Events>}
 */
export function run({ root, leaving }, parts) {
  let { state } = parts;
  /** @type {any} what the view was last given */
  let page;
  /** @type {{notice: Notice | null} | null} */
  let sending = null;
  /** @type {Notice | null} */
  let news = null;
  let isDue = false;
  const questions = new Questions(redraw);

  function redraw() {
    if (!isDue) queueMicrotask(draw);
    isDue = true;
  }

  function draw() {
    isDue = false;
    if (leaving.aborted) return;
    const data = questions.update((ask) =>
      parts.load?.(state, Object.assign(ask, { act, notify })),
    );
    if (state !== page?.state) parts.keep?.(state);
    page = { state, data, act, sending: Boolean(sending) };
    const notices = [...questions.notices(), sending?.notice ?? null, news];
    render(root, [parts.view(page), noticeStrip(notices, parts.words ?? String)]);
    root.setAttribute("aria-busy", String(questions.waiting || page.sending));
  }

  /** @type {(text?: string, isError?: boolean) => void} */
  function notify(text, isError) {
    news = text ? { text, isError, actions: { OK: () => notify() } } : null;
    redraw();
  }

  /** @type {Send} */
  async function send(method, path, body) {
    if (sending) return null;
    const work = new AbortController();
    const current = { notice: /** @type {Notice | null} */ (null) };
    const finish = () => {
      if (sending === current) sending = null;
      work.abort();
      redraw();
    };
    const onProgress = (/** @type {import("./api.js").Progress} */ progress) => {
      current.notice = { progress, actions: { Cancel: finish } };
      redraw();
    };
    sending = current;
    leaving.addEventListener("abort", finish, { signal: work.signal });
    notify();
    try {
      // A change that names the revision it is for cannot be made twice. Any other needs a key.
      const patient = method === "POST";
      const once = patient && !("revision" in Object(body));
      return await api(method, path, body, { signal: work.signal, onProgress, patient, once });
    } catch (error) {
      if (work.signal.aborted) return null;
      if (!(error instanceof ApiError)) throw error;
      const isStale = error.status === CONFLICT && "revision" in Object(body);
      if (!isStale || !error.repeated) notify(isStale ? TOO_LATE : error.message, true);
      return null;
    } finally {
      finish();
    }
  }

  /** @type {any} */
  const act = {};
  for (const [name, event] of Object.entries(parts.events ?? {})) {
    act[name] = (/** @type {unknown[]} */ ...given) => {
      state = event(state, ...given);
      redraw();
    };
  }
  const tools = { now: () => state, act, send, notify };
  Object.assign(act, parts.commands?.(tools));
  shortcuts(leaving, () => parts.keys?.(page) ?? {});
  root.addEventListener("click", () => news && notify(), { signal: leaving, capture: true });
  leaving.addEventListener("abort", () => questions.update(() => {}));
  draw();
  return tools;
}
