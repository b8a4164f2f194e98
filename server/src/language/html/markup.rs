//! Edits to the elements around links.

use std::cell::OnceCell;

use foldhash::HashMap;

use super::name::*;
use super::rewrite::ends_in_open_reference;
use super::{Attribute, Dialect, Element, Elements, IGNORE_COMMENT, TokenKind, Tokenizer};
use crate::language::Markup;
use crate::language::page::Page;
use crate::language::page::{Link, LinkKind};
use crate::text::{Edit, Span};

pub struct TagMarkup<'a> {
    text: &'a str,
    page: &'a Page<'a>,
    dialect: Dialect,
    elements: OnceCell<Elements>,
}

impl Markup for TagMarkup<'_> {
    /// Where its tags still have a job, such as being an anchor, only the attributes that make it a link go.
    fn unwrap(&self, link: &Link) -> Option<Vec<Edit>> {
        let element = self.element(link)?;
        let attributes = self.attributes(link.tag);
        let text = self.text;
        let is_needed = |attribute: &Attribute| {
            let name = text[attribute.name_span].to_ascii_lowercase();
            ["id", "name", "xlink:href", "transform", "hidden", "style", "lang", "dir", "slot"]
                .contains(&&*name)
                || name.starts_with("on")
                || name.starts_with("data-")
        };
        // A browser drops a line end that comes straight after `<pre>`.
        let keeps_a_line_end = text[link.tag.end..].starts_with(['\n', '\r'])
            && self
                .elements()
                .parent(element)
                .is_some_and(|parent| parent.name == PRE && parent.start_tag.end == link.tag.start);
        let has_a_job =
            attributes.iter().any(is_needed) || keeps_a_line_end || self.ends_open_link(element);
        // Without the tag between them, `<` and `b>`, or `&` and `amp;`, would become markup.
        let would_join = |tag: Span| {
            text[..tag.start].ends_with('<') || ends_in_open_reference(&text[..tag.start])
        };
        if let Some(end_tag) =
            element.end_tag.filter(|&end| !has_a_job && !would_join(link.tag) && !would_join(end))
        {
            return Some(vec![Edit::delete(link.tag), Edit::delete(end_tag)]);
        }
        let of_a_link = attributes
            .iter()
            .filter(|a| matches!(a.name, HREF | XLINK_HREF | TARGET | REL | DOWNLOAD));
        let delete = |attribute: &Attribute| {
            let end = attribute.value.end + attribute.quote.as_str().len();
            // The space before it goes too, unless the next attribute has none of its own.
            let is_spaced = text[end..].starts_with(|c: char| c.is_ascii_whitespace() || c == '>');
            let before = &text[..attribute.name_span.start];
            Edit::delete(Span::new(
                if is_spaced { before.trim_ascii_end().len() } else { before.len() },
                end,
            ))
        };
        Some(of_a_link.map(delete).collect())
    }

    fn can_remove(&self, link: &Link) -> bool {
        self.removable(link).is_some()
    }

    fn remove_all(&self, links: &[&Link]) -> Vec<Edit> {
        let text = self.text;
        let mut spans = Vec::new();
        let mut by_item = HashMap::<_, Vec<Span>>::default();
        for link in links.iter().filter_map(|link| self.removable(link)) {
            let item = self.item_around(link).map(|item| item.start_tag);
            by_item.entry(item).or_default().push(link.span());
        }
        for (item, links) in by_item {
            match item.and_then(|tag| self.emptied_item(self.elements().get(tag)?, &links)) {
                Some(item) => {
                    let item = with_its_line(text, item);
                    let between = links[1..].iter().map(|link| link.start);
                    let cuts: Vec<_> =
                        [item.start].into_iter().chain(between).chain([item.end]).collect();
                    spans.extend(cuts.windows(2).map(|cut| Span::new(cut[0], cut[1])));
                }
                None => spans.extend(links.into_iter().map(|link| with_its_line(text, link))),
            }
        }
        spans.sort_unstable();
        spans.into_iter().map(Edit::delete).collect()
    }

    fn suppress(&self, span: Span, rule: &str) -> Option<Edit> {
        let page = self.page;
        let of_link = || page.links.iter().find(|link| link.span == span).map(|link| link.tag);
        let of_anchor =
            || page.anchors.iter().find(|anchor| anchor.span == span).map(|anchor| anchor.tag);
        let first = || {
            let first = Tokenizer::new(self.text, self.dialect)
                .find(|token| token.kind == TokenKind::StartTag);
            (span == Span::at(0)).then_some(first?.span)
        };
        let tag = of_link().or_else(of_anchor).or_else(first)?;
        Some(Edit::insert(tag.start, format!("<!-- {IGNORE_COMMENT} {rule} -->")))
    }

    fn has_accessible_name(&self, link: &Link) -> bool {
        self.attributes(link.tag)
            .iter()
            .any(|a| matches!(a.name, ARIA_LABEL | ARIA_LABELLEDBY) && !a.value.is_empty())
    }
}

impl<'a> TagMarkup<'a> {
    pub fn new(text: &'a str, page: &'a Page<'a>, dialect: Dialect) -> Self {
        Self { text, page, dialect, elements: OnceCell::new() }
    }

    /// The link's element, unless it is not closed or an anchor would go with it.
    fn removable(&self, link: &Link) -> Option<&Element> {
        self.element(link).filter(|element| {
            element.end_tag.is_some_and(|tag| tag.start == element.content_end)
                && !self.holds_anchor(element.span())
                && !self.ends_open_link(element)
        })
    }

    fn elements(&self) -> &Elements {
        self.elements.get_or_init(|| Elements::new(self.text, self.dialect))
    }

    fn element(&self, link: &Link) -> Option<&Element> {
        (link.kind == LinkKind::Hyperlink).then(|| self.elements().get(link.tag))?
    }

    fn attributes(&self, tag: Span) -> Vec<Attribute> {
        Tokenizer::at_tag(self.text, tag, self.dialect).tag.attributes
    }

    /// The list item that holds a link with at most a few wrappers between them.
    fn item_around(&self, link: &Element) -> Option<&Element> {
        const MOST_WRAPPERS: usize = 4;
        let elements = self.elements();
        std::iter::successors(elements.parent(link), |inner| elements.parent(inner))
            .take(MOST_WRAPPERS + 1)
            .find(|outer| !is_wrapper(outer.name))
            .filter(|outer| outer.name == LI)
    }

    /// How far a list item reaches, if without `links` it would show nothing.
    fn emptied_item(&self, item: &Element, links: &[Span]) -> Option<Span> {
        let text = self.text;
        let content = item.content();
        let starts = [content.start].into_iter().chain(links.iter().map(|link| link.end));
        let ends = links.iter().map(|link| link.start).chain([content.end]);
        let rest = starts.zip(ends).map(|(start, end)| self.wrappers_opened(Span::new(start, end)));
        // A wrapper that is left open, or was opened outside, styles other text too.
        let is_empty = rest.sum::<Option<isize>>() == Some(0);
        let last_tag_end = content.start + text[content].trim_end().len();
        let span =
            Span::new(item.start_tag.start, item.end_tag.map_or(last_tag_end, |tag| tag.end));
        (is_empty && !self.holds_anchor(span)).then_some(span)
    }

    /// How many more inline wrappers a stretch opens than it closes. `None` unless it has only
    /// space, line breaks and the tags of wrappers.
    fn wrappers_opened(&self, span: Span) -> Option<isize> {
        let text = self.text;
        let mut at = span.start;
        let mut opened = 0;
        let links = &self.page.links;
        let next = links.get(links.partition_point(|link| link.span.start < span.start));
        if next.is_some_and(|link| link.span.start < span.end) {
            return None;
        }
        let mut tokenizer = Tokenizer::new(text, self.dialect);
        let mut have_attributes = Vec::new();
        tokenizer.seek(span);
        while let Some(token) = tokenizer.next() {
            match token.kind {
                _ if tokenizer.tag.name == BR => {}
                TokenKind::StartTag => have_attributes.push(!tokenizer.tag.attributes.is_empty()),
                // An empty element with attributes may be an icon, or be filled by a script.
                _ if have_attributes.pop() == Some(true) => return None,
                _ => {}
            }
            opened += match (token.kind, tokenizer.tag.name) {
                _ if !text[at..token.span.start].trim().is_empty() => return None,
                (TokenKind::StartTag | TokenKind::EndTag, BR | P) => 0,
                (TokenKind::StartTag, name) if is_wrapper(name) => 1,
                (TokenKind::EndTag, name) if is_wrapper(name) => -1,
                _ => return None,
            };
            at = token.span.end;
        }
        text[at..span.end].trim().is_empty().then_some(opened)
    }

    /// Whether an earlier link was left open, and would run on if this one's tag went.
    fn ends_open_link(&self, element: &Element) -> bool {
        let open = self.elements().link_ended_by(element);
        open.is_some_and(|open| {
            self.attributes(open.start_tag).iter().any(|attribute| attribute.name == HREF)
        })
    }

    fn holds_anchor(&self, span: Span) -> bool {
        let anchors = &self.page.anchors;
        let next = anchors.get(anchors.partition_point(|anchor| anchor.span.start < span.start));
        next.is_some_and(|anchor| anchor.span.start < span.end)
    }
}

/// An element that only styles its content.
fn is_wrapper(name: Name) -> bool {
    matches!(name, P | SPAN | B | I | EM | STRONG | CODE | TT | SMALL | FONT)
}

/// A span with its indentation and line end, if it has the line to itself.
pub fn with_its_line(text: &str, span: Span) -> Span {
    let before = text[..span.start].trim_end_matches([' ', '\t']);
    let after = text[span.end..].trim_start_matches([' ', '\t']);
    match after.strip_prefix("\r\n").or_else(|| after.strip_prefix('\n')) {
        Some(next_line) if before.is_empty() || before.ends_with('\n') => {
            Span::new(before.len(), text.len() - next_line.len())
        }
        _ => span,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixture::Fixture;

    /// The markup after `change` to its last link.
    fn changed(markup: &str, change: impl Fn(&dyn Markup, &Link) -> Option<Vec<Edit>>) -> String {
        let fixture = Fixture::new(&format!("//- /index.html\n{markup}"));
        fixture.edited(|document| {
            change(
                &TagMarkup::new(document.text, &document.page, Dialect::Html),
                document.page.links.last().unwrap(),
            )
            .unwrap_or_default()
        })
    }

    #[test]
    fn unwrapping_keeps_content_and_anchors() {
        let unwrap = |markup| changed(markup, |markup, link| markup.unwrap(link));
        assert_eq!(unwrap("<p><a href=x class=y>a <b>b</b></A>c"), "<p>a <b>b</b>c");
        assert_eq!(unwrap("<a href='x'id=y target=_blank>a</a>"), "<a id=y>a</a>");
        assert_eq!(unwrap("<a href=open>a<a href=x>b</a>c"), "<a href=open>a<a>b</a>c");
        assert_eq!(unwrap("<a href=x style=display:none>a</a>"), "<a style=display:none>a</a>");
        assert_eq!(unwrap("<pre><a href=x>\na</a></pre>"), "<pre><a>\na</a></pre>");
        assert_eq!(unwrap("<<a href=x>b</a>>"), "<<a>b</a>>");
    }

    #[test]
    fn removing_takes_an_emptied_list_item_but_never_an_anchor() {
        let remove = |markup| {
            changed(markup, |markup, link| {
                markup.can_remove(link).then(|| markup.remove_all(&[link]))
            })
        };
        assert_eq!(remove("<ul>\n<li>a\n<li> <a href=x>b</a>\n</ul>"), "<ul>\n<li>a\n</ul>");
        assert_eq!(remove("<li>a <a href=x>b</a></li>"), "<li>a </li>");
        assert_eq!(remove("<ul><li><p><b><a href=x>b</a></b></p></li></ul>"), "<ul></ul>");
        assert_eq!(remove("<li><b id=y><a href=x>b</a></b></li>"), "<li><b id=y></b></li>");
        assert_eq!(remove("<li><b><a href=x>b</a></li>c</b>"), "<li><b></li>c</b>");
        assert_eq!(remove("<li><img><a href=x>b</a></li>"), "<li><img></li>");
        assert_eq!(remove("<li><i class=c></i><a href=x>b</a></li>"), "<li><i class=c></i></li>");
        assert_eq!(remove("<ul><li><i class=c><a href=x>b</a></i></li></ul>"), "<ul></ul>");
        assert_eq!(
            remove("<li><b style=top:url(a)><a href=x></a></b>"),
            "<li><b style=top:url(a)></b>"
        );
        assert_eq!(remove("<li id=y><a href=x>b</a></li>"), "<li id=y></li>");
        assert_eq!(remove("<a href=x><b id=y>b</b></a>"), "<a href=x><b id=y>b</b></a>");
    }
}
