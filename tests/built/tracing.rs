use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::path::PathBuf;

use crate::{MKDOCS, SPHINX, check, places, repository};

#[test]
fn a_finding_names_the_markdown_or_template_that_wrote_it() {
    assert_eq!(
        places(&check(&repository(MKDOCS), &["site"])),
        [
            "site/guide/index.html:2 < overrides/main.html:2:28",
            "site/index.html:1 < docs/index.md:3:10",
            "site/index.html:1 < docs/index.md:3:35",
            "site/index.html:2 < overrides/main.html:2:28",
        ]
    );
}

#[test]
fn the_other_formats_lead_with_the_source_once_for_all_pages() {
    let sandbox = repository(MKDOCS);
    let report = |format| sandbox.run(&["check", "site", "--format", format]);
    for (format, place) in [
        ("text", "--> overrides/main.html:2:28"),
        ("concise", "overrides/main.html:2:28: error missing-file `/guide/` lacks the base path"),
        ("github", "::error file=overrides/main.html,line=2,col=28,"),
        ("junit", r#"classname="overrides/main.html" name="2:28 "#),
        ("markdown", "- `overrides/main.html:2:28`"),
        ("sarif", r#""uri":"overrides/main.html""#),
    ] {
        let text = report(format).stdout;
        assert_eq!(text.matches(place).count(), 1, "{text}");
        assert!(text.contains("built into site/guide/index.html:2:10 and 1 more page"), "{text}");
    }
    let sarif = report("sarif").json();
    let results = sarif["runs"][0]["results"].as_array().unwrap();
    assert_eq!(results.len(), 3);
    assert!(results.iter().all(|result| result.get("fixes").is_none()));
}

#[test]
fn a_link_that_two_places_may_have_written_has_no_source() {
    let sandbox = repository(MKDOCS);
    sandbox.write("overrides/other.html", r#"<a href="/guide/">Guide</a>"#);
    // The theme wrote the second, which has the same target and text as the page's own.
    let script = r#"<a href="js/gone.js">Script</a>"#;
    sandbox.write("site/index.html", [script, script].join("\n"));
    assert_eq!(
        places(&check(&sandbox, &["site"])),
        ["site/guide/index.html:2", "site/index.html:1", "site/index.html:2"]
    );
}

#[test]
fn a_link_that_another_page_repeats_is_traced_by_its_target_and_text() {
    let sandbox = repository(MKDOCS);
    sandbox.write("site/print.html", "<a href=js/gone.js>Script</a>\n<a href=js/gone.js>Other</a>");
    assert_eq!(
        places(&check(&sandbox, &["site/print.html"])),
        ["site/print.html:1 < docs/index.md:3:35", "site/print.html:2"]
    );
}

#[test]
fn any_generator_is_traced_once_its_sources_are_named() {
    let expected = [
        "out/guide/a.html:1 < docs/guide/a.rst:1:12",
        "out/guide/a.html:1 < docs/_templates/layout.html:1:39",
        "out/index.html:1 < docs/conf.py:1:20",
        "out/index.html:2 < docs/index.rst:2:12",
        "out/index.html:2 < docs/_templates/layout.html:1:39",
    ];
    let sandbox = repository(SPHINX);
    assert!(places(&check(&sandbox, &["out"])).iter().all(|place| !place.contains('<')));
    assert_eq!(places(&check(&sandbox, &["out", "--sources", "docs"])), expected);
    check(&sandbox, &["out", "--sources", "nowhere"]).is_refused("nowhere are not a folder");
    sandbox.write("linkwright.toml", "root = 'out'\nsources = 'docs'");
    assert_eq!(places(&check(&sandbox, &[])), expected);
    sandbox.write("linkwright.toml", "root = 'out'\nsources = '..'");
    check(&sandbox, &[]).is_refused("outside this file's repository");
}

#[test]
fn unread_sources_name_the_command() {
    let run = repository(SPHINX).run(&["check", "docs"]);
    let command = "linkwright check docs/_build/html --sources docs`";
    assert!((run.stdout + &run.stderr).contains(command));
}

#[test]
fn a_crawl_is_traced_only_if_it_met_the_projects_pages() {
    let sandbox = repository(MKDOCS);
    let url = serve(sandbox.path("site"));
    let found = places(&check(&sandbox, &[&url]));
    assert!(found.contains(&format!("{url}:1 < docs/index.md:3:35")), "{found:?}");
    let annotations = sandbox.run(&["check", &url, "--format", "github"]).stdout;
    assert!(annotations.contains("::error file=docs/index.md,line=3,col=35,"), "{annotations}");

    let links = "<a href=js/gone.js>Script</a> <a href=a.html>A</a> <a href=b.html>B</a>";
    for (name, text) in [("index", links), ("a", "<p>"), ("b", "<p>")] {
        sandbox.write(format!("other/{name}.html"), text);
    }
    let url = serve(sandbox.path("other"));
    assert_eq!(places(&check(&sandbox, &[&url])), [format!("{url}:1")]);
}

/// Serves a folder of pages on loopback, and returns its URL.
fn serve(folder: PathBuf) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}/", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let lines = BufReader::new(&stream).lines().map_while(Result::ok);
            let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
            let Some(path) = head.first().and_then(|line| line.split(' ').nth(1)) else { continue };
            let index = if path.ends_with('/') { "index.html" } else { "" };
            let page = std::fs::read_to_string(folder.join(format!(".{path}{index}")));
            let status = if page.is_ok() { "200 OK" } else { "404 Not Found" };
            let headers = "Content-Type: text/html\r\nConnection: close";
            let _ = write!(
                stream,
                "HTTP/1.1 {status}\r\n{headers}\r\n\r\n{}",
                page.unwrap_or_default()
            );
        }
    });
    url
}
