// Hints, hover, lenses, completion, actions and settings.
import assert from "node:assert/strict";
import { code, placeOf, run } from "./session.mjs";
import { eventually } from "./workbench.mjs";

/** VS Code may drop the list that it was fetching when keys come faster than a person types. */
const seeSuggestion = (label) =>
  code.insist(async () => {
    await code.press("Control+Space");
    await code.see(".suggest-widget .monaco-list-row.focused", label);
  });

await run({
  async "a hint follows an edit"() {
    await code.seeLine(/%area.*%size\W*= ?\s?16/);
    await code.seeTarget("spv1.6");
    await code.replaceWord(placeOf("4\n    %float_0"), "5");
    await code.seeLine(/%area.*%size\W*= ?\s?25/);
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
    await code.replaceWord(placeOf("%area %uint_2"), "%aera");
    await code.page.locator(".squiggly-error").waitFor();
    await code.insist(async () => {
      await code.press("Escape", "F8");
      await code.see(".marker-widget", "%aera is not defined");
      await code.press("Escape", "Control+.");
      await code.see(".action-widget .monaco-list-row.focused", "Change to %area");
    });
    await code.press("Enter");
    await code.seeLine(/%width.*%area\s%uint_2\W*=\s100/);
  },

  async "Enter ends a line, and Tab takes a completion"() {
    await code.goTo(...placeOf("OpReturn"));
    await code.press("Control+Shift+Enter");
    await code.page.keyboard.type("OpBranch %hea");
    await seeSuggestion("%header");
    await code.press("Enter");
    await code.page.keyboard.type("OpBranch %bo");
    await seeSuggestion("%body");
    await code.press("Tab");
    await code.seeLine(/^\s*OpBranch\s%hea\s*$/);
    await code.seeLine(/^\s*OpBranch\s%body\s*$/);
    await code.run("File: Revert File");
    await code.seeTab("tour.spvasm");
  },

  async "an action on the whole file is a command, and says when it has nothing to do"() {
    await code.goTo(...placeOf("OpReturn"));
    await code.insist(async () => {
      await code.press("Escape", "Control+.");
      await code.see(".action-widget .monaco-list-row", "Fold all constants");
    });
    await code.press("Escape");
    await code.run("SPIR-V: Fold All Constants");
    await code.seeTab("tour.spvasm", true);
    await code.page.locator(".view-line", { hasText: "%area =" }).waitFor({ state: "detached" });
    await code.insist(async () => {
      await code.run("SPIR-V: Fold All Constants");
      await code.see(".monaco-editor-overlaymessage", "There is nothing to fold.");
    });
    await code.run("File: Revert File");
  },

  async "a long document has semantic colours where it is in view"() {
    await code.pick("long.spvasm", "long.spvasm");
    await code.seeTab("long.spvasm");
    await code.goTo(...placeOf("%size =", "long.spvasm"));
    // The grammar gives all ids one colour.
    const line = await code.seeLine(/%area\s=\sOpIMul/);
    const colourOf = (id) => line.getByText(id).first().getAttribute("class");
    await eventually(async () => assert.notEqual(await colourOf("%uint"), await colourOf("%size")));
    await code.close("long.spvasm");
  },

  async "settings apply at once"() {
    code.configure({
      "spirv-analyzer.hints.operandNames": true,
      "spirv-analyzer.targetEnv": "vulkan1.2",
    });
    await code.seeLine(/Pointer:\W*%size_var/);
    await code.seeTarget("vulkan1.2");
  },

  async "a missing program is named, and the server comes back"() {
    code.configure({ "spirv-analyzer.server.path": "/nonexistent/analyzer" });
    await code.seeMessage("cannot start: /nonexistent/analyzer does not exist");
    await code.seeTarget("SPIR-V");
    code.configure({});
    await code.seeTarget("spv1.6");
    await code.run("SPIR-V: Restart Server");
    await code.run("SPIR-V: Show Log");
    await code.seeLine(/SPIR-V\sgrammar/);
    await code.run("View: Toggle Panel Visibility");
  },
});
