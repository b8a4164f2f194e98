use std::collections::BTreeMap;

use crate::support::Sandbox;

pub const SITE: &str = "
    //- /index.html
    <a href=docs/guide.html#setup>Guide</a><script src=app.js></script>
    //- /docs/guide.html
    <a href=../index.html id=setup>Home</a><img src=dot.png>
    //- /docs/dot.png
    //- /app.js
    open('docs/guide.html'); find('#setup')";

#[test]
fn a_move_repairs_links_and_lists_what_it_could_not() {
    let site = Sandbox::new(SITE);
    let told = site.run(&["mv", "docs/guide.html", "."]).succeeds().stderr;
    assert_eq!(
        site.read("guide.html"),
        "<a href=index.html id=setup>Home</a><img src=docs/dot.png>"
    );
    assert!(site.read("index.html").starts_with("<a href=guide.html#setup>"));
    assert!(told.contains("app.js:1: `guide.html`"), "{told}");
}

#[test]
fn a_moved_folder_holds_nothing_new() {
    let site = Sandbox::new(SITE);
    site.run(&["mv", "docs", "a/b"]).succeeds();
    assert_eq!(std::fs::read_dir(site.path("a/b")).unwrap().count(), 2);
    assert_eq!(site.findings(&[]), [""; 0]);
}

#[test]
fn a_stub_keeps_the_old_address_working() {
    let site = Sandbox::new(SITE);
    site.run(&["mv", "docs", "manual", "--redirect"]).succeeds();
    site.write(
        "outside.html",
        "<a href=docs/guide.html#setup></a>\n<a href=docs/guide.html#gone></a>",
    );
    assert_eq!(site.findings(&[]), ["outside.html:2 missing-fragment"]);
}

#[test]
fn a_refused_or_failed_move_and_a_diff_change_nothing() {
    let site = Sandbox::new(SITE);
    site.run(&["mv", "docs/guide.html", "index.html"]).is_refused("exists already");
    site.run(&["mv", "docs", "docs/inner"]).is_refused("into itself");
    site.run(&["mv", "docs", "../out"]).is_refused("not inside the site's root");
    site.run(&["mv", "gone.html", "a.html"]).is_refused("does not exist");
    site.run(&["mv", "docs/guide.html", "app.js/sub/guide.html"]).is_refused("nothing was changed");
    assert!(
        site.run(&["mv", "docs", "manual", "--diff"])
            .stdout
            .contains("+<a href=manual/guide.html#setup>")
    );
    assert_eq!(site.findings(&[]), [""; 0]);
    assert_eq!(std::fs::read_dir(site.root()).unwrap().count(), 3);
}

#[test]
fn an_anchor_is_renamed_across_the_site() {
    let site = Sandbox::new(SITE);
    let told = site.run(&["mv", "docs/guide.html#setup", "#start"]).succeeds().stderr;
    assert!(
        site.read("index.html").contains("guide.html#start")
            && site.read("docs/guide.html").contains("id=start"),
        "{told}"
    );
    site.run(&["mv", "docs/guide.html#start", "index.html#start"]).is_refused("stays in its page");
}

#[test]
fn what_a_moved_file_names_outside_links_is_listed() {
    let site = Sandbox::new(
        "//- /a.html\n<img data-zoom='i.png'>\n//- /t.php\n<link href=i.png>\n//- /i.png\n//- /notes.mdx\n[A](a.html)",
    );
    let told =
        ["a.html", "t.php"].map(|old| site.run(&["mv", old, "d/", "--force"]).stderr).concat();
    assert!(
        ["a.html:1: `i.png`", "notes.mdx:1: `a.html`", "t.php:1: `i.png`"]
            .iter()
            .all(|note| told.contains(note)),
        "{told}"
    );
}

#[test]
fn any_sequence_of_moves_keeps_every_link_on_its_target() {
    for seed in 0..12 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut paths: Vec<String> = [
            "index.html",
            "a.html",
            "d/index.html",
            "d/b c.html",
            "d/e/é.html",
            "d/e/index.htm",
            "f/g.html",
        ]
        .map(String::from)
        .into();
        let (site, mut targets) = (
            Sandbox::new("//- /linkwright.toml\nroot = '.'\nsite-url = 'https://example.com/x/'"),
            Vec::new(),
        );
        for (number, path) in paths.iter().enumerate() {
            let mut page = String::new();
            for _ in 0..8 {
                let target = random.usize(..paths.len());
                let up = "../".repeat(path.matches('/').count());
                let start = random
                    .choice([&up, &format!("./{up}"), "/x/", "https://example.com/x/"])
                    .unwrap()
                    .to_owned();
                let named = &paths[target];
                let end = named.split_once("/index.htm").map_or(named.clone(), |(folder, _)| {
                    format!("{folder}{}", ["", "/"][random.usize(..2)])
                });
                let url = format!("{start}{end}").replace(' ', "%20");
                let forms = [
                    "<a href='$?q#top'></a>",
                    "<img srcset='$ 2x'>",
                    "<p style='mask: url($)'>",
                    "<form action=$ ></form>",
                ];
                page += &(random.choice(forms).unwrap().replace('$', &url) + "\n");
                targets.push((number, target));
            }
            site.write(path, page);
        }
        for step in 0..6 {
            let file = random.choice(&paths).unwrap().clone();
            let old = file
                .rsplit_once('/')
                .filter(|_| random.bool())
                .map_or(&*file, |(folder, _)| folder)
                .to_owned();
            let name = if old == file {
                random
                    .choice(["index.html", "index.htm", "it's (1).html", "a:b.html", "100%.html"])
                    .unwrap()
            } else {
                "h"
            };
            let new =
                format!("{}{name}", random.choice(["", "d/", &format!("n{step}/m/")]).unwrap());
            if site.path(&new).exists()
                || new.starts_with(&format!("{old}/"))
                || (cfg!(windows) && new.contains(':'))
            {
                continue;
            }
            site.run(&["mv", &old, &new]).succeeds();
            for path in &mut paths {
                if let Some(rest) =
                    path.strip_prefix(&old).filter(|rest| rest.is_empty() || rest.starts_with('/'))
                {
                    *path = format!("{new}{rest}");
                }
            }
        }
        let mut expected = BTreeMap::<&str, Vec<&str>>::new();
        for &(from, to) in &targets {
            expected.entry(&paths[from]).or_default().push(&paths[to]);
        }
        for (page, expected) in expected {
            let links =
                site.run(&["refs", "--from", &format!("./{page}"), "--format", "json"]).json();
            let found: Vec<_> = links["links"]
                .as_array()
                .unwrap()
                .iter()
                .map(|link| link["target"].as_str().unwrap().trim_end_matches("#top"))
                .collect();
            assert_eq!(found, expected, "seed {seed}, {page}: {}", site.read(page));
        }
    }
}

#[test]
fn in_a_template_file_links_from_the_root_are_repaired_and_others_listed() {
    let site = Sandbox::new(
        "//- /index.html\n//- /a.html
        //- /parts/menu.njk\n{% if b %}<a href=\"/a.html#top\">{{ c }}</a>{% endif %}
        //- /head.php\n<?php f(); ?>\n<a href=a.html></a><a href=/a.html></a>",
    );
    let told = site.run(&["mv", "a.html", "b.html", "--force"]).succeeds().stderr;
    assert!(site.read("parts/menu.njk").contains("\"/b.html#top\""));
    assert!(site.read("head.php").ends_with("<a href=a.html></a><a href=/b.html></a>"));
    assert!(told.contains("head.php:2: `a.html`") && !told.contains("menu.njk"), "{told}");

    // The quote could end a string of the template's language.
    site.run(&["mv", "b.html", "it's.html"]).is_refused("head.php:2: `/b.html`");
}

#[test]
#[cfg(unix)]
fn no_symbolic_link_is_left_dangling() {
    for (link, target, old) in [
        ("door", "empty", "empty"),
        ("d/door", "../empty", "d"),
        ("d/up", "..", "d"),
        ("door", "node_modules/a.js", "node_modules/a.js"),
        ("door.html", "alias/a.html", "real/a.html"),
        ("door.html", "real/a.html", "alias/a.html"),
    ] {
        let site = Sandbox::new(
            "//- /index.html\n//- /d/a.html\n//- /real/a.html\n//- /node_modules/a.js",
        );
        std::fs::create_dir(site.path("empty")).unwrap();
        std::os::unix::fs::symlink("real", site.path("alias")).unwrap();
        std::os::unix::fs::symlink(target, site.path(link)).unwrap();
        site.run(&["mv", old, "x/y/new"]).is_refused(&format!("break the symbolic link {link}"));
        site.run(&["mv", "index.html", "start.html"]).succeeds();
    }
}
