import { capital, field, h, textBox } from "../lib/html.js";
import { sentence } from "../lib/notices.js";

/** @import {Child} from "../lib/html.js" */

/** @param {import("./index.js").JoinPage} page */
export function view({ state, data, act }) {
  if (data?.waiting && !state.typed) return null;
  if (!data?.answer) {
    const box = textBox(state.typed, act.type, {
      class: "short-code",
      autocapitalize: "characters",
      required: true,
    });
    const error = data?.error && h("p", { class: "error", role: "alert" }, sentence(data.error));
    return form(
      "Join a game",
      [field("The code that your host reads out", box), error],
      "Next",
      act.look,
    );
  }
  const { game, rules_in_words, names, seat } = data.answer;
  const name = state.name ?? data.answer.name;
  const others = names
    .filter((_, each) => each !== seat)
    .map((who) => (who === "you" ? "the host" : who));
  const about = h(
    "p",
    { class: "quiet" },
    `With ${others.join(", ")}. ${rules_in_words.join(" · ")}.`,
  );
  const title = `a game of ${capital(game)}`;
  if (seat === null) return form(`Watch ${title}`, about, "Watch", () => act.accept(""));
  const box = textBox(name, act.rename, { maxlength: 30, autocapitalize: "words", required: true });
  return form(`Join ${title}`, [about, field("Your name", box)], "Join", () => act.accept(name));
}

/** @type {(title: string, fields: Child, label: string, submit: () => unknown) => Child} */
function form(title, fields, label, submit) {
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    submit();
  };
  const go = h("button", { class: "primary", key: label }, label);
  return h(
    "form",
    { class: "panel stack narrow", key: title, onsubmit },
    h("h1", {}, title),
    fields,
    go,
  );
}
