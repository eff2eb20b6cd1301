// One session in VS Code with the packaged extension. Each FEATURE.mjs beside this file is one, and
// tests/editors/test_vscode_FEATURE.py prepares its folder.
// Usage: node FEATURE.mjs CODE_SERVER CHROMIUM OUT HOME FOLDER
import console from "node:console";
import fs from "node:fs";
import path from "node:path";
import process from "node:process";
import { Workbench } from "./workbench.mjs";

const [script, prefix, browser, out, home] = process.argv.slice(1);
export const folder = process.argv[6];
export const code = new Workbench(prefix, home, path.join(out, "extensions"));

/** The line and column of the first `text` in a file of the folder. */
export function placeOf(text, file = "tour.spvasm") {
  const before = fs.readFileSync(path.join(folder, file), "utf8").split(text)[0].split("\n");
  return [before.length, before.at(-1).length + 1];
}

/**
 * Opens `file` and runs the steps in order. SPIRV_ANALYZER_STEPS picks some by their names, and
 * leaves a picture of the screen after each in OUT/FEATURE, as a failure does.
 */
export async function run(steps, { file = "tour.spvasm", settings = {}, ...size } = {}) {
  const wanted = new RegExp(process.env.SPIRV_ANALYZER_STEPS ?? "");
  const pictures = path.join(out, path.basename(script, ".mjs"));
  const takePicture = (name) =>
    code.page.screenshot({ path: path.join(pictures, `${name.replace(/\W+/g, "-")}.png`) });
  try {
    const viewport = { width: 1400, height: 1600, ...size };
    await code.start(browser, path.join(folder, file), { viewport }, settings);
    for (const [name, step] of Object.entries(steps)) {
      if (!wanted.test(name)) continue;
      console.log(`${name} (at ${Math.round(process.uptime())} s)`);
      await step();
      if (process.env.SPIRV_ANALYZER_STEPS) await takePicture(name);
    }
  } catch (error) {
    if (code.page) await takePicture("failure");
    console.log(await code.page?.locator("body").innerText());
    throw error;
  } finally {
    await code.stop();
  }
}
