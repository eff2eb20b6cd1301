// The graph beside the text.
import assert from "node:assert/strict";
import { code, placeOf, run } from "./session.mjs";

await run({
  async "the graph jumps and follows edits"() {
    await code.run("SPIR-V: Show Control Flow");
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
    await code.close("Control Flow");
  },

  async "a graph that would take minutes is refused"() {
    await code.pick("tangle.spvasm", "tangle.spvasm");
    await code.see(".tab.active", "tangle.spvasm");
    await code.run("SPIR-V: Show Control Flow");
    await code.webview.getByText("too large to draw (301 nodes").waitFor();
    await code.close("Control Flow");
  },
});
