// Vercel's own code turns vercel.json into a list of routes. The walk over that list is ours.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { mock } from "node:test";
import { type Host, load, pageAt, type Pick, type Reply, several } from "./site.ts";

interface Condition {
  type: "host" | "query";
  key?: string;
  value?: string;
}

interface Route {
  handle?: string;
  src: string;
  dest?: string;
  status?: number;
  check?: boolean;
  headers?: { Location: string };
  has?: Condition[];
  missing?: Condition[];
}

const { getTransformedRoutes } = load("@vercel/routing-utils") as {
  getTransformedRoutes(settings: object): { routes: Route[] | null; error: unknown };
};

function rule(pick: Pick): object {
  const fixed = ["/", "/a", "/a.html", "/b/", "/y", "/index.html", "https://example.org/"];
  const [source, ...filled] = pick(
    [pick("/x", "/x/", "/y", "/a", "/a.html", "/x{/}?", "/x{.html}?")],
    [pick("/(.*)", "/x/(.*)", "/((?!b).*)"), "/$1", "/b/$1", "/$1.html"],
    [pick("/x/:id", "/x/p-:id", "/x/:id.:ext?", "/x/:id([\\w-.]+)", "/x{/:id}?", "/x/{p-:id}"), "/:id", "/b/:id.html"],
    [pick("/x/:id*", "/x/:id+", "/:id*", "/x/:id(.*)"), "/:id*", "/b/:id*", "/:id(.*)"],
  );
  const condition = pick<Condition>(
    { type: "host", value: "www.example.com" },
    { type: "host", value: "example\\.(com|org)" },
    { type: "query", key: "q" },
    { type: "query", key: "q", value: "[a-c]" },
  );
  const named = { has: [{ type: "query", key: "q", value: "(?<n>.*)" }], destination: "/b/:n.html" };
  const more = pick<object>({}, {}, {}, {}, { has: [condition] }, { missing: [condition] }, named);
  return { source, destination: pick(...fixed, ...filled, ...filled), ...more };
}

function rules(pick: Pick): string {
  const route = { src: pick("/x", "/x/(.*)"), dest: pick("/a.html", "/b/$1") };
  const rewrite = (): object => ({ ...rule(pick), ...pick({}, {}, {}, { statusCode: 404 }) });
  return JSON.stringify({
    cleanUrls: pick(true, false),
    trailingSlash: pick(undefined, undefined, true, false),
    routes: pick(undefined, undefined, [route], [{ handle: "filesystem" }, route]),
    redirects: several(2, pick, () => rule(pick)),
    rewrites: several(3, pick, rewrite),
  });
}

/** What the route's `$1` and `$name` stand for, if it applies. */
function match(route: Route, url: URL): Record<string, string | undefined> | undefined {
  const test = ({ type, key = "", value = ".*" }: Condition): RegExpExecArray | null => {
    const text = type === "host" ? url.host : url.searchParams.get(key);
    return text === null ? null : new RegExp(`^(?:${value})$`).exec(text);
  };
  const path = new RegExp(route.src).exec(url.pathname);
  const held = (route.has ?? []).map(test);
  if (!path || held.includes(null) || route.missing?.some(test)) return undefined;
  return Object.assign({}, path, ...held.map((found) => found?.groups));
}

function walk(routes: Route[], asked: URL, isClean: boolean): Reply {
  const file = ({ pathname }: URL): Reply => {
    const bare = pathname.replace(/\/+$/, "");
    if (!isClean) return pageAt(pathname, `${bare}/index.html`);
    return pageAt(`${bare}/index.html`, `${bare}.html`);
  };
  let url = asked;
  let status = 200;
  for (const route of routes) {
    if (route.handle) {
      if (file(url) !== "missing") break;
      continue;
    }
    const values = match(route, url);
    if (!values) continue;
    const written = route.headers?.Location ?? route.dest ?? url.pathname;
    const next = new URL(written.replace(/\$(\d|[a-z]+)/g, (_, name: string) => values[name] ?? ""), url);
    next.search ||= url.search;
    status = route.status ?? 200;
    if (route.headers || (next.origin !== url.origin && status === 200)) return { location: next.href };
    url = next;
    if (!route.check || next.origin !== asked.origin || file(url) !== "missing") break;
  }
  return status === 200 ? file(url) : "missing";
}

export const vercel: Host = {
  name: "vercel",
  file: "vercel.json",
  rules,
  async serve(folder) {
    const settings: { cleanUrls: boolean } = JSON.parse(readFileSync(join(folder, "vercel.json"), "utf8"));
    // It logs each pattern that its next parser would read otherwise.
    const log = mock.method(console, "error", () => undefined);
    const { routes, error } = getTransformedRoutes(settings);
    log.mock.restore();
    return error ? undefined : (url) => walk(routes ?? [], url, settings.cleanUrls);
  },
};
