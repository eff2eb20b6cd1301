// Not a test: the keys and clocks of tests/bench/editors.py.
/* global addEventListener, clocks, document, MutationObserver, performance, setInterval */
import fs from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { code, folder, run } from "./session.mjs";

const [KEYS, NEW_LINES] = [8, 2];
/** Long enough for all that an edit sets off, the validator's verdict included. */
const PAUSE = 1000;

/**
 * In the page. A timer that should fire every few milliseconds shows how long no key would have
 * been read, and each change of the page looks for the awaited hint.
 */
function startClocks() {
  globalThis.clocks = { stall: 0 };
  let last = performance.now();
  setInterval(() => {
    clocks.stall = Math.max(clocks.stall, performance.now() - last);
    last = performance.now();
  }, 4);
  addEventListener("keydown", ({ timeStamp }) => (clocks.pressed ??= timeStamp), true);
  new MutationObserver(() => {
    if (!clocks.awaited || clocks.seen) return;
    const shown = document.querySelector(".editor-instance .view-lines")?.textContent;
    if (clocks.awaited.test(shown)) clocks.seen = performance.now();
  }).observe(document.body, { childList: true, subtree: true });
}

/** Returns the milliseconds until the hint starts with `digit`, and those of the longest stall. */
async function time(key, digit, pause = PAUSE) {
  // For 800 ms VS Code ends a hint on the cursor's line in an ellipsis.
  const awaited = new RegExp(`%keys?\\W*=\\s${digit}\\d{3}`);
  await code.page.evaluate((awaited) => (globalThis.clocks = { stall: 0, awaited }), awaited);
  await code.press(key);
  await code.page.waitForFunction(() => clocks.seen, null, { polling: 200 });
  await sleep(pause);
  return code.page.evaluate(() => [clocks.seen - clocks.pressed, clocks.stall]);
}

async function measure({ file, line }) {
  const times = { hints: [], keyStalls: [], lineStalls: [] };
  await code.offer(`${file}:${line}:999`, file);
  [times.opening, times.openingStall] = await time("Enter", 7, 3 * PAUSE);
  for (let key = 0; key < KEYS; key++) {
    [times.hints[key], times.keyStalls[key]] = await (key % 2 ? time("Backspace", 7) : time("s", 9));
  }
  for (let added = 0; added < NEW_LINES; added++) {
    [, times.lineStalls[added]] = await time("Control+Shift+Enter", 7);
  }
  await code.run("View: Revert and Close Editor");
  await code.seeTab("tour.spvasm");
  return times;
}

await run(
  {
    async "each case"() {
      await code.seeLine(/%area.*%size\W*=\s16/);
      await code.page.evaluate(startClocks);
      const times = [];
      for (const one of JSON.parse(fs.readFileSync(path.join(folder, "cases.json"), "utf8"))) {
        times.push(await measure(one));
      }
      fs.writeFileSync(path.join(folder, "times.json"), JSON.stringify(times));
    },
  },
  { height: 1000 },
);
