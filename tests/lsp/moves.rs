//! Files that move or go: links keep working, or the user is told.

use std::fs;

use serde_json::{Value, json};

use crate::client::Client;
use crate::support::Sandbox;

const SITE: &str = "
    //- /index.html
    <a href=about.html>About</a><p id=old>
    //- /about.html
    <a href=index.html>Home</a>
    //- /notes/a.html
    <a href=../index.html#old>Old</a><a href=gone.html>Gone</a>";

const PHP_SITE: &str = "
    //- /index.html
    <a href=send.php>Send</a>
    //- /form.php
    <a href=\"send.php\">Send</a>
    //- /send.php";

fn moving(client: &Client, old: &str, new: &str) -> Value {
    json!({"files": [{"oldUri": client.uri(old), "newUri": client.uri(new)}]})
}

fn will_rename(client: &mut Client, old: &str, new: &str) -> Value {
    client.request("workspace/willRenameFiles", moving(client, old, new))
}

fn edited_files(client: &Client, edit: &Value) -> Vec<String> {
    let changes = edit["documentChanges"].as_array().unwrap();
    let mut names: Vec<_> =
        changes.iter().map(|change| client.name(&change["textDocument"]["uri"])).collect();
    names.sort();
    names
}

fn files_that_a_rename_edits(client: &mut Client) -> Vec<String> {
    let mut params = client.after("index.html", "id=o");
    params["newName"] = json!("new");
    let edit = client.request("textDocument/rename", params);
    edited_files(client, &edit)
}

fn move_command(client: &Client, from: &str, to: &str, force: bool) -> Value {
    let argument = json!({"from": client.uri(from), "to": client.uri(to), "force": force});
    json!({"command": "linkwright.moveFile", "arguments": [argument]})
}

#[test]
fn an_open_page_whose_file_has_gone_is_out_of_the_site_until_it_returns() {
    for moved in ["notes/a.html", "notes"] {
        let mut client = Client::start(SITE);
        client.open("notes/a.html");
        client.expect("notes/a.html", &["missing-file"]);
        let here = client.site.path(moved);
        let away = client.site.path("../away");
        fs::rename(&here, &away).unwrap();
        assert_eq!(files_that_a_rename_edits(&mut client), ["index.html"]);
        client.expect("notes/a.html", &[]);
        fs::rename(&away, &here).unwrap();
        client.expect("notes/a.html", &["missing-file"]);
        assert_eq!(files_that_a_rename_edits(&mut client), ["index.html", "notes/a.html"]);
    }
}

#[test]
fn a_client_that_opens_only_saved_files_brings_no_deleted_page_back() {
    let mut client = Client::start_with(Sandbox::new(SITE), |params, _| {
        params["initializationOptions"] = json!({"opensOnlySavedFiles": true});
    });
    client.open_with("deleted.html", "<a href=index.html#old>Old</a><a href=gone.html>Gone</a>");
    client.expect("deleted.html", &[]);
    assert_eq!(files_that_a_rename_edits(&mut client), ["index.html", "notes/a.html"]);
}

#[test]
fn a_page_that_replaces_another_is_repaired_and_the_other_is_not_edited() {
    let mut client = Client::start(&format!(
        "{SITE}\n    //- /notes/about.html\n    <a href=../about.html>A</a>"
    ));
    let refusal = client.refusal(
        "workspace/executeCommand",
        move_command(&client, "about.html", "notes/about.html", true),
    );
    assert!(refusal.contains("exists already"), "{refusal}");
    let edit = will_rename(&mut client, "about.html", "notes/about.html");
    assert_eq!(edited_files(&client, &edit), ["about.html", "index.html"]);
    client.apply(&edit);
    assert!(client.text("index.html").starts_with("<a href=notes/about.html>"));
}

#[test]
fn links_are_repaired_after_a_move_except_in_the_files_that_are_named() {
    let mut client = Client::start(
        "
        //- /index.html
        <a href=old/a.html>A</a>
        //- /right.html
        <a href=old/a.html>A</a>
        //- /old/a.html
        <a href=../index.html>Home</a><a href=b.html>B</a>
        //- /old/b.html
        //- /deep/keep.txt",
    );
    fs::rename(client.site.path("old"), client.site.path("deep/new")).unwrap();
    let mut argument = moving(&client, "old", "deep/new");
    argument["except"] = json!([client.uri("right.html")]);
    assert_eq!(client.command("linkwright.repairMoved", argument)["files"], 2);
    assert_eq!(client.text("index.html"), "<a href=deep/new/a.html>A</a>");
    assert_eq!(client.text("right.html"), "<a href=old/a.html>A</a>");
    assert_eq!(
        client.text("deep/new/a.html"),
        "<a href=../../index.html>Home</a><a href=b.html>B</a>"
    );
}

#[test]
fn a_move_under_a_faulty_configuration_names_the_fault_and_works_once_it_is_mended() {
    for (file, faulty, mended, named) in [
        ("linkwright.toml", "root = [", "root = 'www'", "linkwright.toml"),
        ("linkwright.toml", "root = 'wwww'", "root = 'www'", "wwww"),
        ("www/netlify.toml", "[[redirects", "", "netlify.toml"),
        ("www/vercel.json", "{", "{}", "vercel.json"),
    ] {
        let site = Sandbox::new("//- /www/index.html\n<a href=/a.html>A</a><a href=b.html>B</a>");
        site.write("www/a.html", "");
        let host = if file.contains("vercel") { "vercel" } else { "netlify" };
        site.write("linkwright.toml", format!("root = 'www'\nhost = '{host}'"));
        site.write(file, faulty);
        let mut client = Client::start_with(site, |_, _| {});
        client.open("www/index.html");
        let files = moving(&client, "www/a.html", "www/c.html");
        let refusal = client.refusal("workspace/willRenameFiles", files);
        assert!(refusal.contains(named), "{refusal}");
        client.hear("Links were not repaired");

        client.site.write(file, mended);
        client.expect("www/index.html", &["missing-file"]);
        let edit = will_rename(&mut client, "www/a.html", "www/c.html");
        assert_eq!(edited_files(&client, &edit), ["www/index.html"]);
    }
}

#[test]
fn a_template_that_links_to_a_renamed_one_is_named() {
    for extension in ["php", "njk", "erb", "mdx"] {
        let site =
            format!("//- /a.{extension}\n<a href=\"b.{extension}\">B</a>\n//- /b.{extension}");
        let mut client = Client::start(&site);
        will_rename(&mut client, &format!("b.{extension}"), &format!("c.{extension}"));
        client.hear(&format!("a.{extension}:1"));
    }
}

#[test]
fn a_page_that_the_editor_cannot_save_is_named_and_the_others_are_repaired() {
    let site = Sandbox::new(SITE);
    site.write("old.html", b"<meta charset=latin1><a href=about.html>caf\xe9</a>");
    let mut client = Client::start_with(site, |_, _| {});
    let edit = will_rename(&mut client, "about.html", "us.html");
    assert_eq!(edited_files(&client, &edit), ["index.html"]);
    client.hear("old.html is not in UTF-8");
}

#[test]
fn the_move_command_breaks_a_link_only_by_force() {
    let mut client = Client::start(PHP_SITE);
    let command = move_command(&client, "send.php", "post.php", false);
    let refusal = client.refusal("workspace/executeCommand", command);
    assert!(refusal.contains("form.php:1"), "{refusal}");
    assert_eq!(client.text("index.html"), "<a href=send.php>Send</a>");
    client.request("workspace/executeCommand", move_command(&client, "send.php", "post.php", true));
    assert_eq!(client.text("index.html"), "<a href=post.php>Send</a>");
    assert!(client.site.path("post.php").exists());
    client.hear("form.php:1");
}
