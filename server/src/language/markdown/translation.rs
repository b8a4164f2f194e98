//! A generator's page as the CommonMark that means the same, and the way back from there.

use super::code::Code;
use crate::language::page::{Anchor, AnchorOrigin, Link, LinkKind, Notation, Page, Quote, Space};
use crate::text::{self, Edit, Span};

/// What the passes before the parser have found. All spans are in the page as it is written.
pub(super) struct Translation<'a> {
    pub text: &'a str,
    pub code: Code,
    /// Of two that overlap, the earlier counts.
    changes: Vec<Vec<Edit>>,
    /// Where a URL starts that template code has wrapped, and how it is then meant.
    wrapped: Vec<(usize, Space)>,
    /// Those that the parser may not see.
    links: Vec<Link<'static>>,
    anchors: Vec<Anchor<'static>>,
}

impl<'a> Translation<'a> {
    pub fn new(text: &'a str) -> Self {
        let (changes, wrapped, links, anchors) = Default::default();
        Self { text, code: Code::of(text), changes, wrapped, links, anchors }
    }

    pub fn replace(&mut self, span: Span, new: &str) {
        self.changes.push(vec![Edit::replace(span, new)]);
    }

    /// Leaves only `url` of the `call` around it, with `after` in place of the call's end.
    pub fn unwrap(&mut self, call: Span, url: Span, space: Space, after: &str) {
        let before = Edit::delete(Span::new(call.start, url.start));
        let after = Edit::replace(Span::new(url.end, call.end), after);
        self.changes
            .push([before, after].into_iter().filter(|edit| !edit.span.is_empty()).collect());
        self.wrapped.push((url.start, space));
    }

    /// A link that is `url` alone, unless the parser finds one that starts there.
    pub fn link(&mut self, url: Span, kind: LinkKind, space: Space) {
        self.links.push(Link::in_code(&self.text[url], url, kind, space));
    }

    pub fn anchor(&mut self, name: &str, span: Span, tag: Span, origin: AnchorOrigin) {
        self.anchors.push(Anchor {
            name: name.to_owned().into(),
            span,
            tag,
            quote: Quote::None,
            origin,
        });
    }

    /// The facts that `scan` finds in the translated text, each at its place in the written one.
    pub fn scan(mut self, scan: impl Fn(&str) -> Page) -> Page<'static> {
        let (edits, _) = text::combine(std::mem::take(&mut self.changes));
        let mut page = scan(&text::apply(self.text, &edits)).into_owned();
        let places = Places::new(&edits);
        self.wrapped.sort_by_key(|&(start, _)| start);
        for link in &mut page.links {
            (link.span, link.tag) = (places.written(link.span), places.written(link.tag));
            let wrapper = self.wrapped.binary_search_by_key(&link.span.start, |&(start, _)| start);
            link.space = match wrapper {
                _ if link.space == Space::Dynamic => Space::Dynamic,
                Ok(index) => self.wrapped[index].1,
                Err(_) if link.attribute.is_none() && link.notation != Notation::Autolink => {
                    Space::SourcePath
                }
                Err(_) => Space::Url,
            };
            if wrapper.is_ok() && link.notation != Notation::Candidate {
                link.notation = Notation::Code;
            }
        }
        for shown in &mut page.uses {
            (shown.span, shown.content) =
                (places.written(shown.span), places.written(shown.content));
            shown.label = shown.label.map(|label| places.written(label));
        }
        for anchor in &mut page.anchors {
            (anchor.span, anchor.tag) = (places.written(anchor.span), places.written(anchor.tag));
        }
        for suppression in &mut page.suppressions {
            suppression.span = places.written(suppression.span);
            for (_, span) in &mut suppression.rules {
                *span = places.written(*span);
            }
        }
        page.base = None;
        page.is_template = false;
        page.anchors.extend(self.anchors);
        page.anchors.sort_by_key(|anchor| anchor.tag.start);
        page.add_links(self.links);
        page
    }
}

/// Each edit's span in the translated text, with its span in the written one.
struct Places(Vec<(Span, Span)>);

impl Places {
    fn new(edits: &[Edit]) -> Self {
        let mut growth = 0_isize;
        let place = |edit: &Edit| {
            let start = edit.span.start.saturating_add_signed(growth);
            growth += edit.text.len() as isize - edit.span.len() as isize;
            (Span::new(start, start + edit.text.len()), edit.span)
        };
        Self(edits.iter().map(place).collect())
    }

    /// What was deleted at either end of a span stays outside it.
    fn written(&self, span: Span) -> Span {
        let back = |offset: usize, passed: usize| match self.0[..passed].last() {
            Some((new, old)) if offset < new.end => old.start,
            Some((new, old)) => old.end + (offset - new.end),
            None => offset,
        };
        let start = back(span.start, self.0.partition_point(|(new, _)| new.start <= span.start));
        let end = back(span.end, self.0.partition_point(|(new, _)| new.start < span.end));
        Span::new(start, end.max(start))
    }
}
