// Binary modules, edited as assembly.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { code, folder, run } from "./session.mjs";
import { eventually } from "./workbench.mjs";

const module = path.join(folder, "module.spv");

await run({
  async "a broken binary is explained"() {
    await code.pick("broken.spv", "broken.spv");
    await code.webview.getByText("cannot be opened: the binary module is truncated").waitFor();
  },

  async "a binary opens as assembly, and is left alone by a failed save"() {
    const original = fs.readFileSync(module);
    await code.pick("module.spv", "module.spv");
    await code.seeLine(/OpIMul.*=\s42/);
    await code.seeTarget("spv1.3");
    await code.replaceWord([17, 34], "seven");
    await code.press("Escape", "Control+s");
    await code.seeMessage(/Failed to save.*line \d+: 'seven' is not an integer/);
    assert.deepEqual(fs.readFileSync(module), original);
  },

  async "a binary is saved, and read again when it changes"() {
    const original = fs.readFileSync(module);
    await code.replaceWord([17, 34], "8");
    await code.seeLine(/OpIMul.*=\s48/);
    await code.press("Control+s");
    await eventually(() => assert.notDeepEqual(fs.readFileSync(module), original));
    await code.see(".tab.active:not(.dirty)", "module.spv");
    fs.copyFileSync(module, path.join(folder, "saved.spv"));
    fs.writeFileSync(module, original);
    await code.seeLine(/OpIMul.*=\s42/);
  },

  async "a binary that text has replaced is saved as text"() {
    const original = fs.readFileSync(module);
    const text = "OpCapability Shader ; a comment to keep\n";
    fs.writeFileSync(module, text);
    await code.seeLine(/comment\sto\skeep/);
    await code.replaceWord([1, 15], "Kernel");
    await code.press("Escape", "Control+s");
    await eventually(() => assert.notEqual(fs.readFileSync(module, "utf8"), text));
    await code.see(".tab.active:not(.dirty)", "module.spv");
    assert.equal(fs.readFileSync(module, "utf8"), text.replace("Shader", "Kernel"));
    fs.writeFileSync(module, original);
    await code.seeLine(/OpIMul.*=\s42/);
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
});
