// Shares F2 with VS Code's own renames: of tags, of the labels of references, and of a link's file.

import type { Middleware } from "vscode-languageclient/node";
import { moveTo, pathToRename } from "./markdown/path-rename";

export const renameMiddleware: Middleware = {
  async prepareRename(document, position, token, next) {
    // The client turns "no anchor here" into an error, which would stop VS Code from going on to
    // its own renames.
    const anchor = await Promise.resolve(next(document, position, token)).catch(() => undefined);
    return anchor ?? pathToRename(document, position);
  },

  async provideRenameEdits(document, position, newName, token, next) {
    const edit = await next(document, position, newName, token);
    if (edit) return edit;
    const written = await pathToRename(document, position);
    return written && moveTo(document, written, newName);
  },
};
