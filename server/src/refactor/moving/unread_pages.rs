//! The links that pages appear to have, in languages that are not read.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use percent_encoding::percent_decode_str;
use regex::Regex;

use crate::language::FileRole;
use crate::language::page::{Fragment, UrlParts};
use crate::language::{is_template_name, unread_language};
use crate::site::{FileId, ROOT, Site};
use crate::text::Span;

/// What stands before a URL that is surely a link.
const LINK_STARTS: &str = r#"(?x)
      \]\(\s*<? | ^\x20{0,3}\[[^\]\n]+\]:\s*<? | \[\[(?:file:)?
    | \b(?i:href|src|srcset|action|poster|to)\s*=\s*\{?["']?
    | :(?:doc|download):` | \b(?:link|xref|image|video|audio|include)::? | \{%-?\s*link\s+"#;
/// What stands before a URL that is a link only if it looks like a path.
const PATH_STARTS: &str = r#"": | ["'(}] | [?%]> | (?:\x20|<)< | ::\x20? | [:,]\x20"#;
const URL: &str = r#"[^\s"'`<>()\[\]{}|,]+"#;

/// Each has one group, the URL, and says whether that is surely a link.
static PATTERNS: LazyLock<[(Regex, bool); 4]> = LazyLock::new(|| {
    let with_spaces = r#"(?:\]\(<|=\s*["'])([^"'<>\n\x20]+\x20[^"'<>\n]*)["'>]"#;
    [
        (regex(&format!("(?:{LINK_STARTS})({URL})")), true),
        (regex(&format!("(?:{PATH_STARTS})({URL})")), false),
        (regex(with_spaces), false),
        (regex(r"\]\(((?:[^\s()<]|\([^\s()]*\))+)"), true),
    ]
});
/// An entry in a table of contents.
static LONE_NAME: LazyLock<Regex> = LazyLock::new(|| regex(&format!(r"^[\x20\t]+({URL})\r?$")));
static CODE: LazyLock<Regex> =
    LazyLock::new(|| regex(r"^\x20*```(?s:.*?)^\x20*``` | ^\x20*~~~(?s:.*?)^\x20*~~~ | `[^`\n]+`"));

/// A generator's sources link to each other without an extension, or with that of the result.
const PAGE_EXTENSIONS: [&str; 7] = ["html", "md", "mdx", "markdown", "rst", "adoc", "php"];

pub(super) struct ApparentLink<'t> {
    pub span: Span,
    pub fragment: Option<Fragment<'t>>,
    /// The folder that its path starts from, and whether that is simply the page's own.
    pub start: FileId,
    pub is_relative: bool,
    pub target: FileId,
}

pub(super) fn is_unread_page(site: &Site, file: FileId) -> bool {
    let name = site.file_name(file);
    if site.role(file) == Some(FileRole::Component) && site.is_read(file) {
        return false;
    }
    (site.has_links(file) && !site.is_read(file))
        || (site.language(file).is_none() && unread_language(name).is_some())
        || site.is_generated(file)
        || is_template_name(name)
        || name.ends_with(b".jsx")
        || name.ends_with(b".tsx")
}

/// The pages and stylesheets that `exclude-path` keeps from being read.
pub(super) fn excluded_pages(site: &Site) -> Vec<FileId> {
    if site.filter.exclude_path.is_empty() {
        return Vec::new();
    }
    let whole = site.without_excluded_paths();
    let mut pages = whole.walk(&[ROOT]).files;
    pages.retain(|&file| whole.has_links(file) || is_unread_page(&whole, file));
    let pages = pages.into_iter().filter_map(|file| site.locate(&whole.absolute_path(file)));
    pages.filter(|&file| !site.is_read(file)).collect()
}

/// Those that lead to a file or folder. The page's address is unknown, so `/` may mean any folder
/// above it or above one of the `changing` files.
pub(super) fn apparent_links<'t>(
    site: &Site,
    page: FileId,
    text: &'t str,
    changing: &[FileId],
) -> Vec<ApparentLink<'t>> {
    let own_folder = site.parent(page);
    let mut roots: Vec<FileId> = site.ancestors(page).collect();
    roots.reverse();
    for &file in changing {
        let others: Vec<_> = site.ancestors(file).filter(|above| !roots.contains(above)).collect();
        roots.extend(others);
    }
    let resolve = |span: Span| {
        let written = &text[span];
        let parts = UrlParts::new(written);
        let url = site.hosting.url.join(written).ok()?;
        let path =
            if parts.origin.is_empty() { parts.path } else { site.hosting.path_within(&url)? };
        let path = percent_decode_str(path).decode_utf8_lossy();
        if path.trim_matches('/').is_empty() {
            return None;
        }
        let own = (!path.starts_with('/')).then_some(own_folder);
        let others = if path.starts_with('.') { &[][..] } else { &roots[..] };
        let mut starts = own.into_iter().chain(others.iter().copied());
        let (start, target) = starts.find_map(|start| Some((start, find(site, start, &path)?)))?;
        let fragment = parts.fragment.strip_prefix('#').and_then(Fragment::parse);
        Some(ApparentLink { span, fragment, start, is_relative: Some(start) == own, target })
    };
    let mut links: Vec<_> =
        urls(site.file_name(page), text).into_iter().filter_map(resolve).collect();
    links.dedup_by_key(|link| link.span.start);
    links
}

impl ApparentLink<'_> {
    /// Whether it still leads to its target once each path has become what `after` says.
    pub fn survives(&self, site: &Site, page: FileId, after: impl Fn(&Path) -> PathBuf) -> bool {
        let [start, target] = [self.start, self.target].map(|file| site.path(file));
        let new_start =
            if self.is_relative { after(site.path(page)).with_file_name("") } else { after(start) };
        pathdiff::diff_paths(target, start) == pathdiff::diff_paths(after(target), new_start)
    }
}

fn urls(file_name: &[u8], text: &str) -> Vec<Span> {
    let language = unread_language(file_name);
    let contents = (language == Some("reStructuredText")).then_some((&*LONE_NAME, true));
    let patterns = PATTERNS.iter().map(|(pattern, is_sure)| (pattern, *is_sure)).chain(contents);
    let mut spans = Vec::new();
    for (pattern, is_sure) in patterns {
        for url in pattern.captures_iter(text).filter_map(|found| found.get(1)) {
            // An editor's own support for the language follows imports.
            let before = text[..url.start()].trim_end_matches(['"', '\'', '(', ' ']);
            let is_import = ["from", "import"].iter().any(|word| before.ends_with(word));
            let is_end_tag = text[..url.start()].ends_with('<') && url.as_str().starts_with('/');
            if is_sure || (url.as_str().contains(['.', '/']) && !is_import && !is_end_tag) {
                spans.push(Span::new(url.start(), url.end()));
            }
        }
    }
    spans.sort_unstable();

    if matches!(language, Some("Markdown" | "MDX" | "Markdoc" | "Quarto or R Markdown")) {
        let mut code = CODE.find_iter(text).peekable();
        spans.retain(|span| {
            while code.next_if(|code| code.end() <= span.start).is_some() {}
            code.peek().is_none_or(|code| span.start < code.start())
        });
    }
    spans
}

/// The file that a path from `start` names, a folder's index page, or else the folder.
fn find(site: &Site, start: FileId, path: &str) -> Option<FileId> {
    let mut names = path.split('/').filter(|name| !name.is_empty() && *name != ".").peekable();
    let mut file = start;
    while let Some(name) = names.next() {
        let folder = file;
        let child = |name: &str| site.existing_child(folder, name.as_bytes());
        file = match name {
            ".." if folder == ROOT => return None,
            ".." => site.parent(folder),
            _ if names.peek().is_some() => child(name)?,
            _ => child(name).or_else(|| {
                let stem = name.strip_suffix(".html").unwrap_or(name);
                PAGE_EXTENSIONS.iter().find_map(|extension| child(&format!("{stem}.{extension}")))
            })?,
        };
    }
    Some(site.index_page(file).unwrap_or(file))
}

fn regex(pattern: &str) -> Regex {
    Regex::new(&format!("(?mx){pattern}")).expect("the pattern is valid")
}
