//! What the components and shortcodes that a page uses add to its anchors.

use std::sync::LazyLock;

use regex::Regex;

use super::build::{Build, SourceText};
use super::paths;
use crate::language::markdown::Code;
use crate::site::{FileId, Kind};
use crate::text::regex;

const COMPONENTS: [&str; 8] =
    ["", ".tsx", ".jsx", ".js", ".ts", "/index.tsx", "/index.jsx", "/index.js"];

static IMPORT: LazyLock<Regex> =
    LazyLock::new(|| regex(r#"(?m)^[ \t]*import\s[^'"]*\sfrom\s*['"]([^'"\n]+)['"]"#));
static ID: LazyLock<Regex> = LazyLock::new(|| regex(r#"(?:\sid|<a\sname)=["']?([\w:.-]+)["' >]"#));
/// An id that is filled in, content from elsewhere, or a script that reads the fragment.
static OPENING: LazyLock<Regex> = LazyLock::new(|| {
    regex(
        r#"(?:\sid|<a\sname)=["']?[\w-]*\{|\s:id=|<(?:Anchor)?Heading(?-u:\b)|<Content(?-u:\b)|location\.hash|from\s*['"][^'"\n]*(?:\.mdx?|marked|markdown[\w-]*|remark[\w-]*)['"]"#,
    )
});

/// The literal ids in a template.
pub(super) fn ids(template: &str) -> impl Iterator<Item = String> {
    ID.captures_iter(template).map(|id| id[1].to_owned())
}

/// The matches of `pattern` in a page that are not in its code.
pub(super) fn outside_code<'t>(pattern: &Regex, text: &'t str) -> Vec<regex::Captures<'t>> {
    let code = std::cell::LazyCell::new(|| Code::of(text));
    pattern
        .captures_iter(text)
        .filter(|found| !code.holds(found.get_match().end().saturating_sub(1)))
        .collect()
}

impl Build<'_> {
    /// Follows the imports of a page, and the `global` components that it uses without one.
    pub(super) fn read_components(&mut self, page: &SourceText, global: Vec<FileId>) {
        let imports = outside_code(&IMPORT, &page.text);
        let imports = imports
            .iter()
            .map(|found| found.extract::<1>().1[0])
            .filter(|path| !paths::is_markdown(path));
        let mut pending = global;
        let mut is_open = false;
        for path in imports {
            match self.component(page.file, path) {
                Some(file) => pending.push(file),
                None => is_open |= path.starts_with(['.', '~']) || path.starts_with("@site/"),
            }
        }
        let mut seen = Vec::new();
        while let Some(file) = pending.pop() {
            if seen.contains(&file) {
                continue;
            }
            seen.push(file);
            if !self.components.contains_key(&file) {
                let text = self.text(file);
                let imports = IMPORT
                    .captures_iter(&text)
                    .filter(|found| !found[0].contains("import type"))
                    .filter_map(|found| self.component(file, &found[1]))
                    .collect();
                self.layout_anchors.extend(ids(&text));
                self.components.insert(file, (OPENING.is_match(&text), imports));
            }
            let (opens, imports) = &self.components[&file];
            is_open |= opens;
            pending.extend(imports);
        }
        self.source(page.file).is_open |= is_open;
    }

    /// The project's own file that an import names. An alias is taken for the folder of sources.
    fn component(&self, importer: FileId, path: &str) -> Option<FileId> {
        let places = match path.split_once('/')? {
            ("." | "..", _) => vec![format!(
                "{}/{path}",
                self.site.absolute_path(self.site.parent(importer)).display()
            )],
            ("@site", rest) => vec![rest.to_owned()],
            ("~" | "@", rest) => vec![format!("src/{rest}")],
            ("@theme", rest) => {
                vec![format!("src/theme/{rest}"), format!(".vitepress/theme/{rest}")]
            }
            _ => vec![format!("src/{}", path.strip_prefix(['@', '#'])?)],
        };
        let tried =
            places.iter().flat_map(|place| COMPONENTS.map(|ending| format!("{place}{ending}")));
        tried.filter_map(|path| self.entry(&path)).find(|&file| self.site.kind(file) == Kind::File)
    }
}
