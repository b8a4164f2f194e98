// Commands that check or edit the site on disk.

import path from "node:path";
import { commands, type Location, type Position, Uri, window, workspace } from "vscode";
import {
  type Position as ProtocolPosition,
  ReferencesRequest,
  ResponseError,
} from "vscode-languageclient/node";
import type { Moves } from "./files";
import { plural, withoutLinks } from "./messages";
import type { Server } from "./server";
import { answer, currentSite, requireActiveFile, sourceOf } from "./sources";

export interface CheckResult {
  summary: string;
  errors: number;
  warnings: number;
}

interface EditResult {
  changes: number;
  files: number;
}

const FIXES = [
  {
    label: "Apply safe fixes",
    detail: "Those with one right answer, such as a name in the wrong letter case",
    safeFixes: true,
  },
  { label: "Unlink broken links", detail: "Their text stays", prune: "unwrap" },
  { label: "Remove broken links", detail: "Their text goes too", prune: "remove" },
  {
    label: "Make links absolute",
    detail: "From site-url in linkwright.toml, else from the root",
    style: "absolutize",
  },
  {
    label: "Make links relative",
    detail: "So that the site works from any folder",
    style: "relativize",
  },
];

export async function check(server: Server, command: "checkWorkspace" | "checkExternal") {
  const title = command === "checkExternal" ? "Checking external links" : "Checking the site";
  // With no address the server takes every folder of the workspace.
  const source = workspace.workspaceFolders?.length ? {} : sourceOf(await currentSite());
  const { summary, errors, warnings } = await server.run<CheckResult>(command, title, source);
  if (errors + warnings > 0) await commands.executeCommand("workbench.panel.markers.view.focus");
  void window.showInformationMessage(withoutLinks(summary));
}

export async function fixSite(server: Server) {
  const site = sourceOf(await currentSite());
  const choice = window.showQuickPick(FIXES, { placeHolder: "What to change in every page" });
  const { safeFixes, prune, style } = await answer(choice);
  const argument = { ...site, safeFixes, prune, style };
  const { changes, files } = await server.run<EditResult>("fixSite", "Fixing links", argument);
  const summary = `Made ${plural(changes, "change")} in ${plural(files, "file")}.`;
  void window.showInformationMessage(files > 0 ? summary : "There was nothing to change.");
}

export async function move(server: Server, from = requireActiveFile()) {
  const folder = workspace.getWorkspaceFolder(from)?.uri.fsPath ?? path.dirname(from.fsPath);
  const value = path.relative(folder, from.fsPath);
  const typed = await answer(
    window.showInputBox({ title: `Move ${value}`, prompt: `The new path, from ${folder}`, value }),
  );
  const name = /[/\\]$/.test(typed) ? path.basename(value) : "";
  const to = Uri.file(path.resolve(folder, typed, name));
  if (to.fsPath === from.fsPath) return;
  const run = (force: boolean): Promise<EditResult> =>
    server.run("moveFile", "Repairing links", { from: from.toString(), to: to.toString(), force });
  try {
    await run(false);
  } catch (error) {
    if (!(error instanceof ResponseError && error.data?.breaksLinks)) throw error;
    const options = { modal: true, detail: error.message };
    await answer(window.showWarningMessage(`Move ${value} anyway?`, options, "Move Anyway"));
    await run(true);
  }
}

/** Repairs links after a move that the server was not asked about. */
export async function repairMoved(server: Server, moves: Moves, except: Uri[]): Promise<void> {
  const files = moves.map(({ oldUri, newUri }) => ({ oldUri: `${oldUri}`, newUri: `${newUri}` }));
  await server.run("repairMoved", "Repairing links", { files, except: except.map(String) });
}

/** What a click on a code lens does. */
export async function showReferences(server: Server, uri: string, position: ProtocolPosition) {
  const client = await server.running();
  const params = { textDocument: { uri }, position, context: { includeDeclaration: false } };
  const found = await client.sendRequest(ReferencesRequest.type, params);
  const convert = client.protocol2CodeConverter;
  const at: Position = convert.asPosition(position);
  const places: Location[] = (await convert.asReferences(found)) ?? [];
  await commands.executeCommand("editor.action.showReferences", Uri.parse(uri), at, places);
}
