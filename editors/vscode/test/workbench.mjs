// A real VS Code: code-server on the loopback address, seen through a headless Chromium.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import process from "node:process";
import readline from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { URLSearchParams } from "node:url";
import { chromium } from "playwright-core";

/** Only ends a hang. */
const PATIENCE = 1000 * (process.env.SPIRV_ANALYZER_PATIENCE ?? 120);

const QUIET = {
  "workbench.startupEditor": "none",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "chat.disableAIFeatures": true,
  "extensions.autoCheckUpdates": false,
  "extensions.autoUpdate": false,
  "extensions.ignoreRecommendations": true,
  "security.workspace.trust.startupPrompt": "never",
  "security.workspace.trust.banner": "never",
  "files.autoSave": "off",
  "git.enabled": false,
};

function writeJson(file, value) {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, JSON.stringify(value));
}

/** Repeats `attempt` until it no longer throws. */
export async function eventually(attempt) {
  for (const deadline = Date.now() + PATIENCE; ; await sleep(100)) {
    try {
      return await attempt();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

export class Workbench {
  /** `prefix` is where conda installed code-server, and `home` a scratch folder. */
  constructor(prefix, home, extensions) {
    const user = path.join(home, "user");
    this.node = path.join(prefix, "bin", "node");
    this.command = [
      path.join(prefix, "share", "code-server", "out", "node", "entry.js"),
      `--user-data-dir=${user}`,
      `--extensions-dir=${extensions}`,
    ];
    this.options = { env: { ...process.env, HOME: home, EXTENSIONS_GALLERY: "{}" } };
    this.machineSettings = path.join(user, "Machine", "settings.json");
    this.userSettings = path.join(user, "User", "settings.json");
    this.configure({});
  }

  /** Replaces the settings of the server's machine, which VS Code watches. */
  configure(settings) {
    writeJson(this.machineSettings, settings);
  }

  /** Opens a file in its folder, which is not trusted. */
  async start(browser, file, pageOptions, settings = {}) {
    writeJson(this.userSettings, { ...QUIET, ...settings });
    const flags = ["--bind-addr=127.0.0.1:0", "--auth=none", "--disable-proxy"];
    flags.push("--disable-telemetry", "--disable-update-check");
    const options = { ...this.options, detached: true, stdio: ["ignore", "pipe", "inherit"] };
    this.server = spawn(this.node, [...this.command, ...flags], options);
    let address;
    for await (const line of readline.createInterface(this.server.stdout)) {
      address = /listening on http:\/\/(127\.0\.0\.1:\d+)/.exec(line)?.[1];
      if (address) break;
    }
    if (!address) throw new Error("code-server did not start");
    this.server.stdout.resume();

    this.browser = await chromium.launch({
      executablePath: browser,
      args: ["--disable-gpu", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
    });
    this.page = await this.browser.newPage(pageOptions);
    this.page.setDefaultTimeout(PATIENCE);
    const payload = JSON.stringify([["openFile", `vscode-remote://${address}${file}`]]);
    const query = new URLSearchParams({ folder: path.dirname(file), payload });
    await this.page.goto(`http://${address}/?${query.toString().replaceAll("+", "%20")}`);
  }

  async stop() {
    if (this.server) process.kill(-this.server.pid, "SIGKILL");
    await this.browser?.close();
  }

  /** Waits until an element shows the text, and returns it. Runs of spaces count as one. */
  async see(selector, text) {
    const element = this.page
      .locator(selector, { hasText: text })
      .filter({ visible: true })
      .first();
    await element.waitFor();
    return element;
  }

  /**
   * Repeats steps that VS Code may drop, as it does a click on a lens that is being refreshed.
   * Each wait in them is short.
   */
  async insist(steps) {
    this.page.setDefaultTimeout(5000);
    await eventually(steps);
    this.page.setDefaultTimeout(PATIENCE);
  }

  async press(...keys) {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  /** Types into Quick Open, and returns the entry that shows `entry`. */
  async offer(typed, entry) {
    const input = this.page.locator(".quick-input-box input");
    if (!(await input.isVisible())) await this.press("Control+p");
    await input.fill(typed);
    return this.see(".quick-input-list .monaco-list-row", entry);
  }

  pick(typed, entry) {
    return this.insist(async () => (await this.offer(typed, entry)).click());
  }

  run(command) {
    return this.pick(`>${command}`, command);
  }

  async close(title) {
    const tab = await this.see(".tab:not(.dirty)", title);
    await tab.click({ button: "middle" });
    await tab.waitFor({ state: "detached" });
  }

  closeAll() {
    return eventually(async () => {
      await this.run("View: Close All Editors");
      await this.page.locator(".tab").first().waitFor({ state: "detached", timeout: 5000 });
    });
  }

  /** Its row in the Explorer, which must be in view. */
  seeFile(name) {
    return this.see(`.explorer-folders-view .monaco-list-row[aria-label="${name}"]`);
  }

  /** Waits until the active tab has exactly this name, and is saved unless `isDirty`. */
  seeTab(name, isDirty = false) {
    const tab = `.editor-group-container.active .tab.active${isDirty ? ".dirty" : ":not(.dirty)"}`;
    return this.see(`${tab} .label-name:text-is("${name}")`);
  }

  seeTabCount(count) {
    return eventually(async () => assert.equal(await this.page.locator(".tab").count(), count));
  }

  /** A menu ignores a click just after it opens, and closes when an editor takes the focus. */
  async chooseFromMenu(element, entry) {
    const menu = this.page.locator(".context-view .action-item").first();
    await this.insist(async () => {
      if (!(await menu.isVisible())) await element.click({ button: "right" });
      await (await this.see(".context-view .action-item", entry)).hover();
      await this.see(".context-view .action-item.focused", entry);
    });
    await this.press("Enter");
    await menu.waitFor({ state: "hidden" });
  }

  async goTo(line, column) {
    await this.pick(`:${line}:${column}`, `line ${line}`);
    await this.seeCursor(line);
  }

  seeCursor(line) {
    return this.see('[id="status.editor.selection"]', `Ln ${line},`);
  }

  seeLine(text) {
    return this.see(".view-line", text);
  }

  seeMessage(text) {
    return this.see(".notification-toast", text);
  }

  seeTarget(text) {
    return this.see('[id="spirv-analyzer.spirv-analyzer.target"]', text);
  }

  async replaceWord([line, column], text) {
    await this.goTo(line, column);
    await this.press("Control+d");
    await this.page.keyboard.insertText(text);
  }

  /** The page of the only webview that is open. */
  get webview() {
    return this.page.frameLocator("iframe.webview.ready").frameLocator("#active-frame");
  }
}
