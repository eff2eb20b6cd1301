// The graph beside the text.
import assert from "node:assert/strict";
import { code, placeOf, run } from "./session.mjs";

await run({
  async "a double click opens one graph, which jumps and follows edits"() {
    await (await code.see('.editor-actions [aria-label^="Show Control Flow"]')).dblclick();
    const node = (id) => code.webview.locator(`.node[data-id="${id}"]`);
    await node("%body").click();
    await code.seeCursor(placeOf("%body =")[0]);
    await code.webview.locator('.current[data-id="%body"]').waitFor();
    assert.equal(await code.webview.locator(".edge").count(), 6);
    await code.replaceWord(placeOf("%entry ="), "%first");
    await node("%first").waitFor();
    await code.webview.locator("select").selectOption("dom");
    await code.webview.locator(".dominates").first().waitFor({ state: "attached" });
    assert.equal(await code.webview.locator(".edge").count(), 3);
    await code.run("File: Save All Files");
    assert.equal(await code.page.locator(".tab", { hasText: "Control Flow" }).count(), 1);
    await code.close("Control Flow");
  },

  async "a switch has its values, a long name leaves Fit in sight"() {
    await code.pick("switch.spvasm", "switch.spvasm");
    await code.seeTab("switch.spvasm");
    await code.run("SPIR-V: Show Control Flow");
    await code.webview.getByText("case 1, 2", { exact: true }).waitFor();
    await code.webview.getByText("default, case 3", { exact: true }).waitFor();
    const page = await code.webview.locator("html").boundingBox();
    const fit = await code.webview.locator("label").boundingBox();
    assert.ok(fit.x + fit.width <= page.x + page.width);
  },

  async "a divergent block keeps its colour under the cursor"() {
    await code.pick("divergent.spvasm", "divergent.spvasm");
    await code.seeTab("divergent.spvasm");
    const fill = async (selector) =>
      code.webview
        .locator(`${selector} rect`)
        .evaluate((rect) => globalThis.getComputedStyle(rect).fill);
    const divergent = await fill(".divergent:not(.current)");
    assert.notEqual(divergent, await fill('[data-id="%done"]'));
    await code.goTo(...placeOf("%some =", "divergent.spvasm"));
    assert.equal(await fill(".divergent.current"), divergent);
    await code.close("divergent.spvasm");
  },

  async "the graph turns to the next module, and closes with the last"() {
    await code.close("switch.spvasm");
    await code.webview.locator("h1", { hasText: "%main" }).waitFor();
    await code.close("tour.spvasm");
    await code.seeTabCount(0);
  },

  async "a graph that would take minutes is refused"() {
    await code.pick("tangle.spvasm", "tangle.spvasm");
    await code.see(".tab.active", "tangle.spvasm");
    await code.run("SPIR-V: Show Control Flow");
    await code.webview.getByText("too large to draw (301 nodes").waitFor();
    await code.close("Control Flow");
  },
});
