//! The syntax of a `_redirects` file: a rule a line, whose destination is a link.

use std::borrow::Cow;

use super::page::{Link, LinkKind, Notation, Page, has_scheme};
use super::{FileRole, Language};
use crate::language::page::Space;
use crate::text::Span;

pub const FILE_NAME: &str = "_redirects";

pub struct Redirects;

impl Language for Redirects {
    fn role(&self) -> FileRole {
        FileRole::HostRules
    }

    fn is_for(&self, file_name: &[u8]) -> bool {
        file_name == FILE_NAME.as_bytes()
    }

    fn scan<'a>(&self, text: &'a str) -> Page<'a> {
        scan(text)
    }
}

/// `SOURCE [KEY=VALUE…] DESTINATION [STATUS[!]] [CONDITION=VALUE…]`
#[derive(Debug, PartialEq, Eq)]
pub struct Line<'a> {
    pub source: &'a str,
    /// What the request's query must hold.
    pub parameters: Vec<(&'a str, &'a str)>,
    /// `None` in a rule that serves its source as it is.
    pub destination: Option<Span>,
    pub status: Option<u16>,
    pub is_forced: bool,
    /// Whether it applies only to some visitors.
    pub is_conditional: bool,
}

/// Each line that is no comment, with its place. `Err` says why no host would take it.
pub fn lines(text: &str) -> impl Iterator<Item = (Span, Result<Line<'_>, &'static str>)> {
    text.split(['\n', '\r']).filter_map(move |line| {
        let words = line.split_whitespace().take_while(|word| !word.starts_with('#'));
        let words: Vec<Span> = words.map(|word| Span::of_part(text, word)).collect();
        Some((Span::new(words.first()?.start, words.last()?.end), parse(text, &words)))
    })
}

fn scan(text: &str) -> Page<'_> {
    let link = |(tag, line): (Span, Result<Line, _>)| {
        let whole = line.ok()?.destination?;
        // Of `/blog/:splat` only the folder is known, which a move should still repair.
        let (span, kind) = match placeholders(&text[whole]).next() {
            None => (whole, LinkKind::Reference),
            Some((at, _)) if text[whole][..at].contains(['?', '#']) => {
                let path = text[whole].find(['?', '#'])?;
                (Span::new(whole.start, whole.start + path), LinkKind::Reference)
            }
            Some((at, _)) => {
                let slash = text[whole][..at].rfind('/')?;
                (Span::new(whole.start, whole.start + slash + 1), LinkKind::FormAction)
            }
        };
        let url = Cow::from(&text[span]);
        Some(Link {
            space: Space::of_url(&url),
            url,
            span,
            tag,
            kind,
            attribute: None,
            notation: Notation::Plain,
        })
    };
    Page { links: lines(text).filter_map(link).collect(), ..Page::default() }
}

/// The `:name`s in a source or a destination, each with the offset of its colon.
pub fn placeholders(pattern: &str) -> impl Iterator<Item = (usize, &str)> {
    pattern.match_indices(':').filter_map(|(at, _)| {
        let rest = &pattern[at + 1..];
        let name = rest.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').next()?;
        name.starts_with(|c: char| c.is_ascii_alphabetic()).then_some((at, name))
    })
}

fn parse<'a>(text: &'a str, words: &[Span]) -> Result<Line<'a>, &'static str> {
    let is_address = |word: &str| word.starts_with('/') || has_scheme(word);
    let source = &text[words[0]];
    let mut words = words[1..].iter().copied().peekable();
    let mut parameters = Vec::new();
    while let Some(word) = words.next_if(|&w| !is_address(&text[w]) && text[w].contains('=')) {
        parameters.extend(text[word].split_once('='));
    }
    let destination = words.next_if(|&word| is_address(&text[word]));
    let code = words.next().map(|word| &text[word]);
    let status = code.and_then(|code| code.strip_suffix('!').unwrap_or(code).parse().ok());
    let is_conditional = words.peek().is_some();
    if destination.is_none() && status.is_none() {
        return Err("it needs a destination that starts with `/` or `https://`");
    }
    let is_status = status.is_some_and(|status| (200..600).contains(&status));
    if code.is_some() != is_status || words.any(|word| !text[word].contains('=')) {
        return Err(
            "only a status, such as `301`, may follow its destination, and conditions only that; write a space as `%20`",
        );
    }
    let is_forced = code.is_some_and(|code| code.ends_with('!'));
    Ok(Line { source, parameters, destination, status, is_forced, is_conditional })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_has_its_parts_in_order() {
        let text = "# note\r\n\r\n /a\tid=:id  /b/:id 302! Country=nz # why\r\n";
        let [(span, Ok(line))] = &lines(text).collect::<Vec<_>>()[..] else { panic!() };
        assert_eq!(&text[*span], "/a\tid=:id  /b/:id 302! Country=nz");
        assert_eq!((line.source, &line.parameters[..]), ("/a", &[("id", ":id")][..]));
        assert_eq!(&text[line.destination.unwrap()], "/b/:id");
        assert_eq!((line.status, line.is_forced, line.is_conditional), (Some(302), true, true));
    }

    #[test]
    fn lines_that_no_host_takes_are_refused() {
        for text in ["/a", "/a b", "/a /b Country=nz", "/a /b c", "/a /b 30", "/a /b 301 x"] {
            assert!(lines(text).next().unwrap().1.is_err(), "{text}");
        }
    }

    #[test]
    fn a_link_is_the_part_of_a_destination_that_never_changes() {
        let page = scan("/a /b#c\n/d/* /e/f-:splat\n/g/:id /h?id=:id\n/i http://j:80/k");
        let links: Vec<_> = page.links.iter().map(|link| (&*link.url, link.is_judged())).collect();
        assert_eq!(links, [("/b#c", true), ("/e/", false), ("/h", true), ("http://j:80/k", true)]);
    }
}
