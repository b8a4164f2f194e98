//! Markdown as HTML, with the anchors and links that the scanner found in it.

mod footnotes;

use pulldown_cmark::{BlockQuoteKind, Event, Options, Parser, Tag, TagEnd, html};

use super::scanner::{OPTIONS, body_start};
use crate::language::page::{Anchor, AnchorOrigin, Link, LinkUse, Notation, Page};
use crate::text::Span;

/// Elements that would swallow the rest of a page whose prose only mentions them.
const SWALLOWING: [&str; 11] = [
    "iframe",
    "noembed",
    "noframes",
    "plaintext",
    "script",
    "select",
    "style",
    "template",
    "textarea",
    "title",
    "xmp",
];

pub struct RenderedPage {
    /// The content of a `<body>`. Raw HTML is in it as it was written.
    pub html: String,
    /// The ids of footnotes and their marks, which are not among the page's anchors.
    pub footnote_ids: Vec<String>,
}

/// `page` has the facts of `text`.
pub fn render(text: &str, page: &Page) -> RenderedPage {
    let text = &*super::scanner::with_line_feeds(text);
    let start = body_start(text);
    let mut renderer = Renderer::new(text, page);
    let parser = Parser::new_ext(&text[start..], OPTIONS | Options::ENABLE_GFM);
    for (event, range) in parser.into_offset_iter() {
        renderer.event(event, Span::from(range).shifted(start));
    }
    let (events, footnote_ids) = footnotes::move_to_end(renderer.events);
    let mut html = String::new();
    html::push_html(&mut html, events.into_iter());
    RenderedPage { html, footnote_ids }
}

/// The words that a reader clicks.
pub fn link_text(text: &str, link: &LinkUse) -> String {
    let mut shown = String::new();
    super::text::push_shown(&mut shown, &text[link.content]);
    shown
}

struct Renderer<'a> {
    text: &'a str,
    events: Vec<Event<'a>>,
    /// The headings and the bare addresses that are still to come, the next one last.
    slugs: Vec<&'a Anchor<'a>>,
    bare_urls: Vec<&'a Link<'a>>,
    /// Where the last bare address ended.
    linked_to: usize,
    is_in_raw_link: bool,
    unclosed: Vec<&'static str>,
}

impl<'a> Renderer<'a> {
    fn new(text: &'a str, page: &'a Page) -> Self {
        let is_bare = |link: &&Link| link.notation == Notation::Autolink && link.span == link.tag;
        let is_slug = |anchor: &&Anchor| anchor.origin == AnchorOrigin::Slug;
        let lowered = text.to_ascii_lowercase();
        let is_unclosed = |name: &&str| !lowered.contains(&format!("</{name}"));
        Self {
            text,
            events: Vec::new(),
            slugs: page.anchors.iter().rev().filter(is_slug).collect(),
            bare_urls: page.links.iter().rev().filter(is_bare).collect(),
            linked_to: 0,
            is_in_raw_link: false,
            unclosed: SWALLOWING.into_iter().filter(is_unclosed).collect(),
        }
    }

    fn event(&mut self, event: Event<'a>, span: Span) {
        match event {
            Event::Start(Tag::Heading { level, classes, attrs, .. }) => {
                // The scanner may have taken the first line of an alert for a heading.
                while self.slugs.pop_if(|slug| slug.tag.start < span.start).is_some() {}
                let slug = self.slugs.pop_if(|slug| slug.tag.start == span.start);
                let id = slug.map(|slug| (*slug.name).into());
                self.events.push(Event::Start(Tag::Heading { level, id, classes, attrs }));
            }
            Event::Start(Tag::BlockQuote(Some(kind))) => {
                self.events.push(event);
                self.markup(format!("<p class=\"markdown-alert-title\">{}</p>", title_of(kind)));
            }
            Event::Start(Tag::Table(_)) => {
                self.markup("<div class=\"markdown-table\">".to_owned());
                self.events.push(event);
            }
            Event::End(TagEnd::Table) => {
                self.events.push(event);
                self.markup("</div>".to_owned());
            }
            Event::TaskListMarker(_) => {
                let item = self.events.iter_mut().rfind(|open| **open == Event::Start(Tag::Item));
                if let Some(item) = item {
                    *item = Event::Html("<li class=\"markdown-task\">".into());
                }
                self.events.push(event);
            }
            Event::InlineHtml(tag) if self.unclosed.contains(&&*name_of(&tag)) => {
                self.events.push(Event::Text(tag));
            }
            Event::Html(markup) | Event::InlineHtml(markup) => self.raw_html(&markup, span),
            Event::Text(shown) if *shown == self.text[span] => self.running_text(span),
            // An entity within a bare address.
            Event::Text(_) if span.end <= self.linked_to => {}
            _ => self.events.push(event),
        }
    }

    fn markup(&mut self, markup: String) {
        self.events.push(Event::InlineHtml(markup.into()));
    }

    /// Puts an anchor before each heading, which may have an id of its own.
    fn raw_html(&mut self, markup: &str, span: Span) {
        let mut markup = markup.to_owned();
        let mut added = 0;
        while let Some(slug) = self.slugs.pop_if(|slug| slug.tag.start < span.end) {
            let at = slug.tag.start.saturating_sub(span.start) + added;
            let anchor = format!("<span id=\"{}\"></span>", slug.name);
            if markup.get(at..).is_some_and(|rest| rest.starts_with('<')) {
                markup.insert_str(at, &anchor);
                added += anchor.len();
            }
        }
        match &*name_of(&markup) {
            "a" => self.is_in_raw_link = markup.contains("href") && !markup.contains("</a>"),
            "/a" => self.is_in_raw_link = false,
            _ => {}
        }
        self.markup(markup);
    }

    /// Makes links of bare addresses. One may reach into the runs that follow.
    fn running_text(&mut self, run: Span) {
        let mut at = run.start.max(self.linked_to);
        while let Some(link) = self.bare_urls.pop_if(|link| link.span.start < run.end) {
            if link.span.start < at || self.is_in_raw_link {
                continue;
            }
            self.events.push(Event::Text(self.text[at..link.span.start].into()));
            let url = htmlize::escape_attribute(&*link.url);
            let shown = htmlize::escape_text(&self.text[link.span]);
            self.markup(format!("<a href=\"{url}\">{shown}</a>"));
            at = link.span.end;
            self.linked_to = at;
        }
        if at < run.end {
            self.events.push(Event::Text(self.text[at..run.end].into()));
        }
    }
}

/// The name of the tag that `markup` starts with, in lower case. An end tag's keeps its slash.
fn name_of(markup: &str) -> String {
    let inside = markup.strip_prefix('<').unwrap_or_default();
    let name = inside.split(|c: char| c == '>' || c.is_whitespace()).next().unwrap_or_default();
    name.trim_end_matches('/').to_ascii_lowercase()
}

fn title_of(alert: BlockQuoteKind) -> &'static str {
    match alert {
        BlockQuoteKind::Note => "Note",
        BlockQuoteKind::Tip => "Tip",
        BlockQuoteKind::Important => "Important",
        BlockQuoteKind::Warning => "Warning",
        BlockQuoteKind::Caution => "Caution",
    }
}
