// What an iPhone with iOS 16 needs of the page.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { keepInAddress } from "../../../src/kibitz/web/static/lib/page.js";

const STATIC = new URL("../../../src/kibitz/web/static/", import.meta.url);
const TOO_NEW = {
  css: /light-dark\(|color-mix\(|@scope|@starting-style|^\s+&|\dr?lh\b/m,
  js: /\(\?<[=!]|\.groupBy\(|AbortSignal\.any|withResolvers|fromAsync|checkVisibility|\.(union|intersection|difference|isSubsetOf|showPopover)\(/,
};

test("no file uses what Safari 16 lacks", () => {
  const files = readdirSync(STATIC, { recursive: true }).filter((file) => /\.(css|js)$/.test(file));
  const found = files.flatMap((file) => {
    const use = readFileSync(new URL(file, STATIC), "utf8").match(TOO_NEW[file.split(".").pop()]);
    return use ? [`${file}: ${use[0]}`] : [];
  });
  assert.ok(files.length > 50);
  assert.deepEqual(found, []);
});

test("the address changes under 100 times in 30 seconds, and ends right", ({ mock }) => {
  mock.timers.enable({ apis: ["setTimeout"] });
  globalThis.location = { hash: "#/shed/explore" };
  const replaceState = mock.fn((_state, _title, hash) => Object.assign(location, { hash }));
  globalThis.history = { replaceState };
  for (let ply = 1; ply <= 1000; ply++) {
    keepInAddress({ ply });
    mock.timers.tick(30);
  }
  mock.timers.tick(500);
  assert.ok(replaceState.mock.callCount() < 100);
  assert.equal(location.hash, "#/shed/explore?ply=1000");
});
