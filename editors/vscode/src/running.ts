// Live runs. The server runs, and gives the values as hints; this passes on what a person asks for
// and what they type into an inputs file, and dims the lines that did not run.
import * as fs from "node:fs/promises";
import * as vscode from "vscode";
import type * as lsp from "vscode-languageclient";
import type { RunChange, Server } from "./server";
import { toPosition, toRange } from "./workbench";

const INPUTS_ENDING = ".inputs.json";

/** The argument of a lens's command. */
interface Target {
  textDocument: lsp.TextDocumentIdentifier;
  position: lsp.Position;
  invocation?: number;
}

interface InputsFile {
  path: string;
  template: string;
}

export function openDocument(uri: string): vscode.TextDocument | undefined {
  return vscode.workspace.textDocuments.find((document) => document.uri.toString() === uri);
}

/** Registers a command for a lens, or else for the cursor. */
export function registerTargeted(
  name: string,
  run: (document: vscode.TextDocument, target: Target) => unknown,
): vscode.Disposable {
  return vscode.commands.registerCommand(`spirv-analyzer.${name}`, (given?: Partial<Target>) => {
    const editor = vscode.window.activeTextEditor;
    const document = given?.textDocument ? openDocument(given.textDocument.uri) : editor?.document;
    const position = given?.position ?? editor?.selection.active;
    if (!document || !position) return undefined;
    return run(document, {
      textDocument: { uri: document.uri.toString() },
      position: toPosition(position),
      invocation: given?.invocation,
    });
  });
}

async function chooseInvocation(server: Server, document: vscode.TextDocument, target: Target) {
  const typed = await vscode.window.showInputBox({
    prompt: "The invocation to show, counted from 0 over all workgroups",
    validateInput: (text) => (/^\s*\d+\s*$/.test(text) ? undefined : "Give a number."),
  });
  if (typed) await server.ask("spirv/run", document, { ...target, invocation: +typed }, true);
}

async function editInputs(server: Server, document: vscode.TextDocument, target: Target) {
  const inputs = await server.ask<InputsFile>("spirv/runInputs", document, target, true);
  if (!inputs) return;
  await fs.writeFile(inputs.path, inputs.template, { flag: "wx" }).catch((error: unknown) => {
    if ((error as NodeJS.ErrnoException).code !== "EEXIST") throw error;
  });
  const viewColumn = vscode.ViewColumn.Beside;
  await vscode.window.showTextDocument(vscode.Uri.file(inputs.path), { viewColumn });
}

function followInputs(server: Server): vscode.Disposable {
  const tell = (document: vscode.TextDocument) => {
    if (document.uri.scheme !== "file" || !document.uri.path.endsWith(INPUTS_ENDING)) return;
    const text = document.isDirty && !document.isClosed ? document.getText() : undefined;
    server.notify("spirv/didChangeInputs", { uri: document.uri.toString(), text });
  };
  return vscode.Disposable.from(
    vscode.workspace.onDidChangeTextDocument(({ document }) => {
      tell(document);
    }),
    vscode.workspace.onDidSaveTextDocument(tell),
    vscode.workspace.onDidCloseTextDocument(tell),
    server.onDidChangeState(() => {
      vscode.workspace.textDocuments.forEach(tell);
    }),
  );
}

function dimSkipped(server: Server): vscode.Disposable {
  const dim = vscode.window.createTextEditorDecorationType({ opacity: "0.4" });
  const runs = new Map<string, RunChange>();
  const show = () => {
    for (const editor of vscode.window.visibleTextEditors) {
      const run = runs.get(editor.document.uri.toString());
      // After an edit VS Code moves the old ranges along, until the next run is in.
      if (run && run.version !== editor.document.version) continue;
      editor.setDecorations(dim, run?.skipped.map(toRange) ?? []);
    }
  };
  return vscode.Disposable.from(
    dim,
    vscode.window.onDidChangeVisibleTextEditors(show),
    server.onDidChangeRun((change) => {
      if (change.state === "off") runs.delete(change.uri);
      else runs.set(change.uri, change);
      show();
    }),
    server.onDidChangeState(() => {
      runs.clear();
      show();
    }),
  );
}

export function registerRunning(server: Server): vscode.Disposable {
  return vscode.Disposable.from(
    registerTargeted("run", (document, target) => server.ask("spirv/run", document, target, true)),
    registerTargeted("stopRun", (document) => server.ask("spirv/stopRun", document)),
    registerTargeted("chooseInvocation", (...where) => chooseInvocation(server, ...where)),
    registerTargeted("editInputs", (...where) => editInputs(server, ...where)),
    followInputs(server),
    dimSkipped(server),
  );
}
