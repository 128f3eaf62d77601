// Talking to the server, which alone knows the rules.

/** @import {Method, PathOf, Schemas} from "./routes.js" */
/**
 * A type of the API by its name in Python.
 * @template {keyof Schemas} Name
 * @typedef {Schemas[Name]} Schema
 */
/**
 * @template {Method} M
 * @template {string} Path
 * @typedef {import("./routes.js").Answer<M, Path>} Answer
 */
/**
 * @template {Method} M
 * @template {string} Path
 * @typedef {import("./routes.js").Body<M, Path>} Body
 */
/** @typedef {Schema<"ProgressJson">} Progress */
/**
 * @typedef {object} Watch
 * @property {AbortSignal} [signal] cancels the request, and its job
 * @property {(progress: Progress) => void} [onProgress]
 * @property {number} [delay] milliseconds to wait first, during which it may be cancelled
 * @property {boolean} [patient] whether to ask again when the request is dropped
 * @property {boolean} [once] whether the server must know a repeat, and not carry it out again
 */

/** The status of an error that no server sent. */
const UNREACHABLE = 0;
export const CONFLICT = 409;
const RECONNECTING = {
  job: "",
  title: "Reconnecting to Kibitz",
  note: "",
  done: null,
  draft: null,
};
const RETRY_INTERVAL = 1000;
/** The server answers or reports progress twice a second, so this long a silence is a lost request. */
const LONGEST_SILENCE = 15_000;
const REFUSALS = [401, 403, 404];
const PROXY_FAILURES = [502, 503, 504];

export class ApiError extends Error {
  /** Whether an earlier try was dropped, which the server may have carried out all the same. */
  repeated = false;

  /**
   * @param {string} message
   * @param {number} status
   */
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

/**
 * Ask, and follow the job if the answer is slow.
 * @template {Method} M
 * @template {PathOf<M>} Path
 * @param {M} method
 * @param {Path} path
 * @param {Body<M, Path>} [body] JSON, or a file
 * @param {Watch} [watch]
 * @returns {Promise<Answer<M, Path>>}
 */
export async function api(method, path, body, watch = {}) {
  if (watch.delay) await sleep(watch.delay);
  // Over plain HTTP, as from a phone, there is no `crypto.randomUUID`.
  const key = watch.once ? crypto.getRandomValues(new Uint32Array(4)).join("-") : "";
  for (let drops = 0; ; drops++) {
    watch.signal?.throwIfAborted();
    try {
      return await follow(await send(method, path, body, key), watch);
    } catch (error) {
      watch.signal?.throwIfAborted();
      if (!(error instanceof ApiError)) throw error;
      error.repeated = drops > 0;
      if (error.status !== UNREACHABLE || !watch.patient) throw error;
      if (drops === 0) continue; // one dropped request is not worth a word
      watch.onProgress?.(RECONNECTING);
      await sleep(RETRY_INTERVAL);
    }
  }
}

/** @type {(reply: {status: number, json: any}, watch: Watch) => Promise<any>} */
async function follow(reply, { signal, onProgress }) {
  while (reply.status === 202) {
    const job = `/jobs/${reply.json.job}`;
    if (signal?.aborted) await send("DELETE", job);
    signal?.throwIfAborted();
    onProgress?.(reply.json);
    reply = await send("GET", job);
  }
  signal?.throwIfAborted();
  if (reply.status >= 400) throw new ApiError(reply.json.error, reply.status);
  return reply.json;
}

/**
 * @typedef {object} Listeners
 * @property {(data: any) => unknown} onmessage
 * @property {(connected: boolean) => unknown} onconnect
 * @property {(why: string) => unknown} ongone
 * @property {() => boolean} isUrgent whether to go on listening while the tab is hidden. A browser
 *   has only six connections to a host, so a few idle tabs would block all others.
 */

/**
 * Follow the server-sent events of `path`, and come back by itself after any break.
 * @type {(path: string, listeners: Listeners, leaving: AbortSignal) => void}
 */
export function stream(path, { onmessage, onconnect, ongone, isUrgent }, leaving) {
  /** @type {EventSource | null} */
  let source = null;
  let failures = 0;
  const over = new AbortController();

  function open() {
    source?.close();
    source = null;
    if (over.signal.aborted || (document.hidden && !isUrgent())) return;
    source = new EventSource(`/api/v1${path}/events`);
    source.addEventListener("gone", ({ data }) => end(JSON.parse(data).error));
    source.onerror = recover;
    source.onmessage = ({ data }) => {
      failures = 0;
      onconnect(true);
      onmessage(JSON.parse(data));
    };
  }

  async function recover() {
    const broken = source;
    broken?.close();
    if (failures++) onconnect(false);
    // A stream does not say why it was refused.
    const { status, json } = await send("GET", `${path}/revision`).catch((error) => error);
    if (REFUSALS.includes(status)) return end(json.error);
    await sleep(RETRY_INTERVAL);
    if (source === broken) open();
  }

  /** @param {string} [why] */
  function end(why) {
    over.abort();
    source?.close();
    if (why) ongone(why);
  }

  // A phone that has slept, or changed its network, may hold a stream that is dead.
  const { signal } = over;
  const onvisibility = () => (document.hidden && isUrgent()) || open();
  document.addEventListener("visibilitychange", onvisibility, { signal });
  addEventListener("online", open, { signal });
  leaving.addEventListener("abort", () => end());
  open();
}

let match = "";

/**
 * Name a match in every request, until the signal. That is what lets a guest ask about its game.
 * @type {(id: string, until: AbortSignal) => void}
 */
export function within(id, until) {
  match = id;
  until.addEventListener("abort", () => {
    match = "";
  });
}

/** @param {number} milliseconds */
function sleep(milliseconds) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

/** @typedef {Schema<"GameJson">} Facts */

/** Who this browser is to the server, known before any page is shown. */
export const ME = /** @type {Answer<"GET", "/me">} */ ({});

/** @type {Facts[]} the games that the app has, known before any page is shown */
export const GAMES = [];

/**
 * A game's presets and bots.
 * @param {string} game
 */
export function facts(game) {
  return /** @type {Facts} */ (GAMES.find((each) => each.game === game));
}

/**
 * @param {string} method
 * @param {string} path
 * @param {unknown} [body]
 * @param {string} [key] the same for each try of one request
 */
async function send(method, path, body, key) {
  try {
    const response = await fetch(`/api/v1${path}`, {
      method,
      headers: {
        "Content-Type": "application/json",
        Prefer: "respond-async",
        ...(key && { "Idempotency-Key": key }),
        ...(match && { "Kibitz-Match": match }),
      },
      body: body instanceof Blob ? body : JSON.stringify(body),
      signal: body instanceof Blob ? null : AbortSignal.timeout(LONGEST_SILENCE),
    });
    const { status, headers } = response;
    const isJson = headers.get("Content-Type")?.includes("json");
    if (isJson) return { status, json: await response.json() };
    if (!PROXY_FAILURES.includes(status)) {
      return { status, json: { error: `the server failed, with status ${status}` } };
    }
  } catch {
    // No answer came, or only a part of one.
  }
  throw new ApiError("Kibitz does not answer. Check the connection, and try again.", UNREACHABLE);
}
