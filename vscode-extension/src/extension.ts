// Connects VS Code's commands and events to the language server, which does all the work.

import {
  commands,
  type ConfigurationChangeEvent,
  type ExtensionContext,
  type FileRenameEvent,
  languages,
  type Uri,
  workspace,
} from "vscode";
import type { Position } from "vscode-languageclient/node";
import { crawl, REPORT_SCHEME, reportProvider } from "./crawl";
import { exportAs, extractLinks, saveSiteMap } from "./documents";
import { afterMove, beforeMove } from "./edits";
import { showMap } from "./map-panel";
import { followOtherDiagnostics } from "./markdown/diagnostics";
import { reportingErrors } from "./messages";
import { Server } from "./server";
import { toggleHintsAsProblems } from "./settings";
import { check, fixSite, move, repairMoved, showReferences } from "./site";
import { chooseSource, currentSite, requireActiveFile, sourceOf } from "./sources";
import { showStatus } from "./status";

const PAGE = [{ label: "This page" }];
const PAGE_AND_LINKED = [
  { label: "This page and those it links to", depth: 1 },
  { label: "This page alone", depth: 0 },
];

let running: Server | undefined;

export async function activate(context: ExtensionContext) {
  const server = (running = new Server(context));
  const onSettings = (change: ConfigurationChangeEvent) => {
    const changed = (name: string) => change.affectsConfiguration(name);
    if (changed("linkwright.path") || changed("linkwright.languages")) return server.restart();
    return changed("linkwright") && server.sendSettings();
  };
  const onMoved = (event: FileRenameEvent): Promise<void> =>
    afterMove(event, (moves, except) => repairMoved(server, moves, except));
  context.subscriptions.push(
    // The server's own commands have the ids `linkwright.NAME`.
    ...Object.entries(paletteCommands(server)).map(([name, run]) =>
      commands.registerCommand(`linkwright.editor.${name}`, reportingErrors(run)),
    ),
    commands.registerCommand(
      "linkwright.showReferences",
      reportingErrors((uri: string, position: Position) => showReferences(server, uri, position)),
    ),
    workspace.onDidChangeConfiguration(reportingErrors(onSettings)),
    workspace.onWillRenameFiles(beforeMove),
    workspace.onDidRenameFiles(reportingErrors(onMoved)),
    workspace.registerTextDocumentContentProvider(REPORT_SCHEME, reportProvider),
    languages.onDidChangeDiagnostics(followOtherDiagnostics),
    showStatus(),
    server.log,
  );
  await reportingErrors(() => server.restart())();
}

export function deactivate() {
  return running?.stop();
}

/** The Explorer's menu passes what was clicked; the palette passes nothing. */
function paletteCommands(server: Server): Record<string, (clicked?: Uri) => unknown> {
  return {
    checkSite: () => check(server, "checkWorkspace"),
    checkExternal: () => check(server, "checkExternal"),
    crawl: () => crawl(server),
    fixSite: () => fixSite(server),
    move: (clicked) => move(server, clicked),
    showSiteMap: async (clicked) => showMap(server, sourceOf(clicked ?? (await currentSite()))),
    showPageMap: (clicked) => showMap(server, sourceOf(clicked ?? requireActiveFile())),
    saveSiteMap: async () => saveSiteMap(server, sourceOf(await currentSite())),
    extractLinks: async (clicked) => extractLinks(server, await chooseSource(clicked, PAGE)),
    exportEpub: async (clicked) =>
      exportAs(server, await chooseSource(clicked, PAGE_AND_LINKED), "epub"),
    exportHtml: async (clicked) =>
      exportAs(server, await chooseSource(clicked, PAGE_AND_LINKED), "html"),
    toggleHints: toggleHintsAsProblems,
    restart: () => server.restart(),
    showLog: () => server.log.show(),
  };
}
