// Binary modules, edited as assembly. Each step has files of its own.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { code, folder, run } from "./session.mjs";
import { eventually } from "./workbench.mjs";

/** Where the 7 of "6 times 7" stands in the disassembly. */
const FACTOR = [17, 34];

const made = (name) => fs.readFileSync(path.join(folder, "..", "made", name));
const read = (name) => fs.readFileSync(path.join(folder, name));
const write = (name, bytes) => fs.writeFileSync(path.join(folder, name), bytes);
const holds = (name, bytes) => eventually(() => assert.deepEqual(read(name), bytes));
const seeProduct = (product) => code.seeLine(new RegExp(`OpIMul.*=\\s${product}`));
const seeErrors = (count) => code.see(`[id="status.problems"]`, new RegExp(`^\\s*${count}\\s+0`));

async function open(name, bytes = made("times7")) {
  await code.run("View: Close All Editors");
  write(name, bytes);
  await code.run("Refresh Explorer");
  await (await code.seeFile(name)).dblclick();
  await code.see(`.monaco-editor.focused[data-uri$="/${name}"]`);
}

/** VS Code starts to watch a file some time after it shows it, and gives no sign of that. */
function rebuild(name, bytes, seeResult) {
  return code.insist(async () => {
    write(name, bytes);
    await seeResult();
  });
}

async function setFactor(text) {
  await code.replaceWord(FACTOR, text);
  await code.press("Escape");
}

async function saveAs(name, { replacing = false } = {}) {
  await code.press("Control+Shift+s");
  await code.see(".quick-input-title", "Save As");
  await code.see(".quick-input-list .monaco-list-row", "tour.spvasm");
  await code.page.locator(".quick-input-box input").fill(path.join(folder, name));
  await code.press("Enter");
  if (!replacing) return;
  await code.see(".quick-input-title", "already exists");
  await code.press("Enter");
}

async function rename(from, to) {
  await code.chooseFromMenu(await code.seeFile(from), "Rename...");
  await code.page.locator(".explorer-folders-view input").fill(to);
  await code.press("Enter");
}

await run(
  {
    async "a binary shows as assembly in the first window after installing"() {
      await seeProduct(42);
      await code.seeTabCount(1);
    },

    async "a failed save gives its reason first, and the next changes only what was edited"() {
      await open("edited.spv");
      await seeProduct(42);
      await code.seeTarget("spv1.3");
      await setFactor("seven");
      await code.press("Control+s");
      await code.seeMessage(/^edited.spv was not saved: line \d+: 'seven' is not an integer/);
      assert.deepEqual(read("edited.spv"), made("times7"));
      await setFactor("8");
      await code.press("Control+s");
      await holds("edited.spv", made("times8"));
      await code.seeTab("edited.spv");
      await rebuild("edited.spv", made("times9"), () => seeProduct(54));
    },

    async "a jump stays in its tab"() {
      await open("kept.spv");
      await seeProduct(42);
      await code.goTo(20, 28);
      await code.press("F12");
      await code.seeCursor(FACTOR[0]);
      await code.seeTabCount(1);
    },

    async "a save warns of a file that was recompiled to the same size"() {
      await open("rebuilt.spv");
      await setFactor("8");
      await code.seeTab("rebuilt.spv", true);
      write("rebuilt.spv", made("times9"));
      fs.utimesSync(path.join(folder, "rebuilt.spv"), 1, 1);
      await code.press("Control+s");
      const warning = await code.seeMessage("The content of the file is newer");
      assert.deepEqual(read("rebuilt.spv"), made("times9"));
      await warning.getByRole("button", { name: "Overwrite" }).click();
      await holds("rebuilt.spv", made("times8"));
      await code.seeTab("rebuilt.spv");
    },

    async "Save As makes a text file with its comments, and touches no binary"() {
      write("copied.spv", made("times9"));
      await open("original.spv");
      await code.press("Control+End");
      await code.page.keyboard.insertText("; a comment to keep");
      await saveAs("copied.spv.spvasm");
      await code.see('.monaco-editor[data-uri^="vscode-remote"][data-uri$="copied.spv.spvasm"]');
      await code.seeTab("copied.spv.spvasm");
      assert.match(read("copied.spv.spvasm").toString(), /a comment to keep/);
      assert.deepEqual(read("original.spv"), made("times7"));
      assert.deepEqual(read("copied.spv"), made("times9"));
    },

    async "Save As makes a new binary, or replaces a broken one, and keeps the version"() {
      await open("source.spv");
      await setFactor("8");
      await code.goTo(2, 1);
      await code.press("Control+Shift+k");
      await saveAs("fresh.spv");
      await holds("fresh.spv", made("times8"));
      await code.seeTab("fresh.spv");
      await code.seeTarget("spv1.3");
      write("damaged.spv", made("times9").subarray(0, 30));
      await saveAs("damaged.spv", { replacing: true });
      await holds("damaged.spv", made("times8"));
      await code.seeTab("damaged.spv");
      assert.deepEqual(read("source.spv"), made("times7"));
    },

    async "assembly that is saved as .spv becomes a binary"() {
      write("replaced.spv", made("times9"));
      for (const name of ["assembled.spv", "replaced.spv"]) {
        await open("plain.spvasm", made("plain.spvasm"));
        await saveAs(name, { replacing: name === "replaced.spv" });
        await holds(name, made("plain"));
        await code.see(`.monaco-editor[data-uri^="spirv-binary"][data-uri$="/${name}"]`);
        await code.seeTabCount(1);
        await seeProduct(42);
      }
    },

    async "unsaved edits follow a rename"() {
      await open("before.spv");
      await setFactor("8");
      await code.seeTab("before.spv", true);
      await rename("before.spv", "after.spv");
      await code.seeTab("after.spv", true);
      await (await seeProduct(48)).click();
      await code.press("Control+z");
      await code.seeMessage("Use the Explorer to undo a rename");
      await code.press("Control+s");
      await holds("after.spv", made("times8"));
      await code.seeTab("after.spv");
      assert.ok(!fs.existsSync(path.join(folder, "before.spv")));
    },

    async "a truncated binary is explained, is not saved, and shows once it is rebuilt"() {
      const truncated = made("times7").subarray(0, 30);
      await open("truncated.spv", truncated);
      await code.seeLine(/cannot\sbe\sread:.*truncated/);
      await code.press("Control+s");
      await code.seeMessage("truncated.spv was not saved");
      assert.deepEqual(read("truncated.spv"), truncated);
      await code.run("File: Revert File");
      await code.seeTab("truncated.spv");
      await rebuild("truncated.spv", made("times7"), () => seeProduct(42));
    },

    async "a closed tab leaves Problems"() {
      await open("invalid.spv");
      await code.replaceWord([20, 28], "%99");
      await code.press("Escape", "Control+s");
      await seeErrors("[1-9]");
      await code.close("invalid.spv");
      await seeErrors(0);
    },

    async "without its version comment a binary keeps its version"() {
      await open("unmarked.spv");
      await setFactor("8");
      await code.goTo(2, 1);
      await code.press("Control+Shift+k", "Control+s");
      await holds("unmarked.spv", made("times8"));
      await code.seeTab("unmarked.spv");
      await code.seeLine(/Version:\s1\.3/);
    },

    async "under a newer Vulkan a binary is checked and saved as its own version"() {
      code.configure({ "spirv-analyzer.targetEnv": "vulkan1.3" });
      await open("old.spv", made("old"));
      await code.seeTarget("vulkan1.3");
      // SPIR-V 1.4 would ask for the private variable here, and 1.0 forbids it.
      await code.goTo(8, 99);
      await code.page.keyboard.insertText(" %8");
      await code.press("Escape");
      await seeErrors(1);
      await code.press("Backspace", "Backspace", "Backspace");
      await seeErrors(0);
      await code.press("Control+s");
      await code.seeTab("old.spv");
      assert.deepEqual(read("old.spv"), made("old"));
      await code.goTo(2, 99);
      await code.press("Backspace", "4", "Escape", "Control+s");
      await eventually(() => assert.equal(read("old.spv")[5], 4));
      await code.seeTab("old.spv");
      await seeErrors(1);
      code.configure({});
    },

    async "a file that holds text is saved as text, whichever it was when it was opened"() {
      const text = "OpCapability Shader ; a comment to keep\n";
      await open("changing.spv");
      await rebuild("changing.spv", text, () => code.seeLine(/comment\sto\skeep/));
      await code.replaceWord([1, 15], "Kernel");
      await code.press("Escape", "Control+s");
      await code.seeTab("changing.spv");
      await eventually(() => assert.match(read("changing.spv").toString(), /Kernel ; a comment/));
      await open("text.spv", text);
      await rebuild("text.spv", made("times7"), () => seeProduct(42));
    },
  },
  { file: "module.spv", height: 900 },
);
