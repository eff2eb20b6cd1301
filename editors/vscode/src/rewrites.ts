// The actions on a whole file, which VS Code by itself shows only under "Source Action...".
import * as vscode from "vscode";
import type * as lsp from "vscode-languageclient";

const WHOLE_FILE = vscode.CodeActionKind.Source.append("spirv");

/** Each is a command too. VS Code shows the server's reason where one would change nothing. */
export function registerRewrites(): vscode.Disposable {
  return vscode.Disposable.from(
    ...["fold", "simplify", "cse", "dce", "name"].map((name) =>
      vscode.commands.registerCommand(`spirv-analyzer.${name}`, () =>
        vscode.commands.executeCommand("editor.action.codeAction", {
          kind: WHOLE_FILE.append(name).value,
          apply: "first",
        }),
      ),
    ),
  );
}

/** Lists them in the quick fix menu as well, which leaves out their own kind. */
export const listRewrites: lsp.Middleware["provideCodeActions"] = async (
  document,
  range,
  context,
  token,
  next,
) => {
  const actions = await next(document, range, context, token);
  if (context.only || context.triggerKind !== vscode.CodeActionTriggerKind.Invoke) return actions;
  for (const action of actions ?? []) {
    if ("kind" in action && action.kind && WHOLE_FILE.contains(action.kind)) {
      action.kind = vscode.CodeActionKind.RefactorRewrite;
    }
  }
  return actions;
};
