// What a command works on: a page, a folder or a web address.

import path from "node:path";
import { CancellationError, FileType, Uri, window, workspace } from "vscode";

/** The argument that the server's commands share. */
export interface Source {
  uri: string;
  depth?: number;
}

const PAGE_NAME = /\.(html?|xhtml|shtml|md|mdx|markdown|mdown|mkd)$/i;

export const isWeb = (address: string) => /^https?:\/\//i.test(address);
export const sourceOf = (file: Uri): Source => ({ uri: file.toString() });

/** The answer to a prompt. Dismissing the prompt cancels the command. */
export async function answer<T>(prompt: Thenable<T | undefined>): Promise<T> {
  const value = await prompt;
  if (value === undefined) throw new CancellationError();
  return value;
}

export function activeFile(): Uri | undefined {
  // The tab, unlike the text editor, also knows an image.
  const input = window.tabGroups.activeTabGroup.activeTab?.input as { uri?: Uri } | undefined;
  return input?.uri?.scheme === "file" ? input.uri : undefined;
}

export function requireActiveFile(): Uri {
  const file = activeFile();
  if (!file) throw new Error("Open a saved file first.");
  return file;
}

/** The folder of the site that the user is working in. */
export async function currentSite(): Promise<Uri> {
  const file = activeFile();
  if (file) return workspace.getWorkspaceFolder(file)?.uri ?? Uri.joinPath(file, "..");
  const [first, second] = workspace.workspaceFolders ?? [];
  if (!first) throw new Error("Open the site's folder first.");
  return (second ? await answer(window.showWorkspaceFolderPick()) : first).uri;
}

/** What was clicked in the Explorer, else the user's choice of the site or the active page. */
export async function chooseSource(
  clicked: Uri | undefined,
  depths: PageChoice[],
): Promise<Source> {
  if (clicked && (await workspace.fs.stat(clicked)).type & FileType.Directory)
    return sourceOf(clicked);
  const page = clicked ?? activeFile();
  if (!page || !PAGE_NAME.test(page.path)) return sourceOf(await currentSite());
  const description = workspace.asRelativePath(page);
  const choices = [
    ...(clicked ? [] : [{ label: "The whole site", source: sourceOf(await currentSite()) }]),
    ...depths.map(({ label, depth }) => ({
      label,
      description,
      source: { ...sourceOf(page), depth },
    })),
  ];
  const [only, other] = choices;
  if (only && !other) return only.source;
  return (await answer(window.showQuickPick(choices, { placeHolder: "What to include" }))).source;
}

export interface PageChoice {
  label: string;
  depth?: number;
}

/** A short name for titles and file names. */
export function nameOf({ uri }: Source): string {
  return isWeb(uri) ? new URL(uri).hostname : path.parse(Uri.parse(uri).fsPath).name;
}
