// Starts the program's debug adapter, with or without a launch.json.
import * as path from "node:path";
import * as vscode from "vscode";
import { STAND_IN } from "./binary/files";
import { fromEditable } from "./binary/standins";
import { LANGUAGE, type Program } from "./program";
import { openDocument, registerTargeted } from "./running";

const TYPE = "spirv";

interface Launch extends vscode.DebugConfiguration {
  program?: string;
  /** The URI of a document that is no plain file, such as an open binary. */
  document?: string;
  inputs?: unknown;
  text?: string;
}

/** The line chooses among entry points, and among the modules of a host file. */
function launchOf({ uri }: vscode.TextDocument, line: number): Launch {
  return {
    type: TYPE,
    request: "launch",
    name: path.basename(uri.path),
    program: uri.fsPath,
    document: uri.scheme === "file" ? undefined : uri.toString(),
    line: line + 1,
    internalConsoleOptions: "openOnSessionStart",
  };
}

const configurations: vscode.DebugConfigurationProvider = {
  resolveDebugConfiguration(_folder, given: Launch) {
    const editor = vscode.window.activeTextEditor;
    if (given.program || !editor) return given;
    return { ...launchOf(editor.document, editor.selection.active.line), ...given };
  },

  resolveDebugConfigurationWithSubstitutedVariables(folder, given: Launch) {
    if (!folder || given.document) return given;
    if (given.program) given.program = path.resolve(folder.uri.fsPath, given.program);
    if (typeof given.inputs === "string") {
      given.inputs = path.resolve(folder.uri.fsPath, given.inputs);
    }
    return given;
  },
};

/**
 * Breakpoints are on the lines that the editor shows, so the adapter gets that text. It is added
 * only as the request goes out, since a restart uses the configuration again.
 */
function addText({ command, arguments: launch }: { command?: string; arguments: Launch }): void {
  if (command !== "launch" || !launch.program) return;
  const file = vscode.Uri.file(launch.program);
  const document = launch.document
    ? openDocument(launch.document)
    : (openDocument(file.with({ scheme: STAND_IN }).toString()) ?? openDocument(file.toString()));
  if (document?.uri.scheme === STAND_IN) {
    launch.document = document.uri.toString();
    launch.text = fromEditable(Buffer.from(document.getText()))
      .toString()
      .replace(/\r(?!\n)/g, " ");
  } else if (document && (launch.document || document.isDirty)) {
    launch.text = document.getText();
  }
}

export function registerDebugging(program: Program): vscode.Disposable {
  return vscode.Disposable.from(
    vscode.debug.registerDebugConfigurationProvider(TYPE, configurations),
    vscode.debug.registerDebugAdapterDescriptorFactory(TYPE, {
      createDebugAdapterDescriptor: () =>
        new vscode.DebugAdapterExecutable(program.path, ["debug"]),
    }),
    vscode.debug.registerDebugAdapterTrackerFactory(TYPE, {
      createDebugAdapterTracker: () => ({ onWillReceiveMessage: addText }),
    }),
    // By itself VS Code would leave out the "%".
    vscode.languages.registerEvaluatableExpressionProvider(LANGUAGE, {
      provideEvaluatableExpression(document, position) {
        const id = document.getWordRangeAtPosition(position, /%\w+/);
        return id && new vscode.EvaluatableExpression(id);
      },
    }),
    registerTargeted("debug", (document, { position, invocation }) =>
      vscode.debug.startDebugging(vscode.workspace.getWorkspaceFolder(document.uri), {
        ...launchOf(document, position.line),
        invocation,
        stopOnEntry: true,
      }),
    ),
  );
}
