// With `markdown.validate.enabled`, VS Code marks some broken links itself. Those are marked once.

import {
  type Diagnostic,
  type DiagnosticChangeEvent,
  DiagnosticSeverity,
  languages,
  type Uri,
} from "vscode";
import { isMarkdownFile } from "./built-in";

type Publish = (file: Uri, diagnostics: Diagnostic[]) => void;

interface Published {
  all: Diagnostic[];
  shown: Diagnostic[];
  publish: Publish;
}

/** By file. VS Code's verdict may come before or after the server's. */
const latest = new Map<string, Published>();

export function handleDiagnostics(file: Uri, all: Diagnostic[], publish: Publish): void {
  latest.delete(file.toString());
  if (all.length === 0 || !isMarkdownFile(file)) return publish(file, all);
  const shown = notYetMarked(file, all);
  latest.set(file.toString(), { all, shown, publish });
  publish(file, shown);
}

export function followOtherDiagnostics({ uris }: DiagnosticChangeEvent): void {
  for (const file of uris) {
    const known = latest.get(file.toString());
    if (!known) continue;
    const shown = notYetMarked(file, known.all);
    const isSame = (diagnostic: Diagnostic, index: number) => diagnostic === known.shown[index];
    if (shown.length === known.shown.length && shown.every(isSame)) continue;
    known.shown = shown;
    known.publish(file, shown);
  }
}

/** For when the server that published them has stopped. */
export function forgetDiagnostics(): void {
  latest.clear();
}

function notYetMarked(file: Uri, ours: Diagnostic[]): Diagnostic[] {
  const theirs = languages
    .getDiagnostics(file)
    .filter(({ code }) => String(code).startsWith("link.no-such-"));
  const isMarked = ({ range, severity }: Diagnostic) =>
    severity !== DiagnosticSeverity.Hint && theirs.some((other) => other.range.intersection(range));
  return ours.filter((diagnostic) => !isMarked(diagnostic));
}
