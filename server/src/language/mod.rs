//! A file of any format that holds links or anchors: from its name and bytes to its facts.

pub mod css;
pub mod html;
pub mod page;
pub mod redirects;
pub mod syntax;

use encoding_rs::UTF_8;
use memchr::memchr;

use self::html::Dialect;
use self::page::{Anchor, Labels, Page};
use crate::text::{self, Decoded, Encoding, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Html,
    Xhtml,
    /// Read for links only.
    Css,
    /// Read for anchors only.
    Svg,
    /// A host's `_redirects` file, whose destinations are links.
    Redirects,
}

/// Whether a file is the source of pages, by its extension. Only a move reads these unasked.
pub fn is_template_name(file_name: &[u8]) -> bool {
    const EXTENSIONS: &str = "asp aspx astro cshtml ejs erb gohtml handlebars hbs j2 jinja jinja2 jsp \
        liquid mustache njk php phtml svelte tmpl tpl twig vue";
    has_extension_in(file_name, EXTENSIONS)
}

/// The language of a page that people write and linkwright does not read, by its extension.
pub fn unread_language(file_name: &[u8]) -> Option<&'static str> {
    const LANGUAGES: [(&str, &str); 7] = [
        ("Markdown", "md markdown mdown mkd mdx mdoc qmd rmd"),
        ("reStructuredText", "rst"),
        ("AsciiDoc", "adoc asciidoc"),
        ("Org", "org"),
        ("Textile", "textile"),
        ("Pug", "pug jade"),
        ("Haml", "haml slim"),
    ];
    let found = LANGUAGES.iter().find(|(_, extensions)| has_extension_in(file_name, extensions));
    found.map(|&(language, _)| language)
}

fn has_extension_in(file_name: &[u8], extensions: &str) -> bool {
    extension(file_name).is_some_and(|extension| {
        extensions.split(' ').any(|known| extension.eq_ignore_ascii_case(known.as_bytes()))
    })
}

fn extension(file_name: &[u8]) -> Option<&[u8]> {
    Some(&file_name[memchr::memrchr(b'.', file_name)? + 1..])
}

impl Format {
    pub fn of(file_name: &[u8]) -> Option<Self> {
        if file_name == redirects::FILE_NAME.as_bytes() {
            return Some(Self::Redirects);
        }
        let extension = extension(file_name)?;
        let formats = [
            ("html", Self::Html),
            ("htm", Self::Html),
            ("shtml", Self::Html),
            ("xhtml", Self::Xhtml),
            ("css", Self::Css),
            ("svg", Self::Svg),
        ];
        let found =
            formats.iter().find(|(known, _)| extension.eq_ignore_ascii_case(known.as_bytes()));
        found.map(|&(_, format)| format)
    }

    /// The format for a `Content-Type` header.
    pub fn of_media_type(header: &str) -> Option<Self> {
        match header.split(';').next()?.trim().to_ascii_lowercase().as_str() {
            "text/html" => Some(Self::Html),
            "application/xhtml+xml" => Some(Self::Xhtml),
            "text/css" => Some(Self::Css),
            "image/svg+xml" => Some(Self::Svg),
            _ => None,
        }
    }

    pub fn is_page(self) -> bool {
        matches!(self, Self::Html | Self::Xhtml)
    }

    pub fn has_links(self) -> bool {
        self != Self::Svg
    }

    pub fn has_anchors(self) -> bool {
        !matches!(self, Self::Css | Self::Redirects)
    }

    /// `None` for a format that is not markup.
    pub fn dialect(self) -> Option<Dialect> {
        match self {
            Self::Html => Some(Dialect::Html),
            Self::Xhtml | Self::Svg => Some(Dialect::Xml),
            Self::Css | Self::Redirects => None,
        }
    }

    /// Decodes a file as it declares, else as UTF-8. `Err` says why it is not text at all.
    /// An encoding from the `transport`, such as an HTTP header, outranks the file's own word.
    pub fn decode<'a>(
        self,
        bytes: &'a [u8],
        transport: Option<&'static Encoding>,
    ) -> Result<Decoded<'a>, &'static str> {
        let as_utf8 = text::decode(bytes, UTF_8);
        let declared = transport.unwrap_or_else(|| self.declared_encoding(&as_utf8.text));
        let decoded = if declared == UTF_8 { as_utf8 } else { text::decode(bytes, declared) };
        // Browsers read past a stray NUL in markup, so one alone does not make a file binary.
        let start = &decoded.text.as_bytes()[..decoded.text.len().min(1024)];
        match start.trim_ascii_start() {
            [0, 1..=0x7f, 0, 1..=0x7f, ..] | [1..=0x7f, 0, 1..=0x7f, 0, ..] => {
                Err("it looks like UTF-16 without a byte order mark; save it as UTF-8")
            }
            [first, ..] if *first != b'<' && memchr(0, start).is_some() => {
                Err("it holds binary data, not text")
            }
            _ => Ok(decoded),
        }
    }

    /// The encoding that a text names for itself, else UTF-8.
    pub fn declared_encoding(self, text: &str) -> &'static Encoding {
        match self.dialect() {
            Some(dialect) => html::declared_encoding(text, dialect),
            None => css::declared_encoding(text),
        }
    }

    pub fn scan(self, text: &str) -> Page<'_> {
        match self.dialect() {
            Some(dialect) if self.has_links() => html::scan(text, dialect),
            Some(dialect) => Page { anchors: html::scan(text, dialect).anchors, ..Page::default() },
            None if self == Self::Redirects => redirects::scan(text),
            None => css::scan(text),
        }
    }

    pub fn labels(self, text: &str, page: &Page) -> Labels {
        self.dialect().map(|dialect| html::labels(text, &page.links, dialect)).unwrap_or_default()
    }

    /// The heading that an anchor stands for.
    pub fn heading(self, text: &str, anchor: &Anchor) -> Option<String> {
        html::heading(text, anchor.tag, self.dialect()?)
    }

    /// The runs of running text that are not yet links.
    pub fn prose(self, text: &str) -> Vec<Span> {
        self.dialect().map(|dialect| html::prose(text, dialect)).unwrap_or_default()
    }
}
