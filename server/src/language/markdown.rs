//! CommonMark with GitHub's extensions. Its raw HTML goes to the tag scanner.

mod bare_urls;
mod code;
mod destination;
mod extensions;
mod flavour;
mod headings;
mod includes;
mod markup;
mod mdx;
mod raw_html;
pub mod rendering;
mod scanner;
mod slugs;
mod structure;
mod templates;
mod text;
mod translation;
mod typing;

pub use self::code::Code;
pub use self::flavour::{Flavour, Syntax as MarkdownSyntax, Templating};
pub use self::headings::reworded;
pub use self::includes::{Include, IncludeStyle, selected};
pub use self::scanner::{OPTIONS, body_start};
pub use self::slugs::{SlugStyle, slug, without_accents};
pub use self::templates::{shortcode_arguments, unconditional};
use super::file_names::has_extension_in;
use super::html::{self, Dialect, HTML};
use super::page::{
    Anchor, AnchorOrigin, Fragment, LabelEntry, Labels, Link, LinkKind, Notation, Page, Space,
};
use super::syntax::Syntax;
use super::{FileRole, Language, Markup, data, url_edit};
use crate::text::{Edit, Span, shared_ends};

pub struct Markdown(pub(super) Flavour);

impl Language for Markdown {
    fn role(&self) -> FileRole {
        FileRole::Page
    }

    fn is_for(&self, file_name: &[u8]) -> bool {
        has_extension_in(file_name, "md markdown mdown mkd")
    }

    fn is_source(&self) -> bool {
        true
    }

    fn scan<'a>(&self, text: &'a str) -> Page<'a> {
        if self.0.is_built { scan_built(text, &self.0) } else { scanner::scan(text, &self.0) }
    }

    /// A definition has the text of its first use.
    fn labels(&self, text: &str, page: &Page) -> Labels {
        let mut labels = html::labels(text, &page.links, Dialect::Html);
        for shown in page.uses.iter().filter(|shown| !shown.is_image) {
            let Some(link) = shown.link else { continue };
            if page.links[link].kind != LinkKind::Hyperlink {
                continue;
            }
            let start = labels.buffer.len();
            let is_plain = text::push_shown(&mut labels.buffer, &text[shown.content]);
            let is_also_label = shown.label == Some(shown.content);
            labels.entries.push(LabelEntry {
                link,
                text: Span::new(start, labels.buffer.len()),
                plain_content: (is_plain && !is_also_label).then_some(shown.content),
            });
        }
        let links = page.links.iter().enumerate();
        for (link, address) in links.filter(|(_, link)| link.notation == Notation::Autolink) {
            let start = labels.buffer.len();
            labels.buffer += &text[address.span];
            let text = Span::new(start, labels.buffer.len());
            labels.entries.push(LabelEntry { link, text, plain_content: None });
        }
        labels.entries.sort_by_key(|entry| entry.link);
        labels.entries.dedup_by_key(|entry| entry.link);
        labels
    }

    fn heading(&self, text: &str, anchor: &Anchor) -> Option<String> {
        let written = match anchor.origin {
            AnchorOrigin::Slug => &text[anchor.span],
            _ => headings::beside(text, anchor.tag)?,
        };
        let mut shown = String::new();
        text::push_shown(&mut shown, written);
        (!shown.is_empty()).then_some(shown)
    }

    fn prose(&self, text: &str) -> Vec<Span> {
        text::prose(text)
    }

    fn link_before(&self, text: &str, cursor: usize, _: Option<&Syntax>) -> Option<Link<'static>> {
        typing::link_before(self, text, cursor)
    }

    fn label_before(&self, text: &str, cursor: usize) -> Option<Span> {
        typing::label_before(self, text, cursor)
    }

    fn rewrite_url(&self, text: &str, link: &Link, url: &str) -> Option<Vec<Edit>> {
        match link.attribute {
            _ if link.notation == Notation::Code => url_edit::rewrite_in_code(text, link, url),
            Some(_) => HTML.rewrite_url(text, link, url),
            None => destination::rewrite(text, link, url),
        }
    }

    fn escape_url(&self, link: &Link, part: &str) -> String {
        match link.attribute {
            Some(_) => HTML.escape_url(link, part),
            None => destination::escape(part, link.notation, ""),
        }
    }

    fn escape_text(&self, text: &str) -> String {
        text::escape(text)
    }

    fn link_marks(&self, url: &str) -> [String; 2] {
        ["[".to_owned(), format!("]({})", destination::of_new_link(url))]
    }

    fn new_page(&self, title: &str, fragment: Option<&str>) -> String {
        let mut page = format!("# {}\n", text::escape(title));
        if let Some(fragment) = fragment.and_then(Fragment::parse)
            && fragment.name != slug(title)
        {
            let words = headings::in_words(&Vec::from_iter(fragment.name.split('-')), "A", "");
            let heading = if slug(&words) == fragment.name { &words } else { &*fragment.name };
            page += &format!("\n## {}\n", text::escape(heading));
        }
        page
    }

    /// GitHub follows no redirect, so the reader gets a link.
    fn redirect_page(&self, url: &str) -> String {
        format!("This page has [moved]({}).\n", destination::of_new_link(url))
    }

    fn markup<'a>(&self, text: &'a str, page: &'a Page<'a>) -> Option<Box<dyn Markup + 'a>> {
        Some(Box::new(markup::BracketMarkup::new(text, page)))
    }

    /// For a slug, `new` is the heading as it is to be written.
    fn rename_anchor(&self, text: &str, anchor: &Anchor, new: &str) -> Vec<Edit> {
        if anchor.origin != AnchorOrigin::Slug {
            return HTML.rename_anchor(text, anchor, new);
        }
        vec![least_edit(text, anchor.span, new)]
    }
}

fn scan_built(text: &str, flavour: &Flavour) -> Page<'static> {
    let text = &*scanner::with_line_feeds(text);
    let mut page = translation::Translation::new(text);
    if let Some((_, end)) = data::front_matter(text) {
        page.replace(Span::new(0, end), "\n");
    }
    for include in flavour.includes.find(text) {
        page.link(include.path, LinkKind::Resource, Space::Include);
    }
    match flavour.templating {
        Templating::None => {}
        Templating::Shortcodes => templates::shortcodes(&mut page),
        Templating::Liquid => templates::liquid(&mut page),
    }
    match flavour.syntax {
        MarkdownSyntax::CommonMark => {}
        MarkdownSyntax::Python => extensions::python_blocks(&mut page),
        MarkdownSyntax::Mdx => mdx::translate(&mut page),
        MarkdownSyntax::Html => return page.scan(|text| html::scan(text, Dialect::Html)),
    }
    if flavour.has_attributes {
        extensions::attributes(&mut page);
    }
    if flavour.syntax == MarkdownSyntax::Python || flavour.has_markdown_in_html {
        extensions::spaced_destinations(&mut page);
    }
    if flavour.has_markdown_in_html {
        extensions::markdown_in_html(&mut page);
    }
    let mut page = page.scan(|text| scanner::scan(text, flavour));
    if let Some(title) = scanner::stated_title(&text[..body_start(text)]) {
        page.raw_title = Some(title.into_owned().into());
    }
    page
}

/// Puts `new` in place of `span`, and leaves alone what the two share at either end.
fn least_edit(text: &str, span: Span, new: &str) -> Edit {
    let (kept_start, kept_end) = shared_ends(&text[span], new);
    let changed = Span::new(span.start + kept_start, span.end - kept_end);
    Edit::replace(changed, &new[kept_start..new.len() - kept_end])
}

/// The line that `offset` is in, without its line end.
fn line_at(text: &str, offset: usize) -> Span {
    let bytes = text.as_bytes();
    let start = memchr::memrchr2(b'\n', b'\r', &bytes[..offset]).map_or(0, |at| at + 1);
    let end = memchr::memchr2(b'\n', b'\r', &bytes[offset..]).map_or(text.len(), |at| offset + at);
    Span::new(start, end)
}
