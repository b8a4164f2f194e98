//! Holds the code to the table of layers in `docs/architecture.md`.

use std::fs;

use regex::Regex;

use crate::{files_below, repository};

/// The libraries that one layer keeps to itself.
const OWNERS: [(&str, &str); 4] =
    [("tower_lsp", "lsp"), ("tree_sitter", "language"), ("git2", "source"), ("rusqlite", "source")];

struct SourceFile {
    name: String,
    /// The modules from the crate's top down to this file's.
    module: Vec<String>,
    /// Without comments and tests.
    code: String,
}

fn source_files() -> Vec<SourceFile> {
    let top = repository().join("server/src");
    let not_code = Regex::new(r"(?ms)^ *//[^\n]*|^#\[cfg\(test\)\]\nmod \w+ \{.*?^\}").unwrap();
    let mut files = Vec::new();
    for path in files_below(&top) {
        let name = path.strip_prefix(&top).unwrap().to_str().unwrap().replace('\\', "/");
        let Some(stem) = name.strip_suffix(".rs") else { continue };
        if ["lib", "main", "fixture"].contains(&stem) {
            continue;
        }
        let module = stem.trim_end_matches("/mod").split('/').map(str::to_owned).collect();
        let text = fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
        files.push(SourceFile { name, module, code: not_code.replace_all(&text, "").into() });
    }
    files
}

/// The row of the table that lists a module.
fn layer(page: &str, module: &str) -> usize {
    let rows = page.lines().skip_while(|line| !line.starts_with("| In `server/src`"));
    let mut cells = rows.map_while(|row| row.split('|').nth(1));
    let row = cells.position(|cell| cell.contains(&format!("`{module}`")));
    row.unwrap_or_else(|| panic!("{module} is not listed"))
}

#[test]
fn a_module_imports_only_from_the_rows_above() {
    let page = fs::read_to_string(repository().join("docs/architecture.md")).unwrap();
    let import = Regex::new(r"\bcrate::(\w+)").unwrap();
    for file in source_files() {
        let own = &file.module[0];
        let own_layer = layer(&page, own);
        for found in import.captures_iter(&file.code) {
            let used = &found[1];
            assert!(used == own || layer(&page, used) < own_layer, "{} imports {used}", file.name);
        }
    }
}

#[test]
fn another_layer_is_reached_only_by_a_plain_path_from_the_crate() {
    let hidden = Regex::new(r"\bcrate::[{*]|\bcrate as\b|\bextern crate\b|#\[path\b").unwrap();
    let climb = Regex::new(r"\b(?:super::)+").unwrap();
    for file in source_files() {
        assert!(!hidden.is_match(&file.code), "{} hides an import", file.name);
        for found in climb.find_iter(&file.code) {
            let steps = found.as_str().matches("super").count();
            assert!(steps < file.module.len(), "{} climbs out of its layer", file.name);
        }
    }
}

#[test]
fn a_library_stays_in_the_layer_that_owns_it() {
    for file in source_files() {
        for (library, owner) in OWNERS {
            let is_used = file.code.contains(&format!("{library}::"));
            assert!(!is_used || file.module[0] == owner, "{} uses {library}", file.name);
        }
    }
}
