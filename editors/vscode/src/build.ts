import * as vscode from "vscode";
import { program, type Server } from "./server";

/** The answer to `bscript.buildCommand`. The server knows which project a file is in. */
interface BuildCommand {
  folder: string;
  arguments: string[];
}

/** Runs `bscript build` as a task, so that its progress and messages show in a terminal. */
export async function build(server: Server, file: vscode.Uri): Promise<void> {
  await vscode.workspace.saveAll();
  const command = await server.execute<BuildCommand>("bscript.buildCommand", file);
  const execution = new vscode.ProcessExecution(program(), command.arguments, { cwd: command.folder });
  const scope = vscode.workspace.getWorkspaceFolder(file) ?? vscode.TaskScope.Workspace;
  const task = new vscode.Task({ type: "process" }, scope, "build", "bscript", execution, []);
  task.presentationOptions = { clear: true };
  await vscode.tasks.executeTask(task);
}
