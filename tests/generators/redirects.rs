//! `mv --redirect`.

use crate::{PROJECTS, assert_holds, mv, project};

#[test]
fn each_generator_is_told_of_the_old_address_in_its_own_way() {
    let expected = [
        ("docusaurus.config.js", r#"{from: "/docs/care/pruning", to: "/docs/shaping"},"#),
        ("_redirects", "/care/pruning/ /shaping/ 301\n"),
        ("content/shaping.md", "+++\naliases = [\"/care/pruning/\"]\ntitle"),
        ("shaping.md", "redirect_from: [\"/care/pruning.html\"]\n---"),
        ("book.toml", "[output.html.redirect]\n\"/care/pruning.html\" = \"../shaping.html\""),
        ("mkdocs.yml", "redirect_maps:\n        \"care/pruning.md\": \"shaping.md\"\n"),
        ("astro.config.mjs", r#""/care/pruning/": "/orchard/shaping/","#),
        ("public/care/pruning.html", "0; url=../shaping.html"),
    ];
    for ((name, pages), (path, part)) in PROJECTS.into_iter().zip(expected) {
        let site = project(name);
        mv(&site, &format!("{pages}care/pruning.md {pages}shaping.md --redirect"));
        assert_holds(&site, path, part);
    }
}

#[test]
fn an_alias_joins_those_that_a_page_has() {
    for (name, pages, part) in [
        ("hugo", "content/", "aliases:\n  - \"/care/watering/\"\n  - /rain/"),
        ("jekyll", "", "redirect_from: [/rain/, \"/care/watering.html\"]"),
    ] {
        let site = project(name);
        mv(&site, &format!("{pages}care/watering.md {pages}water.md --redirect"));
        assert_holds(&site, &format!("{pages}water.md"), part);
    }
}

#[test]
fn an_earlier_redirect_follows_a_second_move() {
    let site = project("mdbook");
    mv(&site, "src/care src/work --redirect");
    mv(&site, "src/work/pruning.md src/shaping.md --redirect");
    assert_holds(&site, "book.toml", r#""/care/pruning.html" = "../shaping.html""#);
    assert_eq!(site.read("book.toml").matches("[output.html.redirect]").count(), 1);
}

#[test]
fn moving_back_onto_a_redirect_is_warned_of() {
    for (name, pages) in [("mkdocs", "docs/"), ("hugo", "content/"), ("vitepress", "")] {
        let site = project(name);
        let [old, new] = ["care/pruning.md", "shaping.md"].map(|path| format!("{pages}{path}"));
        mv(&site, &format!("{old} {new} --redirect"));
        let run = site.run(&["mv", &new, &old, "--force"]).succeeds();
        assert!(run.stderr.contains("remove it if it is a redirect"), "{run:?}");
    }
}

#[test]
fn a_heading_keeps_its_old_id_where_html_is_published() {
    let site = project("mkdocs");
    mv(&site, "docs/care/pruning.md#winter #january --redirect");
    assert_holds(&site, "docs/care/pruning.md", "<a id=\"winter\"></a>\n\n## January\n");

    let site = project("hugo");
    let rename = ["mv", "content/care/pruning.md#winter", "#january", "--redirect"];
    site.run(&rename).is_refused("{#winter}");
    site.write("hugo.toml", site.read("hugo.toml") + "\n[markup.goldmark.renderer]\nunsafe = true");
    site.run(&rename).succeeds();
}
