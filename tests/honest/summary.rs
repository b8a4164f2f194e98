//! What `check` counts, and when it refuses to pass.

use crate::server::Server;
use crate::support::Sandbox;

/// A repository with `files` and three pages with this extension in `folder`.
fn repository(files: &str, folder: &str, extension: &str) -> Sandbox {
    let site = Sandbox::new(files);
    site.write(".git/HEAD", "ref: refs/heads/main");
    for name in ["a", "b", "c"] {
        site.write(format!("{folder}/{name}.{extension}"), "Text");
    }
    site
}

#[test]
fn a_built_page_that_mentions_template_code_is_judged() {
    let page = r#"<meta name=description content="Use {% include %}"><a href=gone.html>a</a>"#;
    assert_eq!(Sandbox::new(&format!("//- /index.html\n{page}")).run(&["check"]).status, 1);
    let served = Server::site(&[("/", r#"<a class="{% a %}" href=gone.html>a</a>"#)]);
    assert_eq!(Sandbox::new("").run(&["check", &served.url("/")]).status, 1);
}

#[test]
fn excluded_and_silenced_links_are_counted_apart() {
    let page = "<a href=index.html>a</a><a href=a.pdf>b</a><a href=#top>c</a><a href=b.pdf>d</a>\
        <!-- linkwright-ignore --><a href=index.html>e</a>";
    let site = Sandbox::new(&format!("//- /index.html\n{page}"));
    let server = Server::site(&[("/index.html", page)]);
    for source in [".", &server.url("/index.html")] {
        let run = site.run(&["check", source, "--format=json", "--exclude=pdf$|#top"]).succeeds();
        let summary = &run.json()["summary"];
        assert_eq!(
            [&summary["links"], &summary["excluded-links"], &summary["silenced-links"]],
            [1, 3, 1]
        );
    }
}

#[test]
fn a_crawl_finds_an_image_that_is_a_page_it_has_seen() {
    let server = Server::site(&[("/", "/a"), ("/a", "<img src=/>")]);
    assert_eq!(Sandbox::new("").findings(&[&server.url("/")]), [server.url("/a:1 wrong-kind")]);
}

#[test]
fn a_folder_of_mostly_unreadable_pages_does_not_pass() {
    let site = Sandbox::new("//- /index.html\n<p>");
    site.write("a.html", b"\x89PNG\0\0");
    site.run(&["check", "--ignore=unreadable"]).succeeds();
    site.write("b.html", b"\x89PNG\0\0");
    for job in [
        "check --ignore=unreadable",
        "check",
        "map",
        "links",
        "stats",
        "pack -o ../a.epub",
        "index --db ../a.db",
    ] {
        site.run(&job.split(' ').collect::<Vec<_>>()).is_refused("2 pages could not be read");
    }
}

#[test]
fn sources_in_another_language_do_not_pass_for_a_site() {
    for (extension, kind) in [("mdx", "MDX"), ("rst", "reStructuredText"), ("njk", ".njk")] {
        let site = repository("//- /index.html\n<p>", "docs", extension);
        let run = site.run(&["check"]);
        run.is_refused("most of the site was not read");
        assert!(
            run.stdout.contains(&format!("3 {kind} files not read: check the built")),
            "{run:?}"
        );
        site.run(&["check", "--exclude-path=docs"]).succeeds();
        site.run(&["check", "index.html"]).succeeds();
    }
}

#[test]
fn every_report_says_that_it_is_incomplete() {
    let site = repository("//- /banner.html\n<p>", "docs", "rst");
    for (format, words) in [
        ("json", r#""incomplete":true"#),
        ("sarif", r#""executionSuccessful":false"#),
        ("junit", r#"<failure type="incomplete""#),
        ("markdown", "most pages were not read"),
    ] {
        let run = site.run(&["check", "--format", format]);
        assert!(run.status == 2 && run.stdout.contains(words), "{run:?}");
    }
}

#[test]
fn downloads_and_paperwork_are_no_unread_pages() {
    let paperwork = "//- /index.html\n//- /README.rst\n//- /LICENSE.rst\n//- /CHANGELOG.rst";
    let run = repository(paperwork, ".github", "rst").run(&["check"]).succeeds();
    assert!(run.stdout.contains("3 reStructuredText files not read"), "{run:?}");

    let linked = "//- /index.html\n<a href=d/a.rst>a</a><a href=d/b.rst>b</a>";
    repository(linked, "d", "rst").run(&["check"]).succeeds();

    let built = repository("//- /public/index.html", "public/sources", "rst");
    built.run(&["check", "public"]).is_refused("reStructuredText");
    for part in ["HEAD", "objects/none", "refs/none"] {
        built.write(format!(".git/{part}"), "ref: refs/heads/main\n");
    }
    built.write(".gitignore", "/pub*/");
    for source in [".", "public"] {
        assert!(!built.run(&["check", source]).succeeds().stdout.contains("not read"));
    }
    std::fs::remove_file(built.path(".gitignore")).unwrap();
    std::fs::remove_dir_all(built.path(".git")).unwrap();
    built.run(&["check", "public"]).succeeds();
}

#[test]
fn server_pages_are_never_downloads() {
    let site = Sandbox::new(
        "//- /index.html\n<a href=a.php>a</a><a href=b.php>b</a>\n//- /a.php\n//- /b.php",
    );
    site.run(&["check"]).is_refused("2 .php files not read");
}
