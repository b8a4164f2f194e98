//! External links in the editor.

use std::sync::{Mutex, mpsc};

use serde_json::{Value, json};

use crate::client::Client;
use crate::server::{Server, status};
use crate::support::Sandbox;
use crate::{check, linking_to};

fn editor(sandbox: Sandbox, settings: Value) -> Client {
    let mut client =
        Client::start_with(sandbox, |parameters, _| parameters["initializationOptions"] = settings);
    client.open("index.html");
    client
}

fn save(client: &mut Client) {
    client
        .notify("textDocument/didSave", json!({"textDocument": {"uri": client.uri("index.html")}}));
}

#[test]
fn no_file_in_the_workspace_makes_the_editor_ask_loopback() {
    let server = Server::site(&[]);
    for settings in [json!({"hints": false}), json!({"hints": false, "checkExternal": true})] {
        let sandbox = linking_to(&[server.url("/gone"), "nothing".into()]);
        let site = format!("[[site]]\nroot = '.'\n[[site]]\nsite-url = '{}'", server.url("/"));
        sandbox.write(
            "linkwright.toml",
            format!("external = true\nallow-private = true\nlocal = 'confirm'\n{site}"),
        );
        let mut client = editor(sandbox, settings);
        client.expect("index.html", &["local-address", "missing-file"]);
        save(&mut client);
        for command in ["linkwright.checkWorkspace", "linkwright.checkExternal"] {
            client.command(command, json!({}));
        }
    }
    assert_eq!(server.connections(), 0);
}

#[test]
fn the_command_asks_and_shares_the_cache_with_the_command_line() {
    let server = Server::site(&[("/fine", "")]);
    let sandbox = linking_to(&[server.url("/fine"), server.url("/gone")]);
    check(&sandbox, &["--external", "--allow-private"]);
    server.take_paths();
    let mut client = editor(sandbox, json!({"hints": false, "allowPrivate": true}));
    client.expect("index.html", &[]);
    client.command("linkwright.checkExternal", json!({}));
    client.expect("index.html", &["dead-link"]);
    assert_eq!(server.take_paths(), ["/gone"]);
    let hover = client.request("textDocument/hover", client.after("index.html", "/gon"));
    assert!(hover.to_string().contains("404"), "{hover}");
}

#[test]
fn the_setting_asks_in_the_background_once_and_not_about_a_url_being_typed() {
    let (release, released) = mpsc::channel::<()>();
    let released = Mutex::new(released);
    let server = Server::new(move |_| {
        let _ = released.lock().unwrap().recv();
        status(404)
    });
    let sandbox = linking_to(&["nothing".into(), server.url("/gone")]);
    let mut client =
        editor(sandbox, json!({"hints": false, "allowPrivate": true, "checkExternal": true}));
    // The server has not answered yet.
    client.expect("index.html", &["missing-file"]);
    drop(release);
    client.expect("index.html", &["missing-file", "dead-link"]);

    client.replace(
        "index.html",
        "<p id=here>",
        &format!("<a href='{}'></a><a href=''></a>", server.url("/new")),
    );
    let inside = client.text("index.html").find("''").unwrap() + 1;
    client.edit("index.html", inside, inside, &server.url("/half-ty"));
    save(&mut client);
    client.expect("index.html", &["missing-file", "dead-link", "dead-link"]);
    assert_eq!(server.take_paths(), ["/gone", "/new"]);
}
