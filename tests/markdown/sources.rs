//! Which Markdown is read, and from which root.

use crate::repository;
use crate::support::Sandbox;

const BROKEN: &str = "[a](gone.md)";

#[test]
fn what_git_ignores_is_not_read_unless_it_is_tracked_or_named() {
    let site = repository(&format!(
        "//- /.gitignore\nbuild/\n*.draft.md\n//- /README.md\n//- /.github/a.md\n{BROKEN}
        //- /build/b.md\n{BROKEN}\n//- /build/c.html\n<a href=gone.html>\n//- /d.draft.md\n{BROKEN}
        //- /e.draft.md\n{BROKEN}\n//- /sub/.gitignore\n!f.draft.md\n//- /sub/f.draft.md\n{BROKEN}"
    ));
    let git = git2::Repository::open(site.root()).unwrap();
    let mut index = git.index().unwrap();
    index.add_path("e.draft.md".as_ref()).unwrap();
    index.write().unwrap();
    let expected = [".github/a.md", "build/c.html", "e.draft.md", "sub/f.draft.md"];
    assert_eq!(site.findings(&[]), expected.map(|file| format!("{file}:1 missing-file")));
    assert_eq!(site.findings(&["d.draft.md"]), ["d.draft.md:1 missing-file"]);
    assert_eq!(
        site.findings(&["build"]),
        ["build/b.md:1 missing-file", "build/c.html:1 missing-file"]
    );
}

#[test]
fn markdown_in_finished_html_is_a_download() {
    let files = format!("//- /public/index.html\n<a href=a.md#x>\n//- /public/a.md\n{BROKEN}");
    assert!(Sandbox::new(&files).findings(&["public"]).is_empty());
    assert_eq!(Sandbox::new(&files).findings(&["public", "--generator=github"]).len(), 2);
    let site = repository(&files);
    assert_eq!(site.findings(&["public"]).len(), 2);
    assert!(site.findings(&["public", "--generator=none"]).is_empty());
    site.run(&["check", "--strict", "public/index.html"]).succeeds();
    site.write(".gitignore", "/public");
    assert!(site.findings(&["public"]).is_empty());
}

#[test]
fn a_generators_sources_are_judged_by_its_rules_and_other_markdown_by_githubs() {
    for (marker, settings, source) in [
        ("mkdocs.yml", "", "docs/a.md"),
        ("mkdocs.yml", "docs_dir: './pages' # here", "pages/a.md"),
        ("book.toml", "[book]\nsrc = \"text\"", "text/a.md"),
        ("_config.yml", "", "a.md"),
        ("site/hugo.toml", "", "site/content/a.md"),
        ("docs/.vitepress/config.ts", "", "docs/README.md"),
        (
            "website/docusaurus.config.js",
            "export default {presets: [['classic', {docs: {path: '../docs'}}]]}",
            "docs/a.md",
        ),
    ] {
        // GitHub would show the README, which no generator publishes there.
        let site = repository(&format!(
            "//- /{source}\n---\n---\n[a](/.github/README.md)\n//- /.github/README.md\n{BROKEN}"
        ));
        site.write(marker, settings);
        site.write("text/SUMMARY.md", if marker == "book.toml" { "[a](a.md)" } else { "" });
        let expected =
            [".github/README.md:1 missing-file".to_owned(), format!("{source}:3 missing-file")];
        assert_eq!(site.findings(&[]), expected, "{marker}");
    }
    let beside = repository(&format!("//- /mkdocs.yml\n//- /design/a.md\n{BROKEN}"));
    assert_eq!(beside.findings(&[]), ["design/a.md:1 missing-file"]);
}

#[test]
fn the_verdict_is_the_same_from_any_folder() {
    let site = repository(
        "//- /src/main.c\n//- /docs/deep/a.md\n[a](/src/main.c) [b](../../src)\n[c](/deep/a.md)\n[d](../../gone.md)",
    );
    for (folder, source) in
        [("", "docs"), ("docs", "."), ("docs/deep", "a.md"), ("src", "../docs/deep/a.md")]
    {
        let found = site.run_in(folder, &["check", "--format=json", source]).findings();
        let lines: Vec<_> =
            found.iter().map(|finding| finding.split_once(':').unwrap().1).collect();
        assert_eq!(lines, ["2 missing-file", "3 missing-file"], "{folder}");
    }
}

#[test]
fn what_lies_above_a_named_root_is_counted_and_not_judged() {
    let site = repository("//- /LICENSE\n//- /docs/a.md\n[a](../LICENSE) [b](/LICENSE)\n[c](b.md)");
    assert_eq!(site.findings(&["--root-dir=docs"]), ["docs/a.md:2 missing-file"]);
    assert!(site.run(&["check", "--root-dir=docs"]).stdout.contains("2 links that only a build"));
}

#[test]
fn each_repository_in_a_folder_has_its_own_top() {
    let site = Sandbox::new(
        "//- /one/.git/HEAD\n//- /one/a.md\n[a](/a.md) [b](../../issues)\n[c](/one/a.md)",
    );
    assert_eq!(site.findings(&[]), ["one/a.md:2 missing-file"]);
}

#[test]
fn a_host_does_not_change_where_markdown_leads() {
    let site = repository(
        "//- /index.html\n//- /about.html\n//- /README.md
        [a](/about.html) [b](https://a.test/docs/about)\n[c](about)\n[d](https://a.test/docs/gone)",
    );
    assert_eq!(
        site.findings(&["--host=netlify", "--site-url=https://a.test/docs/"]),
        ["README.md:2 missing-file", "README.md:3 missing-file"]
    );
}

#[test]
fn a_report_replaces_an_earlier_one_but_no_page() {
    let site = repository(&format!("//- /notes.md\n{BROKEN}"));
    for _ in 0..2 {
        assert_eq!(site.run(&["check", "-o", "report.md"]).status, 1);
    }
    site.run(&["check", "-o", "notes.md"]).is_refused("one of the inputs");
    assert_eq!(site.read("notes.md"), BROKEN);
}

#[test]
fn markdown_beside_html_does_not_change_its_root() {
    let site = repository(
        "//- /LICENSE\n//- /site/p.html\n//- /site/about.html\n<a href=/p.html></a>\n<a href=/LICENSE></a>\n//- /site/NOTES.md",
    );
    assert_eq!(site.findings(&["site"]), ["site/about.html:2 missing-file"]);
}

#[test]
fn without_a_repository_the_root_is_where_the_readme_links_down_from() {
    let site = Sandbox::new(
        "//- /README.md\n[a](docs/a.md)\n//- /docs/a.md\n[r](../README.md)\n[n](../nope.md)",
    );
    assert_eq!(
        site.run_in("docs", &["check", "--format=json"]).findings(),
        ["a.md:2 missing-file"]
    );
}

#[test]
fn the_verdict_is_that_of_a_fresh_clone() {
    let site = repository(
        "//- /.gitignore\nout/\n//- /.gitmodules\n[submodule \"lib\"]\npath = vendor/lib\n//- /out/a.pdf
        //- /README.md\n[a](vendor/lib) [b](vendor/lib/docs/guide.md)\n[c](out/a.pdf)\n[d](empty)
        //- /.github/pull_request_template.md\n[a](../blob/main/README.md)",
    );
    for folder in ["vendor/lib", "empty"] {
        std::fs::create_dir_all(site.path(folder)).unwrap();
    }
    assert_eq!(site.findings(&[]), ["README.md:2 missing-file", "README.md:3 missing-file"]);
}

#[test]
fn an_applications_settings_do_not_hide_its_docs() {
    for marker in ["conf.py", "next.config.js"] {
        let site = repository(&format!("//- /{marker}\n//- /docs/a.md\n{BROKEN}"));
        assert_eq!(site.findings(&[]), ["docs/a.md:1 missing-file"]);
    }
}

#[test]
fn a_baseline_knows_an_undefined_reference_by_its_label() {
    let site = repository("//- /a.md\n[see this][one]");
    site.run(&["check", "--baseline=b.json", "--update-baseline"]).succeeds();
    assert!(site.findings(&["--baseline=b.json"]).is_empty());
    site.write("a.md", "[see this][other]");
    assert_eq!(site.findings(&["--baseline=b.json"]), ["a.md:1 undefined-reference"]);
}
