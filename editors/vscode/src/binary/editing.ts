// Keeps the tab of a binary module in step with its file: opening, "Save As", renaming, deleting.
import { existsSync, readFileSync } from "node:fs";
import * as path from "node:path";
import * as vscode from "vscode";
import { messageOf, Program } from "../program";
import { Server } from "../server";
import { allTabs, urisInTabs } from "../workbench";
import { assemblyOf, compare, registerComparison } from "./comparison";
import { aboutInput, hasModuleName, holdsText, versionOfBinary } from "./conversion";
import { bytesOf, onDisk, STAND_IN, StandInFiles, standInFor } from "./files";
import { toEditable } from "./standins";

const EDITOR = "spirv-analyzer.binary";
const groups = vscode.window.tabGroups;

function textTabs(isWanted: (uri: vscode.Uri) => boolean): vscode.Tab[] {
  return allTabs().filter(
    ({ input }) => input instanceof vscode.TabInputText && isWanted(input.uri),
  );
}

function isWithin(uri: vscode.Uri, place: vscode.Uri): boolean {
  return uri.scheme === place.scheme && `${uri.path}/`.startsWith(`${place.path}/`);
}

/** Not showTextDocument, which holds a document open, and in Problems, after its tab is closed. */
function openInPlaceOf(tab: vscode.Tab, uri: vscode.Uri) {
  const options = { viewColumn: tab.group.viewColumn, preview: tab.isPreview };
  return vscode.commands.executeCommand("vscode.openWith", uri, "default", options);
}

async function replaceTabs(from: vscode.Uri, to: vscode.Uri): Promise<void> {
  const find = () => textTabs((uri) => isWithin(uri, from)).filter(({ isDirty }) => !isDirty);
  for (const tab of find()) await openInPlaceOf(tab, to);
  await groups.close(find());
}

/** VS Code gives a binary file only to a custom editor. This one hands over to a text editor. */
class Doorway implements vscode.CustomReadonlyEditorProvider {
  /** The two sides of a comparison come one after the other, the original first. */
  private original: { uri: vscode.Uri; panel: vscode.WebviewPanel } | undefined;

  constructor(private readonly conversions: Conversions) {}

  openCustomDocument(uri: vscode.Uri): vscode.CustomDocument {
    return { uri, dispose: () => undefined };
  }

  resolveCustomEditor({ uri }: vscode.CustomDocument, panel: vscode.WebviewPanel): void {
    this.handOver(uri, panel).catch((error: unknown) => {
      void vscode.window.showErrorMessage(`The module cannot be opened: ${messageOf(error)}`);
      panel.dispose();
    });
  }

  private async handOver(uri: vscode.Uri, panel: vscode.WebviewPanel): Promise<void> {
    const own = allTabs().find(
      ({ input }) =>
        input instanceof vscode.TabInputCustom &&
        input.viewType === EDITOR &&
        input.uri.toString() === uri.toString(),
    );
    if (own) {
      await this.conversions.finished;
      await openInPlaceOf(own, await assemblyOf(uri.scheme === STAND_IN ? onDisk(uri) : uri));
    } else if (this.original) {
      const { uri: original } = this.original;
      this.original = undefined;
      const shown = [groups.activeTabGroup, ...groups.all].map(({ activeTab }) => activeTab);
      const tab = shown.find((each) => each && !each.input);
      if (tab) await compare([original, uri], tab);
    } else {
      this.original = { uri, panel };
      panel.onDidDispose(() => {
        if (this.original?.panel === panel) this.original = undefined;
      });
      return;
    }
    panel.dispose();
  }
}

/**
 * VS Code itself writes a text file that is saved under a .spv name. Unless that held text before,
 * the text is then assembled in place.
 */
class Conversions {
  private readonly due = new WeakSet<vscode.TextDocument>();
  finished = Promise.resolve();

  constructor(private readonly files: StandInFiles) {}

  /** Reads at once, since VS Code does not wait long before it writes. */
  noteSaving({ document }: vscode.TextDocumentWillSaveEvent): void {
    const { scheme, fsPath } = document.uri;
    if (scheme !== "file" || !hasModuleName(document.uri)) return;
    if (!existsSync(fsPath) || !holdsText(readFileSync(fsPath))) this.due.add(document);
  }

  noteSaved(document: vscode.TextDocument): void {
    if (!this.due.has(document)) return;
    const text = toEditable(Buffer.from(document.getText().replaceAll("\r\n", "\n")));
    this.finished = this.finished.then(() => this.convert(document, text));
  }

  private async convert(document: vscode.TextDocument, text: Buffer): Promise<void> {
    try {
      // Only a tab that closes makes VS Code let go of the document, and of its problems.
      await vscode.window.showTextDocument(document, { preview: false });
      await this.files.saveAsBinary(document.uri, text);
      this.due.delete(document);
      await replaceTabs(document.uri, standInFor(document.uri));
    } catch (error) {
      const name = path.basename(document.fileName);
      const reason = aboutInput(messageOf(error));
      void vscode.window.showErrorMessage(`${name} holds text until it assembles: ${reason}`);
    }
  }
}

/** "Save As" from a stand-in leaves a stand-in, also for a text file, which needs none. */
async function leaveStandIn({ input }: vscode.Tab): Promise<void> {
  if (!(input instanceof vscode.TabInputText) || input.uri.scheme !== STAND_IN) return;
  const file = onDisk(input.uri);
  if (hasModuleName(file) || !holdsText((await bytesOf(file)) ?? Buffer.of())) return;
  await replaceTabs(input.uri, file);
}

/** For a binary that VS Code has taken for a text file. */
async function enterStandIn(uri: vscode.Uri): Promise<void> {
  if (uri.scheme !== "file" || !hasModuleName(uri)) return;
  if (versionOfBinary((await bytesOf(uri)) ?? Buffer.of())) await replaceTabs(uri, standInFor(uri));
}

/** Whether a stand-in is open for this file, or for one in this folder. */
function hasStandIn(place: vscode.Uri): boolean {
  // A tab that was restored has no document until it is shown.
  const uris = [...vscode.workspace.textDocuments.map(({ uri }) => uri), ...urisInTabs()];
  return place.scheme === "file" && uris.some((uri) => isWithin(uri, standInFor(place)));
}

async function closeDeleted(event: vscode.FileDeleteEvent): Promise<void> {
  const places = event.files.filter(hasStandIn).map(standInFor);
  const tabs = textTabs((uri) => places.some((place) => isWithin(uri, place)));
  await groups.close(tabs.filter(({ isDirty }) => !isDirty));
}

export function registerBinaryEditing(program: Program, server: Server): vscode.Disposable {
  const files = new StandInFiles(program, server);
  const conversions = new Conversions(files);
  const { workspace } = vscode;
  // A window opens its first files before it knows of a newly installed extension.
  for (const uri of urisInTabs()) void enterStandIn(uri);
  return vscode.Disposable.from(
    workspace.registerFileSystemProvider(STAND_IN, files, { isCaseSensitive: true }),
    registerComparison(program),
    vscode.window.registerCustomEditorProvider(EDITOR, new Doorway(conversions), {
      supportsMultipleEditorsPerDocument: true,
    }),
    workspace.onWillSaveTextDocument((event) => {
      const { document, reason } = event;
      const { scheme } = document.uri;
      if (!hasModuleName(document.uri) || (scheme !== "file" && scheme !== STAND_IN)) return;
      // An automatic save may come while the comment is being retyped.
      if (reason === vscode.TextDocumentSaveReason.Manual) {
        event.waitUntil(files.versionComment(document));
      }
    }),
    workspace.onWillSaveTextDocument(conversions.noteSaving.bind(conversions)),
    workspace.onDidSaveTextDocument(conversions.noteSaved.bind(conversions)),
    // A compiler may replace a .spv file that held text.
    workspace.onDidChangeTextDocument(({ document }) => {
      if (!document.isDirty) void enterStandIn(document.uri);
    }),
    workspace.onDidCloseTextDocument(({ uri }) => {
      if (uri.scheme === STAND_IN) files.forgetText(uri);
    }),
    groups.onDidChangeTabs(({ opened }) => Promise.all(opened.map(leaveStandIn))),
    workspace.onDidRenameFiles(async (event) => {
      for (const { oldUri, newUri } of event.files) {
        if (hasStandIn(oldUri)) await files.follow(standInFor(oldUri), standInFor(newUri));
      }
    }),
    workspace.onDidDeleteFiles(closeDeleted),
  );
}
