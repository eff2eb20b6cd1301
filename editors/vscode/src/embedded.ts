// Assembly inside C++, Amber and Markdown, beside those languages' own servers.
import * as vscode from "vscode";
import * as lsp from "vscode-languageclient/node";
import { LANGUAGE, SECTION } from "./program";

const HOSTS = ["cpp", "amber", "markdown"];
const SETTING = "embedded.enable";

/** Only a first guess: the server finds the regions. */
const SIGN = /%\w+\s+=\s+Op[A-Z]|\bOp[A-Z]\w*\s+%\w|\bOpCapability\s+[A-Z]/;

/**
 * These are about a file as a whole, or VS Code takes them from one provider only, so that ours
 * would displace the host's. A grammar colours the assembly instead.
 */
const HOSTS_OWN = [
  "textDocument/formatting",
  "textDocument/rangeFormatting",
  "textDocument/onTypeFormatting",
  "textDocument/documentSymbol",
  "textDocument/foldingRange",
  "textDocument/selectionRange",
  "textDocument/semanticTokens",
  "textDocument/prepareCallHierarchy",
];

export function servedHosts(): string[] {
  return vscode.workspace.getConfiguration(SECTION).get(SETTING) ? HOSTS : [];
}

export function documentSelector(): lsp.DocumentSelector {
  return [LANGUAGE, ...servedHosts()].map((language) => ({ language }));
}

/** Call before a client takes the feature. */
export function leaveHostsAlone(feature: lsp.StaticFeature | lsp.DynamicFeature<unknown>): void {
  if (!("registrationType" in feature) || !HOSTS_OWN.includes(feature.registrationType.method)) {
    return;
  }
  const initialize = feature.initialize.bind(feature);
  feature.initialize = (capabilities) => {
    initialize(capabilities, [{ language: LANGUAGE }]);
  };
}

/** Whether it is assembly, or a host that seems to hold some. */
function showsAssembly(document: vscode.TextDocument, lines?: vscode.Range): boolean {
  if (document.languageId === LANGUAGE) return true;
  return servedHosts().includes(document.languageId) && SIGN.test(document.getText(lines));
}

/**
 * Starts the server once a document shows assembly, and again when the setting changes. Tells the
 * menus whether the active document is such a one.
 */
export function startWhenNeeded(restart: () => Promise<void>): vscode.Disposable {
  let found = new WeakSet<vscode.TextDocument>();
  let isStarted = false;

  function tellMenus(): void {
    const active = vscode.window.activeTextEditor?.document;
    const shows = active !== undefined && found.has(active);
    void vscode.commands.executeCommand("setContext", `${SECTION}.showsAssembly`, shows);
  }

  function look(document: vscode.TextDocument, lines?: vscode.Range): void {
    if (found.has(document) || !showsAssembly(document, lines)) return;
    found.add(document);
    tellMenus();
    if (!isStarted) void restart();
    isStarted = true;
  }

  function lookAtAll(): void {
    found = new WeakSet();
    for (const document of vscode.workspace.textDocuments) look(document);
    tellMenus();
  }

  lookAtAll();
  return vscode.Disposable.from(
    vscode.window.onDidChangeActiveTextEditor(tellMenus),
    vscode.workspace.onDidOpenTextDocument((document) => {
      look(document);
    }),
    vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
      for (const { range, text } of contentChanges) {
        const line = range.start.line;
        look(document, new vscode.Range(line, 0, line + text.split("\n").length, 0));
      }
    }),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (!change.affectsConfiguration(`${SECTION}.${SETTING}`)) return;
      if (isStarted) void restart();
      lookAtAll();
    }),
  );
}
