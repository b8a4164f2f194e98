//! What Cloudflare Pages makes of `_redirects`.

use crate::support::Sandbox;
use crate::{check_answers, messages};

const HOST: [&str; 2] = ["--host", "cloudflare-pages"];

fn site(rules: &str) -> Sandbox {
    let files = "//- /index.html\n//- /new.html\n//- /app/index.html\n//- /404.html";
    Sandbox::new(&format!("{files}\n//- /_redirects\n{rules}"))
}

#[test]
fn a_line_that_is_dropped_answers_for_nothing_and_is_named() {
    for line in [
        "/old/ /new 301!",
        "/old/ http://example.org/",
        "/old/ /app/index.html",
        "/old/* /app/index.html 200",
        "/old/* /app/index 200",
        "/* /index.html 200",
        &format!("/old/ /new?{}", "x".repeat(2000)),
    ] {
        let site = site(line);
        assert_eq!(site.findings(&HOST), ["_redirects:1 invalid-redirect"], "{line}");
        check_answers(&site, &HOST, "/old/ missing-file");
    }
}

#[test]
fn a_source_needs_no_first_slash_and_loses_its_query() {
    let site = site("old /new\n/find?q=1 /new\n/x* /:splat\n/app/* /app/ 200\n/old /app/");
    assert_eq!(site.findings(&HOST), ["_redirects:5 invalid-redirect"]);
    let table = "/old new.html\n /find new.html\n /x/new new.html\n /app/settings unjudged";
    check_answers(&site, &HOST, table);
}

#[test]
fn rules_past_the_limits_are_dropped() {
    let rules = |count, end| String::from_iter((1..=count).map(|n| format!("/s{n}{end} /new\n")));
    check_answers(&site(&rules(2001, "")), &HOST, "/s2000 new.html\n /s2001 missing-file");
    let site = site(&(rules(99, "/*") + "/kept /new\n/dropped /new"));
    check_answers(&site, &HOST, "/kept new.html\n /dropped missing-file");
    assert!(messages(&site, &HOST).contains("put plain rules first"));
}

#[test]
fn the_home_page_answers_for_an_application_only_without_a_404_page() {
    let site = site("/* /index.html 200");
    check_answers(&site, &HOST, "/settings missing-file");
    std::fs::remove_file(site.path("404.html")).unwrap();
    check_answers(&site, &HOST, "/settings unjudged");
}

#[test]
fn a_rewrite_to_a_name_with_html_is_redirected_and_may_loop() {
    check_answers(&site("/new /new.html 200"), &HOST, "/new dead-link");
}

#[test]
fn a_generators_sources_follow_the_rules_but_not_the_fallback() {
    let site = Sandbox::new(
        "//- /mkdocs.yml\nsite_name: A
        //- /docs/index.md\n[Old](/go/old)\n[Lost](/go/lost)
        //- /docs/new.md
        //- /docs/_redirects\n/go/old /new/\n/* /index.html 200",
    );
    assert_eq!(site.findings(&HOST), ["docs/index.md:2 missing-file"]);
}
