use crate::support::Sandbox;
use crate::{check_answers, messages};

const CLOUDFLARE: [&str; 2] = ["--host", "cloudflare-pages"];

fn site(rules: &str) -> Sandbox {
    let files = "//- /index.html\n//- /new.html\n//- /kept.html\n//- /blog/2020/café.html\n//- /app/index.html";
    Sandbox::new(&format!("{files}\n//- /_redirects\n{rules}"))
}

#[test]
fn sources_are_as_good_as_their_destinations() {
    let site = site(
        "/old /new.html
        /old /kept.html
        /older /old 302
        /news/* /blog/:splat
        /:year/post/:name /blog/:year/:name.html
        /store id=:id /:id.html
        /anchored /new.html#top
        /away https://example.org/",
    );
    let table = "
        /old new.html
        old/?a=b new.html
        /Old missing-file
        /older new.html
        /news/2020/café.html blog/2020/café.html
        /news/2021/none.html missing-file
        /2020/post/caf%C3%A9 blog/2020/café.html
        /2020/post/a/b missing-file
        /store?id=kept kept.html
        /store missing-file
        /anchored unjudged
        /away unjudged";
    check_answers(&site, &[], table);
    check_answers(&site, &["--host", "netlify"], table);
    for host in ["plain", "github-pages", "vercel"] {
        check_answers(&site, &["--host", host], "/old missing-file");
    }
}

#[test]
fn a_file_shadows_a_rule_unless_it_is_forced_or_on_cloudflare() {
    let site = site("/kept.html /new.html\n/app/ /new.html 302!\n/slash/ /new.html");
    check_answers(&site, &[], "/kept.html kept.html\n /app new.html\n /slash new.html");
    check_answers(
        &site,
        &CLOUDFLARE,
        "/kept.html new.html\n /slash missing-file\n /slash/ new.html",
    );
}

#[test]
fn statuses_say_whether_a_link_works() {
    let site = site(
        "/gone /new.html 410\n/kept.html /new.html 404!\n/a /b 200\n/b /new.html 200\n/* /new.html 404",
    );
    let table = "/gone missing-file\n /kept.html missing-file\n /a missing-file\n /b new.html\n /other missing-file";
    check_answers(&site, &[], table);
    assert!(messages(&site, &["probe.html"]).contains("410"));
}

#[test]
fn a_single_page_application_answers_for_pages_but_not_for_assets() {
    let site = site("/* /index.html 200");
    let table = "/users/jo.doe unjudged\n /logo.png missing-file\n /main.js missing-file\n /new.html new.html";
    check_answers(&site, &[], table);
    check_answers(&site, &CLOUDFLARE, table);
}

#[test]
fn a_rule_for_some_visitors_or_another_host_changes_nothing_for_the_rest() {
    let site = site(
        "/new.html /kept.html 302! Country=nz
        /nz /kept.html 302 Country=nz
        https://www.example.com/* https://example.com/:splat 301!
        https://old.example/* /kept.html 301!",
    );
    let table = "/new.html new.html\n /nz kept.html\n https://www.example.com/new.html new.html";
    check_answers(&site, &["--site-url", "https://example.com/"], table);
}

#[test]
fn destinations_are_checked_where_they_are_written() {
    let site = site(
        "/a /none.html\n/b /new.html#none\n/c/* /nowhere/:splat\n/d/* /blog/:splat\n/e/* /d/:splat\n/f /a",
    );
    let expected = ["1 missing-file", "2 missing-fragment", "3 missing-file", "6 missing-file"];
    assert_eq!(site.findings(&[]), expected.map(|finding| format!("_redirects:{finding}")));
    assert_eq!(site.findings(&["--host", "plain"]), [""; 0]);
    site.write("index.html", "<a href=/a></a>");
    assert!(messages(&site, &["index.html"]).contains("`_redirects` sends `/a` there"));
}

#[test]
fn loops_are_reported_in_the_file_and_at_links() {
    let site = site("/a /b\n/b /a/\n/blog/:name /blog/en-:name 301!\n/app /app/");
    site.write("index.html", "<a href=/a></a>\n<a href=/app></a>");
    let expected = ["_redirects:1", "_redirects:2", "_redirects:3", "index.html:1"];
    assert_eq!(site.findings(&[]), expected.map(|place| format!("{place} dead-link")));
}

#[test]
fn cloudflares_own_redirect_can_close_a_loop() {
    check_answers(&site("/new /new.html 301"), &CLOUDFLARE, "/new dead-link\n /new.html dead-link");
}

#[test]
fn lines_that_the_host_ignores_are_named() {
    let site = site("/old new.html\n/my page /new.html\n/gone /new.html 404\n/ok /new.html # fine");
    assert_eq!(
        site.findings(&[]),
        ["_redirects:1 invalid-redirect", "_redirects:2 invalid-redirect"]
    );
    assert_eq!(site.findings(&CLOUDFLARE).len(), 3);
}

#[test]
fn the_file_may_be_saved_as_windows_does() {
    let site = site("");
    site.write("_redirects", "\u{feff}/old\t/new.html  301 \r\n\r\n# note\r\n/older /old\r\n");
    check_answers(&site, &[], "/old new.html\n /older new.html");
}

#[test]
fn rules_are_found_in_a_repositorys_public_folder() {
    let site = Sandbox::new(
        "//- /public/index.html
        <a href=/old></a><a href=old></a>
        <a href=/none></a>
        //- /public/_redirects
        /old /index.html
        //- /public/sub/_redirects
        /none /nothing",
    );
    assert_eq!(site.findings(&[]), ["public/index.html:2 missing-file"]);
}

#[test]
fn the_first_of_thousands_of_rules_wins() {
    let rules = (0..3000).map(|n| format!("/:lang/old-{n}/* /kept.html\n/p{n} /new.html\n"));
    let site = site(&(rules.collect::<String>() + "/en/* /new.html\n/p7 /kept.html"));
    check_answers(
        &site,
        &[],
        "/en/old-2999/x kept.html\n /en/old-3000/x new.html\n /p7 new.html\n /p missing-file",
    );
}

#[test]
fn restyling_links_leaves_the_rules_as_the_host_needs_them() {
    let site = site("/old /new.html 200\n/gone /none.html");
    let before = site.read("_redirects");
    for option in ["--relativize", "--absolutize", "--prune"] {
        site.run(&["fix", option, "--site-url", "https://example.com/"]);
        assert_eq!(site.read("_redirects"), before, "{option}");
    }
}

#[test]
fn a_packed_link_leads_where_the_host_would_send_it() {
    let site = site("/old /new");
    site.write("index.html", "<title>Home</title><a href=/old>Go</a>");
    site.write("new.html", "<title>New</title><p>Arrived");
    site.run(&["pack", "index.html", "--host", "netlify", "-o", "../all.html"]).succeeds();
    let packed = site.read("../all.html");
    assert!(packed.contains("Arrived") && !packed.contains("/old"));
}
