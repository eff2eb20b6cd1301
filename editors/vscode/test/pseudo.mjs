// Pseudo-code beside the text, slices, and the other ways to pick lines out of a module.
import assert from "node:assert/strict";
import { code, placeOf, run } from "./session.mjs";
import { eventually } from "./workbench.mjs";

const FILE = "small.spvasm";
const PLAIN = { "editor.minimap.enabled": false, "editor.stickyScroll.enabled": false };

/** Waits until just these lines of an editor group have a decoration of the extension. */
function seeMarked(group, expected) {
  return eventually(async () => {
    const editor = code.page.locator(".editor-group-container").nth(group);
    const tops = await editor
      .locator('.view-overlays > div:has([class*="TextEditorDecorationType"])')
      .evaluateAll((rows) => rows.map((row) => row.style.top));
    const lines = await editor
      .locator(".view-line")
      .evaluateAll((rows) => rows.map((row) => [row.style.top, row.textContent]));
    const marked = lines
      .filter(([top]) => tops.includes(top))
      .sort(([a], [b]) => parseInt(a) - parseInt(b))
      .map(([, text]) => text.replace(/\s+/g, " ").trim());
    assert.equal(marked.length, expected.length, marked.join("\n"));
    expected.forEach((start, i) => assert.ok(marked[i].startsWith(start), marked[i]));
  });
}

await run(
  {
    async "pseudo-code follows edits and both cursors"() {
      await code.seeLine("result = a * 3 + 1");
      await code.run("SPIR-V: Show Pseudo-code");
      await code.seeLine("result = a * 3 + 1;");
      await code.replaceWord(placeOf("OpIMul", FILE), "OpISub");
      await seeMarked(1, ["result = a - 3 + 1;"]);
      await (await code.seeLine("other = -3;")).click();
      await seeMarked(0, ["%6 = OpSNegate", "OpStore %other"]);
      await code.close(`${FILE}.pseudo`);
      await seeMarked(0, []);
    },

    async "a slice is marked until Escape"() {
      await code.goTo(...placeOf("%4 =", FILE));
      await code.run("SPIR-V: Mark What This Feeds");
      await seeMarked(0, ["%4", "%5", "OpStore %result"]);
      await code.run("SPIR-V: Mark What Feeds This Value");
      await seeMarked(0, ["%three", "%a", "%3", "%4"]);
      await code.press("Escape");
      await seeMarked(0, []);
    },

    async "a name in a hint leads to its definition"() {
      const line = await code.seeLine("OpStore %other");
      const name = line.locator('[class*="dyn-rule"]', { hasText: /^\s*other\s*$/ });
      await code.insist(async () => {
        await name.click({ modifiers: ["Control"] });
        await code.seeCursor(placeOf("%other =", FILE)[0]);
      });
    },

    async "an instruction is found by its index"() {
      await code.run("SPIR-V: Go to Instruction");
      await code.see(".quick-input-message", "An instruction's index");
      await code.page.keyboard.type("21\n");
      await code.seeCursor(22);
    },

    async "debug instructions fold away"() {
      const debugLine = code.page.locator(".view-line", { hasText: /Op(No)?Line|OpString/ });
      assert.equal(await debugLine.count(), 4);
      await code.run("SPIR-V: Fold Debug Instructions");
      await eventually(async () => assert.equal(await debugLine.count(), 0));
      await code.seeLine("OpSNegate");
    },

    async "a compiled shader reads as its source"() {
      await code.seeLine("OpStore");
      await code.run("File: Revert File");
      await code.pick("lighting.spvasm", "lighting.spvasm");
      await code.see(".tab.active", "lighting.spvasm");
      await code.seeLine(":position");
      await code.press("Control+b");
      await code.run("SPIR-V: Show Pseudo-code");
      await code.see(".tab", "lighting.spvasm.pseudo");
      await code.goTo(...placeOf("OpLoopMerge", "lighting.spvasm"));
      await seeMarked(1, ["for (int i = 0;"]);
      await code.page.mouse.move(0, 500);
      await code.see(".codelens-decoration", "runs 4 times");
    },
  },
  { file: FILE, width: 1800, height: 1000, settings: PLAIN },
);
