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
/** @typedef {{signal?: AbortSignal, onProgress?: (progress: Progress) => void}} Watch */

/** The status of an error that no server sent. */
export const UNREACHABLE = 0;
const RETRY_INTERVAL = 1000;

export class ApiError extends Error {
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
 * Ask, and follow the job if the answer is slow. Aborting the signal cancels that job.
 * @template {Method} M
 * @template {PathOf<M>} Path
 * @param {M} method
 * @param {Path} path
 * @param {Body<M, Path>} [body] JSON, or a file
 * @param {Watch} [watch]
 * @returns {Promise<Answer<M, Path>>}
 */
export async function api(method, path, body, { signal, onProgress } = {}) {
  let reply = await send(method, path, body);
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

/** @typedef {Schema<"GameJson">} Facts */

/** @type {Facts[]} the games that the app has, known before any page is shown */
export const GAMES = [];

/**
 * A game's presets and bots.
 * @param {string} game
 */
export function facts(game) {
  return /** @type {Facts} */ (GAMES.find((each) => each.game === game));
}

/** @type {Promise<void> | null} */
let reconnecting = null;

/** Resolves once a server that could not be reached answers again. */
export function reconnected() {
  reconnecting ??= (async () => {
    do await new Promise((resolve) => setTimeout(resolve, RETRY_INTERVAL));
    while (!(await fetch("/icon.svg", { cache: "no-store" }).catch(() => null)));
    reconnecting = null;
  })();
  return reconnecting;
}

/**
 * @param {string} method
 * @param {string} path
 * @param {unknown} [body]
 */
async function send(method, path, body) {
  const response = await fetch(`/api/v1${path}`, {
    method,
    headers: { "Content-Type": "application/json", Prefer: "respond-async" },
    body: body instanceof Blob ? body : JSON.stringify(body),
  }).catch(() => {
    throw new ApiError("Kibitz does not answer. Is `kibitz serve` still running?", UNREACHABLE);
  });
  const failure = { error: "the server failed; its terminal says why" };
  return { status: response.status, json: await response.json().catch(() => failure) };
}
