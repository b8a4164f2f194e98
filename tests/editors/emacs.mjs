// Emacs is too large to install for every CI run. With Emacs 29 or later on PATH:
// node --test tests/editors/emacs.mjs

import path from "node:path";
import { test } from "node:test";
import { repository, Sandbox, until } from "./support.mjs";
import { terminal } from "./terminal.mjs";

function emacs(context, site, ...args) {
  const setUp = ["-l", path.join(repository, "editors/emacs/linkwright.el")];
  return terminal(context, site, "emacs", "-nw", "-Q", ...setUp, ...args, "-f", "eglot");
}

test("Emacs checks the site through Eglot", async (context) => {
  const { keys, see } = emacs(context, new Sandbox(), "index.html");
  await see("[eglot:");
  keys("M-x", "linkwright-check-site", "Enter");
  await see("pizza.html");
});

// $EMACSLOADPATH must name the folder of markdown-mode.el, and end in a colon.
test("Emacs updates the links to a reworded heading in Markdown", async (context) => {
  const site = new Sandbox("repository");
  const { keys, see } = emacs(context, site, "-l", "markdown-mode", "starter.md");
  await see("[eglot:");
  keys("M-g", "g", "7", "Enter", "C-e", " times");
  await see("Feeding times");
  keys("M-x", "eglot-code-actions", "Enter");
  await see("Update 3 links to this heading");
  keys("Enter");
  await see("(y or n)");
  keys("y");
  await until("the links are saved", () => {
    keys("C-u", "C-x", "s");
    return site.read("shop.html").includes("#feeding-times");
  });
});
