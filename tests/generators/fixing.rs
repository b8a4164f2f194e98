//! A link that is written against a generator's rule is told the rule, and `fix` rewrites it.

use crate::project;

#[test]
fn the_message_teaches_the_rule_and_fix_applies_it() {
    for (name, page, wrong, right, message) in [
        (
            "mkdocs",
            "docs/care/watering.md",
            "pruning",
            "pruning.md",
            "`pruning` resolves from `/orchard/care/watering/`",
        ),
        (
            "mkdocs",
            "docs/care/watering.md",
            "/care/pruning/",
            "/orchard/care/pruning/",
            "lacks the base path `/orchard/`",
        ),
        (
            "hugo",
            "content/care/watering.md",
            "pruning.md#winter",
            "../pruning/#winter",
            "is published at `/orchard/care/pruning/`",
        ),
        (
            "starlight",
            "src/content/docs/care/watering.md",
            "./pruning.md",
            "../pruning/",
            "`./pruning.md` is no address",
        ),
        (
            "vitepress",
            "care/watering.md",
            "/orchard/care/pruning",
            "/care/pruning",
            "puts the base path before",
        ),
        (
            "eleventy",
            "care/watering.md",
            "pruning.md",
            "../pruning/",
            "is published at `/care/pruning/`",
        ),
    ] {
        let site = project(name);
        let text = site.read(page);
        site.write(page, format!("{text}\n\n[a]({wrong})"));
        let report = site.run(&["check"]).stdout;
        assert!(
            report.contains(message) && report.contains(&format!("write `{right}`")),
            "{report}"
        );
        site.run(&["fix"]);
        assert_eq!(site.read(page), format!("{text}\n\n[a]({right})"));
    }
}

#[test]
fn a_link_to_a_draft_says_why_it_is_not_published() {
    let site = project("hugo");
    site.write("content/grafting.md", "---\ndraft: true\n---");
    let before = site.snapshot();
    assert!(site.run(&["check"]).stdout.contains("`content/grafting.md` is not published"));
    site.run(&["fix"]);
    assert_eq!(site.snapshot(), before);
}
