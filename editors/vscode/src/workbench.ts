// What several features need of VS Code's window and its types.
import * as vscode from "vscode";
import type * as lsp from "vscode-languageclient";

export function allTabs(): vscode.Tab[] {
  return vscode.window.tabGroups.all.flatMap(({ tabs }) => tabs);
}

/** The documents of the tabs that show one text. */
export function urisInTabs(): vscode.Uri[] {
  return allTabs().flatMap(({ input }) => (input instanceof vscode.TabInputText ? input.uri : []));
}

export function toRange({ start, end }: lsp.Range): vscode.Range {
  return new vscode.Range(start.line, start.character, end.line, end.character);
}

/** Drops all else that an object of VS Code's has. */
export function toPosition({ line, character }: lsp.Position): lsp.Position {
  return { line, character };
}
