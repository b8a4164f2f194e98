// Runs vscode-markdown-languageserver on standard input and output, and answers the `markdown/*`
// requests that it puts to VS Code. $NODE_PATH must hold it and markdown-it.

import { spawn } from "node:child_process";
import fs from "node:fs";
import { createRequire } from "node:module";
import { fileURLToPath, pathToFileURL } from "node:url";

const require = createRequire(import.meta.url);
const { StreamMessageReader, StreamMessageWriter } = require("vscode-jsonrpc/node");
const { TextDocument } = require("vscode-languageserver-textdocument");
const markdown = require("markdown-it")({ html: true });

const program = require.resolve("vscode-markdown-languageserver");
const server = spawn(process.execPath, [program, "--stdio"], { stdio: ["pipe", "pipe", "ignore"] });
const toServer = new StreamMessageWriter(server.stdin);
const toClient = new StreamMessageWriter(process.stdout);

let root;
const open = new Map();
/** VS Code parses each version of a document once. */
const parsed = new Map();

const answers = {
  "markdown/parse"({ uri }) {
    if (!parsed.has(uri)) {
      const text = open.get(uri)?.getText() ?? fs.readFileSync(new URL(uri), "utf8");
      parsed.set(uri, markdown.parse(text, {}));
    }
    return parsed.get(uri);
  },
  "markdown/fs/readFile": ({ uri }) => [...fs.readFileSync(new URL(uri))],
  "markdown/fs/stat": ({ uri }) => ({ isDirectory: fs.statSync(new URL(uri)).isDirectory() }),
  "markdown/findMarkdownFilesInWorkspace": () =>
    fs.globSync(`${root}/**/*.md`).map((file) => pathToFileURL(file).href),
};

/** A file that is missing, and a request to watch one, get `null`. */
function answer({ method, params }) {
  try {
    return answers[method]?.(params) ?? null;
  } catch {
    return null;
  }
}

new StreamMessageReader(process.stdin).listen((message) => {
  const {
    rootUri,
    textDocument: { uri, text, version } = {},
    contentChanges,
  } = message.params ?? {};
  if (message.method === "initialize") root = fileURLToPath(rootUri);
  if (text !== undefined) open.set(uri, TextDocument.create(uri, "markdown", version, text));
  if (contentChanges) {
    TextDocument.update(open.get(uri), contentChanges, version);
    parsed.delete(uri);
  }
  toServer.write(message);
});

new StreamMessageReader(server.stdout).listen((message) => {
  if (!message.method?.startsWith("markdown/")) return toClient.write(message);
  toServer.write({ jsonrpc: "2.0", id: message.id, result: answer(message) });
});
