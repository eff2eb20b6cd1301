// Commands that pick lines out of a module: a slice, the debug instructions, or one instruction.
import * as vscode from "vscode";
import type * as lsp from "vscode-languageclient";
import type { Server } from "./server";
import { toPosition, toRange } from "./workbench";

const HAS_SLICE = "spirv-analyzer.hasSlice";

/** Null if there is no answer, or the text has changed since. A refusal is shown. */
async function askHere<T>(server: Server, editor: vscode.TextEditor, method: string, more = {}) {
  const { document, selection } = editor;
  const [position, version] = [toPosition(selection.active), document.version];
  const found = await server.ask<T>(method, document, { position, ...more }, true);
  return document.version === version ? found : null;
}

async function goToInstruction(server: Server, editor: vscode.TextEditor): Promise<void> {
  const prompt = "An instruction's index, such as 42, or a byte offset, such as 0x1f4";
  const at = (await vscode.window.showInputBox({ prompt }))?.trim();
  const found = at && (await askHere<lsp.Range>(server, editor, "spirv/instruction", { at }));
  if (!found) return;
  const range = toRange(found);
  editor.selection = new vscode.Selection(range.start, range.end);
  editor.revealRange(range, vscode.TextEditorRevealType.InCenterIfOutsideViewport);
}

/** A fold keeps its first line, so each run folds into the line above it. */
async function foldDebug(server: Server, editor: vscode.TextEditor): Promise<void> {
  const runs = await askHere<lsp.Range[]>(server, editor, "spirv/debugRuns");
  if (!runs?.length || editor !== vscode.window.activeTextEditor) return;
  const folds = runs.map(toRange).map(({ start, end }) => {
    return new vscode.Selection(new vscode.Position(Math.max(start.line - 1, 0), 0), end);
  });
  // A cursor within a fold would open it again.
  const cursor = editor.selection.active;
  const outside = folds.find((fold) => fold.contains(cursor))?.start ?? cursor;
  editor.selections = folds;
  await vscode.commands.executeCommand("editor.createFoldingRangeFromSelection");
  editor.selection = new vscode.Selection(outside, outside);
}

export function registerMarks(server: Server): vscode.Disposable {
  const slice = vscode.window.createTextEditorDecorationType({
    isWholeLine: true,
    backgroundColor: new vscode.ThemeColor("editor.findMatchHighlightBackground"),
    overviewRulerColor: new vscode.ThemeColor("editorOverviewRuler.findMatchForeground"),
  });
  let marked: vscode.TextEditor | undefined;
  const mark = (editor?: vscode.TextEditor, ranges: lsp.Range[] = []) => {
    marked?.setDecorations(slice, []);
    marked = ranges.length ? editor : undefined;
    marked?.setDecorations(slice, ranges.map(toRange));
    void vscode.commands.executeCommand("setContext", HAS_SLICE, marked !== undefined);
  };
  const showSlice = async (editor: vscode.TextEditor, direction: string) => {
    const ranges = await askHere<lsp.Range[]>(server, editor, "spirv/slice", { direction });
    mark(editor, ranges ?? []);
  };
  const command = (name: string, run: (editor: vscode.TextEditor) => unknown) =>
    vscode.commands.registerCommand(`spirv-analyzer.${name}`, () => {
      const editor = vscode.window.activeTextEditor;
      return editor && run(editor);
    });
  return vscode.Disposable.from(
    slice,
    command("sliceBackward", (editor) => showSlice(editor, "backward")),
    command("sliceForward", (editor) => showSlice(editor, "forward")),
    command("clearSlice", () => {
      mark();
    }),
    command("goToInstruction", (editor) => goToInstruction(server, editor)),
    command("foldDebug", (editor) => foldDebug(server, editor)),
    vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
      if (document === marked?.document && contentChanges.length) mark();
    }),
  );
}
