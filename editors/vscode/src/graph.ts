import * as vscode from "vscode";
import type * as lsp from "vscode-languageclient";
import type { Drawing, FromView, ToView } from "./messages";
import { LANGUAGE } from "./program";
import type { Server } from "./server";
import { allTabs, toPosition, toRange } from "./workbench";

/** These keep the layout within a few seconds. */
const MAX_NODES = 500;
const MAX_ROWS_CROSSED = 10_000;
const PAUSE_MILLISECONDS = 100;

interface Graph {
  function: string | null;
  nodes: (Drawing["nodes"][number] & { range: lsp.Range })[];
  edges: Drawing["edges"];
}

/** The layout works on each edge in every row that it passes. The text's order gives the rows. */
function rowsCrossed({ nodes, edges }: Graph): number {
  const rows = new Map<string, number>();
  for (const { id } of nodes) {
    const above = edges.filter(({ to }) => to === id).map(({ from }) => rows.get(from) ?? 0);
    rows.set(id, Math.max(0, ...above) + 1);
  }
  const rowOf = (id: string) => rows.get(id) ?? 0;
  return edges.reduce((sum, { from, to }) => sum + Math.abs(rowOf(to) - rowOf(from)), 0);
}

function isTooLarge(graph: Graph): boolean {
  if (graph.nodes.length > MAX_NODES || graph.edges.length > MAX_ROWS_CROSSED) return true;
  return rowsCrossed(graph) > MAX_ROWS_CROSSED;
}

function drawingOf(graph: Graph | null): Drawing {
  if (!graph) return { title: "", notice: "There is no function to draw.", nodes: [], edges: [] };
  const title = graph.function ?? "";
  if (isTooLarge(graph)) {
    const size = `${graph.nodes.length} nodes, ${graph.edges.length} edges`;
    const advice = `"spirv-analyzer graph" prints it for Graphviz.`;
    const notice = `The graph is too large to draw (${size}). ${advice}`;
    return { title, notice, nodes: [], edges: [] };
  }
  const nodes = graph.nodes.map(({ id, label, divergence }) => ({ id, label, divergence }));
  return { title, nodes, edges: graph.edges };
}

function pageFor(webview: vscode.Webview, folder: vscode.Uri): string {
  const link = (name: string) => webview.asWebviewUri(vscode.Uri.joinPath(folder, name)).toString();
  const own = webview.cspSource;
  return `<!DOCTYPE html>
    <html lang="en">
    <meta http-equiv="Content-Security-Policy"
      content="default-src 'none'; style-src ${own}; script-src ${own}">
    <link rel="stylesheet" href="${link("graph.css")}">
    <header>
      <select aria-label="Graph">
        <option value="cfg">Control flow</option>
        <option value="dom">Dominators</option>
        <option value="postdom">Post-dominators</option>
        <option value="calls">Calls</option>
      </select>
      <h1></h1>
      <label><input type="checkbox" id="fit">Fit</label>
    </header>
    <main></main>
    <script src="${link("graph.js")}"></script>`;
}

/** An even split would cut off the hints at the ends of the lines. */
async function makeRoom(): Promise<void> {
  if (vscode.window.tabGroups.all.length > 1) return;
  const layout = { orientation: 0, groups: [{ size: 0.67 }, { size: 0.33 }] };
  await vscode.commands.executeCommand("vscode.setEditorLayout", layout);
}

function hasTab({ uri }: vscode.TextDocument): boolean {
  return allTabs()
    .flatMap(({ input }) => {
      if (input instanceof vscode.TabInputTextDiff) return [input.original, input.modified];
      return input instanceof vscode.TabInputText ? [input.uri] : [];
    })
    .some((shown) => shown.toString() === uri.toString());
}

/** The panel beside the text. It follows the cursor and the edits of the last active module. */
export class GraphView implements vscode.Disposable {
  private readonly subscriptions: vscode.Disposable;
  private panel: vscode.WebviewPanel | undefined;
  private makingRoom: Promise<void> | undefined;
  private editor: vscode.TextEditor | undefined;
  private timer: NodeJS.Timeout | undefined;
  private kind = "cfg";
  private shownFunction: string | null | undefined;
  private shownDrawing = "";

  constructor(
    private readonly server: Server,
    private readonly extension: vscode.Uri,
  ) {
    const refresh = () => {
      this.follow(this.editor);
    };
    this.subscriptions = vscode.Disposable.from(
      server.onDidChangeState(refresh),
      vscode.window.onDidChangeActiveTextEditor((editor) => {
        this.follow(editor);
      }),
      vscode.window.onDidChangeTextEditorSelection(({ textEditor }) => {
        this.follow(textEditor);
      }),
      vscode.workspace.onDidChangeTextDocument(({ document }) => {
        if (document === this.editor?.document) refresh();
      }),
      vscode.window.tabGroups.onDidChangeTabs(refresh),
      vscode.window.onDidChangeVisibleTextEditors(refresh),
    );
  }

  async show(): Promise<void> {
    const editor = vscode.window.activeTextEditor;
    if (this.panel) {
      this.panel.reveal(undefined, true);
    } else {
      // The second click of a double click may come while room is made, and waits for it too.
      await (this.makingRoom ??= makeRoom().finally(() => (this.makingRoom = undefined)));
      this.ensurePanel();
    }
    this.follow(editor);
  }

  dispose(): void {
    clearTimeout(this.timer);
    this.panel?.dispose();
    this.subscriptions.dispose();
  }

  private ensurePanel(): void {
    if (this.panel) return;
    const folder = vscode.Uri.joinPath(this.extension, "webview");
    const panel = vscode.window.createWebviewPanel(
      "spirv-analyzer.graph",
      "Control Flow",
      { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true },
      { enableScripts: true, localResourceRoots: [folder], retainContextWhenHidden: true },
    );
    panel.webview.html = pageFor(panel.webview, folder);
    panel.webview.onDidReceiveMessage(async (message: FromView) => {
      if ("clicked" in message) return this.goTo(message.clicked);
      this.kind = message.kind;
      this.shownDrawing = "";
      await this.update();
    });
    panel.onDidDispose(() => (this.panel = this.editor = undefined));
    this.panel = panel;
  }

  private follow(editor: vscode.TextEditor | undefined): void {
    if (!this.panel || editor?.document.languageId !== LANGUAGE) return;
    this.editor = editor;
    clearTimeout(this.timer);
    this.timer = setTimeout(() => void this.update(), PAUSE_MILLISECONDS);
  }

  private ask(editor: vscode.TextEditor, kind: string, at: lsp.Position) {
    const position = toPosition(at);
    return this.server.ask<Graph>("spirv/graph", editor.document, { kind, position });
  }

  /** With the cursor outside every function, the one that is shown stays, or else the first. */
  private async graphOf(editor: vscode.TextEditor) {
    const cursor = editor.selection.active;
    const graph = await this.ask(editor, this.kind, cursor);
    if (graph) return { graph, line: cursor.line };
    const functions = (await this.ask(editor, "calls", cursor))?.nodes ?? [];
    const chosen = functions.find(({ id }) => id === this.shownFunction) ?? functions[0];
    return {
      graph: chosen ? await this.ask(editor, this.kind, chosen.range.start) : null,
      line: -1,
    };
  }

  private async update(): Promise<void> {
    if (this.editor && !hasTab(this.editor.document)) this.leaveClosedFile();
    if (!this.editor || !hasTab(this.editor.document)) return;
    const { graph, line } = await this.graphOf(this.editor);
    const drawing = drawingOf(graph);
    const text = JSON.stringify(drawing);
    const message: ToView = {
      drawing: text === this.shownDrawing ? undefined : drawing,
      current: graph?.nodes.findLast(({ range }) => range.start.line <= line)?.id,
    };
    this.shownDrawing = text;
    this.shownFunction = graph?.function;
    await this.panel?.webview.postMessage(message);
  }

  /** Turns to another module that is in view, or else closes. */
  private leaveClosedFile(): void {
    const next = vscode.window.visibleTextEditors.find(
      ({ document }) => document.languageId === LANGUAGE && hasTab(document),
    );
    // A tab shows some time before its editor does, as after a rename.
    const isComing = vscode.window.tabGroups.all.some(({ activeTab }) =>
      /\.spv(asm)?$/i.test(activeTab?.label ?? ""),
    );
    if (next) this.editor = next;
    else if (!isComing) this.panel?.dispose();
  }

  /** Asks afresh, since the text may have moved since the drawing. */
  private async goTo(clicked: string): Promise<void> {
    if (!this.editor) return;
    const { document, viewColumn } = this.editor;
    const node = (await this.graphOf(this.editor)).graph?.nodes.find(({ id }) => id === clicked);
    if (!node) return;
    await vscode.window.showTextDocument(document, { viewColumn, selection: toRange(node.range) });
  }
}
