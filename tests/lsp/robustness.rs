use serde_json::{Value, json};

use crate::client::Client;
use crate::support::Sandbox;

#[test]
fn a_thousand_random_edits_end_as_a_fresh_check_of_the_final_text() {
    let pieces = [
        "😀",
        "\r\n",
        "\n",
        "\r",
        "\u{2028}",
        "é",
        " ",
        "\"",
        "<",
        ">",
        "<!--",
        "-->",
        "<p id=a>",
        "<a href=\"#a\">x</a>",
        "<a href=\"😀.html\">y</a>",
        "<img src=gone.png>",
        "<a href=#b>",
    ];
    for (seed, encoding) in [(1, "utf-16"), (2, "utf-8")] {
        let start = || {
            Client::start_with(Sandbox::new("//- /index.html"), |params, _| {
                params["capabilities"]["general"] = json!({"positionEncodings": [encoding]})
            })
        };
        let (mut client, mut random) = (start(), fastrand::Rng::with_seed(seed));
        assert_eq!(client.capabilities["positionEncoding"], encoding);
        client.open("index.html");
        for step in 0..1000 {
            let text = client.text("index.html");
            // The protocol has no position between the two characters of a CRLF.
            let snap = |at: usize| {
                Some(text.floor_char_boundary(at))
                    .map(|at| {
                        at - usize::from(text[..at].ends_with('\r') && text[at..].starts_with('\n'))
                    })
                    .unwrap()
            };
            let start = snap(random.usize(..=text.len()));
            let end = snap(start + random.usize(..8)).max(start);
            client.edit("index.html", start, end, pieces[random.usize(..pieces.len())]);
            if step % 100 == 0 {
                client.request("textDocument/completion", client.after("index.html", ""));
            }
        }
        let text = client.text("index.html");
        let essence = |all: Vec<Value>| {
            all.iter().map(|d| (d["range"].clone(), d["code"].clone())).collect::<Vec<_>>()
        };
        let edited = essence(client.diagnostics_when("index.html", |_| true));
        let mut fresh = start();
        fresh.open_with("index.html", &text);
        assert_eq!(edited, essence(fresh.diagnostics_when("index.html", |_| true)));

        fresh.site.write("index.html", &text);
        let in_editor = edited.iter().filter(|(_, code)| code == "missing-fragment");
        let lines: Vec<_> = in_editor
            .map(|(range, _)| {
                format!(
                    "index.html:{} missing-fragment",
                    range["start"]["line"].as_u64().unwrap() + 1
                )
            })
            .collect();
        assert!(lines.len() > 1);
        assert_eq!(lines, fresh.site.findings(&["--select", "missing-fragment"]));
    }
}

#[test]
fn twenty_thousand_unclosed_tags_do_not_stall_the_server() {
    let mut client = Client::start(&format!(
        "//- /index.html\n{}<a href=\"gone.html\">x</a>\n//- /a.html",
        "<font>".repeat(20_000)
    ));
    client.open("index.html");
    client.expect("index.html", &["missing-file"]);
    let offered = client.request("textDocument/completion", client.after("index.html", "href=\""));
    assert_eq!(offered["items"][0]["label"], "a.html");
    client.replace("index.html", "gone", "a");
    client.expect("index.html", &[]);
}

#[test]
fn positions_beyond_the_text_stand_for_its_end() {
    let mut client = Client::start("//- /index.html\n<a href=index.html>x</a>");
    client.open("index.html");
    let far = json!({"line": 99, "character": 99});
    let change = json!({"range": {"start": far, "end": {"line": 0, "character": 99}}, "text": "<img src=gone.png>"});
    let document = json!({"uri": client.uri("index.html"), "version": 1});
    client.notify(
        "textDocument/didChange",
        json!({"textDocument": document, "contentChanges": [change]}),
    );
    client.expect("index.html", &["missing-file"]);
    assert!(
        client
            .request("textDocument/hover", json!({"textDocument": document, "position": far}))
            .is_null()
    );
}

#[test]
fn a_burst_of_opens_and_changes_settles() {
    let site = Sandbox::new("//- /index.html\n<p id=a>");
    let names: Vec<_> = (0..800).map(|number| format!("{number}.html")).collect();
    for name in &names {
        site.write(name, "<a href=index.html#b>x</a>");
    }
    let mut client = Client::start_with(site, |_, _| {});
    for name in &names {
        client.open(name);
        client.replace(name, "#b", "#a");
    }
    for name in &names {
        drop(client.expect(name, &[]));
    }
}

#[test]
fn exit_ends_the_server_and_tells_whether_it_was_shut_down() {
    let mut orderly = Client::start("");
    orderly.request("shutdown", Value::Null);
    assert_eq!(orderly.exit(), 0);
    assert_eq!(Client::start("").exit(), 1);
}
