// Where a file is after a move, and what it holds.

import { createHash } from "node:crypto";
import { type FileRenameEvent, type TextDocument, type Uri, workspace } from "vscode";

export type Moves = FileRenameEvent["files"];

export function afterMoves(file: Uri, moves: Moves): Uri {
  const move = moves.find(({ oldUri }) => `${file.path}/`.startsWith(`${oldUri.path}/`));
  return move
    ? file.with({ path: move.newUri.path + file.path.slice(move.oldUri.path.length) })
    : file;
}

export function reversed(moves: Moves): Moves {
  return moves.map(({ oldUri, newUri }) => ({ oldUri: newUri, newUri: oldUri }));
}

export function openDocuments(): Map<string, TextDocument> {
  return new Map(workspace.textDocuments.map((document) => [document.uri.toString(), document]));
}

export async function exists(file: Uri): Promise<boolean> {
  try {
    await workspace.fs.stat(file);
    return true;
  } catch {
    return false;
  }
}

/** Of the open `document`, else of the file on disk. `undefined` if that cannot be read. */
export async function digestOf(file: Uri, document?: TextDocument): Promise<string | undefined> {
  try {
    const text = document?.getText() ?? new TextDecoder().decode(await workspace.fs.readFile(file));
    // VS Code gives all the lines of a document one ending.
    return createHash("sha256").update(text.replace(/\r\n?/g, "\n")).digest("base64");
  } catch {
    return undefined;
  }
}
