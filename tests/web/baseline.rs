//! A baseline keeps what a check could not tell.

use crate::server::{Server, html, links, status};
use crate::support::Sandbox;

fn update(sandbox: &Sandbox, arguments: &[&str]) -> String {
    let usual = ["check", "--baseline=b.json", "--update-baseline", "--max-retries=0"];
    sandbox.run(&[&usual, arguments].concat()).succeeds();
    sandbox.read("b.json")
}

#[test]
fn only_a_whole_crawl_drops_entries() {
    let server = Server::new(|request| match (&*request.path, request.repeats) {
        ("/", 0..4) => html(links(&["a", "gone"])),
        ("/", _) => html(links(&["gone"])),
        ("/a", _) => html(links(&["deep"])),
        _ => status(404),
    });
    let (sandbox, url) = (Sandbox::new(""), server.url("/"));
    let whole = update(&sandbox, &[&url]);
    assert!(whole.contains("deep") && whole.contains("gone"));
    for limit in ["--depth=1", "--max-pages=1", "--exclude=gone"] {
        assert_eq!(update(&sandbox, &[&url, limit]), whole, "{limit}");
    }
    let later = update(&sandbox, &[&url]);
    assert!(!later.contains("deep") && later.contains("gone"), "{later}");
}

#[test]
fn a_link_without_a_verdict_is_not_mended() {
    let server = Server::new(|_| status(404));
    let sandbox = crate::linking_to(&[server.url("/dead"), "gone.html".into()]);
    let whole = update(&sandbox, &["--external", "--allow-private"]);
    assert!(whole.contains("dead-link") && whole.contains("gone.html"));
    assert_eq!(update(&sandbox, &["--external", "--ignore=local-address"]), whole);
    assert_eq!(update(&sandbox, &["--exclude=gone", "--allow-private"]), whole);
    sandbox.write("index.html", "<p>");
    assert!(!update(&sandbox, &["--external"]).contains("index.html"));
}
