//! A move that would break a link which it cannot repair changes nothing.

use crate::support::Sandbox;

const SITE: &str = "//- /index.html\n<a href=docs/a.html#x></a>
    //- /docs/a.html\n<p id=x>\n//- /docs/b.md\n//- /docs/c d.png\n//- /docs/it's,(1).png";

#[test]
fn a_link_in_a_language_that_is_not_read_stops_the_move() {
    for (page, text) in [
        ("README.md", "[A](docs/a.html 'Title')"),
        ("README.md", "[A](./docs)"),
        ("README.MD", "\u{feff}Text\r\n\r\n[a]: /docs/b.md#part\r\n"),
        ("README.md", "![A](<docs/c d.png>)"),
        ("README.md", "<img src=\"docs/c%20d.png\">"),
        ("blog/post.mdx", "[B](../docs/b)"),
        ("blog/post.md", "[B]({% link docs/b.md %})"),
        ("index.rst", ".. toctree::\n\n   docs/b\n"),
        ("index.rst", "`A <docs/a.html>`_"),
        ("guide.adoc", "link:docs/a.html[A]"),
        ("guide.adoc", "See image:docs/a.html[]"),
        ("guide.textile", "\"A\":docs/a.html"),
        ("README.md", "![A](docs/it's,(1).png)"),
        ("menu.php", "<?php f() ?><a href='docs/a.html'>"),
        ("menu.njk", "<a href=\"{{ base }}/docs/a.html\">"),
        ("src/Menu.tsx", "<Link to=\"/docs/a.html\" />"),
    ] {
        let site = Sandbox::new(SITE);
        site.write(page, text);
        let before = site.snapshot();
        let run = site.run(&["mv", "docs", "manual"]);
        assert!(run.status == 2 && run.stderr.contains(&format!("{page}:")), "{text}: {run:?}");
        assert_eq!(site.snapshot(), before);
        let said = site.run(&["mv", "docs", "manual", "--force"]).succeeds().stderr;
        assert!(said.contains(page) && site.path("manual").exists(), "{said}");
    }
}

#[test]
fn what_is_no_link_or_keeps_working_does_not() {
    for (page, text) in [
        (
            "README.md",
            "See docs/a.html, or `[A](docs/a.html)`.\n```\n<a href=\"docs/a.html\">\n```",
        ),
        ("README.md", "[A](https://example.com/docs/a.html) [B](other/docs/a.html)"),
        ("docs/c.md", "[A](a.html) [Home](../index.html)"),
        ("menu.php", "<p class=\"docs\"><a href=/docs/a.html></a>"),
        ("app.js", "open('docs/a.html')"),
    ] {
        let site = Sandbox::new(SITE);
        site.write(page, text);
        site.run(&["mv", "docs", "manual"]).succeeds();
    }
}

#[test]
fn a_moving_pages_own_links_count_and_so_do_anchors() {
    let site = Sandbox::new(&format!("{SITE}\n//- /notes.mdx\n[A](docs/a.html#x)"));
    site.run(&["mv", "notes.mdx", "blog/"]).is_refused("notes.mdx:1");
    site.run(&["mv", "docs/a.html#x", "#y"]).is_refused("notes.mdx:1");
    site.run(&["mv", "docs/a.html", "b.html", "--redirect"]).succeeds();
}

#[test]
fn a_link_that_may_work_on_the_real_server_counts() {
    for link in ["/docs/a", "/project/docs/a.html"] {
        let site = Sandbox::new(&format!("{SITE}\n//- /e.html\n<a href={link}></a>"));
        site.run(&["mv", "docs/a.html", "docs/z.html"]).is_refused("e.html:1");
    }
}

#[test]
#[cfg(unix)]
fn links_through_a_linked_folder_follow_or_stop_the_move() {
    let links = |name: &str| format!("<a href=v2/{name}></a><a href=latest/{name}></a>");
    let site = Sandbox::new(&format!("//- /index.html\n{}\n//- /v2/a.html", links("a.html")));
    std::os::unix::fs::symlink("v2", site.path("latest")).unwrap();
    site.run(&["mv", "v2/a.html", "v2/b.html"]).succeeds();
    site.run(&["mv", "latest/b.html", "latest/d/c.html"]).succeeds();
    assert_eq!(site.read("index.html"), links("d/c.html"));
    site.run(&["mv", "v2/d/c.html", "c.html"]).is_refused("`latest/d/c.html`");
}

#[test]
fn a_link_in_an_excluded_page_counts() {
    let site = Sandbox::new(&format!("{SITE}\n//- /old/e.html\n<a href=../docs/a.html#x></a>"));
    for (old, new) in [("docs/a.html", "z.html"), ("docs/a.html#x", "#y")] {
        site.run(&["mv", old, new, "--exclude-path", "old"]).is_refused("old/e.html:1");
    }
}
