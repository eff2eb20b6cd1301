// Modules that are only looked at: an old one from source control, and the sides of a comparison.
import * as vscode from "vscode";
import { Program } from "../program";
import { allTabs } from "../workbench";
import { hasModuleName, holdsText, textOf } from "./conversion";
import { onDisk, STAND_IN, standInFor, watchFile } from "./files";

const VIEW = "spirv-view";
const files = vscode.workspace.fs;

/** The command that gives the text. */
type Form = "pseudo" | "disassemble";
type Sides = [original: vscode.Uri, modified: vscode.Uri];

/** The path's ending chooses the language, and the query holds the module's own URI. */
function viewOf(module: vscode.Uri, form: Form): vscode.Uri {
  const path = form === "pseudo" ? `${module.path}.pseudo` : module.path;
  return vscode.Uri.from({ scheme: VIEW, path, query: module.toString(), fragment: form });
}

function moduleBehind(uri: vscode.Uri): vscode.Uri {
  if (uri.scheme === STAND_IN) return onDisk(uri);
  return uri.scheme === VIEW ? vscode.Uri.parse(uri.query) : uri;
}

/** Where the module can be read as assembly, and edited if it is a file. */
export async function assemblyOf(module: vscode.Uri): Promise<vscode.Uri> {
  if (module.scheme === "untitled" || !hasModuleName(module)) return module;
  if (holdsText(await files.readFile(module))) return module;
  return module.scheme === "file" ? standInFor(module) : viewOf(module, "disassemble");
}

class Views implements vscode.FileSystemProvider {
  private readonly changed = new vscode.EventEmitter<vscode.FileChangeEvent[]>();
  readonly onDidChangeFile = this.changed.event;

  constructor(private readonly program: Program) {}

  stat(uri: vscode.Uri) {
    return files.stat(moduleBehind(uri));
  }

  async readFile(uri: vscode.Uri) {
    const form = uri.fragment === "pseudo" ? "pseudo" : "disassemble";
    return textOf(this.program, form, await files.readFile(moduleBehind(uri)));
  }

  watch(uri: vscode.Uri): vscode.Disposable {
    return watchFile(moduleBehind(uri), (type) => {
      this.changed.fire([{ type, uri }]);
    });
  }

  readDirectory = refuse;
  createDirectory = refuse;
  writeFile = refuse;
  delete = refuse;
  rename = refuse;
}

function refuse(uri: vscode.Uri): never {
  throw vscode.FileSystemError.NoPermissions(uri);
}

/**
 * Binaries are compared as pseudo-code, which does not depend on how ids are numbered. A file of
 * assembly is compared with assembly. Text from source control is left as it is: git's textconv may
 * have made it pseudo-code already.
 */
async function formFor(sides: Sides): Promise<Form> {
  for (const side of sides) {
    const isText = side.scheme === "file" && holdsText(await files.readFile(side));
    if (isText || side.scheme === STAND_IN || !hasModuleName(side)) return "disassemble";
  }
  return "pseudo";
}

/** Opens the comparison in the group of the tab that it is to replace. */
export async function compare(sides: Sides, tab: vscode.Tab, form?: Form): Promise<void> {
  const asPseudo = (form ?? (await formFor(sides))) === "pseudo";
  const texts = await Promise.all(
    sides.map(async (side) => {
      if (asPseudo) return viewOf(moduleBehind(side), "pseudo");
      // Once VS Code has failed to compare a text file with a binary, it takes both for binaries.
      const text = await assemblyOf(moduleBehind(side));
      return text.scheme === "file" ? viewOf(text, "disassemble") : text;
    }),
  );
  const options = { viewColumn: tab.group.viewColumn, preview: tab.isPreview, override: "default" };
  await vscode.commands.executeCommand("vscode.diff", ...texts, tab.label, options);
}

async function replaceComparison(tab: vscode.Tab | undefined, form?: Form): Promise<void> {
  if (!(tab?.input instanceof vscode.TabInputTextDiff)) return;
  const { original, modified } = tab.input;
  await compare([original, modified], tab, form);
  // VS Code may have made new objects for its tabs meanwhile.
  const groups = vscode.window.tabGroups;
  const old = groups.activeTabGroup.tabs.filter(
    ({ input, isActive, isDirty }) =>
      input instanceof vscode.TabInputTextDiff &&
      String([input.original, input.modified]) === String([original, modified]) &&
      !isActive &&
      !isDirty,
  );
  await groups.close(old);
}

/** With text on the other side, VS Code does not ask the custom editor, and shows nothing. */
async function mendComparison(tab: vscode.Tab): Promise<void> {
  if (!(tab.input instanceof vscode.TabInputTextDiff)) return;
  for (const side of [tab.input.original, tab.input.modified]) {
    if (moduleBehind(side) === side && (await assemblyOf(side)) !== side) {
      return replaceComparison(tab);
    }
  }
}

export function registerComparison(program: Program): vscode.Disposable {
  const groups = vscode.window.tabGroups;
  const showAs = (form: Form) => () => replaceComparison(groups.activeTabGroup.activeTab, form);
  for (const tab of allTabs()) void mendComparison(tab);
  return vscode.Disposable.from(
    vscode.workspace.registerFileSystemProvider(VIEW, new Views(program), {
      isCaseSensitive: true,
      isReadonly: true,
    }),
    groups.onDidChangeTabs(({ opened }) => Promise.all(opened.map(mendComparison))),
    vscode.commands.registerCommand("spirv-analyzer.compareAssembly", showAs("disassemble")),
    vscode.commands.registerCommand("spirv-analyzer.comparePseudo", showAs("pseudo")),
  );
}
