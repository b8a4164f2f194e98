//! The host and the site URL, where the project's own files state them.

use crate::support::Sandbox;

const CLEAN: &str = "//- /.git/HEAD
    //- /public/index.html\n<a href=/about>About</a>\n//- /public/about.html";

fn with_canonicals(base: &str, links: &str) -> String {
    let page = |path: &str, own: &str, rest: &str| {
        format!("//- /{path}\n<link rel=canonical href={base}{own}>\n{rest}\n")
    };
    page("index.html", "", links)
        + &page("a b.html", "a%20b.html", "")
        + &page("d/index.html", "d/", "")
}

#[test]
fn a_hosts_file_names_the_host_unless_an_option_does() {
    for (file, text, host) in [
        ("netlify.toml", "\u{feff}[build]\r\npublish = 'public'\r\n", "netlify"),
        ("vercel.json", r#"{"cleanUrls": true}"#, "vercel"),
        ("wrangler.toml", "pages_build_output_dir = 'public'", "cloudflare-pages"),
        (
            "wrangler.jsonc",
            r#"{"main": "a.js", /* a */ "assets": {"directory": "public",}}"#,
            "cloudflare-pages",
        ),
        ("public/CNAME", "example.com\r\n", "github-pages"),
    ] {
        let site = Sandbox::new(CLEAN);
        site.write(file, text);
        for (folder, source) in [("", "."), ("", "public"), ("public", "index.html")] {
            let said = site.run_in(folder, &["check", source]).succeeds().stdout;
            assert!(said.contains(&format!("host: {host}, from ")), "{said}");
        }
        assert!(site.run(&["config"]).stdout.contains(&format!("host = \"{host}\"")));
        assert_eq!(site.findings(&["--host", "plain"]), ["public/index.html:1 missing-file"]);
    }
    let site = Sandbox::new(&format!("{CLEAN}\n//- /wrangler.toml\nmain = 'api.js'"));
    assert_eq!(site.findings(&[]), ["public/index.html:1 missing-file"]);
}

#[test]
fn each_site_in_a_repository_is_served_as_it_states() {
    let site = Sandbox::new(&format!(
        "//- /.git/HEAD\n//- /a/netlify.toml\n//- /a/index.html\n<a href=/x></a>\n//- /a/x.html
        //- /plain/index.html\n<a href=/x></a>\n//- /plain/x.html\n{}",
        with_canonicals("https://b.test/base/", "<a href=/base/d/></a>")
            .replace("//- /", "//- /b/")
    ));
    assert_eq!(site.findings(&[]), ["plain/index.html:1 missing-file"]);
    site.run(&["mv", "b/d", "b/e"]).succeeds();
    assert!(site.read("b/index.html").ends_with("<a href=/base/e/></a>"));
}

#[test]
fn canonical_links_give_the_site_url() {
    let links = "<a href=/garden/d/>D</a>
        <a href=/garden/gone.html>Gone</a>
        <a href=https://example.com/garden/other/>Other</a>";
    let site = Sandbox::new(&with_canonicals("https://example.com/garden/", links));
    let report = site.run(&["check", "--format", "concise"]).stdout;
    assert!(
        report.contains("index.html:3:9: error") && report.contains("index.html:4:9: warning"),
        "{report}"
    );
    assert_eq!(site.findings(&[]).len(), 2);

    site.run(&["fix", "--prune"]).succeeds();
    site.run(&["mv", "d", "e"]).succeeds();
    let links =
        "<a href=/garden/e/>D</a>\nGone\n<a href=https://example.com/garden/other/>Other</a>";
    assert!(site.read("index.html").ends_with(links), "{}", site.read("index.html"));
    assert!(site.read("e/index.html").contains("https://example.com/garden/e/"));
}

#[test]
fn canonical_links_without_extensions_show_clean_urls() {
    let site = Sandbox::new(
        "//- /index.html\n<link rel=canonical href=https://a.test/><a href=/about></a>
        //- /about.html\n<link rel=canonical href=https://a.test/about>",
    );
    assert_eq!(site.findings(&[]), [""; 0]);
}

#[test]
fn canonical_links_that_prove_nothing_are_not_taken() {
    let one_for_all = "<link rel=canonical href=https://a.test/x/>";
    for files in [
        with_canonicals("file:///usr/share/", ""),
        with_canonicals("https://a.test/original/", "<a href=/d/></a>"),
        format!(
            "//- /index.html\n{one_for_all}\n//- /a.html\n{one_for_all}\n//- /b.html\n{one_for_all}"
        ),
    ] {
        let said = Sandbox::new(&files).run(&["check"]).succeeds().stdout;
        assert!(!said.contains("site URL"), "{said}");
    }
}

#[test]
fn a_hosts_file_says_nothing_of_a_folder_that_it_does_not_publish() {
    let site = Sandbox::new(
        "//- /.git/HEAD\n//- /web/index.html\n<a href=/route></a>
        //- /manual/index.html\n<a href=gone.html></a>
        //- /netlify.toml\nbuild.publish = 'web'
        redirects = [{from = '/*', to = '/index.html', status = 200}]",
    );
    for source in [".", "manual"] {
        assert_eq!(site.findings(&[source]), ["manual/index.html:1 missing-file"]);
    }
}

#[test]
fn a_link_that_a_worker_or_an_application_may_answer_is_not_pruned() {
    for settings in ["main = 'w.js'", "assets.not_found_handling = 'single-page-application'"] {
        let site = Sandbox::new(&format!(
            "//- /wrangler.toml\n{settings}\nassets.directory = 'out'
            //- /out/index.html\n<a href=/route>A</a>"
        ));
        assert!(site.run(&["check"]).succeeds().stdout.contains("1 warning"));
        assert!(site.run(&["fix", "--prune"]).stderr.contains("Made 0 changes"));
    }
}
