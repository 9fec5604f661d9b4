import * as vscode from "vscode";
import { ExecuteCommandRequest, LanguageClient } from "vscode-languageclient/node";

export function program(): string {
  return vscode.workspace.getConfiguration("bscript").get("path", "bscript");
}

/** The `bscript lsp` process. It runs scripts, so it starts only in a trusted workspace. */
export class Server {
  private client: LanguageClient | undefined;
  private restarting = Promise.resolve();
  private readonly checked = new vscode.EventEmitter<void>();
  /** Fires when the server has run a project again. */
  readonly onDidCheck = this.checked.event;

  /** Waits for an earlier restart, since two clients cannot register the same commands. */
  restart(): Promise<void> {
    const start = () => this.start();
    return (this.restarting = this.restarting.then(start, start));
  }

  private async start(): Promise<void> {
    await this.stop();
    if (!vscode.workspace.isTrusted) {
      return;
    }
    const client = new LanguageClient(
      "bscript",
      { command: program(), args: ["lsp"] },
      {
        documentSelector: [
          { scheme: "file", language: "biml" },
          { scheme: "file", pattern: "**/{*.rhai,*.cs,bscript.toml}" },
        ],
      },
    );
    client.onNotification("bscript/checked", () => this.checked.fire());
    try {
      await client.start();
      this.client = client;
    } catch {
      void offerSettings();
    }
  }

  async stop(): Promise<void> {
    const client = this.client;
    this.client = undefined;
    await client?.dispose();
  }

  /** Runs one of the server's commands on a file. */
  async execute<T>(command: string, file: vscode.Uri): Promise<T> {
    await this.restarting;
    if (!this.client) {
      throw new Error("The bscript language server is not running.");
    }
    const request = { command, arguments: [file.toString()] };
    return this.client.sendRequest(ExecuteCommandRequest.type, request);
  }
}

async function offerSettings(): Promise<void> {
  const message = `Could not start "${program()}". Install bscript, or set its path.`;
  if (await vscode.window.showErrorMessage(message, "Open Settings")) {
    await vscode.commands.executeCommand("workbench.action.openSettings", "bscript.path");
  }
}
