//! What a reader gets from the content of a link or a heading.

use super::Dialect;
use super::name::*;
use super::tokenizer::{TokenKind, Tokenizer};
use crate::language::page::{LabelEntry, Labels, Link, LinkKind};
use crate::text::{Span, holds_any, push_folded};

/// A link that is never closed would otherwise take the rest of the page for its text.
const LONGEST: usize = 2000;

pub fn labels(text: &str, links: &[Link], dialect: Dialect) -> Labels {
    let mut labels = Labels::default();
    let mut tokenizer = Tokenizer::new(text, dialect);
    let hyperlinks = links
        .iter()
        .enumerate()
        .filter(|(_, link)| link.kind == LinkKind::Hyperlink && link.attribute.is_some());
    let mut hyperlinks = hyperlinks.peekable();
    while let Some((index, link)) = hyperlinks.next() {
        // No text runs past the next link, so the cost of all is that of one pass.
        let within =
            Span::new(link.tag.end, hyperlinks.peek().map_or(text.len(), |(_, next)| next.tag.end));
        let start = labels.buffer.len();
        let is_empty = dialect == Dialect::Xml && text[link.tag].ends_with("/>");
        let ends =
            |name: Name, kind| name == A || (kind == TokenKind::EndTag && name.is_table_part());
        let content = (!is_empty).then(|| read(&mut tokenizer, within, ends, &mut labels.buffer));
        let text = Span::new(start, labels.buffer.len());
        labels.entries.push(LabelEntry { link: index, text, plain_content: content.flatten() });
    }
    labels
}

/// The heading that an anchor stands for: the one that it is on or in, or that follows it with no
/// text between them.
pub fn heading(text: &str, anchor_tag: Span, dialect: Dialect) -> Option<String> {
    const NEARBY: usize = 600;
    let from = text.floor_char_boundary(anchor_tag.start.saturating_sub(NEARBY));
    let near = &text[..text.floor_char_boundary(anchor_tag.end + NEARBY + LONGEST * 4)];
    let mut tokenizer = Tokenizer::new(near, dialect);
    tokenizer.seek(Span::new(from, near.len()));
    let mut content = None;
    let mut last_end = from;
    while let Some(token) = tokenizer.next() {
        let is_past = token.span.start >= anchor_tag.end;
        if is_past && (content.is_some() || !near[last_end..token.span.start].trim().is_empty()) {
            break;
        }
        if token.kind != TokenKind::Comment && tokenizer.tag.name.is_heading() {
            content = (token.kind == TokenKind::StartTag).then_some(token.span.end);
        }
        last_end = token.span.end;
    }
    let mut heading = String::new();
    read(
        &mut tokenizer,
        Span::new(content?, near.len()),
        |name, _| name.is_heading(),
        &mut heading,
    );
    // Generators add a permalink sign, which is no part of the wording.
    let heading = heading.trim_matches(['¶', '§', '#', '🔗', ' ']);
    (!heading.is_empty()).then(|| heading.to_owned())
}

/// Appends the text `within` up to the tag that `ends` it. Gives its span if that is an end tag
/// with no markup before it.
fn read(
    tokenizer: &mut Tokenizer,
    within: Span,
    ends: impl Fn(Name, TokenKind) -> bool,
    buffer: &mut String,
) -> Option<Span> {
    let text = &tokenizer.tag.text[..within.end];
    let start = within.start;
    let first = buffer.len();
    let mut at = start;
    let mut is_shown = true;
    let mut plain = None;
    tokenizer.seek(within);
    while buffer.len() - first < LONGEST {
        let token = tokenizer.next();
        let end = token.map_or(text.len(), |token| token.span.start);
        if is_shown {
            let run = &text[at..text.floor_char_boundary(end.min(at + LONGEST * 4))];
            let run = if holds_any(run, *b"&") { htmlize::unescape(run) } else { run.into() };
            push_folded(buffer, first, &run);
        }
        let (Some(token), tag) = (token, &tokenizer.tag) else { break };
        is_shown = true;
        match token.kind {
            TokenKind::Comment => {}
            kind if ends(tag.name, kind) => {
                plain = (at == start && kind == TokenKind::EndTag).then_some(Span::new(start, end));
                break;
            }
            TokenKind::StartTag if tag.name == IMG => {
                push_folded(buffer, first, &tag.value(ALT).unwrap_or_default());
            }
            TokenKind::StartTag if matches!(tag.name, SCRIPT | STYLE) => is_shown = false,
            _ if tag.name == BR || tag.name.is_block() => push_folded(buffer, first, " "),
            _ => {}
        }
        at = token.span.end;
    }
    if buffer.len() > first && buffer.ends_with(' ') {
        buffer.pop();
    }
    plain
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::language::html::scan;

    fn texts(text: &str) -> Vec<String> {
        let labels = labels(text, &scan(text, Dialect::Html).links, Dialect::Html);
        labels.iter().map(|label| label.text.to_owned()).collect()
    }

    fn heading_of(text: &str) -> Option<String> {
        heading(text, scan(text, Dialect::Html).anchors[0].tag, Dialect::Html)
    }

    #[test]
    fn a_links_text_is_what_a_reader_gets() {
        let text = "<a href=a> R&amp;D\n <b>la</b>b<br><img alt='map'><script>x</script> </a>\
                    <a href=b>one<a href=c></a>";
        assert_eq!(texts(text), ["R&D lab map", "one", ""]);
    }

    #[test]
    fn an_anchor_belongs_to_the_heading_around_or_just_after_it() {
        for text in [
            "<h2 id=x>Set <i>up</i><a href=#x>¶</a></h2>",
            "<h2>Set <a name=x></a>up</h2>",
            "<h1>Old</h1><section id=x>\n<h2>Set up</h2>",
        ] {
            assert_eq!(heading_of(text).as_deref(), Some("Set up"), "{text}");
        }
        assert_eq!(heading_of("<h1>Old</h1><p id=x>Text</p><h2>Next</h2>"), None);
    }
}
