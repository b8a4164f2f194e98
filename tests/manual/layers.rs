//! Holds the code to the table of layers in `docs/architecture.md`.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use regex::Regex;

use crate::{files_below, repository};

/// The libraries that one layer keeps to itself.
const OWNERS: [(&str, &str); 4] =
    [("tower_lsp", "lsp"), ("tree_sitter", "language"), ("git2", "source"), ("rusqlite", "source")];

/// The layers whose core types refer to each other: a `Language` and the syntax that calls on one,
/// a `Site` and its seams, a `Rule` and its `Checker`.
const WITH_CYCLES: [&str; 3] = ["language", "site", "rules"];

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

/// Names, from the outermost in.
type Path = Vec<String>;

/// The paths in one file.
struct Paths {
    /// What its `use` items name.
    imported: Vec<Path>,
    /// All but those that it only passes on with `pub use`.
    used: Vec<Path>,
}

impl Paths {
    fn of(code: &str) -> Self {
        let item = Regex::new(r"(?m)^ *(pub\S* |pub\(in \S+ )?use ([^;]+);").unwrap();
        let inline = Regex::new(r"(?:^|[^\w:])([a-z_]+(?:::\w+)+)").unwrap();
        let mut paths = Self { imported: Vec::new(), used: Vec::new() };
        for found in item.captures_iter(code) {
            let leaves = leaves(&found[2]);
            if found.get(1).is_none() {
                paths.used.extend(leaves.clone());
            }
            paths.imported.extend(leaves);
        }
        for found in inline.captures_iter(&item.replace_all(code, "")) {
            paths.used.extend(leaves(&found[1]));
        }
        paths
    }
}

/// `a::{b, c}` as `a::b` and `a::c`.
fn leaves(tree: &str) -> Vec<Path> {
    let mut leaves = Vec::new();
    let mut path = Path::new();
    let mut groups = Vec::new();
    for piece in format!("{tree},").split_inclusive(['{', ',', '}']) {
        let (names, sign) = piece.split_at(piece.len() - 1);
        let names = names.split(" as ").next().unwrap().split("::").map(str::trim);
        let before = path.len();
        path.extend(names.filter(|name| !name.is_empty()).map(str::to_owned));
        if sign == "{" {
            groups.push(before);
            continue;
        }
        if path.len() > before {
            leaves.push(path.clone());
        }
        path.truncate(if sign == "}" { groups.pop().unwrap() } else { before });
    }
    leaves
}

/// The module that defines what `path` names in the module `from`. `None` for a module, and for
/// what lies outside the crate.
fn home(all: &BTreeMap<Path, Paths>, from: &Path, path: &[String]) -> Option<Path> {
    let mut at = from.clone();
    for (index, name) in path.iter().enumerate() {
        let child = [&at[..], std::slice::from_ref(name)].concat();
        match name.as_str() {
            "self" => {}
            "crate" => at.clear(),
            "super" => drop(at.pop()),
            _ if all.contains_key(&child) => at = child,
            _ => {
                let mut imports = all.get(&at)?.imported.iter();
                return match imports.find(|import| import.last() == Some(name)) {
                    Some(import) if import[0] == *name => None,
                    Some(import) => home(all, &at, &[import, &path[index + 1..]].concat()),
                    None => (index > 0).then_some(at),
                };
            }
        }
    }
    None
}

#[test]
fn the_files_of_a_layer_form_no_cycle() {
    let mut all = BTreeMap::new();
    for file in source_files() {
        all.insert(file.module, Paths::of(&file.code));
    }
    let mut needs = BTreeMap::<&Path, BTreeSet<Path>>::new();
    for (module, paths) in &all {
        if !WITH_CYCLES.contains(&module[0].as_str()) {
            let homes = paths.used.iter().filter_map(|path| home(&all, module, path));
            needs.insert(module, homes.filter(|other| other != module).collect());
        }
    }
    // A file is in no cycle if it needs none of the rest, or none of them needs it.
    loop {
        let rest = needs.clone();
        needs.retain(|module, needed| {
            needed.iter().any(|other| rest.contains_key(other))
                && rest.values().any(|theirs| theirs.contains(*module))
        });
        if needs.len() == rest.len() {
            break;
        }
    }
    let cycle: Vec<_> = needs.keys().map(|module| module.join("::")).collect();
    assert!(cycle.is_empty(), "these import each other: {cycle:?}");
}
