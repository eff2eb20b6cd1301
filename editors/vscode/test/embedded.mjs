// Assembly inside C++, Markdown and Amber.
import assert from "node:assert/strict";
import { code, placeOf, run } from "./session.mjs";
import { eventually } from "./workbench.mjs";

const CPP = "fold_test.cpp";

async function open(file) {
  await code.pick(file, file);
  await code.see(".tab.active", file);
}

/** The class of the first piece of the editor's text that is just `word`, which gives its colour. */
async function colourOf(word) {
  const piece = await code.see(".view-line span span", new RegExp(`^\\s*${word}\\s*$`));
  return (await piece.getAttribute("class")).split(" ")[0];
}

function seeColours() {
  return eventually(async () => {
    assert.notEqual(await colourOf("OpTypeVoid"), await colourOf("%void"));
  });
}

await run(
  {
    async "the server starts once there is assembly"() {
      await code.seeLine(/Nothing\syet/);
      await code.goTo(2, 1);
      const lines = ["%void = OpTypeVoid", "%i = OpTypeInt 32 0", "%c = OpConstant %i 6"];
      await code.page.keyboard.insertText(
        ["```spvasm", ...lines, "%d = OpIMul %i %c %c", "```"].join("\n"),
      );
      await code.seeLine(/%d.*%c\W*=\s36/);
      await seeColours();
    },

    async "a script has hints and colours"() {
      await open("script.amber");
      await code.seeLine(/%sum.*%four\W*=\s7/);
      await seeColours();
    },

    async "a C++ file has hints, lenses, colours and definitions"() {
      await open(CPP);
      await code.seeLine(/%sum.*%four\W*=\s7/);
      await code.see(".codelens-decoration", /1\sblock/);
      await seeColours();
      assert.equal(await colourOf("Run"), await colourOf("Outside"));
      await code.replaceWord(placeOf('4\n)"', CPP), "5");
      await code.seeLine(/%sum.*%four\W*=\s8/);
      await code.goTo(...placeOf("%three %four", CPP));
      await code.press("F12");
      await code.seeCursor(placeOf("%three =", CPP)[0]);
    },

    async "a region has pseudo-code"() {
      await code.run("SPIR-V: Show Pseudo-code");
      await code.seeLine(/void\smain\(\)/);
      await code.close(".pseudo");
    },

    async "a mistake is a note, and the file is not ours to format"() {
      await code.replaceWord(placeOf("four\nOpReturn", CPP), "fuor");
      await code.page.locator(".squiggly-info").waitFor();
      assert.equal(await code.page.locator(".squiggly-error").count(), 0);
      await code.press("Control+Shift+i");
      await code.page.getByText(/no formatter for 'cpp' files/).first().waitFor();
      await code.press("Escape");
    },

    async "a setting turns it off"() {
      const lens = await code.see(".codelens-decoration", /1\sblock/);
      code.configure({ "spirv-analyzer.embedded.enable": false });
      await lens.waitFor({ state: "detached" });
      await open("tour.spvasm");
      await code.seeLine(/OpMemberDecorate.*:pixels/);
      assert.equal(await code.page.getByText(/Sending notification/).count(), 0);
    },
  },
  { file: "notes.md", height: 900 },
);
