// In Markdown, shows only what VS Code's own support does not, as it lists every provider's answer.

import {
  type CompletionItem,
  CompletionItemKind,
  CompletionList,
  Hover,
  type Location,
  MarkdownString,
  SymbolKind,
} from "vscode";
import type { Middleware } from "vscode-languageclient/node";
import { besideOthers, builtIn, isMarkdownFile, isShared } from "./built-in";

export const markdownAdditions: Middleware = {
  provideCompletionItem: (document, position, context, token, next) =>
    besideOthers(
      "vscode.executeCompletionItemProvider",
      document,
      position,
      () => next(document, position, context, token),
      newCompletions,
    ),

  provideDefinition: (document, position, token, next) =>
    besideOthers(
      "vscode.executeDefinitionProvider",
      document,
      position,
      () => next(document, position, token),
      (ours, theirs: unknown[]) => (theirs.length > 0 ? undefined : ours),
    ),

  provideReferences: (document, position, options, token, next) =>
    besideOthers(
      "vscode.executeReferenceProvider",
      document,
      position,
      () => next(document, position, options, token),
      newLocations,
    ),

  provideHover: (document, position, token, next) =>
    besideOthers(
      "vscode.executeHoverProvider",
      document,
      position,
      () => next(document, position, token),
      withOnePreview,
    ),

  provideDocumentSymbols: (document, token, next) =>
    isShared(document) ? undefined : next(document, token),

  async provideWorkspaceSymbols(query, token, next) {
    const symbols = await next(query, token);
    if (!builtIn()?.isActive) return symbols;
    return symbols?.filter(({ kind }) => kind !== SymbolKind.String);
  },

  // VS Code opens every link, but finds an anchor only in Markdown.
  async provideDocumentLinks(document, token, next) {
    const links = await next(document, token);
    if (!isShared(document)) return links;
    return links?.filter(
      ({ target }) => target?.scheme === "file" && target.fragment && !isMarkdownFile(target),
    );
  },
};

function newCompletions(ours: CompletionItem[] | CompletionList, theirs: CompletionList) {
  const nameOf = ({ label }: CompletionItem) =>
    (typeof label === "string" ? label : label.label).replace(/^#/, "");
  // The words of the document are only offered while no provider has anything better.
  const unshown = [CompletionItemKind.Text, CompletionItemKind.Snippet];
  const shown = theirs.items.filter(({ kind }) => kind === undefined || !unshown.includes(kind));
  const names = new Set(shown.map(nameOf));
  const { items, isIncomplete } = Array.isArray(ours) ? new CompletionList(ours) : ours;
  return new CompletionList(
    items.filter((item) => !names.has(nameOf(item))),
    isIncomplete,
  );
}

function newLocations(ours: Location[], theirs: Location[]) {
  const lineOf = ({ uri, range }: Location) => `${uri} ${range.start.line}`;
  const byLine = new Map<string, Location[]>();
  for (const other of theirs)
    byLine.set(lineOf(other), [...(byLine.get(lineOf(other)) ?? []), other]);
  return ours.filter(
    (own) => !byLine.get(lineOf(own))?.some(({ range }) => range.intersection(own.range)),
  );
}

function withOnePreview(ours: Hover, theirs: Hover[]) {
  const textOf = ({ contents }: Hover) =>
    contents.map((part) => (typeof part === "string" ? part : part.value)).join("\n\n");
  if (!theirs.some((hover) => /!\[|<img /.test(textOf(hover)))) return ours;
  const text = textOf(ours).replace(/^!\[preview\].*\s*/, "");
  return new Hover(new MarkdownString(text), ours.range);
}
