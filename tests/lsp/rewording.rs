//! The action that brings links along to a heading that was reworded by typing.

use serde_json::{Value, json};

use crate::client::Client;

const PAGE: &str = "guide.md";
const LINKS: &str = "[a](guide.md#setup) [b](guide.md#example) [c](guide.md#example-1)";

fn start() -> Client {
    let mut client = Client::start(&format!(
        "//- /guide.md\n# Guide\n## Setup\n[Top](#setup)\n## Example\nOne\n## Example\nTwo\n//- /README.md\n{LINKS}"
    ));
    client.open(PAGE);
    client.open("README.md");
    client
}

/// Types `new` over `old` key by key, so that the server sees every text in between.
fn retype(client: &mut Client, old: &str, new: &str) {
    let start = client.text(PAGE).find(old).unwrap();
    client.edit(PAGE, start, start + old.len(), "");
    for (at, key) in new.char_indices() {
        client.diagnostics_when(PAGE, |_| true);
        client.edit(PAGE, start + at, start + at, &key.to_string());
    }
}

fn offer(client: &mut Client, before: &str) -> Option<Value> {
    let actions = client.request("textDocument/codeAction", client.after(PAGE, before));
    let is_it = |action: &&Value| action["command"]["command"] == "linkwright.updateHeadingLinks";
    actions.as_array().unwrap().iter().find(is_it).cloned()
}

#[track_caller]
fn take(client: &mut Client, before: &str, title: &str) {
    let action = offer(client, before).unwrap();
    assert_eq!(action["title"], title);
    client.request("workspace/executeCommand", action["command"].clone());
    assert_eq!(offer(client, before), None);
}

#[test]
fn links_follow_a_heading_through_two_rewordings() {
    let mut client = start();
    assert_eq!(offer(&mut client, "## Set"), None);
    retype(&mut client, "Setup", "First steps");
    assert_eq!(offer(&mut client, "# Gui"), None);
    take(&mut client, "## Fir", "Update 2 links to this heading");
    assert_eq!(client.text("README.md"), LINKS.replace("setup", "first-steps"));
    retype(&mut client, "steps", "aid");
    take(&mut client, "Guide\n", "Update 2 links to this heading");
    assert!(client.text(PAGE).contains("## First aid\n[Top](#first-aid)"));
    client.expect("README.md", &[]);
}

#[test]
fn links_to_repeats_follow_their_numbers() {
    let mut client = start();
    client.replace(PAGE, "Example", "Sample");
    take(&mut client, "## Sam", "Update 2 links to the changed headings");
    let expected = "[a](guide.md#setup) [b](guide.md#sample) [c](guide.md#example)";
    assert_eq!(client.text("README.md"), expected);
    retype(&mut client, "Sample", "Example");
    take(&mut client, "## Exa", "Update 2 links to the changed headings");
    assert_eq!(client.text("README.md"), LINKS);
}

#[test]
fn a_heading_whose_whole_line_is_typed_again_is_the_same_heading() {
    let mut client = start();
    retype(&mut client, "## Setup", "### Start");
    take(&mut client, "### Sta", "Update 2 links to this heading");
}

#[test]
fn nothing_is_offered_where_no_link_needs_it() {
    let mut client = start();
    retype(&mut client, "Guide", "Manual");
    assert_eq!(offer(&mut client, "# Man"), None);
    retype(&mut client, "Setup", "SETUP!");
    assert_eq!(offer(&mut client, "## SET"), None);
    retype(&mut client, "SETUP!", "Start <a id=\"setup\"></a>");
    assert_eq!(offer(&mut client, "## Sta"), None);
}

#[test]
fn a_slug_that_was_only_typed_through_belongs_to_the_heading_that_keeps_it() {
    let mut client = start();
    retype(&mut client, "Guide", "API guide");
    retype(&mut client, "Two", "## API");
    client.replace("README.md", "[a]", "[d](guide.md#api) [a]");
    assert_eq!(offer(&mut client, "# API"), None);
    retype(&mut client, "## API", "## Calls");
    assert_eq!(offer(&mut client, "# API"), None);
    take(&mut client, "## Cal", "Update 1 link to this heading");
    assert!(client.text("README.md").starts_with("[d](guide.md#calls)"));
}

#[test]
fn a_rename_and_its_undo_leave_nothing_to_update() {
    let mut client = start();
    let mut params = client.after(PAGE, "## Exa");
    params["newName"] = json!("Sample");
    let edit = client.request("textDocument/rename", params);
    client.apply(&edit);
    assert_eq!(offer(&mut client, "## Sam"), None);
    client.replace(PAGE, "Sample", "Example");
    client.edit("README.md", 0, client.text("README.md").len(), LINKS);
    assert_eq!(offer(&mut client, "## Exa"), None);
}

#[test]
fn a_heading_without_links_offers_to_update_those_to_its_repeat() {
    let mut client = start();
    client.replace("README.md", "[b](guide.md#example) ", "");
    retype(&mut client, "Example", "Sample");
    take(&mut client, "## Sam", "Update 1 link to the changed headings");
    assert!(client.text("README.md").ends_with("[c](guide.md#example)"));
}

#[test]
fn a_rename_in_a_page_that_is_opened_for_it_leaves_nothing_to_update() {
    let mut client = start();
    client.close(PAGE);
    let mut params = client.after("README.md", "#exa");
    params["newName"] = json!("sample");
    let edit = client.request("textDocument/rename", params);
    client.open(PAGE);
    client.apply(&edit);
    assert_eq!(offer(&mut client, "## Sam"), None);
}
