// Netlify's own parser and matcher choose the rule. It publishes no code that finds a file, so that part is ours.

import { join } from "node:path";
import { type Host, load, pageAt, type Pick, type Reply, type Server, several } from "./site.ts";

interface Rule {
  force: boolean;
  query: object;
}

interface Parser {
  parseAllRedirects(options: object): Promise<{ redirects: Rule[] }>;
}

interface Matcher {
  match(request: object): { status: number; to: string } | null;
  close(): void;
}

const { parseAllRedirects } = load("@netlify/redirect-parser") as Parser;
const { createMatcher } = load("@netlify/redirect-matcher") as { createMatcher(rules: object[]): Promise<Matcher> };

const source = (pick: Pick): string =>
  pick("/x", "x", "/x/", "/y", "/a", "/b/", "/*", "/x/*", "/b/*", "/x*", "/*/a", "/x/*.html", "/x/:id", "/x/:id.html", "/x/p-:id", "/x/:post-id", "/:id/a");
const destination = (pick: Pick): string =>
  pick("/", "/a", "/a.html", "/b/", "/y", "/:splat", "/b/:splat", "/b/:id", "/:id.html", "/:post-id", "https://example.org/", "");

function line(pick: Pick): string {
  const to = destination(pick);
  const query = to && pick("", "", "", "", "q=:id", "q=a");
  return `${source(pick)} ${query} ${to} ${pick("", "200", "200!", "301", "302!", "404", "410!", "Country=nz", "# why")}`;
}

function table(pick: Pick): string {
  const to = destination(pick);
  return `[[redirects]]
${pick("from", "origin")} = "${source(pick)}"
${to && `${pick("to", "destination")} = "${to}"`}
status = ${pick("200", "301", '"302"', '"301!"', "404")}
force = ${pick(false, false, true)}
${pick("query", "params", "parameters")} = ${pick("{}", "{}", "{}", '{ q = ":id" }')}`;
}

function file(path: string): Reply {
  const bare = path.replace(/\/+$/, "");
  return pageAt(path, `${bare}.html`, `${bare}/index.html`);
}

async function serve(folder: string, stop: AbortSignal): Promise<Server> {
  const { redirects } = await parseAllRedirects({
    redirectsFiles: [join(folder, "_redirects")],
    netlifyConfigPath: join(folder, "netlify.toml"),
  });
  const rules = redirects.map((rule) => ({ ...rule, params: rule.query }));
  const all = await createMatcher(rules);
  const forced = await createMatcher(rules.filter((rule) => rule.force));
  stop.addEventListener("abort", () => {
    all.close();
    forced.close();
  });
  return (url) => {
    const found = file(url.pathname);
    const request = { scheme: "https", host: url.host, path: url.pathname, query: url.search.slice(1) };
    const matcher = found === "missing" ? all : forced;
    const rule = matcher.match(request);
    if (!rule) return found;
    if (rule.status >= 400) return "missing";
    if (rule.status === 200 && rule.to.startsWith("/")) return file(rule.to);
    // The query is passed on, unless the rule was about it.
    const isAboutQuery = matcher.match({ ...request, query: "" })?.to !== rule.to;
    return { location: rule.to + (isAboutQuery ? "" : url.search) };
  };
}

export const netlifyLines: Host = {
  name: "netlify",
  file: "_redirects",
  rules: (pick) => several(5, pick, () => line(pick)).join("\n"),
  serve,
};

export const netlifyTables: Host = {
  name: "netlify",
  file: "netlify.toml",
  rules: (pick) => several(4, pick, () => table(pick)).join("\n"),
  serve,
};
