import * as vscode from "vscode";
import type { Server } from "./server";

const SCHEME = "bscript-preview";

/** The answer to `bscript.expand`. There is no text while errors keep the file from expanding. */
interface Expansion {
  text: string | null;
  extension: string;
}

/** Read-only documents that show what a template expands to. Each names its template in its query. */
export class Preview implements vscode.TextDocumentContentProvider, vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<vscode.Uri>();
  readonly onDidChange = this.changed.event;
  private readonly subscriptions: vscode.Disposable;

  constructor(private readonly server: Server) {
    this.subscriptions = vscode.Disposable.from(
      this.changed,
      vscode.workspace.registerTextDocumentContentProvider(SCHEME, this),
      server.onDidCheck(() => {
        for (const preview of openPreviews()) {
          this.changed.fire(preview.uri);
        }
      }),
    );
  }

  async show(template: vscode.Uri): Promise<void> {
    // The extension gives the preview its highlighting.
    const { extension } = await this.expand(template);
    const path = `${template.path} (expanded).${extension}`;
    const uri = vscode.Uri.from({ scheme: SCHEME, path, query: template.toString() });
    const beside = { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true, preview: false };
    await vscode.window.showTextDocument(uri, beside);
  }

  async provideTextDocumentContent(uri: vscode.Uri): Promise<string> {
    const { text } = await this.expand(vscode.Uri.parse(uri.query));
    if (text !== null) {
      return text;
    }
    // Most keystrokes leave a template broken for a moment: keep the reader's place.
    vscode.window.setStatusBarMessage("$(warning) The preview is out of date: see Problems", 4000);
    const shown = openPreviews().find((preview) => preview.uri.toString() === uri.toString());
    return shown?.getText() ?? "The template has errors. They are listed under Problems.\n";
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private expand(template: vscode.Uri): Promise<Expansion> {
    return this.server.execute("bscript.expand", template);
  }
}

function openPreviews(): vscode.TextDocument[] {
  return vscode.workspace.textDocuments.filter((document) => document.uri.scheme === SCHEME);
}
