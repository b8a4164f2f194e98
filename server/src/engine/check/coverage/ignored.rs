//! Reads git's ignore files, without running git.

use std::path::Path;

use regex::Regex;

use crate::site::read_text;
use crate::source::{Disk, relative_name};

/// Whether a file lies in no repository, or in one that ignores it.
pub(super) fn is_outside_version_control(file: &Path) -> bool {
    let Some(top) = file.ancestors().skip(1).find(|folder| folder.join(".git").exists()) else {
        return true;
    };
    // Nothing in an ignored folder can be taken back in.
    file.ancestors().take_while(|&path| path != top).any(|path| is_ignored(path, path != file, top))
}

/// The last pattern that matches decides, in the nearest file that has one.
fn is_ignored(path: &Path, is_folder: bool, top: &Path) -> bool {
    let folders = path.ancestors().skip(1).take_while(|folder| folder.starts_with(top));
    let lists = folders.map(|folder| (folder, ".gitignore")).chain([(top, ".git/info/exclude")]);
    for (folder, list) in lists {
        let Ok(text) = read_text(&Disk, &folder.join(list)) else { continue };
        let name = relative_name(path, folder);
        for line in text.lines().rev().map(str::trim_end) {
            if matches(line.strip_prefix('!').unwrap_or(line), &name, is_folder) {
                return !line.starts_with('!');
            }
        }
    }
    false
}

fn matches(pattern: &str, path: &str, is_folder: bool) -> bool {
    if pattern.is_empty() || pattern.starts_with('#') || (pattern.ends_with('/') && !is_folder) {
        return false;
    }
    let pattern = pattern.trim_end_matches('/');
    let path = if pattern.contains('/') { path } else { path.rsplit('/').next().unwrap_or(path) };
    let pattern = pattern.trim_start_matches('/');
    if !pattern.contains(['*', '?', '[']) {
        return pattern == path;
    }
    let wildcards = [
        (r"\*\*/", "(.*/)?"),
        (r"\*\*", ".*"),
        (r"\*", "[^/]*"),
        (r"\?", "[^/]"),
        (r"\[!", "[^"),
        (r"\[", "["),
        (r"\]", "]"),
        (r"\-", "-"),
    ];
    let mut expression = regex::escape(pattern);
    for (wildcard, meaning) in wildcards {
        expression = expression.replace(wildcard, meaning);
    }
    Regex::new(&format!("^{expression}$")).is_ok_and(|regex| regex.is_match(path))
}

#[cfg(test)]
mod tests {
    use super::matches;

    #[test]
    fn patterns_match_as_in_git() {
        for pattern in ["_site", "_site/", "/docs/_site", "docs/*", "**/_site", "_[a-z]it?", "*"] {
            assert!(matches(pattern, "docs/_site", true), "{pattern}");
        }
        for pattern in ["/_site", "site", "#_site", "/*site", "_[!s]ite", "docs/_site/**"] {
            assert!(!matches(pattern, "docs/_site", true), "{pattern}");
        }
        assert!(!matches("_site/", "_site", false));
    }
}
