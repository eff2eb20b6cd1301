// VS Code edits only text, so a binary module is edited through a stand-in: the same path under
// the scheme spirv-binary. Every path there is the file of that name, as "Save As" needs.
import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import * as fs from "node:fs/promises";
import * as path from "node:path";
import * as vscode from "vscode";
import { messageOf, Program } from "../program";
import { Server } from "../server";
import { aboutInput, assemble, hasModuleName, holdsText, textOf } from "./conversion";
import { INSTRUCTION, versionOfBinary, versionOfText } from "./conversion";
import { fromEditable } from "./standins";

export const STAND_IN = "spirv-binary";
const disk = vscode.workspace.fs;

export const standInFor = (file: vscode.Uri) => file.with({ scheme: STAND_IN });
export const onDisk = (uri: vscode.Uri) => uri.with({ scheme: "file" });

/** Undefined if there is no such file. */
export function bytesOf(file: vscode.Uri): Promise<Buffer | undefined> {
  return fs.readFile(file.fsPath).catch((error: unknown) => {
    if ((error as NodeJS.ErrnoException).code === "ENOENT") return undefined;
    throw error;
  });
}

/** A module stays one under any name that it is given. */
function isBinary(uri: vscode.Uri, bytes: Buffer): boolean {
  return hasModuleName(uri) ? !holdsText(bytes) : versionOfBinary(bytes) !== undefined;
}

async function digestOf(file: vscode.Uri): Promise<Buffer> {
  const hash = createHash("sha256");
  for await (const chunk of createReadStream(file.fsPath)) hash.update(chunk as Buffer);
  return hash.digest();
}

/** Watches the folder, since compilers replace a file as often as they write into it. */
export function watchFile(file: vscode.Uri, report: (type: vscode.FileChangeType) => void) {
  const folder = new vscode.RelativePattern(vscode.Uri.joinPath(file, ".."), "*");
  const watcher = vscode.workspace.createFileSystemWatcher(folder);
  const pass = (type: vscode.FileChangeType) => (changed: vscode.Uri) => {
    if (changed.path === file.path) report(type);
  };
  watcher.onDidChange(pass(vscode.FileChangeType.Changed));
  watcher.onDidCreate(pass(vscode.FileChangeType.Created));
  watcher.onDidDelete(pass(vscode.FileChangeType.Deleted));
  return watcher;
}

export class StandInFiles implements vscode.FileSystemProvider {
  private readonly changed = new vscode.EventEmitter<vscode.FileChangeEvent[]>();
  readonly onDidChangeFile = this.changed.event;
  /** By path: the text of an open module as it was saved, with its comments, and the result. */
  private readonly saved = new Map<string, { text: Uint8Array; binary: Buffer | undefined }>();
  /** The paths to which a file has been moved, and its stand-in not yet. */
  private readonly arriving = new Set<string>();

  constructor(
    private readonly program: Program,
    private readonly server: Server,
  ) {}

  /**
   * VS Code warns before it overwrites a file only if that has a later time and another size. A
   * recompiled module often has the same size, and a copied one an earlier time. So the size given
   * here is a digest, too small to count as a large file, and the time is that of any change.
   */
  async stat(uri: vscode.Uri): Promise<vscode.FileStat> {
    if (this.arriving.has(uri.path)) throw vscode.FileSystemError.FileNotFound(uri);
    const file = onDisk(uri);
    const stat = await disk.stat(file);
    if (!(stat.type & vscode.FileType.File)) return stat;
    const [{ ctimeMs }, digest] = await Promise.all([fs.stat(file.fsPath), digestOf(file)]);
    return { ...stat, mtime: Math.ceil(ctimeMs), size: digest.readUint32LE() >>> 9 };
  }

  async readFile(uri: vscode.Uri): Promise<Uint8Array> {
    const bytes = Buffer.from(await disk.readFile(onDisk(uri)));
    const saved = this.saved.get(uri.path);
    if (saved?.binary?.equals(bytes)) return saved.text;
    return isBinary(uri, bytes) ? textOf(this.program, "disassemble", bytes) : bytes;
  }

  async writeFile(uri: vscode.Uri, content: Uint8Array): Promise<void> {
    const file = onDisk(uri);
    const old = await bytesOf(file);
    // "Save As" makes an empty file first.
    if (!old && content.length === 0) return disk.writeFile(file, content);
    if (/\.spvasm$/i.test(uri.path) || !isBinary(uri, old ?? Buffer.of())) {
      return disk.writeFile(file, hasModuleName(uri) ? content : fromEditable(content));
    }
    try {
      await this.saveAsBinary(file, content);
    } catch (error) {
      // VS Code's own message has the reason last, after the path and the error's class.
      const reason = aboutInput(messageOf(error));
      void vscode.window.showErrorMessage(`${path.basename(file.fsPath)} was not saved: ${reason}`);
      throw new vscode.FileSystemError(reason);
    }
  }

  async saveAsBinary(file: vscode.Uri, text: Uint8Array): Promise<void> {
    const version = await this.versionFor(file, new TextDecoder().decode(text));
    await assemble(this.program, text, file, version);
    this.saved.set(file.path, { text, binary: await bytesOf(file) });
  }

  /** Puts a missing version comment back, so that the text says what the binary will hold. */
  async versionComment(document: vscode.TextDocument): Promise<vscode.TextEdit[]> {
    const [file, text] = [onDisk(document.uri), document.getText()];
    if (versionOfText(text) || !INSTRUCTION.test(text)) return [];
    if (!isBinary(file, (await bytesOf(file)) ?? Buffer.of())) return [];
    const version = await this.versionFor(file, text);
    const start = new vscode.Position(0, 0);
    return version ? [vscode.TextEdit.insert(start, `; Version: ${version}\n`)] : [];
  }

  /** From here on the module reads as what it holds. */
  forgetText(uri: vscode.Uri): void {
    this.saved.delete(uri.path);
  }

  /** Moves a stand-in after its file. VS Code takes along its tabs and its unsaved edits. */
  async follow(from: vscode.Uri, to: vscode.Uri): Promise<void> {
    const edit = new vscode.WorkspaceEdit();
    edit.renameFile(from, to);
    this.arriving.add(to.path);
    try {
      await vscode.workspace.applyEdit(edit);
    } finally {
      this.arriving.delete(to.path);
    }
  }

  /** Undo in the text would move the file back, without the question that a plain file gets. */
  rename(from: vscode.Uri, to: vscode.Uri): void {
    if (!this.arriving.delete(to.path)) throw new Error("Use the Explorer to undo a rename.");
    const saved = this.saved.get(from.path);
    if (saved) this.saved.set(to.path, saved);
  }

  watch(uri: vscode.Uri): vscode.Disposable {
    return watchFile(onDisk(uri), (type) => {
      this.changed.fire([{ type, uri }]);
    });
  }

  readDirectory(uri: vscode.Uri) {
    return disk.readDirectory(onDisk(uri));
  }

  createDirectory(uri: vscode.Uri) {
    return disk.createDirectory(onDisk(uri));
  }

  /** "Save As" removes a file that is no text, once the user has agreed to replace it. */
  delete(uri: vscode.Uri) {
    return disk.delete(onDisk(uri));
  }

  /**
   * Text without a version comment keeps the version of the binary that it came from, or else gets
   * the one that it was checked against. In "Save As" it comes from the active editor.
   */
  private async versionFor(file: vscode.Uri, text: string): Promise<string | undefined> {
    const stated = versionOfText(text);
    if (stated) return stated;
    const active = vscode.window.activeTextEditor?.document;
    const source = active?.getText() === text ? active : undefined;
    const origin = source?.uri.scheme === STAND_IN ? onDisk(source.uri) : source ? undefined : file;
    const kept = origin && versionOfBinary((await bytesOf(origin)) ?? Buffer.of());
    if (kept || !source) return kept;
    return (await this.server.ask<{ version: string }>("spirv/target", source))?.version;
  }
}
