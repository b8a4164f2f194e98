// Cloudflare Pages, answered by the asset server in wrangler.

import { type Host, load, type Pick, several } from "./site.ts";

interface Wrangler {
  unstable_generateASSETSBinding(options: object): Promise<(url: string) => Promise<Response>>;
}

function line(pick: Pick): string {
  const source = pick("/x", "x", "/x/", "/y", "/a", "/b/", "/x?q=a", "/*", "/x/*", "/x*", "/x/*.html", "/*/*", "/x/:id", "/x/p-:id", "/:id/a");
  const destination = pick("/", "/a", "/a.html", "a", "/b", "/b/", "/b/index.html", "/index.html", "/y", "/:splat", "/b/:id", "/:id.html", "https://example.org/", "http://example.org/");
  return `${source} ${destination} ${pick("", "", "200", "200", "301", "308", "301!", "404", "302 Country=nz", "# why")}`;
}

/** Enough rules to bring the seeded ones up to a limit, and past it. */
function filler(pick: Pick): string[] {
  const [count, end] = pick([0, ""], [0, ""], [0, ""], [0, ""], [98, "/*"], [1998, ""]);
  return Array.from({ length: Number(count) }, (_, number) => `/filler${number}${end} /a`);
}

export const cloudflare: Host = {
  name: "cloudflare-pages",
  file: "_redirects",
  rules: (pick) => [...filler(pick), ...several(5, pick, () => line(pick))].join("\n"),
  async serve(directory, signal) {
    const ignore = (): void => undefined;
    const log = { debug: ignore, log: ignore, info: ignore, warn: ignore, error: console.error };
    const ask = await (load("wrangler") as Wrangler).unstable_generateASSETSBinding({ directory, log, signal });
    return async (url) => {
      const response = await ask(url.href);
      const location = response.headers.get("location");
      if (location) return { location };
      if (response.status === 404) return "missing";
      if (!response.ok) throw new Error(await response.text());
      return { page: await response.text() };
    };
  },
};
