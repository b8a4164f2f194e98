//! Folders of Markdown, alone and beside an HTML site.

use crate::support::Sandbox;
use crate::{Epub, Single, assert_holds, assert_lacks, captures, href};

const BOOK: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/pack/book");

/// The titles in the table of contents, with a dash for each level.
fn contents(site: &Sandbox, arguments: &[&str]) -> String {
    let epub = Epub::of(site, arguments);
    let mut level = 0;
    let mut titles = Vec::new();
    for part in captures(epub.text("nav.xhtml"), "(</?ol>|>[^<>]+</a>)") {
        match part {
            "<ol>" => level += 1,
            "</ol>" => level -= 1,
            _ => titles.push("-".repeat(level - 1) + &part[1..part.len() - "</a>".len()]),
        }
    }
    titles.join(" ")
}

/// A repository with a page for each of `paths`, titled by its name, and then `files`.
fn repository(paths: &str, files: &[(&str, &str)]) -> Sandbox {
    let site = Sandbox::new("//- /.git/HEAD");
    for path in paths.split_whitespace() {
        site.write(format!("{path}.md"), format!("# {path}\n"));
    }
    for (path, text) in files {
        site.write(path, text);
    }
    site
}

#[test]
fn every_kind_of_block_is_rendered() {
    let epub = Epub::of(&Sandbox::new(""), &[BOOK]);
    assert_holds(epub.text("package.opf"), &["<dc:title>The Field Book</dc:title>"]);
    assert_lacks(epub.text("0001-readme.xhtml"), &["draft", "<hr"]);
    assert_holds(
        epub.text("blocks.xhtml"),
        &[
            "<h2 id=\"example-1\">",
            "<code>a | b</code>",
            "text-align:right",
            "<li class=\"markdown-task\"><input type=\"checkbox\" checked=\"checked\"",
            "\"[no](link.md)\" &lt; 1;",
            "<p class=\"markdown-alert-title\">Warning</p>",
            ".png\" alt=\"A dot\"",
        ],
    );
    assert_holds(epub.text("faq.xhtml"), &["needs a &lt;title&gt; and", "Größe &amp; 1</h2>"]);
    assert_lacks(epub.text("faq.xhtml"), &["alert(1)"]);
}

#[test]
fn links_reach_pages_and_headings_as_on_github() {
    let book = Single::of(&Sandbox::new(""), &[BOOK]);
    assert_eq!(book.pages(), ["README.md", "guide/README.md", "guide/blocks.md", "faq.md"]);
    assert_eq!(book.href("questions"), "#faq.md:why-not");
    assert_eq!(book.href("second example"), "#guide/blocks.md:example-1");
    assert_eq!(book.href("link"), "#faq.md:old");
    assert_eq!(book.href("home"), "#README.md");
    assert_eq!(book.href("www.example.com/a_b_c"), "http://www.example.com/a_b_c");
    assert_holds(&book.html, &["<span id=\"README.md:field-book\"></span><h1", "b=2</a>.</p>"]);
}

#[test]
fn footnotes_come_last_in_the_order_of_their_marks() {
    let epub = Epub::of(&Sandbox::new(""), &[BOOK]);
    let page = epub.text("blocks.xhtml");
    assert_eq!(captures(page, r">(\[\d\])</a>"), ["[1]", "[2]", "[1]"]);
    assert_eq!(
        captures(page, "(quotation|Cited \\w+)"),
        ["quotation", "Cited first", "Cited last"]
    );
    assert_holds(page, &[&format!("<li id=\"{}\">\n<p>Cited last", &href(page, "[2]")[1..])]);
    assert_holds(page, &[&format!("<sup id=\"{}\">", &href(page, "↑")[1..])]);
}

#[test]
fn a_list_gives_the_order_and_the_nesting() {
    let readme = "# Home\nSee [c](c.md) and [help](help.md).\n
- [b](b.md), unlike [a](a.md)
  - [deep](x/y/deep.md)
- Part two
  - Chapter 3: [c](c.md)
- [x](x)
- [a](a.md)";
    let site = repository(
        "a b c help x/y/deep x/1 x/2 unlinked",
        &[("README.md", readme), ("x/README.md", "# x\n* [a](../a.md)\n* [2](2.md)\n* [1](1.md)")],
    );
    assert_eq!(contents(&site, &[]), "Home b -x/y/deep c x -x/2 -x/1 a help unlinked");
}

#[test]
fn without_a_list_the_links_give_the_order() {
    let readme = "# Home\n## [c](z/z/c.md)\nThen [b](b.md) and [a](a.md).\n- [legal](legal.md)";
    let site = repository("a b z/z/c legal", &[("README.md", readme)]);
    assert_eq!(contents(&site, &[]), "Home z/z/c b a legal");
}

#[test]
fn unlisted_pages_go_under_their_readme_in_the_order_of_their_names() {
    let files = [
        (
            "README.md",
            "# Home\n| Part | Link |\n|-|-|\n| The very first one | [x](x) |\n| Two | [a](a.md) |",
        ),
        ("a.md", "# a\n[cited](rfc/3.md)"),
        ("rfc/1.md", "# rfc/1\n[later](10.md)"),
        ("x/README.md", "# x"),
    ];
    let site = repository("rfc/3 rfc/10 x/y/z", &files);
    assert_eq!(contents(&site, &[]), "Home x -x/y/z a rfc/3 rfc/1 rfc/10");
}

#[test]
fn a_summary_outranks_the_readme() {
    let summary = "# Summary\n[Home](README.md)\n[c](c.md)\n\n- [b](b.md)\n  - [a](a.md)";
    let readme = "# Home\n- [a](a.md)\n- [b](b.md)";
    let site = repository("a b c", &[("README.md", readme), ("SUMMARY.md", summary)]);
    assert_eq!(contents(&site, &[]), "Home c b -a");
    assert_eq!(contents(&site, &["--depth", "1"]), "Home c b -a");
    std::fs::remove_file(site.path("README.md")).unwrap();
    assert_eq!(contents(&site, &["--unresolved", "none"]), "Summary c b -a");
}

#[test]
fn what_lies_outside_a_subfolder_is_named_by_its_path() {
    let readme = "# Docs\n[up](../top.md) [code](/src) [issues](../../../issues) [gone](gone.md)
![logo](../../../logo.png) [404](404.md)";
    let files = [("docs/README.md", readme), ("src/main.rs", "")];
    let site = repository("top docs/404 docs/500 docs/.hidden/a", &files);
    let book = Single::of(&site, &["docs", "--site-url", "https://example.com/"]);
    assert_eq!(book.pages(), ["README.md", "404.md", "500.md"]);
    let labels = captures(&book.html, "<dt[^>]*>([^<]*)");
    assert_eq!(labels, ["../../../issues", "/docs/gone.md", "/src", "/top.md"]);
    assert_holds(&book.html, &["a folder without a README", "it lies beyond the root"]);
    assert_holds(&book.log, &["`../../../logo.png` is left out"]);
    assert_lacks(&(book.html + &book.log), &["invalid", "hidden,"]);
}

#[test]
fn beside_an_html_site_markdown_is_packed_if_it_is_linked_or_named() {
    let home = "<title>Home</title><a href=notes.md>notes</a>";
    let site = repository("README notes other", &[("index.html", home)]);
    let book = Single::of(&site, &[]);
    assert_eq!(book.pages(), ["index.html", "notes.md"]);
    assert_lacks(&book.log, &["warning"]);
    assert_eq!(
        Single::of(&site, &[".", "other.md"]).pages(),
        ["index.html", "notes.md", "other.md"]
    );
}

#[test]
fn a_generators_sources_are_packed_on_request() {
    let site = repository("src/a src/b", &[("book.toml", ""), ("src/SUMMARY.md", "- [b](b.md)")]);
    site.run(&["pack", "src", "-o", "../out.epub"]).is_refused("--generator github");
    let book = Single::of(&site, &["src", "--generator", "github"]);
    assert_eq!(book.pages(), ["SUMMARY.md", "b.md", "a.md"]);
}

#[test]
fn earlier_outputs_are_no_pages() {
    let site = repository("a", &[("README.md", "[a](a.md)")]);
    for output in
        ["map -o map.md", "links -o links.md", "map -o map.html", "pack -o book.html"].repeat(2)
    {
        site.run(&Vec::from_iter(output.split(' '))).succeeds();
    }
    assert_eq!(Single::of(&site, &[]).pages(), ["README.md", "a.md"]);
}

#[test]
fn a_description_file_may_be_markdown() {
    let description = "[b](b.md) <a href=a.md MAXDEPTH=2>a</a>";
    let site = repository(
        "c d",
        &[("a.md", "[c](c.md)"), ("b.md", "[d](d.md)"), ("today.md", description)],
    );
    let book = Single::of(&site, &["--description", "today.md"]);
    assert_eq!(book.pages(), ["today.md", "b.md", "a.md", "c.md"]);
}
