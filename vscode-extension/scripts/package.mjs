// Builds the .vsix: `npm run package [-- --target PLATFORM --out FILE]`.
// The binary is $LINKWRIGHT, else a release build by cargo.

import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { parseArgs } from "node:util";
import { createVSIX } from "@vscode/vsce";
import { build } from "esbuild";

const extension = path.dirname(import.meta.dirname);
const repository = path.dirname(extension);
const dist = path.join(extension, "dist");
const host = `${process.platform}-${process.arch}`;
// npm changes folder before it runs a script; paths are meant from where it was typed.
const typedIn = process.env.INIT_CWD ?? ".";

function output(program, args, cwd) {
  const stdio = ["ignore", "pipe", "inherit"];
  return execFileSync(program, args, { cwd, stdio, encoding: "utf8", maxBuffer: Infinity });
}

function buildWithCargo() {
  const args = ["build", "--release", "--locked", "--message-format=json-render-diagnostics"];
  const messages = output("cargo", args, repository).trim().split("\n");
  return messages.map((line) => JSON.parse(line)).findLast((built) => built.executable).executable;
}

function binaryFor(target) {
  if (process.env.LINKWRIGHT) return path.resolve(typedIn, process.env.LINKWRIGHT);
  if (target === host) return buildWithCargo();
  throw new Error(`this machine is ${host}: set LINKWRIGHT to a binary built for ${target}`);
}

function schema(binary, target) {
  const print = (program) => output(program, ["config", "--schema"]);
  try {
    return print(binary);
  } catch (error) {
    if (target === host) throw error;
    // A binary for another platform may not run here, and the schema is the same everywhere.
    return print(buildWithCargo());
  }
}

async function main() {
  const options = { target: { type: "string", default: host }, out: { type: "string" } };
  const { target, out } = parseArgs({ options }).values;
  const binary = binaryFor(target);
  const bundled = path.join(dist, target.startsWith("win32") ? "linkwright.exe" : "linkwright");

  fs.rmSync(dist, { recursive: true, force: true });
  fs.mkdirSync(dist);
  fs.copyFileSync(binary, bundled);
  fs.chmodSync(bundled, 0o755);
  fs.writeFileSync(path.join(dist, "linkwright.schema.json"), schema(bundled, target));
  for (const name of fs.readdirSync(repository).filter((name) => name.startsWith("LICENSE"))) {
    fs.copyFileSync(path.join(repository, name), path.join(dist, name));
  }
  await build({
    entryPoints: [path.join(extension, "src/extension.ts")],
    outdir: dist,
    bundle: true,
    minify: true,
    platform: "node",
    // The Node inside the oldest VS Code that `engines.vscode` allows.
    target: "node20",
    external: ["vscode"],
  });
  await createVSIX({
    cwd: extension,
    packagePath: out && path.resolve(typedIn, out),
    target,
    dependencies: false,
    allowMissingRepository: true,
    skipLicense: true,
  });
}

main().catch((error) => {
  console.error(`error: ${error.message}`);
  process.exitCode = 1;
});
