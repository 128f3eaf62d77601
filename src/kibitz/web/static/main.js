// The header, the theme, and which page an address shows.

import { showHome } from "./home.js";
import { GAMES } from "./lib/api.js";
import { button, fill, h } from "./lib/dom.js";
import { showMatch } from "./lib/match.js";
import { recall, remember } from "./lib/page.js";
import { guardDoubleTaps } from "./lib/taps.js";
import { Task } from "./lib/task.js";

/** @type {import("./lib/page.js").Section[]} */
let sections = [];
const header = /** @type {HTMLElement} */ (document.querySelector("header"));
const main = /** @type {HTMLElement} */ (document.querySelector("main"));
let visiting = new AbortController();

function route() {
  visiting.abort();
  visiting = new AbortController();
  const url = new URL(location.hash.replace(/^#\/*/, "/"), location.origin);
  const [, name, path] = url.pathname.split("/");
  const section = sections.find((each) => each.name === name);
  const page = section?.pages.find((each) => each.path === path) ?? section?.pages[0];
  const visit = { root: h("div"), query: url.searchParams, leaving: visiting.signal };

  drawHeader(section, page?.path);
  document.title = section ? `${section.title}: ${page?.label} · Kibitz` : "Kibitz";
  fill(main, visit.root);
  main.focus({ preventScroll: true });
  scrollTo(0, 0);
  if (!section) showHome(visit, sections);
  else if (path === "game") showMatch(visit, section);
  else page?.show(visit);
}

/**
 * @param {import("./lib/page.js").Section | undefined} section
 * @param {string | undefined} current
 */
function drawHeader(section, current) {
  /** @type {(to: string, label: string, here: boolean) => HTMLElement} */
  const link = (to, label, here) =>
    h("a", { href: `#/${to}`, "aria-current": here ? "page" : null }, label);
  const logo = h("img", { src: "icon.svg", width: 26, height: 26, alt: "" });
  const theme = { class: "plain theme", title: "Light or dark", "aria-label": "Light or dark" };
  fill(
    header,
    h(
      "nav",
      { "aria-label": "Games" },
      h("a", { class: "brand", href: "#/", "aria-label": "Kibitz" }, logo, h("span", {}, "Kibitz")),
      sections.map((each) => link(each.name, each.title, each === section)),
      button("◐", switchTheme, theme),
    ),
    section &&
      h(
        "div",
        { class: "tabs" },
        h(
          "nav",
          { "aria-label": section.title },
          section.pages.map(({ path, label }) =>
            link(`${section.name}/${path}`, label, path === current),
          ),
        ),
      ),
  );
}

function switchTheme() {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const { dataset } = document.documentElement;
  dataset.theme = (dataset.theme || system) === "dark" ? "light" : "dark";
  remember("theme", dataset.theme);
}

/**
 * A game's folder has its pages in `index.js`, and its `style.css`.
 * @param {string} name
 * @returns {Promise<import("./lib/page.js").Section>}
 */
async function loadSection(name) {
  const styled = new Promise((resolve) => {
    const href = `${name}/style.css`;
    document.head.append(h("link", { rel: "stylesheet", href, onload: resolve, onerror: resolve }));
  });
  const [module] = await Promise.all([import(`./${name}/index.js`), styled]);
  return module.default;
}

async function start() {
  const task = new Task(visiting.signal);
  fill(main, task.element);
  const answer = await task.ask("GET", "/games?in_app=true");
  if (!answer) return;
  GAMES.push(...answer.games);
  sections = await Promise.all(GAMES.map(({ game }) => loadSection(game)));
  guardDoubleTaps();
  addEventListener("hashchange", route);
  route();
}

document.documentElement.dataset.theme = recall("theme", "");
start();
