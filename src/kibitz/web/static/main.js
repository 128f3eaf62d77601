// The header, the theme, and which page an address shows.

import { SECTIONS } from "./games.js";
import { GAMES, ME } from "./lib/api.js";
import { button, capital, h } from "./lib/html.js";
import { recall, remember } from "./lib/page.js";
import { render } from "./lib/render.js";
import { run } from "./lib/run.js";
import { guardDoubleTaps } from "./lib/taps.js";

const header = /** @type {HTMLElement} */ (document.querySelector("header"));
const main = /** @type {HTMLElement} */ (document.querySelector("main"));
const system = matchMedia("(prefers-color-scheme: dark)");
let visiting = new AbortController();

/** Stop the page that is shown, and clear the screen for the next. */
function nextVisit() {
  visiting.abort();
  visiting = new AbortController();
  main.replaceChildren();
  main.setAttribute("aria-busy", "true");
  const query = new URLSearchParams(location.hash.replace(/^[^?]*/, ""));
  return { root: main, query, leaving: visiting.signal };
}

async function route() {
  const visit = nextVisit();
  const [name, path] = location.hash.replace(/^#\/*|\?.*/g, "").split("/");
  const section = SECTIONS.find((each) => each.name === name);
  const page = path === "game" || section?.pages.includes(path) ? path : "play";
  const shared = name === "coach" ? "coach/progress" : "home";
  const folder = location.pathname === "/join" ? "join" : section ? `${name}/${page}` : shared;

  render(header, navigation(section, page));
  document.title = section ? `${section.title}: ${capital(page)} · Kibitz` : "Kibitz";
  main.focus({ preventScroll: true });
  scrollTo(0, 0);
  const files = Promise.all([import(`./${folder}/index.js`), section && style(name)]);
  const [module] = await files.catch((error) => [{ default: () => showFailure(error) }]);
  if (!visit.leaving.aborted) module.default(visit);
}

/**
 * A browser remembers a script that it could not fetch, so only a reload tries again.
 * @param {unknown} error
 */
function showFailure(error) {
  const again = button("Reload", () => location.reload(), { class: "primary" });
  const text = h("p", { role: "alert" }, "This page did not load. Is Kibitz still running?");
  render(main, h("div", { class: "panel stack narrow" }, text, again));
  main.setAttribute("aria-busy", "false");
  console.error(error);
}

/** @type {Record<string, Promise<unknown>>} */
const styles = {};

/** @param {string} game */
function style(game) {
  styles[game] ??= new Promise((onload, onerror) => {
    const link = { rel: "stylesheet", href: `/${game}/style.css`, onload, onerror };
    document.head.append(Object.assign(document.createElement("link"), link));
  });
  return styles[game];
}

/** @type {(section: typeof SECTIONS[number] | undefined, page: string) => import("./lib/html.js").Child} */
function navigation(section, page) {
  /** @type {(to: string, label: string, here: string | false) => import("./lib/html.js").View} */
  const link = (to, label, here) => h("a", { href: `/#/${to}`, "aria-current": here }, label);
  const logo = h("img", { src: "/icon.svg", width: 26, height: 26, alt: "" });
  // A guest has only the games that they were invited to, and the rules.
  const isGuest = ME.role === "guest";
  const games = SECTIONS.map((each) =>
    link(isGuest ? `${each.name}/rules` : each.name, each.title, each === section && "true"),
  );
  const pages = (isGuest ? ["rules"] : section?.pages)?.map((path) =>
    link(`${section?.name}/${path}`, capital(path), path === page && "page"),
  );
  return [
    h("a", { class: "brand", href: "/#/", "aria-label": "Kibitz" }, logo, h("span", {}, "Kibitz")),
    h("nav", { class: "games", "aria-label": "Games" }, games),
    section && h("nav", { class: "pages", "aria-label": section.title }, pages),
    button("◐", switchTheme, { class: "plain theme", "aria-label": "Light or dark" }),
  ];
}

function applyTheme() {
  document.documentElement.dataset.theme =
    recall("theme", "") || (system.matches ? "dark" : "light");
}

function switchTheme() {
  const theme = document.documentElement.dataset.theme === "dark" ? "light" : "dark";
  document.documentElement.dataset.theme = theme;
  remember("theme", theme);
}

applyTheme();
system.addEventListener("change", applyTheme);
guardDoubleTaps();
run(nextVisit(), {
  state: null,
  load(_, ask) {
    const me = ask("me", "GET", "/me").answer;
    // A guest who has yet to join may not ask what the games are, and does not need to.
    const games = ask("games", "GET", "/games?in_app=true", undefined, { quiet: true });
    if (!me || games.waiting) return;
    Object.assign(ME, me);
    GAMES.push(...(games.answer?.games ?? []));
    addEventListener("hashchange", route);
    queueMicrotask(route);
  },
  view: () => null,
});
