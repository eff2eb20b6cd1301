import * as vscode from "vscode";
import { LANGUAGE, SECTION } from "./program";
import { Server } from "./server";

const ORIGINS = {
  option: "from the settings",
  script: "from the RUN line",
  header: "from the module's header",
  inferred: "inferred from the module",
};

interface Target {
  name: string;
  origin: keyof typeof ORIGINS;
}

/** Shows the active module's target in the status bar, or that the server is down. */
export function registerStatus(server: Server): vscode.Disposable {
  const item = vscode.window.createStatusBarItem("target", vscode.StatusBarAlignment.Right, 100);
  item.name = "SPIR-V Target";

  async function update(): Promise<void> {
    const document = vscode.window.activeTextEditor?.document;
    const isOurs = document?.languageId === LANGUAGE;
    const target = isOurs ? await server.ask<Target>("spirv/target", document) : null;
    if (document !== vscode.window.activeTextEditor?.document) return;
    if (target) {
      item.text = `$(target) ${target.name}`;
      item.tooltip = `The SPIR-V target, ${ORIGINS[target.origin]}. Click to choose another.`;
      item.command = {
        title: "Choose the target",
        command: "workbench.action.openSettings",
        arguments: [`${SECTION}.targetEnv`],
      };
      item.show();
    } else if (isOurs && server.hasFailed) {
      item.text = "$(error) SPIR-V";
      item.tooltip = "The server is not running. Click to start it.";
      item.command = "spirv-analyzer.restart";
      item.show();
    } else {
      item.hide();
    }
  }

  // The server publishes diagnostics after whatever can change the target.
  return vscode.Disposable.from(
    item,
    server.onDidChangeState(update),
    vscode.window.onDidChangeActiveTextEditor(update),
    vscode.languages.onDidChangeDiagnostics(update),
  );
}
