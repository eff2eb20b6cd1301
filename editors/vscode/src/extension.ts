import * as vscode from "vscode";
import { registerBinaryEditing } from "./binary/editing";
import { registerDebugging } from "./debugging";
import { startWhenNeeded } from "./embedded";
import { GraphView } from "./graph";
import { registerMarks } from "./marks";
import { Program } from "./program";
import { PseudoViews } from "./pseudo";
import { registerRewrites } from "./rewrites";
import { registerRunning } from "./running";
import { Server } from "./server";
import { registerStatus } from "./status";

let server: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const program = new Program(context.extensionUri);
  const running = (server = new Server(program));
  const graph = new GraphView(running, context.extensionUri);
  context.subscriptions.push(
    running,
    graph,
    registerBinaryEditing(program, running),
    registerRewrites(),
    registerMarks(running),
    new PseudoViews(running),
    registerRunning(running),
    registerDebugging(program),
    registerStatus(running),
    vscode.commands.registerCommand("spirv-analyzer.showGraph", () => graph.show()),
    startWhenNeeded(() => running.restart()),
  );
}

export function deactivate(): Promise<void> | undefined {
  return server?.stop();
}
