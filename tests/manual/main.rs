//! Holds the manual to the product.

#[path = "../web/server.rs"]
pub mod server;
#[path = "../documents/smtp.rs"]
pub mod smtp;
#[path = "../support/mod.rs"]
pub mod support;

#[cfg(unix)]
mod examples;
mod layers;

use std::fs;
use std::path::{Path, PathBuf};

use regex::Regex;
use support::Sandbox;

fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

fn files_below(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { files_below(&path) } else { vec![path] }).collect()
}

/// Each page's path and text.
fn pages() -> Vec<(PathBuf, String)> {
    let paths =
        files_below(&repository().join("docs")).into_iter().chain([repository().join("README.md")]);
    let pages = paths.filter(|path| path.extension().unwrap() == "md");
    pages
        .map(|path| (path.clone(), fs::read_to_string(path).unwrap().replace("\r\n", "\n")))
        .collect()
}

/// The fenced blocks of all pages that are in one of `languages`.
fn blocks(languages: &str) -> Vec<String> {
    let block = Regex::new(&format!("(?s)```(?:{languages})\n(.*?)```")).unwrap();
    pages()
        .iter()
        .flat_map(|(_, text)| block.captures_iter(text).map(|found| found[1].to_owned()))
        .collect()
}

#[test]
fn the_rule_reference_is_the_rules_own_text() {
    let written =
        fs::read_to_string(repository().join("docs/rules.md")).unwrap().replace("\r\n", "\n");
    assert!(
        written == Sandbox::new("").run(&["rules", "--markdown"]).stdout,
        "run `cargo run -- rules --markdown > docs/rules.md`"
    );
}

#[test]
fn the_manuals_own_links_work() {
    let link = Regex::new(r"\]\(([^):#]*)(?:#([^)]+))?\)").unwrap();
    let code = Regex::new(r"`[^`\n]+`").unwrap();
    let slug = |heading: &str| {
        heading
            .trim_start_matches(['#', ' '])
            .to_lowercase()
            .replace(['`', '.', ','], "")
            .replace(' ', "-")
    };
    for (page, text) in pages() {
        for found in link.captures_iter(&code.replace_all(&text, "")) {
            let target =
                if found[1].is_empty() { page.clone() } else { page.with_file_name(&found[1]) };
            let has = |anchor: &str| {
                fs::read_to_string(&target)
                    .unwrap()
                    .lines()
                    .any(|line| line.starts_with('#') && slug(line) == anchor)
            };
            assert!(
                target.exists() && found.get(2).is_none_or(|anchor| has(anchor.as_str())),
                "{} in {}",
                &found[0],
                page.display()
            );
        }
    }
}
