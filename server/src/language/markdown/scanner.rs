//! Gathers a page's facts from the parser's events, in one pass.

use std::borrow::Cow;
use std::ops::Range;

use foldhash::HashMap;
use pulldown_cmark::{
    BrokenLink, CowStr, Event, HeadingLevel, LinkType, Options, Parser, RefDefs, Tag, TagEnd,
};

use super::bare_urls::BareUrls;
use super::destination;
use super::flavour::Flavour;
use super::headings::{Slugs, wording};
use super::raw_html::RawHtml;
use super::structure::paragraph_around;
use crate::language::page::{Link, LinkKind, LinkUse, Notation, Page, Space};
use crate::text::Span;

pub const OPTIONS: Options = Options::ENABLE_TABLES
    .union(Options::ENABLE_FOOTNOTES)
    .union(Options::ENABLE_STRIKETHROUGH)
    .union(Options::ENABLE_TASKLISTS);

/// Where the Markdown starts, after any front matter. The parser's own option would also take two
/// rules further down for front matter.
pub fn body_start(text: &str) -> usize {
    let unmarked = text.trim_start_matches('\u{feff}');
    let mut lines = unmarked.split_inclusive('\n');
    if lines.next().is_some_and(|first| first.trim_end() == "---")
        && let Some(last) = lines.find(|line| line.trim_end() == "---")
    {
        return Span::of_part(text, last).end;
    }
    text.len() - unmarked.len()
}

/// The parser overlooks some of the lines that end in a lone carriage return.
pub(super) fn with_line_feeds(text: &str) -> Cow<'_, str> {
    let is_alone = |at: usize| text.as_bytes().get(at + 1) != Some(&b'\n');
    if !memchr::memchr_iter(b'\r', text.as_bytes()).any(is_alone) {
        return text.into();
    }
    text.char_indices().map(|(at, c)| if c == '\r' && is_alone(at) { '\n' } else { c }).collect()
}

pub(super) fn scan<'a>(text: &'a str, flavour: &Flavour) -> Page<'a> {
    if let Cow::Owned(text) = with_line_feeds(text) {
        return scan(&text, flavour).into_owned();
    }
    let start = body_start(text);
    let mut undefined = Vec::new();
    let note_undefined = |broken: BrokenLink| {
        if broken.link_type != LinkType::Shortcut {
            undefined.push(Span::from(broken.span).shifted(start));
        }
        None
    };
    let mut options = OPTIONS;
    options.set(Options::ENABLE_SMART_PUNCTUATION, flavour.has_smart_punctuation);
    options.set(Options::ENABLE_DEFINITION_LIST, flavour.has_term_ids);
    let parser =
        Parser::new_with_broken_link_callback(&text[start..], options, Some(note_undefined));
    let mut events = parser.into_offset_iter();
    let mut scanner = EventScanner::new(text, start, *flavour);
    for (event, range) in &mut events {
        scanner.event(event, Span::from(range).shifted(start));
    }
    scanner.define(events.reference_definitions(), start);
    drop(events);
    undefined.dedup();
    scanner.finish(&undefined)
}

struct EventScanner<'a> {
    text: &'a str,
    flavour: Flavour,
    page: Page<'a>,
    slugs: Slugs,
    html: RawHtml,
    bare_urls: BareUrls<'a>,
    /// The links and images that have started and not ended, the innermost last.
    open_links: Vec<OpenLink<'a>>,
    heading: Option<OpenHeading>,
    /// The index of each use that names a definition, with its label.
    references: Vec<(usize, CowStr<'a>)>,
    /// Where the last event ended.
    last_end: usize,
    open_images: usize,
    open_quotes: usize,
    is_in_code: bool,
    is_in_table: bool,
}

struct OpenLink<'a> {
    link_type: LinkType,
    url: CowStr<'a>,
    label: CowStr<'a>,
}

#[derive(Default)]
struct OpenHeading {
    shown: String,
    content: Option<Span>,
}

impl<'a> EventScanner<'a> {
    fn new(text: &'a str, start: usize, flavour: Flavour) -> Self {
        Self {
            text,
            flavour,
            page: Page { raw_title: stated_title(&text[..start]), ..Page::default() },
            slugs: Slugs::new(flavour),
            html: RawHtml::default(),
            bare_urls: BareUrls::new(text),
            open_links: Vec::new(),
            heading: None,
            references: Vec::new(),
            last_end: start,
            open_images: 0,
            open_quotes: 0,
            is_in_code: false,
            is_in_table: false,
        }
    }

    #[inline]
    fn event(&mut self, event: Event<'a>, span: Span) {
        if self.heading.is_some() {
            self.add_to_heading(&event, span);
        }
        match event {
            Event::Text(_) if !self.is_in_code && self.open_links.is_empty() => {
                self.bare_urls.add_those_in(span, self.is_in_table, &mut self.page.links);
            }
            Event::Start(Tag::Link { link_type, dest_url, id, .. }) => {
                self.open_links.push(OpenLink { link_type, url: dest_url, label: id });
                return self.last_end = span.start;
            }
            Event::Start(Tag::Image { link_type, dest_url, id, .. }) => {
                self.open_images += 1;
                self.open_links.push(OpenLink { link_type, url: dest_url, label: id });
                return self.last_end = span.start;
            }
            Event::End(TagEnd::Link) => self.end_link(span, false),
            Event::End(TagEnd::Image) => {
                self.open_images -= 1;
                self.end_link(span, true);
            }
            Event::Start(Tag::Heading { .. } | Tag::DefinitionListTitle) => {
                self.heading = Some(OpenHeading::default())
            }
            Event::End(TagEnd::Heading(level)) => self.end_heading(span, level == HeadingLevel::H1),
            Event::End(TagEnd::DefinitionListTitle) => self.end_heading(span, false),
            Event::Start(Tag::HtmlBlock) | Event::InlineHtml(_)
                if !self.flavour.drops_html || self.text[span].starts_with("<!--") =>
            {
                let is_quoted = self.open_quotes > 0;
                self.html.read(self.text, span, is_quoted, &mut self.page, &mut self.slugs);
            }
            Event::Start(Tag::BlockQuote(_)) => self.open_quotes += 1,
            Event::End(TagEnd::BlockQuote(_)) => self.open_quotes -= 1,
            Event::Start(Tag::CodeBlock(_)) => self.is_in_code = true,
            Event::End(TagEnd::CodeBlock) => self.is_in_code = false,
            Event::Start(Tag::Table(_)) => self.is_in_table = true,
            Event::End(TagEnd::Table) => self.is_in_table = false,
            _ => {}
        }
        self.last_end = span.end;
    }

    fn add_to_heading(&mut self, event: &Event, span: Span) {
        let Some(heading) = &mut self.heading else { return };
        match event {
            Event::End(TagEnd::Heading(_) | TagEnd::DefinitionListTitle) => return,
            Event::Text(shown) | Event::Code(shown)
                if self.open_images == 0 || self.flavour.has_alt_text_in_slugs =>
            {
                heading.shown.push_str(shown);
            }
            Event::SoftBreak | Event::HardBreak => heading.shown.push('\n'),
            _ => {}
        }
        // The parser leaves the backslash of an escape out of the text's span.
        let start = span.start - usize::from(self.text[..span.start].ends_with('\\'));
        let content = heading.content.get_or_insert(Span::new(start, span.end));
        content.end = content.end.max(span.end);
    }

    fn end_heading(&mut self, span: Span, is_title: bool) {
        let Some(OpenHeading { shown, content }) = self.heading.take() else { return };
        let tag = Span::of_part(self.text, self.text[span].trim_end());
        let content = content.map_or(Span::at(tag.end), |content| wording(self.text, content));
        let anchor = self.slugs.anchor(&shown, &self.text[span.end..], content, tag);
        self.page.anchors.extend(anchor.filter(|_| !(is_title && self.flavour.has_plain_title)));
        self.page.raw_title.get_or_insert(Cow::Owned(shown));
    }

    fn end_link(&mut self, mut span: Span, is_image: bool) {
        let Some(OpenLink { link_type, url, label }) = self.open_links.pop() else { return };
        // An image's description is only text.
        if self.open_images > 0 {
            return;
        }
        let text = self.text;
        if matches!(link_type, LinkType::Autolink | LinkType::Email) {
            let url = match link_type {
                LinkType::Email => format!("mailto:{url}").into(),
                _ => url.into(),
            };
            let inside = Span::new(span.start + 1, span.end - 1);
            let link = new_link(url, inside, span, LinkKind::Hyperlink, Notation::Autolink);
            return self.page.links.push(link);
        }
        let start = span.start + if is_image { "![".len() } else { "[".len() };
        let from = self.last_end.clamp(start, span.end);
        let Some(end) = text[from..span.end].find(']').map(|at| from + at) else { return };
        let content = Span::new(start, end);
        if link_type == LinkType::Inline {
            let kind = if is_image { LinkKind::Resource } else { LinkKind::Hyperlink };
            let kind = if is_formula(text, span, &url) { LinkKind::Dormant } else { kind };
            let (written, notation) = destination::at(text, end + "](".len(), &url);
            if !(is_image && url.is_empty()) {
                self.page.links.push(new_link(url.into(), written, span, kind, notation));
                let link = Some(written.start);
                self.page.uses.push(LinkUse { span, content, label: None, link, is_image });
            }
            return;
        }
        if link_type == LinkType::Collapsed && text[span.end..].starts_with("[]") {
            span.end += "[]".len();
        }
        let written = match link_type {
            LinkType::Reference => Span::new(end + "][".len(), span.end - 1),
            _ => content,
        };
        self.references.push((self.page.uses.len(), label));
        self.page.uses.push(LinkUse { span, content, label: Some(written), link: None, is_image });
    }

    /// Adds a link for each definition. One that nothing uses is dormant.
    fn define(&mut self, definitions: &RefDefs, offset: usize) {
        /// The parser resolves no more references once their URLs and titles add up to this, or to
        /// the length of the text if that is more.
        const LEAST_BUDGET: usize = 100_000;

        let text = self.text;
        let place = |whole: &Range<usize>, url: &str| {
            let tag = Span::from(whole.clone()).shifted(offset);
            (tag, destination::of_definition(text, tag, url))
        };
        let mut used = HashMap::default();
        let mut spent = 0;
        for (index, label) in &self.references {
            let Some(definition) = definitions.get(label) else { continue };
            spent += definition.dest.len() + definition.title.as_deref().map_or(0, str::len);
            let shown = &mut self.page.uses[*index];
            let (url_start, kind) = used.entry(definition.span.start).or_insert_with(|| {
                (place(&definition.span, &definition.dest).1.0.start, LinkKind::Resource)
            });
            shown.link = Some(*url_start);
            if !shown.is_image {
                *kind = LinkKind::Hyperlink;
            }
        }
        let knows_all_uses = spent < LEAST_BUDGET.max(text.len() - offset);
        for (_, definition) in definitions.iter() {
            let kind = match used.get(&definition.span.start) {
                _ if !knows_all_uses => LinkKind::Reference,
                Some(&(_, kind)) => kind,
                None => LinkKind::Dormant,
            };
            let (tag, (span, notation)) = place(&definition.span, &definition.dest);
            let is_as_written = text[span] == *definition.dest;
            let url =
                if is_as_written { text[span].into() } else { definition.dest.to_string().into() };
            self.page.links.push(new_link(url, span, tag, kind, notation));
        }
    }

    fn finish(self, undefined: &[Span]) -> Page<'a> {
        let Self { text, mut page, html, .. } = self;
        page.links.sort_by_key(|link| link.span.start);
        page.anchors.sort_by_key(|anchor| anchor.tag.start);
        html.finish(text, &mut page);
        // Until here, a use has known its link by where the URL starts.
        page.uses.retain_mut(|shown| {
            let find = |start| page.links.binary_search_by_key(&start, |link| link.span.start).ok();
            shown.link = shown.link.and_then(find);
            shown.link.is_some()
        });
        page.uses.extend(undefined.iter().filter_map(|&span| undefined_use(text, span)));
        page.uses.sort_by_key(|shown| shown.span.start);
        page
    }
}

pub(super) fn new_link(
    mut url: Cow<str>,
    span: Span,
    tag: Span,
    kind: LinkKind,
    notation: Notation,
) -> Link {
    // GitHub escapes a backslash, which a browser would have taken for a slash.
    if url.contains('\\') {
        url = url.replace('\\', "%5C").into();
    }
    let space = Space::of_url(&url).in_repository();
    Link { url, span, tag, kind, space, attribute: None, notation }
}

const FORMULA_MARKS: [(&str, &str); 4] =
    [("$", "$"), (r"\(", r"\)"), (r"\[", r"\]"), (r"\begin{", r"\end{")];

/// Whether a link is more likely mathematics, as in `$E[X](t)$`. The parser's own option would
/// also hide the first link in `[$a](a.md), [$b](b.md)`.
fn is_formula(text: &str, link: Span, url: &str) -> bool {
    let follows_symbol =
        text[..link.start].ends_with(|last: char| last.is_ascii_alphanumeric() || last == '}');
    if url.bytes().any(|byte| b"/#:".contains(&byte)) || (url.contains('.') && !follows_symbol) {
        return false;
    }
    let around = paragraph_around(text, link);
    let (before, after) = (&text[around.start..link.start], &text[link.end..around.end]);
    FORMULA_MARKS.iter().any(|(start, end)| before.contains(start) && after.contains(end))
}

/// `[text][label]` or `[label][]`.
fn undefined_use(text: &str, mut span: Span) -> Option<LinkUse> {
    if text[span.end..].starts_with("[]") && !text[span].contains("][") {
        span.end += "[]".len();
    }
    let is_image = text[span].starts_with('!');
    let inside = text[span].trim_start_matches('!').strip_prefix('[')?.strip_suffix(']')?;
    let (content, label) = inside.rsplit_once("][")?;
    let label = Span::of_part(text, if label.is_empty() { content } else { label });
    let content = Span::of_part(text, content);
    Some(LinkUse { span, content, label: Some(label), link: None, is_image })
}

pub(super) fn stated_title(front_matter: &str) -> Option<Cow<'_, str>> {
    let title = front_matter.lines().find_map(|line| line.strip_prefix("title:"))?.trim();
    let is_on_this_line = !title.is_empty() && !title.starts_with(['>', '|']);
    is_on_this_line.then(|| title.trim_matches(['"', '\'']).into())
}
