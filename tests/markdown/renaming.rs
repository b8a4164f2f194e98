//! `mv page.md#old '#new'`.

use crate::repository;

#[test]
fn a_heading_is_reworded_and_its_links_follow() {
    let site = repository(
        "//- /docs/README.md\n[a](#install-the-api)\n\n## <a name=pin></a>Install the API ##
        //- /README.md\n[a](docs#install-the-api) [b](docs/README.md#Install-the-API) [c]\n\n[c]: /docs/#install-the-api
        //- /a.html\n<a href=docs/README.md#install-the-api></a>",
    );
    site.run(&["mv", "docs/README.md#install-the-api", "#use-the-api"]).succeeds();
    assert_eq!(
        site.read("docs/README.md"),
        "[a](#use-the-api)\n\n## <a name=pin></a>Use the API ##"
    );
    assert_eq!(
        site.read("README.md"),
        "[a](docs#use-the-api) [b](docs/README.md#use-the-api) [c]\n\n[c]: /docs/#use-the-api"
    );
    site.run(&["mv", "docs#use-the-api", "#What's `new`?"]).succeeds();
    assert_eq!(
        site.read("docs/README.md"),
        "[a](#whats-new)\n\n## <a name=pin></a>What's `new`? ##"
    );
    assert_eq!(site.read("a.html"), "<a href=docs/README.md#whats-new></a>");
    site.run(&["mv", "docs#pin", "#peg"]).succeeds();
    assert!(site.read("docs/README.md").contains("<a name=peg>"));
}

#[test]
fn the_numbers_of_repeated_headings_shift() {
    let site = repository(
        "//- /a.md\n# Care\n\nCare\n----\n\n# Care\n# Use\n//- /b.md\n[1](a.md#care) [2](a.md#care-1) [3](a.md#care-2) [4](a.md#use)",
    );
    site.run(&["mv", "a.md#care-1", "a.md#use"]).succeeds();
    assert_eq!(site.read("a.md"), "# Care\n\nUse\n----\n\n# Care\n# Use");
    assert_eq!(site.read("b.md"), "[1](a.md#care) [2](a.md#use) [3](a.md#care-1) [4](a.md#use-1)");
}

#[test]
fn a_rename_that_would_lose_something_changes_nothing() {
    let site = repository(
        "//- /a.md\n# See [b](b.md)\n# One\n\n<a id=taken></a>\n//- /b.md\n[a](a.md#one)",
    );
    let before = site.snapshot();
    site.run(&["mv", "a.md#see-b", "#Other"]).is_refused("holds a link");
    site.run(&["mv", "a.md#one", "#taken"]).is_refused("already");
    site.run(&["mv", "a.md#one", "#?!"]).is_refused("needs a letter");
    site.run(&["mv", "a.md#one", "#a\n# b"]).is_refused("one heading");
    site.run(&["mv", "a.md#two", "#three"]).is_refused("has no anchor");
    assert_eq!(site.snapshot(), before);
}

#[test]
fn a_new_slug_changes_only_the_words_that_differ() {
    for (before, old, new, after) in [
        ("🚀 Quick Start", "-quick-start", "-fast-start", "🚀 Fast Start"),
        ("Node.js & C++ (v2)", "nodejs--c-v2", "nodejs--c-v3", "Node.js & C++ (v3)"),
        ("The `run` *command*", "the-run-command", "the-start-command", "The `start` *command*"),
        ("Setup", "setup", "setup-on-linux", "Setup on linux"),
        ("What's new?", "whats-new", "changes", "Changes"),
        ("foo", "foo", "__init__", "\\_\\_init\\_\\_"),
    ] {
        let site = repository(&format!("//- /a.md\n## {before}\n[a](#{old})"));
        site.run(&["mv", &format!("a.md#{old}"), &format!("#{new}")]).succeeds();
        assert_eq!(site.read("a.md"), format!("## {after}\n[a](#{new})"));
    }
    let site = repository("//- /a.md\n## 1.2 Step");
    site.run(&["mv", "a.md#12-step", "#13-step"]).is_refused("give the new heading itself");
    site.run(&["mv", "a.md#12-step", "#1.2 Step"]).is_refused("already");
}

#[cfg(unix)]
#[test]
fn a_symbolic_link_has_its_targets_anchors_and_no_links_of_its_own() {
    let site = repository(
        "//- /docs/real.md\n# One\n[b](b.md) [c](#one)\n//- /docs/b.md\n[a](../README.md#one)",
    );
    std::os::unix::fs::symlink("docs/real.md", site.path("README.md")).unwrap();
    assert!(site.findings(&[]).is_empty());
    site.run(&["mv", "README.md#one", "#two"]).succeeds();
    site.run(&["mv", "docs/b.md", "docs/c.md"]).succeeds();
    assert_eq!(site.read("docs/real.md"), "# Two\n[b](c.md) [c](#two)");
    assert_eq!(site.read("docs/c.md"), "[a](../README.md#two)");
}
