//! What Netlify makes of `_redirects` and `netlify.toml`.

use crate::check_answers;
use crate::support::Sandbox;

const HOST: [&str; 2] = ["--host", "netlify"];

fn site(file: &str, rules: &str) -> Sandbox {
    let files = "//- /index.html\n//- /new.html\n//- /old/kept/a.html\n//- /posts/7.html";
    Sandbox::new(&format!("{files}\n//- /{file}\n{rules}"))
}

#[test]
fn a_rule_with_no_destination_spares_a_folder() {
    let site = site("_redirects", "/old/kept/* 200!\n/old/* /new.html 410!\n/a/* 301");
    assert_eq!(site.findings(&HOST), ["_redirects:3 invalid-redirect"]);
    check_answers(&site, &HOST, "/old/kept/a.html old/kept/a.html\n /old/b missing-file");
}

#[test]
fn a_placeholder_is_a_whole_segment() {
    let rules = "/b/post-:id /posts/:id.html\n/c/:post-id /posts/:post-id.html\n/*/end /new.html";
    let site = site("_redirects", rules);
    let table = "/c/7 posts/7.html\n /end new.html\n /x/y/end new.html";
    check_answers(&site, &HOST, &format!("{table}\n /b/post-7 missing-file"));
    check_answers(&site, &[], &format!("{table}\n /b/post-7 posts/7.html"));
}

#[test]
fn a_source_needs_no_first_slash() {
    check_answers(&site("_redirects", "gone.html /new.html 301"), &HOST, "/gone.html new.html");
}

#[test]
fn a_splat_spares_its_own_destination() {
    let site = site("_redirects", "/old/* /old/kept/:splat 301!\n/* / 301");
    check_answers(&site, &HOST, "/old/a old/kept/a.html\n /lost missing-file");
}

#[test]
fn sending_some_visitors_elsewhere_hides_no_missing_page() {
    let site = site("_redirects", "/* https://de.example.org/:splat 302 Country=de");
    check_answers(&site, &HOST, "/lost missing-file");
}

#[test]
fn the_older_keys_are_read() {
    let rules = "[[redirects]]\norigin = '/a'\ndestination = '/new'\nstatus = '301!'
        [[redirects]]\nfrom = '/b'\nto = '/posts/:id'\nparams = { id = ':id' }
        [[redirects]]\nfrom = '/c'\nto = '/new'\nparameters = { id = '7' }";
    let table = "/a new.html\n /b?id=7 posts/7.html\n /c?id=7 new.html\n /c?id=8 missing-file";
    check_answers(&site("netlify.toml", rules), &HOST, table);
}
