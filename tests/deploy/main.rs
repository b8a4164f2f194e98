//! The site as it is deployed, and the command line as CI uses it.

mod action;
mod baseline;
#[path = "../lsp/client.rs"]
pub mod client;
mod cloudflare;
mod editor;
mod extra_roots;
mod formats;
mod github_pages;
mod hosts;
mod ignore_file;
mod install;
mod moves;
mod netlify;
mod redirects;
#[path = "../web/server.rs"]
pub mod server;
#[path = "../support/mod.rs"]
pub mod support;
mod vercel;
mod watch;
mod web;

use support::Sandbox;

/// The file that each URL reaches, else the rule that objects to it. Every page gets an anchor
/// that it lacks, so that the finding names the page.
pub fn answers(site: &Sandbox, options: &[&str], urls: &[&str]) -> Vec<String> {
    let links: Vec<_> = urls.iter().map(|url| format!("<a href='{url}#probe'></a>")).collect();
    site.write("probe.html", links.join("\n"));
    let report = site.run(&[&["check", "probe.html", "--format", "json"], options].concat()).json();
    let mut answers = vec!["unjudged".to_owned(); urls.len()];
    for finding in report["findings"].as_array().unwrap() {
        answers[finding["line"].as_u64().unwrap() as usize - 1] =
            match finding["rule"].as_str().unwrap() {
                "missing-fragment" => {
                    finding["message"].as_str().unwrap().split('`').nth(1).unwrap().to_owned()
                }
                rule => rule.to_owned(),
            };
    }
    answers
}

/// `table` has a URL and its answer on each line.
#[track_caller]
pub fn check_answers(site: &Sandbox, options: &[&str], table: &str) {
    let rows: Vec<_> = table.lines().filter_map(|line| line.trim().split_once(' ')).collect();
    let urls: Vec<_> = rows.iter().map(|&(url, _)| url).collect();
    let expected: Vec<_> =
        rows.iter().map(|&(url, answer)| (url, answer.trim().to_owned())).collect();
    assert_eq!(
        urls.iter().copied().zip(answers(site, options, &urls)).collect::<Vec<_>>(),
        expected
    );
}

/// What `check` says, a line for each finding.
pub fn messages(site: &Sandbox, options: &[&str]) -> String {
    site.run(&[&["check", "--format", "concise"], options].concat()).stdout
}
