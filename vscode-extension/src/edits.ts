// Follows each move and site-wide fix to its end, so that the site is whole on disk.

import { CancellationTokenSource, type FileRenameEvent, Uri, WorkspaceEdit } from "vscode";
import { RenameFile, TextDocumentEdit, type WorkspaceMiddleware } from "vscode-languageclient/node";
import { afterMoves, digestOf, type Moves, openDocuments } from "./files";
import { repairsLeftToUs } from "./markdown/moves";
import { save, shownFiles } from "./saving";
import {
  type EditedFile,
  followUndoOrRedo,
  remember,
  rememberUnrepaired,
  type Repair,
} from "./undo";

/** What the editor held just before an edit. */
interface Snapshot {
  files: EditedFile[];
  shown: Uri[];
}

interface AnnouncedMove {
  /** False if the server was not running yet. */
  wasServerAsked: boolean;
  /** Missing if the server could not plan the repairs. */
  snapshot?: Snapshot;
}

/** VS Code announces every move but an undo or a redo. */
let comingMove: AnnouncedMove | undefined;
let isServerMoving = false;
/** The moves that the server is repairing after they were made. */
let madeMoves: Moves = [];

export const editMiddleware: WorkspaceMiddleware = {
  async handleApplyEdit(params, next) {
    const moves = (params.edit.documentChanges ?? [])
      .filter(RenameFile.is)
      .map(({ oldUri, newUri }) => ({ oldUri: Uri.parse(oldUri), newUri: Uri.parse(newUri) }));
    const changes = (params.edit.documentChanges ?? []).filter(TextDocumentEdit.is);
    for (const change of changes) {
      const file = Uri.parse(change.textDocument.uri);
      change.edits = await repairsLeftToUs(file, change.edits, [...moves, ...madeMoves]);
    }
    const edited = changes
      .filter(({ edits }) => edits.length > 0)
      .map((change) => change.textDocument.uri);
    const files = [...edited, ...Object.keys(params.edit.changes ?? {})];
    const snapshot = await takeSnapshot(files.map((file) => Uri.parse(file)));
    isServerMoving = moves.length > 0;
    const result = await Promise.resolve(next(params, new CancellationTokenSource().token)).finally(
      () => (isServerMoving = false),
    );
    if ("applied" in result && result.applied) await finish(snapshot, moves);
    return result;
  },

  async willRenameFiles(event, next) {
    const move: AnnouncedMove = { wasServerAsked: true };
    comingMove = move;
    // The server's own move has its repairs already.
    const repairs = isServerMoving ? undefined : await next(event);
    const edit = new WorkspaceEdit();
    for (const [file, edits] of repairs?.entries() ?? [])
      edit.set(file, await repairsLeftToUs(file, edits, event.files));
    move.snapshot = await takeSnapshot(edit.entries().map(([file]) => file));
    return edit.size > 0 ? edit : undefined;
  },
};

export function beforeMove(): void {
  comingMove = { wasServerAsked: false };
}

export async function afterMove({ files }: FileRenameEvent, run: Repair): Promise<void> {
  const repair: Repair = (moves, except) => {
    madeMoves = moves;
    return run(moves, except).finally(() => (madeMoves = []));
  };
  const announced = comingMove;
  comingMove = undefined;
  const moves = files.filter(({ oldUri, newUri }) => [oldUri, newUri].every(isOnDisk));
  if (moves.length === 0) return;
  if (!announced) return followUndoOrRedo(moves, repair);
  if (announced.snapshot) return finish(announced.snapshot, moves);
  rememberUnrepaired(moves);
  if (announced.wasServerAsked) return;
  await repair(moves, []);
  await remember(moves, []);
}

function isOnDisk(file: Uri): boolean {
  return file.scheme === "file";
}

async function takeSnapshot(files: Uri[]): Promise<Snapshot> {
  const open = openDocuments();
  const describe = async (uri: Uri): Promise<EditedFile> => {
    const document = open.get(uri.toString());
    return { uri, digest: await digestOf(uri, document), hadTyping: document?.isDirty ?? false };
  };
  return { shown: shownFiles(), files: await Promise.all(files.map(describe)) };
}

async function finish({ files, shown }: Snapshot, moves: Moves): Promise<void> {
  if (moves.length > 0) await remember(moves, files);
  // Whether to save what the user has typed is the user's decision.
  const toSave = files.filter((file) => !file.hadTyping).map((file) => file.uri);
  const moved = (file: Uri): Uri => afterMoves(file, moves);
  await save(toSave.map(moved), shown.map(moved));
}
