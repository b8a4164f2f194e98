import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { repository, Sandbox, until } from "./support.mjs";
import { terminal } from "./terminal.mjs";

function helix(context, site, file) {
  site.write(
    "../.config/helix/languages.toml",
    fs.readFileSync(path.join(repository, "editors/helix/languages.toml")),
  );
  return terminal(context, site, "hx", file);
}

test("Helix shows a diagnostic, fixes it, and repairs links on :move", async (context) => {
  const site = new Sandbox();
  const { keys, see } = helix(context, site, "about.html");
  await see("●");
  keys("]d");
  await see("Starter.html` does not exist");
  keys("Space", "a");
  await see("Change to");
  keys("Enter");
  await see('"starter.html"');
  keys(":w", "Enter");
  await site.holds("about.html", '"starter.html"');
  keys(":move guide/about.html", "Enter");
  await see('"../starter.html"');
  keys(":wa", "Enter");
  await site.holds("index.html", '"guide/about.html"');
});

test("Helix completes a heading in Markdown, and updates links to a reworded one", async (context) => {
  const site = new Sandbox("repository");
  const { keys, see } = helix(context, site, "broken.md");
  await see("●");
  keys("ge", "o", "[Heat](guide#");
  await see("oven");
  keys("Escape");
  await see("NOR");
  keys(":open starter.md", "Enter", ":7", "Enter", "A", " times", "Escape");
  await see("Feeding times");
  await see("NOR");
  keys("Space", "a");
  await see("Update 3 links to this heading");
  keys("Enter");
  await until("the links are saved", () => {
    keys(":wa", "Enter");
    return site.read("shop.html").includes("#feeding-times");
  });
  await site.holds("README.md", "(starter.md#feeding-times)");
});
