// The site that every seeded set of rules is tried on, and what a host's model has to offer.

import { createRequire } from "node:module";

/** Loads one of the hosts' packages, which .ci/steps/hosts installs outside the repository. */
export const load = createRequire(`${process.env.NODE_MODULES}/`);

export const ORIGIN = "https://example.com";
export const PAGES = ["index.html", "404.html", "a.html", "b/index.html", "b/a.html", "v1.0-x/index.html"];
const PATHS = "/ /a /a/ /a.html /b /b/ /b/a /b/a.html /b/x /v1.0-x/ /x /x/ /x.html /x/a /x/a/ /x/b /x/a.html /x/b/a /x/p-a /xa /y /y/a";
export const LINKS = [...PATHS.split(" "), "/x?q=a", "/x?q=z", "/y?r=1"];

export type Pick = <Item>(...items: Item[]) => Item;

/** A page's name, the address that a redirect names, or nothing. */
export type Reply = { page: string } | { location: string } | "missing";
export type Server = (url: URL) => Reply | Promise<Reply>;

export interface Host {
  /** For `--host`. */
  name: string;
  file: string;
  rules(pick: Pick): string;
  /** `undefined` if the host would refuse the deployment. */
  serve(folder: string, stop: AbortSignal): Promise<Server | undefined>;
}

export function several<Item>(most: number, pick: Pick, make: () => Item): Item[] {
  return Array.from({ length: pick(...Array(most).keys()) + 1 }, make);
}

/** The first of these paths that is a page. */
export function pageAt(...paths: string[]): Reply {
  const page = paths.map((path) => path.replace(/^\/+/, "")).find((path) => PAGES.includes(path));
  return page ? { page } : "missing";
}
