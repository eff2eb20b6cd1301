import { execFile } from "node:child_process";
import { homedir } from "node:os";
import * as path from "node:path";
import * as vscode from "vscode";

export const SECTION = "spirv-analyzer";
export const LANGUAGE = "spvasm";
export const PATH_SETTING = `${SECTION}.server.path`;

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The program ran, and failed. `output` is what it had printed by then. */
export class ProgramError extends Error {
  constructor(
    message: string,
    readonly output: Buffer,
  ) {
    super(message);
  }
}

/** The spirv-analyzer program: the extension's own, or the one that the settings name. */
export class Program {
  constructor(private readonly extension: vscode.Uri) {}

  /** VS Code leaves out an untrusted workspace's value; see restrictedConfigurations. */
  get path(): string {
    const chosen = vscode.workspace.getConfiguration().get<string>(PATH_SETTING);
    const name = process.platform === "win32" ? "spirv-analyzer.exe" : "spirv-analyzer";
    if (!chosen) return path.join(this.extension.fsPath, "server", "bin", name);
    if (chosen.startsWith("~/")) return path.join(homedir(), chosen.slice(2));
    if (path.basename(chosen) === chosen) return chosen;
    const folder = vscode.workspace.isTrusted ? vscode.workspace.workspaceFolders?.[0] : undefined;
    return path.resolve(folder?.uri.fsPath ?? homedir(), chosen);
  }

  /** Rejects with the program's own message, or with why it could not run. */
  run(args: string[], input?: Uint8Array): Promise<{ output: Buffer; message: string }> {
    const file = this.path;
    return new Promise((resolve, reject) => {
      const options = { encoding: "buffer", maxBuffer: Infinity } as const;
      const child = execFile(file, args, options, (error, output, errors) => {
        const message = errors
          .toString()
          .replace(/^spirv-analyzer: /gm, "")
          .trim();
        if (!error) resolve({ output, message });
        else if (error.code === "ENOENT") reject(new Error(`${file} does not exist.`));
        else if (error.code === "EACCES") reject(new Error(`${file} is not executable.`));
        else reject(new ProgramError(message || error.message, output));
      });
      // A program that ends without reading is reported by its exit status.
      child.stdin?.on("error", () => undefined).end(input);
    });
  }
}
