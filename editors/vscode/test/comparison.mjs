// Two binary modules side by side. Each of the files has another constant.
import fs from "node:fs";
import path from "node:path";
import { code, folder, run } from "./session.mjs";

const seeOld = (text) => code.see(".editor.original:has(.char-delete) .view-line", text);
const seeNew = (text) => code.see(".editor.modified:has(.char-insert) .view-line", text);

async function compareFiles(original, modified) {
  await code.closeAll();
  for (const [name, entry] of [
    [original, "Select for Compare"],
    [modified, "Compare with Selected"],
  ]) {
    await code.chooseFromMenu(await code.seeFile(name), entry);
  }
}

await run(
  {
    async "two binaries, as pseudo-code and as assembly"() {
      await compareFiles("second.spv", "first.spv");
      await seeOld(/=\s222/);
      await seeNew(/=\s111/);
      await (await code.see('.editor-actions [aria-label^="Compare as Assembly"]')).click();
      await seeOld(/OpConstant.*222/);
      await seeNew(/OpConstant.*111/);
      await (await code.see('.editor-actions [aria-label^="Compare as Pseudo-code"]')).click();
      await seeNew(/=\s111/);
      await code.seeTabCount(1);
    },

    async "assembly and a binary"() {
      await compareFiles("text.spvasm", "first.spv");
      await seeOld(/OpConstant.*555/);
      await seeNew(/OpConstant.*111/);
      await code.seeTabCount(1);
    },

    async "a binary and its last commit, as it is rebuilt"() {
      await code.closeAll();
      await code.press("Control+Shift+g");
      await (await code.see(".scm-view .monaco-list-row", "built.spv")).click();
      await seeOld(/=\s333/);
      await seeNew(/=\s444/);
      await code.seeTabCount(1);
      await code.insist(async () => {
        fs.copyFileSync(path.join(folder, "second.spv"), path.join(folder, "built.spv"));
        await seeNew(/=\s222/);
      });
    },
  },
  {
    height: 700,
    settings: {
      "git.enabled": true,
      "security.workspace.trust.enabled": false,
      "diffEditor.useInlineViewWhenSpaceIsLimited": false,
    },
  },
);
