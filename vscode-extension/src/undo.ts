// Keeps links working when a move is undone or redone. VS Code moves the files on disk without
// asking the server, and takes back the repairs only in unsaved tabs. If a page has changed since
// the move, it takes back few of them or none.

import { setTimeout as sleep } from "node:timers/promises";
import { type Uri, workspace } from "vscode";
import { afterMoves, digestOf, exists, type Moves, openDocuments, reversed } from "./files";
import { save, shownFiles } from "./saving";

/** A file just before a move's repairs. */
export interface EditedFile {
  uri: Uri;
  digest: string | undefined;
  hadTyping: boolean;
}

/** Has the server repair the links after `moves`, in all files but `except`. */
export type Repair = (moves: Moves, except: Uri[]) => Promise<unknown>;

/** What an undo or a redo should do to the text of the file that it leaves at `uri`. */
interface Change {
  uri: Uri;
  from: string | undefined;
  to: string | undefined;
  hadTyping: boolean;
}

/** VS Code does not say when it has given up on a file, so this is how long it gets. */
const PATIENCE_MS = 3000;
const PATIENCE_PER_FILE_MS = 30;

/** By the moves that the undo or redo makes. */
const expected = new Map<string, Change[]>();
/** The undos of moves that got no repairs. They mend the links, so a repair would break them. */
const mending = new Set<string>();
/** A redo opens its tabs before it moves the files, so the user's own are noted at the undo. */
const shownAtUndo = new Map<string, Uri[]>();

/** To be called once the files have moved and have their repairs. */
export async function remember(moves: Moves, files: EditedFile[]): Promise<void> {
  const undo = changesOf(reversed(moves));
  const redo = changesOf(moves);
  let wasSkipped = files.length > 0;
  const rememberOne = async ({ uri, digest, hadTyping }: EditedFile): Promise<void> => {
    const moved = afterMoves(uri, moves);
    const repaired = await digestOf(moved, await workspace.openTextDocument(moved));
    wasSkipped &&= repaired === digest;
    undo.push({ uri, from: repaired, to: digest, hadTyping });
    redo.push({ uri: moved, from: digest, to: repaired, hadTyping });
  };
  await Promise.allSettled(files.map(rememberOne));
  mending.delete(keyOf(moves));
  mending.delete(keyOf(reversed(moves)));
  if (wasSkipped) rememberUnrepaired(moves);
}

export function rememberUnrepaired(moves: Moves): void {
  changesOf(moves);
  changesOf(reversed(moves));
  mending.add(keyOf(reversed(moves)));
}

export async function followUndoOrRedo(moves: Moves, repair: Repair): Promise<void> {
  const changes = expected.get(keyOf(moves));
  if (!changes) throw unfollowed();
  if (mending.has(keyOf(moves))) return;
  const shown = usersOwnTabs(moves);

  const made: Uri[] = [];
  let pending = changes;
  let deadline = Date.now() + PATIENCE_MS + PATIENCE_PER_FILE_MS * changes.length;
  while (pending.length > 0 && Date.now() < deadline) {
    await sleep(50);
    const arrived = await thoseMade(pending);
    if (arrived.length === 0) continue;
    await save(await withoutUnsavedTyping(arrived), shown);
    made.push(...arrived.map(({ uri }) => uri));
    const names = new Set(made.map(String));
    pending = pending.filter(({ uri }) => !names.has(uri.toString()));
    deadline = Math.max(deadline, Date.now() + PATIENCE_MS);
  }

  if (await areInEffect(moves)) {
    await repair(moves, made);
    mending.delete(keyOf(reversed(moves)));
  } else if (pending.length > 0 && !(await areInEffect(reversed(moves)))) {
    throw unfollowed();
  }
}

function usersOwnTabs(moves: Moves): Uri[] {
  const noted = shownAtUndo.get(keyOf(moves));
  shownAtUndo.delete(keyOf(moves));
  // A tab may not have followed its file yet.
  const shown = (noted ?? shownFiles()).map((file) => afterMoves(file, moves));
  if (!noted) shownAtUndo.set(keyOf(reversed(moves)), shown);
  return shown;
}

async function thoseMade(changes: Change[]): Promise<Change[]> {
  const open = openDocuments();
  const digests = await Promise.all(
    changes.map(({ uri }) => digestOf(uri, open.get(uri.toString()))),
  );
  return changes.filter(({ to }, index) => digests[index] === to);
}

/** What the user had typed before the move counts as saved if it is on disk now. */
async function withoutUnsavedTyping(changes: Change[]): Promise<Uri[]> {
  const files: Uri[] = [];
  for (const { uri, from, hadTyping } of changes) {
    if (!hadTyping || (await digestOf(uri)) === from) files.push(uri);
  }
  return files;
}

/** False once the user has moved the files on, or back. */
async function areInEffect(moves: Moves): Promise<boolean> {
  const found = await Promise.all(moves.map(({ newUri }) => exists(newUri)));
  return found.every(Boolean);
}

function unfollowed(): Error {
  return new Error("Links may be broken after that undo or redo. Run Check the Whole Site.");
}

function changesOf(moves: Moves): Change[] {
  const changes = expected.get(keyOf(moves)) ?? [];
  expected.set(keyOf(moves), changes);
  return changes;
}

function keyOf(moves: Moves): string {
  const pairs = moves.map(({ oldUri, newUri }) => `${oldUri} ${newUri}`);
  return pairs.sort().join("\n");
}
