//! What Jekyll does to a branch that GitHub Pages publishes.

use crate::support::Sandbox;

const CHECK: [&str; 3] = ["check", "--host", "github-pages"];

#[test]
fn a_linked_name_that_jekyll_leaves_out_is_mentioned() {
    for (path, hidden) in [
        ("docs/_static/a.txt", "docs/_static"),
        ("css/_reset.txt", "css/_reset.txt"),
        (".well-known/security.txt", ".well-known"),
    ] {
        let site = Sandbox::new(&format!("//- /index.html\n//- /{path}"));
        let report = || site.run(&CHECK).succeeds().stdout;
        assert!(!report().contains(".nojekyll"));
        site.write("index.html", format!("<a href={path}></a>"));
        assert!(report().contains(&format!("the site lacks `{hidden}`")), "{}", report());
        site.write(".nojekyll", "");
        assert!(!report().contains(".nojekyll"));
    }
}

#[test]
fn markdown_with_front_matter_is_published_only_as_html() {
    let site = Sandbox::new(
        "//- /index.html
        <a href=guide.html></a><a href=notes.html></a><a href=raw.md></a><a href=docs/></a>
        <a href=guide.md></a>
        //- /guide.md\n---\n---
        //- /notes.markdown\n---\n---
        //- /docs/index.markdown
        //- /raw.md",
    );
    assert_eq!(site.findings(&CHECK[1..]), ["index.html:2 missing-file"]);
    assert!(site.run(&CHECK).succeeds().stdout.contains("has front matter"));
}
