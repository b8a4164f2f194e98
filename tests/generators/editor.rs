//! A generator's sources in the editor.

use serde_json::{Value, json};

use crate::client::Client;
use crate::project;

const PLANTED: [&str; 2] = ["missing-file", "missing-fragment"];

fn start(name: &str, page: &str) -> Client {
    let mut client = Client::start_with(project(name), |_, _| {});
    client.open(page);
    client
}

fn expect_count(client: &mut Client, path: &str, count: usize) {
    client.diagnostics_when(path, |all| all.len() == count);
}

/// What completion writes after `typed`, at the end of a page.
fn complete(name: &str, page: &str, typed: &str) -> Vec<String> {
    let mut client = start(name, page);
    let end = client.text(page).len();
    let (before, after) = typed.split_once("$0").unwrap();
    client.edit(page, end, end, &format!("\n\n{before}{after}"));
    let list = client.request("textDocument/completion", client.after(page, before));
    let text = |item: &Value| item["textEdit"]["newText"].as_str().unwrap().to_owned();
    list["items"].as_array().into_iter().flatten().map(text).collect()
}

#[test]
fn mdx_is_checked_as_it_is_typed() {
    let mut client = start("docusaurus", "docs/index.mdx");
    client.expect("docs/index.mdx", &PLANTED);
    client.replace("docs/index.mdx", "/docs/grafting", "/docs/care/watering");
    client.expect("docs/index.mdx", &["missing-fragment"]);
}

#[test]
fn the_quick_fix_writes_the_generators_form() {
    let page = "docs/care/pruning.md";
    let mut client = start("mkdocs", page);
    client.replace(page, "(watering.md)", "(watering)");
    let found = client.expect(page, &["missing-file"]);
    assert!(
        found[0]["message"].as_str().unwrap().contains("resolves from `/orchard/care/pruning/`")
    );
    let actions = client.request("textDocument/codeAction", client.after(page, "(wat"));
    client.apply(&actions[0]["edit"]);
    assert_eq!(client.text(page), client.site.read(page));
}

#[test]
fn completion_offers_the_form_that_the_project_uses() {
    for (name, page, typed, expected) in [
        ("mkdocs", "docs/index.md", "[x](care/$0)", ["pruning.md", "watering.md"]),
        ("mdbook", "src/README.md", "[x](care/$0)", ["pruning.md", "watering.md"]),
        ("eleventy", "index.md", "[x](care/$0)", ["pruning/", "watering/"]),
        ("vitepress", "index.md", "[x](/care/$0)", ["pruning", "watering"]),
        ("docusaurus", "docs/index.mdx", "[x](/docs/care/$0)", ["pruning", "watering"]),
        (
            "starlight",
            "src/content/docs/index.mdx",
            "[x](/orchard/care/$0)",
            ["pruning/", "watering/"],
        ),
        ("jekyll", "index.md", "[x]({% link care/$0 %})", ["pruning.md", "watering.md"]),
        (
            "hugo",
            "content/_index.md",
            "[x]({{< ref \"/care/$0\" >}})",
            ["pruning.md", "watering.md"],
        ),
    ] {
        assert_eq!(complete(name, page, typed), expected, "{name}");
    }
    assert_eq!(complete("hugo", "content/_index.md", "[x](care/pruning/#$0)"), ["winter"]);
}

#[test]
fn a_file_move_repairs_pages_and_navigation() {
    let mut client = start("mkdocs", "docs/index.md");
    let [old, new] = ["docs/care/pruning.md", "docs/shaping.md"];
    let files = json!({"files": [{"oldUri": client.uri(old), "newUri": client.uri(new)}]});
    let edit = client.request("workspace/willRenameFiles", files.clone());
    client.apply(&edit);
    std::fs::rename(client.site.path(old), client.site.path(new)).unwrap();
    client.notify("workspace/didRenameFiles", files);
    assert!(client.text("docs/index.md").contains("(shaping.md#winter)\n[Address](shaping/)"));
    assert!(client.text("mkdocs.yml").contains("- Pruning: shaping.md"));
    assert!(client.text(new).contains("(care/watering.md)\n[Address](../care/watering/)"));
    client.expect("docs/index.md", &PLANTED);
}

#[test]
fn front_matter_updates_other_pages_saved_or_not() {
    let [home, page] = ["content/_index.md", "content/care/pruning.md"];
    let mut client = start("hugo", home);
    client.expect(home, &PLANTED);
    client.open(page);
    client.replace(page, "title =", "slug = 'cutting'\ntitle =");
    expect_count(&mut client, home, 4);
    client.close(page);
    client.expect(home, &PLANTED);
    client.site.write(page, "+++\nurl = '/grafting/'\n+++\n## Winter");
    expect_count(&mut client, home, 3);
}

#[test]
fn settings_update_the_pages_saved_or_not() {
    let home = "docs/index.md";
    let mut client = start("mkdocs", home);
    client.expect(home, &PLANTED);
    client.open("mkdocs.yml");
    client.replace("mkdocs.yml", "nav:", "use_directory_urls: false\nnav:");
    expect_count(&mut client, home, 4);
    client.close("mkdocs.yml");
    client.expect(home, &PLANTED);
    let settings = client.site.read("mkdocs.yml");
    client.site.write("mkdocs.yml", settings + "\nuse_directory_urls: false");
    expect_count(&mut client, home, 4);
}

#[test]
fn a_new_page_mends_the_link_to_it() {
    let mut client = start("vitepress", "index.md");
    client.expect("index.md", &PLANTED);
    client.site.write("grafting.md", "# Grafting");
    client.expect("index.md", &["missing-fragment"]);
}
