use std::borrow::Cow;

use memchr::memchr2_iter;

use super::{Fragment, has_scheme};
use crate::text::{Span, find_byte, holds_any};

/// One URL in a page.
#[derive(Clone, Debug)]
pub struct Link<'a> {
    /// What a browser hands to its URL parser: escapes decoded, surrounding space dropped.
    pub url: Cow<'a, str>,
    /// The URL as written.
    pub span: Span,
    /// The tag that holds it; in a stylesheet, the same as `span`.
    pub tag: Span,
    pub kind: LinkKind,
    pub space: Space,
    /// The quotes of the attribute that holds it, if one does.
    pub attribute: Option<Quote>,
    pub notation: Notation,
}

/// A link or an image where a Markdown page shows it. Several may share one definition.
#[derive(Clone, Copy, Debug)]
pub struct LinkUse {
    pub span: Span,
    /// What stands in its first brackets.
    pub content: Span,
    /// Where it names its definition, unless it is inline.
    pub label: Option<Span>,
    /// The index of the link with its URL. `None` if its label has no definition.
    pub link: Option<usize>,
    pub is_image: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LinkKind {
    /// Content that a reader clicks.
    Hyperlink,
    /// Leads to another document, without content of its own: an image map's area, a citation.
    Reference,
    /// Loaded along with the page.
    Resource,
    /// A font's fragment speaks to the font loader and names no anchor.
    Font,
    /// A graphic to reuse. A bare fragment stays in the document that uses it, whatever the base.
    Graphic,
    /// In an attribute that only a script gives a meaning, such as `data-src`.
    Scripted,
    /// A file that the server pastes into the page.
    Include,
    /// Where the page sends its readers at once.
    Redirect,
    /// A server's endpoint: never reported, but repaired by a move.
    FormAction,
    /// Stands where a browser does not use it, as in a `<template>`: never reported, but repaired
    /// by a move if its target exists.
    Dormant,
    /// Read by other sites, so it has to stay absolute.
    Preview,
    /// Written so that a browser drops it before looking at the URL.
    Malformed,
}

/// What sort of thing a link's text names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Space {
    Url,
    /// A URL in a file that GitHub shows, where paths are the repository's.
    Repository,
    /// A link in a generator's Markdown, which may name a source file and be rewritten.
    SourcePath,
    /// A path that the generator puts its base path before.
    FromBase,
    /// A file whose text is pasted in.
    Include,
    /// A page, by a name that the generator gives it.
    Name,
    /// Whatever a template engine puts in its place.
    Dynamic,
}

impl Space {
    /// For what is written where a browser expects a URL.
    #[inline]
    pub fn of_url(url: &str) -> Self {
        if !is_inline(url) && has_template_syntax(url) { Self::Dynamic } else { Self::Url }
    }

    pub fn in_repository(self) -> Self {
        if self == Self::Url { Self::Repository } else { self }
    }
}

/// Inline data can be megabytes long, and anything may follow these schemes.
#[inline]
pub fn is_inline(url: &str) -> bool {
    url.starts_with("data:") || url.starts_with("javascript:")
}

/// The grammar around a URL, which decides how new text must be escaped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Notation {
    Plain,
    /// One of several candidates for an image.
    Candidate,
    /// Within a refresh instruction.
    Refresh(Quote),
    Css(Quote),
    /// In a custom property, whose URL is resolved wherever the property is used.
    CssVariable,
    /// In markup that is itself an attribute's value.
    Srcdoc,
    Json,
    /// A string in an import map, where a relative URL has to start with a dot.
    Module,
    /// The destination of a link or a definition, in `<…>` or not.
    Markdown {
        is_bracketed: bool,
    },
    /// An argument or a string in a template or in settings. A fragment may follow the call.
    Code,
    /// An address in Markdown that is its own text.
    Autolink,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quote {
    Double,
    Single,
    None,
}

impl Quote {
    pub fn of(byte: Option<u8>) -> Self {
        match byte {
            Some(b'"') => Self::Double,
            Some(b'\'') => Self::Single,
            _ => Self::None,
        }
    }

    pub fn as_str(self) -> &'static str {
        match self {
            Self::Double => "\"",
            Self::Single => "'",
            Self::None => "",
        }
    }
}

impl Link<'_> {
    /// One that is a string in a template or in settings.
    pub fn in_code(url: &str, span: Span, kind: LinkKind, space: Space) -> Link<'static> {
        let space = if Space::of_url(url) == Space::Dynamic { Space::Dynamic } else { space };
        Link {
            url: url.to_owned().into(),
            span,
            tag: span,
            kind,
            space,
            attribute: None,
            notation: Notation::Code,
        }
    }

    /// The URL before its `#`, and what follows the `#`.
    #[inline(always)]
    pub fn split_fragment(&self) -> (&str, Option<&str>) {
        let hash = if self.url.starts_with('#') {
            Some(0)
        } else {
            find_byte(self.url.as_bytes(), 0, *b"#")
        };
        match hash {
            Some(hash) => (&self.url[..hash], Some(&self.url[hash + 1..])),
            None => (&self.url, None),
        }
    }

    /// The fragment, if it can name an anchor.
    #[inline]
    pub fn fragment(&self) -> Option<&str> {
        match self.kind {
            LinkKind::Font => None,
            _ => self.split_fragment().1,
        }
    }

    /// The anchor that its fragment asks for, if it needs one.
    #[inline]
    pub fn anchor(&self) -> Option<Fragment<'_>> {
        let fragment = Fragment::parse(self.fragment()?)?;
        if self.space == Space::Repository { fragment.on_github() } else { Some(fragment) }
    }

    /// What it is called, if it is a definition in Markdown.
    pub fn label<'t>(&self, text: &'t str) -> Option<&'t str> {
        let before = text[self.tag.start..self.span.start]
            .trim_end_matches(['<', '>', ' ', '\t', '\r', '\n']);
        before.strip_prefix('[')?.strip_suffix("]:")
    }

    /// Whether its target depends on which stylesheet uses its custom property.
    pub fn is_relative_in_variable(&self) -> bool {
        self.notation == Notation::CssVariable
            && !self.url.starts_with('/')
            && !has_scheme(&self.url)
    }

    /// Whether it opens a mail program.
    pub fn is_mailto(&self) -> bool {
        self.url.get(.."mailto:".len()).is_some_and(|start| start.eq_ignore_ascii_case("mailto:"))
    }

    /// Whether a fault in it is worth a finding.
    pub fn is_judged(&self) -> bool {
        !matches!(self.kind, LinkKind::FormAction | LinkKind::Dormant)
    }

    pub fn into_owned(self) -> Link<'static> {
        Link {
            url: Cow::Owned(self.url.into_owned()),
            span: self.span,
            tag: self.tag,
            kind: self.kind,
            space: self.space,
            attribute: self.attribute,
            notation: self.notation,
        }
    }
}

/// Whether text holds `{{`, `{%`, `<?`, `<%` or `${`, which a template engine will replace.
#[inline]
pub fn has_template_syntax(text: &str) -> bool {
    let bytes = text.as_bytes();
    holds_any(text, *b"{<")
        && memchr2_iter(b'{', b'<', bytes).any(|at| match (bytes[at], bytes.get(at + 1)) {
            (b'{', Some(b'{' | b'%')) | (b'<', Some(b'?' | b'%')) => true,
            (b'{', _) => bytes[..at].ends_with(b"$"),
            _ => false,
        })
}

/// The part of `text` that the URL standard keeps: spaces and controls at either end are dropped.
pub fn trim_url(text: &str) -> Span {
    let bytes = text.as_bytes();
    let end = bytes.iter().rposition(|&byte| byte > b' ').map_or(0, |last| last + 1);
    Span::new(bytes[..end].iter().position(|&byte| byte > b' ').unwrap_or(end), end)
}
