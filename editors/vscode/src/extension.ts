import * as vscode from "vscode";
import { build } from "./build";
import { Preview } from "./preview";
import { Server } from "./server";

const server = new Server();

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const preview = new Preview(server);
  context.subscriptions.push(
    preview,
    onTemplate("bscript.showPreview", (file) => preview.show(file)),
    onTemplate("bscript.build", (file) => build(server, file)),
    onTemplate("bscript.record", record),
    vscode.commands.registerCommand("bscript.restart", () => server.restart()),
    vscode.workspace.onDidGrantWorkspaceTrust(() => server.restart()),
    vscode.workspace.onDidChangeConfiguration(async (change) => {
      if (change.affectsConfiguration("bscript.path")) {
        await server.restart();
      }
    }),
  );
  await server.restart();
}

export function deactivate(): Promise<void> {
  return server.stop();
}

/** Registers a command that works on the file in the active editor, or on its project. */
function onTemplate(name: string, run: (file: vscode.Uri) => Promise<void>): vscode.Disposable {
  return vscode.commands.registerCommand(name, async (clicked?: vscode.Uri) => {
    const file = clicked ?? vscode.window.activeTextEditor?.document.uri;
    if (file?.scheme === "file") {
      await run(file);
    } else {
      await vscode.window.showInformationMessage("Open a saved Biml file first.");
    }
  });
}

async function record(file: vscode.Uri): Promise<void> {
  await vscode.window.withProgress(
    { location: vscode.ProgressLocation.Notification, title: "Recording a snapshot" },
    () => server.execute("bscript.recordSnapshot", file),
  );
}
