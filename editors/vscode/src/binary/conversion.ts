// Between the bytes of a module and its text, through the program.
import * as vscode from "vscode";
import { ProgramError, Program } from "../program";
import { fromEditable, toEditable } from "./standins";

const MAGIC = 0x07230203;
/** The start of a line that is neither blank nor a comment. */
export const INSTRUCTION = /^[ \t]*[^;\s]/m;

export function hasModuleName(uri: vscode.Uri): boolean {
  return /\.spv$/i.test(uri.path);
}

/** Some tools give assembly the extension .spv too. Such a file stays text, with its comments. */
export function holdsText(bytes: Uint8Array): boolean {
  return bytes.length > 0 && bytes.subarray(0, 20).every((byte) => byte > 8);
}

/** Such as "1.3". Undefined unless the bytes start as a binary module does, in either order. */
export function versionOfBinary(bytes: Buffer): string | undefined {
  if (bytes.length < 8) return undefined;
  if (bytes.readUint32LE(0) === MAGIC) return `${bytes.readUint8(6)}.${bytes.readUint8(5)}`;
  if (bytes.readUint32BE(0) === MAGIC) return `${bytes.readUint8(5)}.${bytes.readUint8(6)}`;
  return undefined;
}

/** From a "; Version: 1.3" above the first instruction. */
export function versionOfText(text: string): string | undefined {
  const [comments = ""] = text.split(INSTRUCTION, 1);
  return /^[ \t]*;[ \t]*Version:[ \t]*(\d+\.\d+)/m.exec(comments)?.[1];
}

/** The program calls its input "<stdin>". */
export function aboutInput(message: string): string {
  return message.replace(/^<stdin>:(\d+)/gm, "line $1").replace(/^<stdin>: /gm, "");
}

/**
 * What a command prints for a module. One that cannot be read gives the reason, and what comes
 * before the fault, all as comments: those do not assemble, so no save can cut the module short.
 */
export async function textOf(program: Program, command: string, bytes: Uint8Array) {
  if (bytes.length === 0 || holdsText(bytes)) return bytes;
  try {
    return toEditable((await program.run([command, "-"], bytes)).output);
  } catch (error) {
    if (!(error instanceof ProgramError)) throw error;
    const readable = toEditable(error.output).toString();
    const text = `This module cannot be read: ${aboutInput(error.message)}\n\n${readable}`;
    const lines = text.trimEnd().split("\n");
    return Buffer.from(lines.map((line) => `${`; ${line}`.trimEnd()}\n`).join(""));
  }
}

/** Replaces the file whole or not at all. Without a version, the program infers one. */
export async function assemble(
  program: Program,
  text: Uint8Array,
  file: vscode.Uri,
  version: string | undefined,
): Promise<void> {
  const target = version ? ["--target-env", `spv${version}`] : [];
  const command = ["assemble", "-", "-o", file.fsPath, ...target];
  const { message } = await program.run(command, fromEditable(text));
  if (message) void vscode.window.showWarningMessage(aboutInput(message));
}
