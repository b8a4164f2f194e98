//! `mv` of files and folders.

use crate::repository;

#[test]
fn links_keep_their_spelling_there_and_back() {
    let site = repository(
        "//- /README.md
        [a](./docs/a_b.md 'T') [b](<docs/c d.md#x>) [c](docs/c%20d.md) [d](docs/a\\_b.md) [e](/docs/) [f](docs#top-part)
        [g](docs/img) [h](docs/img/) <img src=\"docs/img/i.png\"> [i] `[j](docs/a_b.md)`

        [i]: docs/q&amp;a.md
        [unused]: docs/a_b.md
        //- /index.html\n<a href=docs/a_b.md></a>
        //- /docs/README.md\n# Top part\n[up](../README.md) [top](..) [issues](../../../issues?q=a) [b](a_b.md)
        //- /docs/a_b.md\n//- /docs/c d.md\n# X\n//- /docs/q&a.md\n//- /docs/img/i.png",
    );
    let before = site.snapshot();
    site.run(&["mv", "docs", "my (über/guide"]).succeeds();
    let new = "my%20%28über/guide";
    assert_eq!(
        site.read("README.md"),
        format!(
            "[a](./{new}/a_b.md 'T') [b](<my %28über/guide/c d.md#x>) [c]({new}/c%20d.md) [d]({new}/a\\_b.md) \
            [e](/{new}/) [f]({new}#top-part)\n[g]({new}/img) [h]({new}/img/) \
            <img src=\"my%20(%C3%BCber/guide/img/i.png\"> [i] `[j](docs/a_b.md)`\n\n\
            [i]: {new}/q&amp;a.md\n[unused]: {new}/a_b.md"
        )
    );
    assert_eq!(
        site.read("my (über/guide/README.md"),
        "# Top part\n[up](../../README.md) [top](../..) [issues](../../../../issues?q=a) [b](a_b.md)"
    );
    assert!(site.findings(&[]).is_empty());
    site.run_in("my (über", &["mv", "guide", "../docs"]).succeeds();
    let _ = std::fs::remove_dir(site.path("my (über"));
    assert_eq!(site.snapshot(), before);
}

#[test]
fn a_link_to_a_folder_follows_its_readme() {
    let site = repository(
        "//- /README.md\n[a](docs#x) [b](code/)\n//- /docs/README.md\n# X\n//- /code/a.c",
    );
    site.run(&["mv", "docs/README.md", "docs/intro.md"]).succeeds();
    assert_eq!(site.read("README.md"), "[a](docs/intro.md#x) [b](code/)");
    site.run(&["mv", "docs/intro.md", "code/README.md"]).succeeds();
    assert_eq!(site.read("README.md"), "[a](code/README.md#x) [b](code/)");
}

#[test]
fn a_host_does_not_change_the_repairs() {
    let site = repository(
        "//- /netlify.toml\n//- /index.html\n<a href=/about></a>\n//- /about.html\n//- /d/a.md\n[a](../about.html) [b](/about.html)",
    );
    site.run(&["mv", "about.html", "team.html"]).succeeds();
    assert_eq!(site.read("d/a.md"), "[a](../team.html) [b](/team.html)");
    assert_eq!(site.read("index.html"), "<a href=/team></a>");
}

#[test]
fn a_redirect_is_a_page_with_a_link() {
    let site = repository("//- /README.md\n[a](a.md)\n//- /a.md\n# A");
    site.run(&["mv", "a.md", "docs/b c.md", "--redirect"]).succeeds();
    assert_eq!(site.read("a.md"), "This page has [moved](docs/b%20c.md).");
    assert_eq!(site.read("README.md"), "[a](docs/b%20c.md)");
}

#[test]
fn a_plain_link_to_a_folder_stays_when_its_readme_leaves() {
    let site = repository("//- /README.md\n[s](src/)\n//- /src/README.md\n//- /src/a.c");
    site.run(&["mv", "src/README.md", "NOTES.md"]).succeeds();
    assert_eq!(site.read("README.md"), "[s](src/)");
}

#[test]
fn a_move_that_would_break_a_link_only_in_a_clone_is_refused() {
    let site = repository(
        "//- /.gitignore\ntmp/\n//- /README.md\n[e](examples) [a](a.md)\n//- /examples/one.py\n//- /a.md",
    );
    site.run(&["mv", "examples/one.py", "one.py"]).is_refused("`examples`");
    site.run(&["mv", "a.md", "tmp/a.md"]).is_refused("README.md:1");
}

#[test]
fn a_move_and_its_undoing_leave_no_detour() {
    let site = repository("//- /spec/terms.md\n//- /spec/trace/api.md\n[t](../terms.md)");
    site.run(&["mv", "spec/trace", "other/trace"]).succeeds();
    site.run(&["mv", "other/trace", "spec/trace"]).succeeds();
    assert_eq!(site.read("spec/trace/api.md"), "[t](../terms.md)");
}
