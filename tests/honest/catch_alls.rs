//! Which redirects `fix --external` follows.

use crate::server::{Server, html, links, redirect, status};
use crate::support::Sandbox;

/// The paths that a page links to after the fix.
fn fixed(paths: &[&str]) -> String {
    let server = Server::new(|request| match &*request.path {
        "/a/old.html" => redirect(301, "/a/new.html"),
        "/a/one.html" | "/a/two.html" => redirect(301, "/a/sorry.html"),
        "/a/members.html" => redirect(301, "/users/Log_In"),
        "/kb/kept.html" => redirect(301, "/b/kept/"),
        "/a/new.html" | "/a/sorry.html" | "/users/Log_In" | "/b/kept/" => html("<p>"),
        path if path.starts_with("/kb/") => redirect(301, "/a/sorry.html"),
        _ => status(404),
    });
    let site = Sandbox::new("");
    site.write("index.html", links(&paths.iter().map(|path| server.url(path)).collect::<Vec<_>>()));
    site.run(&["fix", "--external", "--allow-private"]).succeeds();
    let page = site.read("index.html").replace(&server.url(""), "");
    page.split('"').skip(1).step_by(2).collect::<Vec<_>>().join(" ")
}

#[test]
fn a_page_that_moved_is_followed() {
    assert_eq!(fixed(&["/a/old.html", "/kb/kept.html"]), "/a/new.html /b/kept/");
}

#[test]
fn a_catch_all_or_a_login_is_not() {
    for paths in [&["/kb/descale.html"][..], &["/a/one.html", "/a/two.html"], &["/a/members.html"]]
    {
        assert_eq!(fixed(paths), paths.join(" "));
    }
}
