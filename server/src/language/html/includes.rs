//! Server-side includes, as Apache and nginx read them: `<!--#include virtual="/footer.html" -->`.

use super::name::Name;
use super::{Dialect, Tokenizer};
use crate::language::page::{Link, LinkKind, Notation, Space};
use crate::text::Span;

const START: &str = "<!--#";

/// The files that a comment includes.
pub(super) fn links(text: &str, comment: Span) -> Vec<Link<'_>> {
    let Some(directive) = text[comment].strip_prefix(START).map(str::trim_start) else {
        return Vec::new();
    };
    // A directive has the grammar of a tag.
    let as_tag = format!("<{directive}");
    let offset = comment.end - as_tag.len();
    let tag = Tokenizer::at_tag(&as_tag, Span::new(0, as_tag.len()), Dialect::Html).tag;
    let mut links = Vec::new();
    for attribute in tag.attributes.iter().filter(|_| tag.name == Name::new("include")) {
        let span = attribute.value.shifted(offset);
        let url = &text[span];
        if matches!(&as_tag[attribute.name_span.range()], "virtual" | "file") && !url.is_empty() {
            links.push(Link {
                url: url.into(),
                span,
                tag: comment,
                kind: LinkKind::Include,
                space: if url.contains('$') { Space::Dynamic } else { Space::of_url(url) },
                attribute: None,
                notation: Notation::Plain,
            });
        }
    }
    links
}

/// Whether `url` can take the place of an include's. `file` takes a plain path that leads down.
pub(super) fn can_become(text: &str, link: &Link, url: &str) -> bool {
    let before = text[..link.span.start].trim_end_matches(['"', '\'', '=', ' ']);
    let is_plain = !url.starts_with('/') && !url.contains("../") && !url.contains(['%', ' ']);
    !url.contains(['\'', '$']) && (is_plain || !before.ends_with("file"))
}
