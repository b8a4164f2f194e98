// F2 on a link's path, which VS Code's own Markdown support takes for a move of the file.

import path from "node:path";
import { commands, type Position, type Range, type TextDocument, WorkspaceEdit } from "vscode";
import { exists } from "../files";
import { isShared, resolve } from "./built-in";

interface WrittenPath {
  range: Range;
  placeholder: string;
}

let isAsking = false;

/** The path at the cursor, if VS Code's own rename would move its file. */
export async function pathToRename(document: TextDocument, position: Position) {
  if (isAsking || !isShared(document)) return undefined;
  isAsking = true;
  const asking = commands.executeCommand<WrittenPath>(
    "vscode.prepareRename",
    document.uri,
    position,
  );
  const offered = await Promise.resolve(asking)
    .catch(() => undefined)
    .finally(() => (isAsking = false));
  if (!offered) return undefined;
  // Not a label or a heading that happens to be a file's name.
  const { line, character } = offered.range.start;
  const before = document.lineAt(line).text.slice(0, character);
  const isPath = /(\][(:]\s*<?|(href|src)=["'])$/i.test(before);
  return isPath && (await exists(resolve(document.uri, offered.placeholder))) ? offered : undefined;
}

/** Only the move. It gets its repairs like any other, and VS Code's own would land on top of them. */
export function moveTo(document: TextDocument, { placeholder }: WrittenPath, typed: string) {
  const extension = path.extname(typed) ? "" : path.extname(placeholder);
  const edit = new WorkspaceEdit();
  edit.renameFile(resolve(document.uri, placeholder), resolve(document.uri, typed + extension));
  return edit;
}
