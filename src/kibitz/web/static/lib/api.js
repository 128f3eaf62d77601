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

/** @typedef {{game: string, players: number[], presets: Record<string, string>, bots: Record<string, string>}} Facts */

/**
 * A game's presets and bots.
 * @param {string} game
 * @returns {Promise<Facts>}
 */
export async function facts(game) {
  const { games } = await api("GET", "/games");
  return /** @type {Facts} */ (games.find((each) => each.game === game));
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
    throw new ApiError("Kibitz does not answer. Is `kibitz serve` still running?", 0);
  });
  const failure = { error: "the server failed; its terminal says why" };
  return { status: response.status, json: await response.json().catch(() => failure) };
}
