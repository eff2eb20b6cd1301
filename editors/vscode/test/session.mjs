// One session in VS Code with the packaged extension. tests/editors/test_vscode.py prepares the
// folder, and judges the files that are left in it.
// Usage: node session.mjs CODE_SERVER CHROMIUM VSIX HOME FOLDER
import assert from "node:assert/strict";
import console from "node:console";
import fs from "node:fs";
import path from "node:path";
import process from "node:process";
import { eventually, Workbench } from "./workbench.mjs";

const [prefix, browser, vsix, home, folder] = process.argv.slice(2);
const tour = path.join(folder, "tour.spvasm");
const module = path.join(folder, "module.spv");
const code = new Workbench(prefix, home);

const seeLine = (text) => code.see(".view-line", text);
const seeMessage = (text) => code.see(".notification-toast", text);
const seeTarget = (text) => code.see('[id="spirv-analyzer.spirv-analyzer.target"]', text);

/** The line and column of the first `text` in the tour. */
function placeOf(text) {
  const before = fs.readFileSync(tour, "utf8").split(text)[0].split("\n");
  return [before.length, before.at(-1).length + 1];
}

async function replaceWord(place, text) {
  await code.goTo(...place);
  await code.press("Control+d");
  await code.page.keyboard.insertText(text);
}

const steps = {
  async "a hint follows an edit"() {
    await seeLine(/%area.*%size\W*= ?\s?16/);
    await seeTarget("spv1.6");
    await replaceWord(placeOf("4\n    %float_0"), "5");
    await seeLine(/%area.*%size\W*= ?\s?25/);
  },

  async "hover and definition"() {
    await code.goTo(...placeOf("%area %uint_2"));
    await code.insist(async () => {
      await code.press("Control+k", "Control+i");
      await code.see(".monaco-hover", "%area: uint = 25");
    });
    await code.press("Escape", "F12");
    await code.seeCursor(placeOf("%area =")[0]);
  },

  async "a lens jumps"() {
    await code.insist(async () => {
      await (await code.see(".codelens-decoration a", /runs\s20\stimes/)).click();
      await code.seeCursor(placeOf("OpBranchConditional")[0]);
    });
  },

  async "an error has a quick fix"() {
    await replaceWord(placeOf("%area %uint_2"), "%aera");
    await code.page.locator(".squiggly-error").waitFor();
    await code.insist(async () => {
      await code.press("Escape", "F8");
      await code.see(".marker-widget", "%aera is not defined");
      await code.press("Escape", "Control+.");
      await code.see(".action-widget .monaco-list-row.focused", "Change to %area");
    });
    await code.press("Enter");
    await seeLine(/%width.*%area\s%uint_2\W*=\s100/);
  },

  async "the graph jumps and follows edits"() {
    await code.run("SPIR-V: Show Control Flow");
    const node = (id) => code.webview.locator(`.node[data-id="${id}"]`);
    await node("%body").click();
    await code.seeCursor(placeOf("%body =")[0]);
    await code.webview.locator('.current[data-id="%body"]').waitFor();
    assert.equal(await code.webview.locator(".edge").count(), 6);
    await replaceWord(placeOf("%entry ="), "%first");
    await node("%first").waitFor();
    await code.webview.locator("select").selectOption("dom");
    await code.webview.locator(".dominates").first().waitFor({ state: "attached" });
    assert.equal(await code.webview.locator(".edge").count(), 3);
    await code.close("Control Flow");
  },

  async "settings apply at once"() {
    code.configure({
      "spirv-analyzer.hints.operandNames": true,
      "spirv-analyzer.targetEnv": "vulkan1.2",
    });
    await seeLine(/Pointer:\W*%size_var/);
    await seeTarget("vulkan1.2");
  },

  async "a missing program is named, and the server comes back"() {
    code.configure({ "spirv-analyzer.server.path": "/nonexistent/analyzer" });
    await seeMessage("cannot start: /nonexistent/analyzer does not exist");
    await seeTarget("SPIR-V");
    code.configure({});
    await seeTarget("spv1.6");
    await code.run("SPIR-V: Restart Server");
    await code.run("SPIR-V: Show Log");
    await seeLine(/SPIR-V\sgrammar/);
    await code.run("View: Toggle Panel Visibility");
  },

  async "a graph that would take minutes is refused"() {
    await code.pick("tangle.spvasm", "tangle.spvasm");
    await code.see(".tab.active", "tangle.spvasm");
    await code.run("SPIR-V: Show Control Flow");
    await code.webview.getByText("too large to draw (301 nodes").waitFor();
    await code.close("Control Flow");
  },

  async "a broken binary is explained"() {
    await code.pick("broken.spv", "broken.spv");
    await code.webview.getByText("cannot be opened: the binary module is truncated").waitFor();
  },

  async "a binary opens as assembly, and is left alone by a failed save"() {
    const original = fs.readFileSync(module);
    await code.pick("module.spv", "module.spv");
    await seeLine(/OpIMul.*=\s42/);
    await seeTarget("spv1.3");
    await replaceWord([17, 34], "seven");
    await code.press("Escape", "Control+s");
    await seeMessage(/Failed to save.*line \d+: 'seven' is not an integer/);
    assert.deepEqual(fs.readFileSync(module), original);
  },

  async "a binary is saved, and read again when it changes"() {
    const original = fs.readFileSync(module);
    await replaceWord([17, 34], "8");
    await seeLine(/OpIMul.*=\s48/);
    await code.press("Control+s");
    await eventually(() => assert.notDeepEqual(fs.readFileSync(module), original));
    await code.see(".tab.active:not(.dirty)", "module.spv");
    fs.copyFileSync(module, path.join(folder, "saved.spv"));
    fs.writeFileSync(module, original);
    await seeLine(/OpIMul.*=\s42/);
  },

  async "a binary that text has replaced is saved as text"() {
    const original = fs.readFileSync(module);
    const text = "OpCapability Shader ; a comment to keep\n";
    fs.writeFileSync(module, text);
    await seeLine(/comment\sto\skeep/);
    await replaceWord([1, 15], "Kernel");
    await code.press("Escape", "Control+s");
    await eventually(() => assert.notEqual(fs.readFileSync(module, "utf8"), text));
    await code.see(".tab.active:not(.dirty)", "module.spv");
    assert.equal(fs.readFileSync(module, "utf8"), text.replace("Shader", "Kernel"));
    fs.writeFileSync(module, original);
    await seeLine(/OpIMul.*=\s42/);
  },

  async "a binary is saved as text"() {
    await code.run("File: Save As...");
    await code.see(".quick-input-title", "Save As");
    const input = code.page.locator(".quick-input-box input");
    await eventually(async () => assert.match(await input.inputValue(), /module\.spv/));
    await input.fill(path.join(folder, "copy.spvasm"));
    await code.press("Enter");
    await code.see(".tab.active:not(.dirty)", "copy.spvasm");
    await eventually(() => assert.match(fs.readFileSync(`${folder}/copy.spvasm`, "utf8"), /End/));
  },
};

try {
  code.install(vsix);
  await code.start(browser, tour, { viewport: { width: 1400, height: 1600 } });
  for (const [name, step] of Object.entries(steps)) {
    console.log(`${name} (at ${Math.round(process.uptime())} s)`);
    await step();
  }
} catch (error) {
  console.log(await code.page?.locator("body").innerText());
  throw error;
} finally {
  await code.stop();
}
