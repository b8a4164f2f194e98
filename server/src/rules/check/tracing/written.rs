//! The links in sources: scanned where their language is read, else found by their looks.

use std::sync::LazyLock;

use regex::Regex;

use super::layout::url_of;
use crate::config::normalise;
use crate::language::page::{Link, Space, UrlParts, has_template_syntax};
use crate::project::Sources;
use crate::site::{Document, FileId, Form, Reader, Site, Style, Target};
use crate::text::{Span, fold_space, regex};

/// A link where someone wrote it.
pub struct Written {
    pub file: FileId,
    pub span: Span,
    pub text: String,
    pub(super) label: Option<String>,
    /// What the build may make of it.
    pub(super) spellings: Vec<String>,
}

impl Written {
    pub(super) fn is_at(&self, other: &Self) -> bool {
        self.file == other.file && self.span == other.span
    }
}

/// In the order in which the page shows them.
pub(super) fn in_page(sources: &Sources, file: FileId) -> Vec<Written> {
    let site = sources.site();
    if site.language_for_reading(file).is_some() {
        let scan = |document: &Document| scanned(sources, document);
        return Reader::new(site).open(file, scan).unwrap_or_default();
    }
    let mut all = in_text(site, file);
    // Sphinx writes an image that it cannot find by its path among the sources.
    if let Ok(folder) = site.path(site.parent(file)).strip_prefix(site.path(sources.folder)) {
        for written in &mut all {
            let path = normalise(&folder.join(&written.text));
            let path = path.to_string_lossy().replace('\\', "/");
            written.spellings.push(path.trim_start_matches('/').to_owned());
        }
    }
    all
}

fn scanned(sources: &Sources, document: &Document) -> Vec<Written> {
    let text = document.text;
    let mut all = Vec::new();
    for (index, link, target) in document.links() {
        let written = |label: Option<&str>| Written {
            file: document.file,
            span: link.span,
            text: text[link.span].to_owned(),
            label: label.filter(|label| !label.is_empty()).map(fold_space),
            spellings: spellings(sources, link, target),
        };
        if link.label(text).is_some() {
            // A definition shows once for each use.
            let uses = document.page.uses.iter().filter(|it| it.link == Some(index));
            all.extend(uses.map(|it| (it.span.start, written(Some(&text[it.content])))));
        } else if link.space != Space::Include {
            let label = document.labels().of(index).map(|label| label.text);
            all.push((link.span.start, written(label)));
        }
    }
    all.sort_by_key(|&(shown_at, _)| shown_at);
    all.into_iter().map(|(_, written)| written).collect()
}

fn spellings(sources: &Sources, link: &Link, target: Target) -> Vec<String> {
    if let Target::File(file, Form::Named | Form::Clean) = target
        && let Some(url) = url_of(sources, file)
    {
        return vec![format!("{url}{}", UrlParts::new(&link.url).after_path())];
    }
    let mut all = vec![link.url.to_string()];
    if link.space == Space::FromBase || Style::of(&link.url) == Style::RootRelative {
        all.push(format!("{}{}", sources.base, link.url.trim_start_matches('/')));
    }
    all
}

/// What looks like a URL, outside comments and literals, after a mark that may introduce one.
pub(super) fn in_text(site: &Site, file: FileId) -> Vec<Written> {
    static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
        regex(concat!(
            r"(?m)(?s:<!--.*?-->|\{#.*?#\}|\{\{-? ?/\*.*?\*/)|``.*?``|^[ \t]*(?:#|//) .*",
            r#"|(?:[<("'}]|(?:href|src)=|[:-][ \t]+)([^\s"'`<>(){}\[\]]*[/.#][^\s"'`<>(){}\[\]]*)"#,
            r#"|\b(https?://[^\s"'`<>(){}\[\]]*[\w/])"#,
        ))
    });

    let text = site.text(file).unwrap_or_default();
    let tokens = TOKEN.captures_iter(&text).filter_map(|found| found.get(1).or(found.get(2)));
    let written = |token: regex::Match| {
        let label = label_between(&text[..token.start()], &text[token.end()..]).map(fold_space);
        Written {
            file,
            span: token.range().into(),
            text: token.as_str().to_owned(),
            label: label.filter(|label| !has_template_syntax(label) && !label.contains(['&', '{'])),
            spellings: vec![token.as_str().to_owned()],
        }
    };
    // A lone slash, or a closing tag, is everywhere.
    let is_url = |token: &regex::Match| {
        token.len() > 1 && !(text[..token.start()].ends_with('<') && is_tag_name(token.as_str()))
    };
    tokens.filter(is_url).map(written).collect()
}

/// The text of a link in reStructuredText or HTML, from what stands around its URL.
fn label_between<'t>(before: &'t str, after: &'t str) -> Option<&'t str> {
    static REST_OF_ANCHOR: LazyLock<Regex> = LazyLock::new(|| regex(r"^[^<>\n]*>([^<>]+)</a>"));

    if after.starts_with(">`") {
        return Some(before.strip_suffix('<')?.rsplit_once('`')?.1);
    }
    Some(REST_OF_ANCHOR.captures(after)?.get(1)?.as_str())
}

fn is_tag_name(token: &str) -> bool {
    token.strip_prefix('/').is_some_and(|name| name.bytes().all(|it| it.is_ascii_alphanumeric()))
}
