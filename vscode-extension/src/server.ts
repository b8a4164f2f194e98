// Starts the language server, and runs its commands with progress.

import { randomUUID } from "node:crypto";
import { CancellationError, type ExtensionContext, ProgressLocation, window } from "vscode";
import {
  DidChangeConfigurationNotification,
  ExecuteCommandRequest,
  LanguageClient,
  WorkDoneProgress,
} from "vscode-languageclient/node";
import { editMiddleware } from "./edits";
import { markdownAdditions } from "./markdown/additions";
import { forgetDiagnostics, handleDiagnostics } from "./markdown/diagnostics";
import { withoutLinks } from "./messages";
import { renameMiddleware } from "./rename";
import { languages, serverProgram, serverSettings } from "./settings";

export class Server {
  readonly log = window.createOutputChannel("Linkwright", { log: true });
  private client?: Promise<LanguageClient>;

  constructor(private readonly context: ExtensionContext) {}

  /** The running client. If the last start failed, or the server has died, this tries again. */
  async running(): Promise<LanguageClient> {
    const client = await this.client?.catch(() => undefined);
    return client?.isRunning() ? client : this.restart();
  }

  restart(): Promise<LanguageClient> {
    this.client = this.stop().then(() => this.start());
    return this.client;
  }

  async stop() {
    const client = await this.client?.catch(() => undefined);
    await client?.dispose().catch((error) => this.log.warn(`Stopping the server: ${error}`));
    forgetDiagnostics();
  }

  async sendSettings() {
    const client = await this.running();
    const settings = { linkwright: serverSettings() };
    await client.sendNotification(DidChangeConfigurationNotification.type, { settings });
  }

  /** Runs one of the server's commands. Throws `CancellationError` if the user cancels it. */
  async run<Result>(command: string, title: string, argument: object): Promise<Result> {
    const client = await this.running();
    const options = { location: ProgressLocation.Notification, title, cancellable: true };
    return window.withProgress(options, async (progress, cancellation) => {
      const workDoneToken = randomUUID();
      let shown = 0;
      const listener = client.onProgress(WorkDoneProgress.type, workDoneToken, (step) => {
        if (step.kind === "end") return;
        const increment = step.percentage === undefined ? undefined : step.percentage - shown;
        shown = step.percentage ?? shown;
        progress.report({ message: step.message && withoutLinks(step.message), increment });
      });
      const params = { command: `linkwright.${command}`, arguments: [argument], workDoneToken };
      try {
        return await client.sendRequest(ExecuteCommandRequest.type, params, cancellation);
      } catch (error) {
        throw cancellation.isCancellationRequested ? new CancellationError() : error;
      } finally {
        listener.dispose();
      }
    });
  }

  private async start(): Promise<LanguageClient> {
    const command = serverProgram(this.context);
    const client: LanguageClient = new LanguageClient(
      "linkwright",
      "Linkwright",
      // Windows looks for programs in the current folder, so that must not be the workspace.
      { command, args: ["lsp"], options: { cwd: this.context.extensionPath } },
      {
        documentSelector: [
          {
            scheme: "file",
            pattern: "**/*.{html,htm,xhtml,shtml,css,svg,md,mdx,markdown,mdown,mkd}",
          },
          { scheme: "file", pattern: "**/*.{js,jsx,tsx,vue,svelte,astro,blade.php}" },
          ...languages().map((language) => ({ scheme: "file", language })),
        ],
        diagnosticCollectionName: "linkwright",
        outputChannel: this.log,
        // A new file is `untitled:`, so a document whose file is missing has been deleted.
        initializationOptions: () => ({ ...serverSettings(), opensOnlySavedFiles: true }),
        middleware: {
          ...markdownAdditions,
          ...renameMiddleware,
          handleDiagnostics,
          workspace: editMiddleware,
        },
      },
    );
    try {
      await client.start();
    } catch (cause) {
      throw new Error(`Cannot start ${command}. Check the setting linkwright.path.`, { cause });
    }
    return client;
  }
}
