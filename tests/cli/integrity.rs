//! `integrity` hashes, as files and pages change.

use linkwright::language::integrity::Algorithm;

use crate::support::Sandbox;

fn loading(sheet: &str) -> String {
    let hash = Algorithm::Sha384.hash(sheet.as_bytes());
    format!("<link rel=stylesheet href=/main.css integrity='sha384-{hash}'>")
}

#[test]
fn a_stale_hash_is_found_and_fixed() {
    let site = Sandbox::new("");
    site.write("main.css", "a {}");
    site.write("index.html", loading("a {}"));
    site.run(&["check", "--strict"]).succeeds();

    site.write("main.css", "b {}");
    assert_eq!(site.findings(&[]), ["index.html:1 stale-integrity"]);
    site.run(&["fix"]).succeeds();
    assert_eq!(site.read("index.html"), loading("b {}"));
}

#[test]
fn an_edit_renews_the_hashes_that_were_right() {
    let sheet = |url| format!("a {{ mask: url({url}) }}");
    let site = Sandbox::new("//- /a.png");
    site.write("main.css", sheet("A.png"));
    site.write("index.html", loading(&sheet("A.png")) + "<img src=a.png>");
    site.write("layout.php", loading(&sheet("A.png")));
    site.run(&["fix", "main.css"]).succeeds();
    assert_eq!(site.read("index.html"), loading(&sheet("a.png")) + "<img src=a.png>");

    site.write("stale.html", loading(""));
    site.run(&["mv", "a.png", "b.png"]).succeeds();
    assert_eq!(site.read("index.html"), loading(&sheet("b.png")) + "<img src=b.png>");
    assert_eq!(site.read("layout.php"), loading(&sheet("b.png")));
    assert_eq!(site.read("stale.html"), loading(""));
}
