// Saves the files that a move or a site-wide fix edits. VS Code would move the file on disk and
// leave its repairs in dozens of unsaved tabs, so the site would be broken until all were saved.

import { type Tab, TabInputText, type Uri, window, workspace } from "vscode";

/** The files that have a tab now. */
export function shownFiles(): Uri[] {
  return allTabs().flatMap((tab) => fileIn(tab) ?? []);
}

/** Also closes the tabs that the edits opened, which are those not in `shownBefore`. */
export async function save(files: Uri[], shownBefore: Uri[]): Promise<void> {
  if (!workspace.getConfiguration("files").get("refactoring.autoSave", true)) return;
  const saved = new Set<string | undefined>();
  const saveOne = async (uri: Uri): Promise<void> => {
    const document = await workspace.openTextDocument(uri);
    if (document.isDirty) await document.save();
    if (!document.isDirty) saved.add(document.uri.toString());
  };
  // VS Code itself reports a file that cannot be saved.
  await Promise.allSettled(files.map(saveOne));
  for (const file of shownBefore) saved.delete(file.toString());
  const leftovers = allTabs().filter((tab) => saved.has(fileIn(tab)?.toString()));
  if (leftovers.length > 0) await window.tabGroups.close(leftovers, true);
}

function allTabs(): Tab[] {
  return window.tabGroups.all.flatMap((group) => group.tabs);
}

function fileIn({ input }: Tab): Uri | undefined {
  return input instanceof TabInputText ? input.uri : undefined;
}
