use serde_json::{Value, json};

use crate::client::Client;

const SITE: &str = "
    //- /index.html
    <a href=guide.html#setup>Set-up</a>
    //- /guide.html
    <link rel=stylesheet href=style.css><h2 id=setup>A</h2><p id=taken aria-describedby=setup>
    //- /style.css
    #setup { color: red }";

fn renaming(client: &Client, path: &str, before: &str, new: &str) -> Value {
    let mut params = client.after(path, before);
    params["newName"] = json!(new);
    params
}

#[test]
fn an_id_is_renamed_from_a_link_to_it() {
    let mut client = Client::start(SITE);
    client.open("index.html");
    assert!(
        client.request("textDocument/prepareRename", client.after("index.html", "<a")).is_null()
    );
    let prepared = client.request("textDocument/prepareRename", client.after("index.html", "#se"));
    assert_eq!(client.covered("index.html", &prepared["range"]), "setup");
    let edit =
        client.request("textDocument/rename", renaming(&client, "index.html", "#se", "start"));
    client.apply(&edit);
    assert_eq!(client.text("index.html"), "<a href=guide.html#start>Set-up</a>");
    assert!(
        client
            .text("guide.html")
            .ends_with("<h2 id=start>A</h2><p id=taken aria-describedby=start>")
    );
    assert_eq!(client.text("style.css"), "#start { color: red }");
}

#[test]
fn a_collision_is_refused() {
    let mut client = Client::start(SITE);
    let refusal =
        client.refusal("textDocument/rename", renaming(&client, "guide.html", "id=se", "taken"));
    assert_eq!(refusal, "`guide.html` has an anchor `taken` already");
}

#[test]
fn renaming_a_repeated_id_leaves_the_first_and_its_links() {
    let mut client = Client::start("//- /index.html\n<a href=#a></a><p id=a><b id=a>");
    let edit =
        client.request("textDocument/rename", renaming(&client, "index.html", "<b id=", "b"));
    client.apply(&edit);
    assert_eq!(client.text("index.html"), "<a href=#a></a><p id=a><b id=b>");
}

#[test]
fn a_move_by_the_editor_repairs_links_both_ways_in_unsaved_text_too() {
    let mut client = Client::start(SITE);
    client.open("index.html");
    client.edit("index.html", 0, 0, "<a href=/guide.html>😀</a>");
    let files = json!({"files": [{"oldUri": client.uri("guide.html"), "newUri": client.uri("docs/start.html")}]});
    let edit = client.request("workspace/willRenameFiles", files);
    client.apply(&edit);
    assert_eq!(
        client.text("index.html"),
        "<a href=/docs/start.html>😀</a><a href=docs/start.html#setup>Set-up</a>"
    );
    assert!(client.text("guide.html").contains("href=../style.css"));
}

#[test]
fn the_move_command_moves_the_file_too() {
    let mut client = Client::start(SITE);
    client.command(
        "linkwright.moveFile",
        json!({"from": client.uri("guide.html"), "to": client.uri("docs/guide.html")}),
    );
    assert!(client.site.path("docs/guide.html").exists());
    client.notify("workspace/didRenameFiles", json!({"files": [{"oldUri": client.uri("guide.html"), "newUri": client.uri("docs/guide.html")}]}));
    client.open("index.html");
    client.open("docs/guide.html");
    client.expect("index.html", &[]);
    let lenses = client.request("textDocument/codeLens", client.after("docs/guide.html", ""));
    assert_eq!(lenses[0]["command"]["title"], "1 link from 1 page");
    assert_eq!(client.site.findings(&[]), [""; 0]);
}

#[test]
fn an_unopened_file_in_a_legacy_encoding_is_left_to_the_command_line() {
    let mut client = Client::start(SITE);
    client.site.write("old.html", b"<meta charset=latin1><a href=guide.html#setup>caf\xe9</a>");
    let refusal =
        client.refusal("textDocument/rename", renaming(&client, "guide.html", "id=se", "start"));
    assert!(
        refusal.ends_with("run `linkwright mv 'guide.html#setup' '#start'` instead"),
        "{refusal}"
    );
}
