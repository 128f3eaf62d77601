/**
 * Have the server judge a change of position, and say why if it refuses.
 * @param {import("./position.js").Change | null} change
 * @param {import("../lib/run.js").Ask<{accepted(state: any, position: any): any, refused(state: any): any}>} ask
 */
export function judge(change, ask) {
  if (!change) return;
  const { options, ...body } = change;
  const onerror = (/** @type {string} */ message) => {
    ask.act.refused();
    ask.notify(message, true);
  };
  ask("position", "POST", "/ludo/position", body, { onanswer: ask.act.accepted, onerror });
}
