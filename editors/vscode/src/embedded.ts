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
export function showsAssembly(document: vscode.TextDocument, lines?: vscode.Range): boolean {
  if (document.languageId === LANGUAGE) return true;
  return servedHosts().includes(document.languageId) && SIGN.test(document.getText(lines));
}

/** Starts the server once a document shows assembly, and again when the setting changes. */
export function startWhenNeeded(restart: () => Promise<void>): vscode.Disposable {
  let isNeeded = false;
  function look(document: vscode.TextDocument, lines?: vscode.Range): void {
    if (isNeeded || !showsAssembly(document, lines)) return;
    isNeeded = true;
    void restart();
  }
  function lookAtAll(): void {
    for (const document of vscode.workspace.textDocuments) look(document);
  }

  lookAtAll();
  return vscode.Disposable.from(
    vscode.workspace.onDidOpenTextDocument((document) => {
      look(document);
    }),
    vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
      for (const { range, text } of isNeeded ? [] : contentChanges) {
        const line = range.start.line;
        look(document, new vscode.Range(line, 0, line + text.split("\n").length, 0));
      }
    }),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (!change.affectsConfiguration(`${SECTION}.${SETTING}`)) return;
      if (isNeeded) void restart();
      else lookAtAll();
    }),
  );
}
