import * as vscode from "vscode";
import * as lsp from "vscode-languageclient/node";
import { documentSelector, leaveHostsAlone, servedHosts } from "./embedded";
import { messageOf, PATH_SETTING, Program, SECTION } from "./program";
import { listRewrites } from "./rewrites";
import { chosenSettings } from "./settings";
import { limitTokens } from "./tokens";
import { toRange } from "./workbench";

const SHOW_LOCATIONS = "spirv-analyzer.showLocations";
/** The commands that lenses may carry. */
const LENS_COMMANDS = [
  SHOW_LOCATIONS,
  ...["run", "stopRun", "chooseInvocation", "editInputs", "debug"].map(
    (name) => `spirv-analyzer.${name}`,
  ),
];

/** VS Code fetches the outline after every pause in typing, and stalls while it reads a long one. */
const MAX_SYMBOLS = 5000;

export interface RunChange {
  uri: string;
  version: number;
  state: "ended" | "failed" | "off";
  skipped: lsp.Range[];
}

class Client extends lsp.LanguageClient {
  protected override fillInitializeParams(params: lsp.InitializeParams): void {
    super.fillInitializeParams(params);
    params.capabilities.experimental = {
      commands: { commands: LENS_COMMANDS },
      symbolLimit: MAX_SYMBOLS,
    };
  }

  override registerFeature(feature: lsp.StaticFeature | lsp.DynamicFeature<unknown>): void {
    leaveHostsAlone(feature);
    super.registerFeature(feature);
  }
}

/** Goes to a lens's only place, or lists its places in a peek view. */
function showLocations(uri: string, position: lsp.Position, locations: lsp.Location[]) {
  return vscode.commands.executeCommand(
    "editor.action.goToLocations",
    vscode.Uri.parse(uri),
    new vscode.Position(position.line, position.character),
    locations.map(
      (place) => new vscode.Location(vscode.Uri.parse(place.uri), toRange(place.range)),
    ),
    "peek",
    "No locations",
  );
}

/** The language server's life, and the commands that go with it. */
export class Server implements vscode.Disposable {
  private readonly log = vscode.window.createOutputChannel("SPIR-V Analyzer", { log: true });
  private readonly changed = new vscode.EventEmitter<void>();
  private readonly runChanged = new vscode.EventEmitter<RunChange>();
  private readonly subscriptions: vscode.Disposable;
  private client: Client | undefined;
  /** The program of the last restart; empty before the first. */
  private command = "";
  private lastRestart = Promise.resolve();
  /** Whether it could not start, or has ended by itself. */
  hasFailed = false;
  readonly onDidChangeState = this.changed.event;
  readonly onDidChangeRun = this.runChanged.event;

  constructor(private readonly program: Program) {
    this.subscriptions = vscode.Disposable.from(
      this.log,
      this.changed,
      this.runChanged,
      vscode.commands.registerCommand(SHOW_LOCATIONS, showLocations),
      vscode.commands.registerCommand("spirv-analyzer.restart", () => this.restart()),
      vscode.commands.registerCommand("spirv-analyzer.showLog", () => {
        this.log.show();
      }),
      vscode.workspace.onDidChangeConfiguration(() => {
        if (this.command && program.path !== this.command) void this.restart();
      }),
    );
  }

  /**
   * A request about a document. Null if there is no answer, or no server to give one. If it is a
   * person's command, they are told of a refusal.
   */
  async ask<T>(method: string, document: vscode.TextDocument, more = {}, isCommand = false) {
    if (!this.client?.isRunning()) return null;
    const textDocument = this.client.code2ProtocolConverter.asTextDocumentIdentifier(document);
    try {
      return await this.client.sendRequest<T | null>(method, { textDocument, ...more });
    } catch (error) {
      this.log.warn(`${method}: ${messageOf(error)}`);
      if (isCommand) void vscode.window.showWarningMessage(`SPIR-V: ${messageOf(error)}.`);
      return null;
    }
  }

  notify(method: string, parameters: object): void {
    if (this.client?.isRunning()) void this.client.sendNotification(method, parameters);
  }

  /** Restarts take turns, so that two servers never run at once. */
  restart(): Promise<void> {
    this.command = this.program.path;
    this.lastRestart = this.lastRestart
      .then(() => this.stop())
      .then(() => this.start())
      .catch((error: unknown) => void this.report(error));
    return this.lastRestart;
  }

  async stop(): Promise<void> {
    const client = this.client;
    this.client = undefined;
    // One that hangs is killed, and must not keep the next from starting.
    await client?.dispose().catch((error: unknown) => {
      this.log.warn(messageOf(error));
    });
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private async start(): Promise<void> {
    const command = this.program.path;
    const version = (await this.program.run(["--version"])).output.toString().trim();
    if (!version.startsWith("spirv-analyzer ")) throw new Error(`${command} is another program.`);
    this.log.info(`${command}\n${version}`);
    const hosts = servedHosts().length;
    const options: lsp.LanguageClientOptions = {
      documentSelector: documentSelector(),
      outputChannel: this.log,
      middleware: {
        provideCodeActions: listRewrites,
        provideDocumentSemanticTokens: limitTokens,
        workspace: {
          configuration: ({ items }) => items.map(() => chosenSettings(SECTION)),
          // A server that is being replaced cannot be told.
          didChangeConfiguration: async () => {
            if (this.program.path === command && servedHosts().length === hosts) {
              const settings = { [SECTION]: chosenSettings(SECTION) };
              await this.client?.sendNotification("workspace/didChangeConfiguration", { settings });
            }
          },
        },
      },
    };
    const client = (this.client = new Client(SECTION, "SPIR-V Analyzer", { command }, options));
    client.onDidChangeState(({ newState }) => {
      this.hasFailed = newState === lsp.State.Stopped && client === this.client;
      this.changed.fire();
    });
    client.onNotification("spirv/runChanged", (change: RunChange) => {
      this.runChanged.fire(change);
    });
    await client.start();
    this.changed.fire();
  }

  private async report(error: unknown): Promise<void> {
    const message = `The SPIR-V server cannot start: ${messageOf(error)}`;
    this.log.error(message);
    this.hasFailed = true;
    this.changed.fire();
    if (await vscode.window.showErrorMessage(message, "Choose the Program")) {
      await vscode.commands.executeCommand("workbench.action.openSettings", PATH_SETTING);
    }
  }
}
