import * as vscode from "vscode";
import type { Server } from "./server";
import { toPosition, urisInTabs } from "./workbench";

const SCHEME = "spirv-pseudo";
const PAUSE_MILLISECONDS = 150;

interface Pseudo {
  text: string;
  /** For each run of the source's lines: its first, its last, and the line that shows it. */
  runs: number[];
}

interface View extends Pseudo {
  source: vscode.TextDocument;
  uri: vscode.Uri;
  /** Says which module of a file that holds several. */
  position: vscode.Position;
  timer?: NodeJS.Timeout;
}

function editorsOf(uri: vscode.Uri): vscode.TextEditor[] {
  const key = uri.toString();
  return vscode.window.visibleTextEditors.filter(({ document }) => document.uri.toString() === key);
}

/** The lines on the other side that go with this line. */
function counterparts({ runs }: View, line: number, isSource: boolean): vscode.Range[] {
  const found = [];
  for (let i = 0; i < runs.length; i += 3) {
    const [first = 0, last = 0, shown = 0] = runs.slice(i, i + 3);
    if (isSource && first <= line && line <= last) return [new vscode.Range(shown, 0, shown, 0)];
    if (!isSource && shown === line) found.push(new vscode.Range(first, 0, last, 0));
  }
  return found;
}

/** Modules as pseudo-code beside their text. The cursor on either side marks the other. */
export class PseudoViews implements vscode.TextDocumentContentProvider, vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<vscode.Uri>();
  private readonly views = new Set<View>();
  private readonly subscriptions: vscode.Disposable;
  private readonly mark = vscode.window.createTextEditorDecorationType({
    isWholeLine: true,
    backgroundColor: new vscode.ThemeColor("editor.selectionHighlightBackground"),
    overviewRulerColor: new vscode.ThemeColor("editorOverviewRuler.selectionHighlightForeground"),
  });
  readonly onDidChange = this.changed.event;

  constructor(private readonly server: Server) {
    this.subscriptions = vscode.Disposable.from(
      this.changed,
      this.mark,
      vscode.workspace.registerTextDocumentContentProvider(SCHEME, this),
      vscode.commands.registerCommand("spirv-analyzer.showPseudo", () => this.show()),
      server.onDidChangeState(() => {
        for (const view of this.views) this.refreshSoon(view);
      }),
      vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
        const view = this.viewOf(document.uri);
        if (view?.source === document && contentChanges.length) this.refreshSoon(view);
        else if (view) this.followCursor();
      }),
      vscode.window.onDidChangeTextEditorSelection(({ textEditor }) => {
        if (textEditor === vscode.window.activeTextEditor) this.followCursor();
      }),
      vscode.window.onDidChangeActiveTextEditor(() => {
        this.followCursor();
      }),
      vscode.window.tabGroups.onDidChangeTabs(({ closed }) => {
        if (closed.length) this.forgetClosed();
      }),
    );
  }

  provideTextDocumentContent(uri: vscode.Uri): string {
    return this.viewOf(uri)?.text ?? '// Run "SPIR-V: Show Pseudo-code" in the module again.\n';
  }

  dispose(): void {
    for (const view of this.views) clearTimeout(view.timer);
    this.subscriptions.dispose();
  }

  /** By the URI of either side. */
  private viewOf(uri: vscode.Uri): View | undefined {
    const key = uri.toString();
    return [...this.views].find((view) =>
      [view.uri, view.source.uri].some((side) => side.toString() === key),
    );
  }

  private async show(): Promise<void> {
    const editor = vscode.window.activeTextEditor;
    if (!editor || editor.document.uri.scheme === SCHEME) return;
    const [source, position] = [editor.document, editor.selection.active];
    // The extension gives the view its language.
    const path = source.uri.path.replace(/(\.spv|\.spvasm)?$/, (end) => end || ".spvasm");
    const query = source.uri.toString();
    const uri = vscode.Uri.from({ scheme: SCHEME, path: `${path}.pseudo`, query });
    const view = this.viewOf(uri) ?? { source, uri, position, text: "", runs: [] };
    Object.assign(view, { source, position });
    this.views.add(view);
    await this.refresh(view);
    const options = { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true, preview: false };
    await vscode.commands.executeCommand("vscode.open", uri, options);
    this.followCursor();
  }

  private refreshSoon(view: View): void {
    view.runs = [];
    clearTimeout(view.timer);
    view.timer = setTimeout(() => void this.refresh(view), PAUSE_MILLISECONDS);
  }

  private async refresh(view: View): Promise<void> {
    const version = view.source.version;
    const position = toPosition(editorsOf(view.source.uri)[0]?.selection.active ?? view.position);
    const found = await this.server.ask<Pseudo>("spirv/pseudo", view.source, { position });
    if (!found || view.source.version !== version) return;
    const isSame = found.text === view.text;
    Object.assign(view, found);
    if (isSame) this.followCursor();
    else this.changed.fire(view.uri);
  }

  private followCursor(): void {
    const active = vscode.window.activeTextEditor;
    for (const editor of this.views.size ? vscode.window.visibleTextEditors : []) {
      editor.setDecorations(this.mark, []);
    }
    const view = active && this.viewOf(active.document.uri);
    if (!view) return;
    const isSource = active.document.uri.scheme !== SCHEME;
    const ranges = counterparts(view, active.selection.active.line, isSource);
    // The last is the statement itself, and those above it are its operands.
    const last = ranges.at(-1);
    for (const editor of editorsOf(isSource ? view.uri : view.source.uri)) {
      editor.setDecorations(this.mark, ranges);
      if (last) editor.revealRange(last, vscode.TextEditorRevealType.InCenterIfOutsideViewport);
    }
  }

  private forgetClosed(): void {
    const open = urisInTabs().map(String);
    for (const view of this.views) {
      if (open.includes(view.uri.toString())) continue;
      clearTimeout(view.timer);
      for (const editor of editorsOf(view.source.uri)) editor.setDecorations(this.mark, []);
      this.views.delete(view);
    }
  }
}
