use crate::server::Server;
use crate::support::Sandbox;

const ASK: [&str; 3] = ["--external", "--allow-private", "--no-cache"];

#[test]
fn remapped_links_and_off_site_destinations_are_requested() {
    let server = Server::site(&[("/there", "")]);
    let site = Sandbox::new(
        "//- /index.html\n<a href=/api/there></a><a href=/away></a>\n<a href=/api/gone></a>",
    );
    site.write("_redirects", format!("/away {}", server.url("/lost")));
    let remap = format!("^/api/ {}", server.url("/"));
    let findings = site.findings(&[&ASK[..], &["--remap", &remap]].concat());
    assert_eq!(findings, ["_redirects:1 dead-link", "index.html:2 dead-link"]);
}

#[test]
fn a_crawled_site_has_a_baseline_and_reports_too() {
    let server =
        Server::site(&[("/", "<a href=a></a><a href=gone></a>"), ("/a", "<a href=lost></a>")]);
    let (site, url) = (Sandbox::new(""), server.url("/"));
    let log = site.run(&["check", &url, "--format", "sarif"]).json();
    let result = &log["runs"][0]["results"][0];
    let without_scheme = url["http://".len()..].replace(':', "%3A");
    assert_eq!(
        result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"],
        without_scheme
    );
    assert!(result["message"]["text"].as_str().unwrap().ends_with(&format!("(in {url})")));
    site.run(&["check", &url, "--baseline", "known.json", "--update-baseline"]).succeeds();
    let report = site.run(&["check", &url, "--baseline", "known.json"]).succeeds().stdout;
    assert!(report.contains("2 known findings") && !report.contains("mended"), "{report}");
}
