// A binary module, name.spv, is edited as the text file spirv-binary:name.spv.spvasm.
import * as vscode from "vscode";
import { messageOf, Program } from "./program";
import { fromEditable, toEditable } from "./standins";

const SCHEME = "spirv-binary";
const files = vscode.workspace.fs;

/** Other names stand for themselves, so that "Save As" can browse folders and write text. */
function onDisk(uri: vscode.Uri): vscode.Uri {
  return uri.with({ scheme: "file", path: uri.path.replace(/(\.spv)\.spvasm$/i, "$1") });
}

function isModule(uri: vscode.Uri): boolean {
  return /\.spv$/i.test(onDisk(uri).path);
}

/** Some tools give assembly the extension .spv too. Such a file stays text, with its comments. */
function holdsText(bytes: Uint8Array): boolean {
  return bytes.length > 0 && bytes.subarray(0, 20).every((byte) => byte > 8);
}

/** The program calls its input "<stdin>". */
function aboutInput(message: string): string {
  return message.replace(/^<stdin>:(\d+)/gm, "line $1").replace(/^<stdin>: /gm, "");
}

async function disassemble(program: Program, bytes: Uint8Array): Promise<Uint8Array> {
  if (bytes.length === 0 || holdsText(bytes)) return bytes;
  return toEditable((await program.run(["disassemble", "-"], bytes)).output);
}

class AssemblyFiles implements vscode.FileSystemProvider {
  private readonly changed = new vscode.EventEmitter<vscode.FileChangeEvent[]>();
  readonly onDidChangeFile = this.changed.event;

  constructor(private readonly program: Program) {}

  async readFile(uri: vscode.Uri): Promise<Uint8Array> {
    const bytes = await files.readFile(onDisk(uri));
    return isModule(uri) ? disassemble(this.program, bytes) : toEditable(Buffer.from(bytes));
  }

  /** The program replaces the file whole or not at all. */
  async writeFile(uri: vscode.Uri, content: Uint8Array): Promise<void> {
    if (!isModule(uri)) return files.writeFile(onDisk(uri), fromEditable(content));
    // Text may have taken the module's place since it was opened. A new file becomes a module.
    const isText = await files.readFile(onDisk(uri)).then(holdsText, () => false);
    if (isText) return files.writeFile(onDisk(uri), content);
    try {
      const command = ["assemble", "-", "-o", onDisk(uri).fsPath];
      const { message } = await this.program.run(command, fromEditable(content));
      if (message) void vscode.window.showWarningMessage(aboutInput(message));
    } catch (error) {
      throw new vscode.FileSystemError(aboutInput(messageOf(error)));
    }
  }

  /** Watches the folder, since compilers replace a file as often as they write into it. */
  watch(uri: vscode.Uri): vscode.Disposable {
    const file = onDisk(uri);
    const folder = new vscode.RelativePattern(vscode.Uri.joinPath(file, ".."), "*");
    const watcher = vscode.workspace.createFileSystemWatcher(folder);
    const report = (type: vscode.FileChangeType) => (changed: vscode.Uri) => {
      if (changed.path === file.path) this.changed.fire([{ type, uri }]);
    };
    watcher.onDidChange(report(vscode.FileChangeType.Changed));
    watcher.onDidCreate(report(vscode.FileChangeType.Created));
    watcher.onDidDelete(report(vscode.FileChangeType.Deleted));
    return watcher;
  }

  stat(uri: vscode.Uri) {
    return files.stat(onDisk(uri));
  }

  readDirectory(uri: vscode.Uri) {
    return files.readDirectory(onDisk(uri));
  }

  createDirectory(uri: vscode.Uri) {
    return files.createDirectory(onDisk(uri));
  }

  delete(uri: vscode.Uri): never {
    throw vscode.FileSystemError.NoPermissions(uri);
  }

  rename(uri: vscode.Uri): never {
    throw vscode.FileSystemError.NoPermissions(uri);
  }
}

function showInPanel(panel: vscode.WebviewPanel, text: string): void {
  panel.webview.html = `<!DOCTYPE html>
    <meta http-equiv="Content-Security-Policy" content="default-src 'none'">
    <pre>${text.replace(/[&<]/g, (mark) => `&#${mark.charCodeAt(0)};`)}</pre>`;
}

/** VS Code gives a binary file only to a custom editor. This one hands over to a text editor. */
async function handOver(program: Program, file: vscode.Uri, panel: vscode.WebviewPanel) {
  try {
    const bytes = await files.readFile(file);
    if (file.scheme !== "file") {
      // An old version from source control, say, which cannot be saved.
      showInPanel(panel, new TextDecoder().decode(await disassemble(program, bytes)));
      return;
    }
    const assembly = file.with({ scheme: SCHEME, path: `${file.path}.spvasm` });
    const uri = holdsText(bytes) ? file : assembly;
    // A broken module is refused here, in the program's own words.
    await disassemble(program, bytes);
    await vscode.window.showTextDocument(uri, { viewColumn: panel.viewColumn, preview: false });
    panel.dispose();
  } catch (error) {
    showInPanel(panel, `This module cannot be opened: ${aboutInput(messageOf(error))}`);
  }
}

export function registerBinaryEditing(program: Program): vscode.Disposable {
  return vscode.Disposable.from(
    vscode.workspace.registerFileSystemProvider(SCHEME, new AssemblyFiles(program), {
      isCaseSensitive: true,
    }),
    vscode.window.registerCustomEditorProvider("spirv-analyzer.binary", {
      openCustomDocument: (uri) => ({ uri, dispose: () => undefined }),
      resolveCustomEditor: ({ uri }, panel) => {
        void handOver(program, uri.scheme === SCHEME ? onDisk(uri) : uri, panel);
      },
    }),
  );
}
