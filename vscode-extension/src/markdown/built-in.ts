// Asks VS Code's own Markdown support what it would show.

import { commands, extensions, type Position, type TextDocument, Uri, workspace } from "vscode";

/** The questions that are on their way, which VS Code also puts to this extension. */
const asked = new Set<string>();

/** `undefined` if the user has disabled it. */
export const builtIn = () => extensions.getExtension("vscode.markdown-language-features");

export const isMarkdownFile = (file: Uri) => /\.(md|markdown|mdown|mkd)$/i.test(file.path);

export const isShared = (document: TextDocument) =>
  document.languageId === "markdown" && builtIn() !== undefined;

/** Where VS Code takes a path in `page` to lead. */
export function resolve(page: Uri, written: string): Uri {
  const top = written.startsWith("/") ? workspace.getWorkspaceFolder(page)?.uri : undefined;
  return Uri.joinPath(top ?? Uri.joinPath(page, ".."), written.replace(/\/$/, ""));
}

/**
 * What `ours` answers, after `add` has compared it with what the other providers answer to
 * `command`. The others are asked only if there is something to compare.
 */
export async function besideOthers<Ours, Theirs>(
  command: string,
  document: TextDocument,
  position: Position,
  ours: () => Ours | Thenable<Ours>,
  add: (ours: NonNullable<Ours>, theirs: Theirs) => Ours | undefined,
): Promise<Ours | undefined> {
  if (!isShared(document)) return ours();
  const question = `${command} ${document.uri} ${document.version} ${document.offsetAt(position)}`;
  if (asked.has(question)) return undefined;
  const answer = await ours();
  if (!answer) return answer;
  asked.add(question);
  try {
    return add(answer, await commands.executeCommand<Theirs>(command, document.uri, position));
  } finally {
    asked.delete(question);
  }
}
