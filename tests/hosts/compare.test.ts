// Seeded rules must send each link to the same place in linkwright as in the host's own code.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { mkdirSync, mkdtempDisposableSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import test from "node:test";
import { cloudflare } from "./cloudflare.ts";
import { netlifyLines, netlifyTables } from "./netlify.ts";
import { type Host, LINKS, ORIGIN, PAGES, type Pick, type Server } from "./site.ts";
import { vercel } from "./vercel.ts";

const ROUNDS = Number(process.env.LINKWRIGHT_ROUNDS ?? 80);
const MOST_REDIRECTS = 20;

interface Finding {
  rule: string;
  line: number;
  message: string;
}

function seeded(seed: number): Pick {
  let draws = 0;
  return (...items) => items[createHash("sha1").update(`${seed} ${draws++}`).digest().readUInt32BE() % items.length];
}

async function visit(server: Server, link: string): Promise<string> {
  let url = new URL(link, ORIGIN);
  for (let redirects = 0; redirects <= MOST_REDIRECTS; redirects++) {
    if (url.origin !== ORIGIN) return "elsewhere";
    const reply = await server(url);
    if (reply === "missing") break;
    if ("page" in reply) return reply.page;
    url = new URL(reply.location, url);
  }
  return "broken";
}

/** Each link asks for an anchor that no page has, so that its finding names the page it reached. */
function check(host: Host, folder: string): string[] {
  writeFileSync(join(folder, "probe.html"), LINKS.map((link) => `<a href="${link}#probe"></a>`).join("\n"));
  const options = ["--root-dir", ".", "--host", host.name, "--site-url", ORIGIN, "--format", "json"];
  const run = spawnSync(process.env.LINKWRIGHT ?? "linkwright", ["check", "probe.html", ...options], { cwd: folder, encoding: "utf8" });
  assert.ok(run.status === 0 || run.status === 1, run.stderr);
  const answers = LINKS.map(() => "unjudged");
  for (const { rule, line, message } of JSON.parse(run.stdout).findings as Finding[]) {
    answers[line - 1] = rule === "missing-fragment" ? message.split("`")[1] : "broken";
  }
  return answers;
}

/** `undefined` if the host refuses the rules. */
async function differences(host: Host, rules: string): Promise<string[] | undefined> {
  using folder = mkdtempDisposableSync(join(tmpdir(), "linkwright-hosts-"));
  for (const page of PAGES) {
    mkdirSync(dirname(join(folder.path, page)), { recursive: true });
    writeFileSync(join(folder.path, page), page);
  }
  writeFileSync(join(folder.path, host.file), rules);
  const ours = check(host, folder.path);
  const stop = new AbortController();
  try {
    const server = await host.serve(folder.path, stop.signal);
    if (!server) return undefined;
    const found: string[] = [];
    for (const [index, link] of LINKS.entries()) {
      const theirs = await visit(server, link);
      // No anchor is looked up on another site, or in a page that answers for many paths.
      const agrees = ours[index] === "unjudged" ? theirs !== "broken" : ours[index] === theirs;
      if (!agrees) found.push(`${link}: ${theirs} on the host, ${ours[index]} here`);
    }
    return found;
  } finally {
    stop.abort();
  }
}

for (const host of [cloudflare, netlifyLines, netlifyTables, vercel]) {
  test(`${host.file} on ${host.name}`, async () => {
    const faults: string[] = [];
    let compared = 0;
    for (let seed = 0; seed < ROUNDS; seed++) {
      const rules = host.rules(seeded(seed));
      const found = await differences(host, rules);
      if (found) compared++;
      if (found?.length) faults.push([`seed ${seed}:`, rules.replace(/^\/filler.*\n/gm, ""), ...found.slice(0, 3)].join("\n"));
    }
    assert.ok(compared > ROUNDS / 2, `the host took only ${compared} sets of rules`);
    assert.ok(faults.length === 0, `${faults.length} sets of rules differ\n\n${faults.slice(0, 8).join("\n\n")}`);
  });
}
