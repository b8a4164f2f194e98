//! What Vercel makes of `vercel.json`.

use serde_json::{Value, json};

use crate::check_answers;
use crate::support::Sandbox;

const HOST: [&str; 2] = ["--host", "vercel"];

fn site(settings: Value) -> Sandbox {
    let site = Sandbox::new("//- /index.html\n//- /team.html\n//- /docs/a.html");
    site.write("vercel.json", settings.to_string());
    site
}

fn rule(source: &str, destination: &str) -> Value {
    json!({"source": source, "destination": destination})
}

#[test]
fn with_clean_urls_a_rewrite_must_name_the_clean_path() {
    let rewrites = [rule("/good", "/team"), rule("/bad", "/team.html")];
    let site = site(json!({"cleanUrls": true, "rewrites": rewrites}));
    check_answers(&site, &HOST, "/good team.html\n /bad missing-file");
}

#[test]
fn a_rewrite_starts_at_the_root_and_goes_on_if_it_finds_nothing() {
    let rewrites = [rule("/docs/:page", "docs/:page.html"), rule("/docs/live.html", "team.html")];
    let table = "/docs/a docs/a.html\n /docs/b missing-file";
    check_answers(
        &site(json!({"rewrites": rewrites})),
        &HOST,
        &format!("{table}\n /docs/live team.html"),
    );
}

#[test]
fn a_rewrite_keeps_its_status() {
    let rewrite = json!({"source": "/(.*)", "destination": "/team.html", "statusCode": 404});
    let table = "/lost missing-file\n /docs/a.html docs/a.html";
    check_answers(&site(json!({"rewrites": [rewrite]})), &HOST, table);
}

#[test]
fn every_form_of_pattern_is_read() {
    for (link, source, destination) in [
        ("/old/", "/old{/}?", "/docs/a.html"),
        ("/old/p-a", "/old{/p-:name}?", "/docs/:name.html"),
        ("/old/a", "/old/:name.:ext?", "/docs/:name.html"),
        ("/old/a.html", "/old/:rest(.*)", "/docs/:rest(.*)"),
        ("/old/a", r"/old/:_name([\w-.]+)", "/docs/:_name.html"),
    ] {
        let site = site(json!({"redirects": [rule(source, destination)]}));
        check_answers(&site, &HOST, &format!("{link} docs/a.html\n /other missing-file"));
    }
}

#[test]
fn conditions_on_the_query_are_held_against_the_link() {
    let query = |key, value: Value| json!([{"type": "query", "key": key, "value": value}]);
    let redirects = json!([
        {"source": "/find", "has": query("q", Value::Null), "destination": "/docs/:q.html"},
        {"source": "/item", "has": query("id", json!("x(?<n>.+)")), "destination": "/docs/:n.html"},
        {"source": "/who", "missing": query("id", json!({"eq": "1"})), "destination": "/team.html"},
    ]);
    let table = "/find?q=a docs/a.html\n /find missing-file\n /item?id=xa docs/a.html
        /item?id=a missing-file\n /who?id=2 team.html\n /who?id=1 missing-file";
    check_answers(&site(json!({"redirects": redirects})), &HOST, table);
}

#[test]
fn a_rule_for_another_host_hides_no_missing_page() {
    let has = json!([{"type": "host", "value": "www.example.com"}]);
    let redirect =
        json!({"source": "/:path*", "destination": "https://example.org/:path*", "has": has});
    let site = site(json!({"redirects": [redirect]}));
    let at = |url| ["--host", "vercel", "--site-url", url];
    check_answers(&site, &HOST, "/lost missing-file");
    check_answers(&site, &at("https://example.com/"), "/lost missing-file");
    check_answers(&site, &at("https://www.example.com/"), "/lost unjudged");
}

#[test]
fn routes_come_before_redirects() {
    let routes = json!([{"src": "/old/b", "dest": "/team.html$1"}]);
    let site =
        site(json!({"routes": routes, "redirects": [rule("/old/:page", "/docs/:page.html")]}));
    check_answers(&site, &HOST, "/old/b team.html\n /old/a docs/a.html");
}

#[test]
fn a_folder_keeps_its_slash_unless_its_name_ends_like_a_files() {
    let site = site(json!({"trailingSlash": true}));
    for folder in ["2.0-beta", "2.0"] {
        site.write(format!("{folder}/index.html"), "<a href=notes.html></a>");
        site.write(format!("{folder}/notes.html"), "");
    }
    assert_eq!(site.findings(&HOST), ["2.0/index.html:1 missing-file"]);
}

#[test]
fn functions_need_no_settings() {
    let site = Sandbox::new("//- /public/index.html\n<a href=/api/feed></a>");
    let findings = || site.findings(&["public", "--host", "vercel"]);
    site.write("public/api/index.html", "");
    assert_eq!(findings(), ["public/index.html:1 missing-file"]);
    site.write("api/feed.js", "");
    assert_eq!(findings(), [""; 0]);
}

#[test]
fn a_generators_sources_follow_a_rewrite_that_goes_on() {
    let site = Sandbox::new(
        "//- /mkdocs.yml\nsite_name: A\n//- /docs/index.md\n[A](/go/a)\n[B](/go/b)\n//- /docs/new.md",
    );
    let rewrites = [rule("/go/:page", "/none/:page"), rule("/none/a", "/new/")];
    site.write("vercel.json", json!({"rewrites": rewrites}).to_string());
    assert_eq!(site.findings(&HOST), ["docs/index.md:2 missing-file"]);
}
