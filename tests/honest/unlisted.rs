//! Hidden pages, drafts and error pages, in what is handed to readers and search engines.

use crate::support::Sandbox;

/// The last four are linked to, or behind one that is.
const PAGES: [&str; 10] = [
    ".drafts/plan.html",
    "sub/.old.html",
    "draft.html",
    "404.html",
    "fr/500/index.html",
    ".secret.html",
    ".shared/a.html",
    ".shared/b.html",
    "thanks.html",
    "status/503.html",
];

fn site() -> Sandbox {
    let site = Sandbox::new(
        "//- /index.html\n<a href=.shared/a.html>a</a><a href=thanks.html>b</a><a href=status/503.html>c</a>",
    );
    for page in PAGES {
        let markup = match page {
            "draft.html" => "<meta name=robots content=noindex><a href=.secret.html>a</a>",
            "thanks.html" => "<meta name=robots content=noindex>",
            ".shared/a.html" => "<a href=b.html>b</a>",
            _ => "",
        };
        site.write(page, format!("{markup}<p>Text of {page}"));
    }
    site
}

fn packed(site: &Sandbox, sources: &[&str]) -> Vec<&'static str> {
    site.run(&[&["pack", "-o", "../book.html"], sources].concat()).succeeds();
    let book = site.read("../book.html");
    PAGES.into_iter().filter(|page| book.contains(&format!("Text of {page}"))).collect()
}

#[test]
fn a_pack_holds_them_only_if_they_are_linked_or_named() {
    let site = site();
    assert_eq!(packed(&site, &[]), PAGES[6..]);
    assert_eq!(packed(&site, &[".drafts", "404.html"]), [".drafts/plan.html", "404.html"]);
    let run = site.run(&["pack", "-o", "../book.html"]);
    assert!(run.stderr.contains("6 hidden, `noindex` or error pages left out"), "{run:?}");
}

#[test]
fn noindex_on_the_index_page_marks_no_drafts() {
    let site = site();
    site.write("index.html", "<meta name=robots content=noindex>");
    assert_eq!(packed(&site, &[]), ["draft.html", ".secret.html", "thanks.html"]);
}

#[test]
fn a_sitemap_lists_them_only_if_they_are_linked_or_named() {
    let site = site();
    let listed = |source: &str| {
        let arguments =
            ["map", source, "--root-dir=.", "--format=xml", "--site-url=https://a.test/"];
        let sitemap = site.run(&arguments).succeeds().stdout;
        let entries = sitemap.split("<loc>https://a.test").skip(1);
        let mut paths: Vec<_> =
            entries.map(|entry| entry.split('<').next().unwrap().to_owned()).collect();
        paths.sort();
        paths
    };
    assert_eq!(listed("."), ["/", "/.shared/a.html", "/.shared/b.html", "/status/503.html"]);
    assert_eq!(listed(".drafts"), ["/.drafts/plan.html"]);
    assert!(!site.run(&["map", "--format=markdown"]).succeeds().stdout.contains("plan"));
}
