// With `markdown.updateLinksOnFileMove`, VS Code repairs links in Markdown after each move. It may
// work from the text as it was, so a link that has been repaired already would be garbled.

import { unescape } from "node:querystring";
import { languages, type TextDocument, type Uri, workspace } from "vscode";
import type { Position, Range } from "vscode-languageclient/node";
import type { Moves } from "../files";
import { builtIn, isMarkdownFile, resolve } from "./built-in";

/** A link's URL is one of these: what stands in `<…>`, or a word. */
const WORDS = /(?<=[(:]\s*<)[^<>]+|[^\s()<>"']+/g;

/**
 * Those of a file's repairs that VS Code will not make. It takes on the pages that move, and the links
 * that name what moves, but for a folder itself. `file` may be named as before the moves or as after.
 */
export async function repairsLeftToUs<Edit extends { range: Range }>(
  file: Uri,
  edits: Edit[],
  moves: Moves,
): Promise<Edit[]> {
  const enabled = moves.filter(({ newUri }) => settings(newUri).get("enabled") !== "never");
  const other = builtIn();
  if (!other || enabled.length === 0 || !isMarkdownFile(file)) return edits;
  // It only hears of the move if it is running by then.
  await other.activate();
  const isTaken = (target: Uri) => enabled.some((move) => takesOn(target, move));
  if (isTaken(file)) return [];
  const document = await workspace.openTextDocument(file);
  return edits.filter(({ range }) => !isTaken(resolve(file, pathAt(document, range.start))));
}

function takesOn(target: Uri, { oldUri, newUri }: Moves[number]): boolean {
  const places = [oldUri.path, newUri.path];
  if (places.some((folder) => target.path.startsWith(`${folder}/`)))
    return settings(newUri).get("enableForDirectories", true);
  const moved = { uri: newUri, languageId: "markdown" } as TextDocument;
  const isIncluded = (pattern: string) => languages.match({ pattern }, moved) > 0;
  return places.includes(target.path) && settings(newUri).get("include", []).some(isIncluded);
}

function pathAt(document: TextDocument, { line, character }: Position): string {
  const words = [...document.lineAt(line).text.matchAll(WORDS)];
  const url = words.findLast(({ index }) => index <= character)?.[0] ?? "";
  return unescape(url.replace(/[#?].*/, ""));
}

function settings(moved: Uri) {
  return workspace.getConfiguration("markdown.updateLinksOnFileMove", moved);
}
