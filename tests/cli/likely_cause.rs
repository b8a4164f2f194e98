//! Many broken links with one cause are a wrong setting, and are not pruned.

use crate::support::Sandbox;

/// A home page with a link to each of twelve files.
fn site(link: &str, file: &str) -> Sandbox {
    let site = Sandbox::new("");
    let mut home = String::new();
    for number in (0..12).map(|number| number.to_string()) {
        home += &format!("<a href={}>A</a>\n", link.replace('$', &number));
        site.write(file.replace('$', &number), "");
    }
    site.write("index.html", home);
    site
}

#[test]
fn the_cause_comes_first_and_pruning_is_refused() {
    for (link, file, advice) in [
        ("/my/garden/$.html", "$.html", "--site-url https://HOST/my/garden/"),
        ("/p$", "p$.html", "--fallback-extensions html"),
        ("/$.pdf", "static/$.pdf", "--extra-root static"),
        ("/api/$.html", "other-$.txt", "`api/`"),
    ] {
        let site = site(link, file);
        let before = site.snapshot();
        let report = site.run(&["check"]).stdout;
        assert!(report.lines().next().unwrap().contains(advice), "{report}");
        site.run(&["fix", "--prune"]).is_refused(advice);
        assert_eq!(site.snapshot(), before);
    }
}

#[test]
fn a_target_that_is_named_is_pruned_all_the_same() {
    let site = site("/api/$.html", "other-$.txt");
    site.run(&["fix", "--prune", "--only", "api"]).succeeds();
    assert!(!site.read("index.html").contains("href"));
}

#[test]
fn a_setting_that_would_break_more_links_is_not_advised() {
    let site = site("images/$.png", "images/$.png");
    site.write("a.html", "<img src=1.png><img src=2.png><img src=3.png>");
    let report = site.run(&["check"]).stdout;
    assert!(report.contains("3 errors") && !report.contains("--extra-root"), "{report}");
}

#[test]
fn one_link_that_only_lacks_a_setting_is_not_pruned() {
    let site = site("$.html", "$.html");
    site.write("a.html", "<a href=/base/1.html>A</a>");
    assert!(site.run(&["fix", "--prune"]).succeeds().stderr.contains("Made 0 changes"));
}
