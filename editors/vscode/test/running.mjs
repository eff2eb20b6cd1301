// The run lens, and the debugger without a launch.json.
import assert from "node:assert/strict";
import { code, placeOf, run } from "./session.mjs";
import { eventually } from "./workbench.mjs";

const FILE = "squares.spvasm";

function clickLens(title, isDone) {
  return code.insist(async () => {
    await (await code.see(".codelens-decoration a", title)).click();
    await isDone();
  });
}

function seeDimmed(text, isDimmed) {
  return eventually(async () => {
    const word = (await code.seeLine(text)).locator("span > span").first();
    const opacity = await word.evaluate((span) => globalThis.getComputedStyle(span).opacity);
    assert.equal(opacity === "0.4", isDimmed);
  });
}

/** A row is "name = value" or "name: value", by the version of VS Code. */
function seeVariable(name, value) {
  return code.see(".debug-variables .expression", new RegExp(`^${name}\\s*[=:]\\s*${value}$`));
}

function seeFrame(file, line) {
  return code.see(".debug-call-stack .stack-frame", new RegExp(`${file}\\s*${line}(:1)?$`));
}

async function stopDebugging() {
  await code.press("Shift+F5");
  await code.page.locator(".debug-toolbar").waitFor({ state: "hidden" });
}

await run(
  {
    async "the lens runs, and dims what did not run"() {
      await clickLens(/^Run$/, () => code.see(".codelens-decoration", /Finished\sin/));
      await code.seeLine(/%result.*▸\s0/);
      await seeDimmed("%product =", true);
    },

    async "an edit of the inputs or the code runs it again"() {
      await clickLens(/^Inputs$/, () => code.seeTab(`${FILE}.inputs.json`));
      await code.replaceWord(placeOf("0\n", `${FILE}.inputs.json`), "4");
      await code.seeLine(/%product.*▸\s0,\s1,\s4,\s9/);
      await seeDimmed("%product =", false);
      await code.press("Control+s");
      await code.close(`${FILE}.inputs.json`);
      await code.replaceWord(placeOf("OpIMul", FILE), "OpIAdd");
      await code.seeLine(/%result.*▸\s12/);
      await code.goTo(...placeOf("%product =", FILE));
      await code.run("Show or Focus Hover");
      await code.see(".monaco-hover", /ran 4 times:.*2:\s4\s*3:\s6/s);
      await code.press("Escape");
    },

    async "F5 stops at a breakpoint, and a step back undoes a store"() {
      const [line] = placeOf("%next =", FILE);
      await code.goTo(line, 1);
      await code.press("F9", "F5");
      await (await code.see(".monaco-dialog-box .monaco-button", "Trust Folder")).click();
      await seeFrame(FILE, line);
      await seeVariable("sum", 0);
      await code.press("F5");
      await seeVariable("sum", 2);
      await (await code.see('.debug-toolbar [aria-label^="Step Back"]')).click();
      await seeFrame(FILE, line - 1);
      await seeVariable("sum", 0);
      await code.goTo(...placeOf("new =", FILE));
      await code.run("Debug: Show Hover");
      await code.see(".debug-hover-widget .value", /^2$/);
      await code.press("Escape");
    },

    async "a binary is stepped in its source, up to a finding"() {
      await stopDebugging();
      await code.pick("shader.spv", "shader.spv");
      await code.seeLine("OpEntryPoint GLCompute");
      await clickLens(/^Debug$/, () => code.see(".debug-toolbar"));
      await seeFrame("shader.comp", 4);
      await code.press("F10");
      await seeFrame("shader.comp", 5);
      await code.press("F5");
      await code.see(".exception-widget", "out-of-bounds");
      await seeVariable("twice", 6);
    },

    async "a breakpoint in an open binary stops in its assembly"() {
      await stopDebugging();
      await code.pick("shader.spv", "shader.spv");
      await code.seeLine("OpEntryPoint GLCompute");
      await code.press("Control+End");
      await (await code.seeLine("OpIMul")).click({ position: { x: 2, y: 5 } });
      await code.press("F9", "F5");
      await seeFrame("shader.spv", "\\d+");
      await seeVariable("twice", "unset");
    },
  },
  { file: FILE, height: 1700 },
);
