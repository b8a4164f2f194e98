//! What the HTML in a Markdown page adds to its facts.

use std::borrow::Cow;

use super::headings::{Slugs, wording};
use super::line_at;
use crate::language::html::{self, Dialect, TokenKind, Tokenizer};
use crate::language::page::{Anchor, Link, LinkKind, Notation, Page, Suppression};
use crate::text::Span;

/// What comments say about the stretches around them.
#[derive(Default)]
pub(super) struct RawHtml {
    /// Each `linkwright-ignore` comment, and where it names rules.
    ignore_comments: Vec<(Span, Span)>,
    /// The table that the all-contributors bot writes, whose `#links` only carry a tooltip.
    contributors: Option<Span>,
}

impl RawHtml {
    /// Reads the HTML block or the tag at `span`.
    pub fn read(
        &mut self,
        text: &str,
        span: Span,
        is_quoted: bool,
        page: &mut Page,
        slugs: &mut Slugs,
    ) {
        let markup = if is_quoted { without_quote_marks(&text[span]) } else { text[span].into() };
        if markup.contains('=') {
            add_attributes(&markup, span.start, page);
        }
        let mut tokenizer = Tokenizer::new(&markup, Dialect::Html);
        let mut heading_tag = None;
        while let Some(token) = tokenizer.next() {
            match token.kind {
                TokenKind::Comment => self.comment(text, token.span.shifted(span.start)),
                _ if !tokenizer.tag.name.is_heading() || !slugs.are_for_tags() => {}
                TokenKind::StartTag => heading_tag = Some(token.span),
                TokenKind::EndTag => {
                    let Some(start_tag) = heading_tag.take() else { continue };
                    let content = Span::new(start_tag.end, token.span.start);
                    let shown = text_content(&markup[content]);
                    let worded = wording(&markup, content).shifted(span.start);
                    let tag = Span::new(start_tag.start, token.span.end).shifted(span.start);
                    page.anchors.extend(slugs.anchor(&shown, "", worded, tag));
                    page.raw_title.get_or_insert(shown.into());
                }
            }
        }
    }

    fn comment(&mut self, text: &str, span: Span) {
        if let Some(rules) = html::ignored_rules(text, span) {
            self.ignore_comments.push((span, rules));
        } else if text[span].contains("ALL-CONTRIBUTORS-LIST:START") {
            self.contributors = Some(Span::at(span.start));
        } else if let Some(table) = &mut self.contributors
            && text[span].contains("ALL-CONTRIBUTORS-LIST:END")
        {
            table.end = span.start;
        }
    }

    /// Call once the page's links are in order.
    pub fn finish(self, text: &str, page: &mut Page) {
        if let Some(table) = self.contributors {
            page.links
                .retain(|link| !(link.url.starts_with('#') && table.touches(link.span.start)));
        }
        let mut line = Span::default();
        for (comment, rules) in self.ignore_comments {
            if comment.end > line.end {
                line =
                    Span::new(line_at(text, comment.start).start, line_at(text, comment.end).end);
            }
            let silenced = silenced_by(text, comment, line, &page.links);
            page.suppressions.push(Suppression::new(silenced, text, rules));
        }
        page.suppressions.sort_by_key(|suppression| suppression.span);
    }
}

/// A comment's own line, and the next if it stands alone. A link that is partly there counts.
fn silenced_by(text: &str, comment: Span, line: Span, links: &[Link]) -> Span {
    let mut span = line;
    let is_alone = text[line.start..comment.start].trim_start_matches([' ', '\t', '>']).is_empty()
        && text[comment.end..line.end].trim_start().is_empty();
    if is_alone {
        span.end = line_at(text, text.len() - text[line.end..].trim_start().len()).end;
    }
    let first = links.partition_point(|link| link.span.start < span.start);
    if let Some(before) = links[..first].last().filter(|link| link.tag.end > span.start) {
        span.start = before.tag.start;
    }
    let next = links.partition_point(|link| link.span.start < span.end);
    if let Some(after) = links.get(next).filter(|link| link.tag.start < span.end) {
        span.end = after.tag.end;
    }
    span
}

fn add_attributes(markup: &str, offset: usize, page: &mut Page) {
    let found = html::scan(markup, Dialect::Html);
    // GitHub strips styles and refreshes, runs no script and includes nothing.
    let links = found.links.into_iter();
    let links = links.filter(|link| !matches!(link.kind, LinkKind::Scripted | LinkKind::Include));
    for link in links.filter(|link| matches!(link.notation, Notation::Plain | Notation::Candidate))
    {
        page.links.push(Link {
            span: link.span.shifted(offset),
            tag: link.tag.shifted(offset),
            space: link.space.in_repository(),
            ..link.into_owned()
        });
    }
    for anchor in found.anchors {
        page.anchors.push(Anchor {
            span: anchor.span.shifted(offset),
            tag: anchor.tag.shifted(offset),
            ..anchor.into_owned()
        });
    }
    // Comments have a meaning of their own in Markdown, so only those of attributes stay.
    for Suppression { span, rules } in found.suppressions {
        if markup[span].split('>').next().is_some_and(|tag| tag.contains("-ignore")) {
            let rules = rules.into_iter().map(|(name, at)| (name, at.shifted(offset))).collect();
            page.suppressions.push(Suppression { span: span.shifted(offset), rules });
        }
    }
}

/// With a space for each `>` that starts a line, which would otherwise end a tag.
fn without_quote_marks(markup: &str) -> Cow<'_, str> {
    let blanked = markup.split_inclusive('\n').flat_map(|line| {
        let rest = line.trim_start_matches([' ', '>']);
        std::iter::repeat_n(" ", line.len() - rest.len()).chain([rest])
    });
    Cow::Owned(blanked.collect())
}

fn text_content(markup: &str) -> String {
    let mut content = String::new();
    let mut at = 0;
    for token in Tokenizer::new(markup, Dialect::Html) {
        content += &markup[at..token.span.start];
        at = token.span.end;
    }
    htmlize::unescape(content + &markup[at..]).into_owned()
}
