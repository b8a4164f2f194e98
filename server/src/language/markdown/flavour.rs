//! How a site generator's Markdown differs from GitHub's.

use foldhash::HashMap;
use parking_lot::Mutex;

use super::Markdown;
use super::includes::IncludeStyle;
use super::slugs::SlugStyle;
use crate::language::Language;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Flavour {
    /// False only for GitHub's, which is shown and not built.
    pub is_built: bool,
    pub syntax: Syntax,
    pub templating: Templating,
    pub includes: IncludeStyle,
    pub slugs: SlugStyle,
    /// `{#id}` and `{: #id}`.
    pub has_attributes: bool,
    /// `--` becomes a dash before a slug is made.
    pub has_smart_punctuation: bool,
    /// `:name:` is an emoji, and adds nothing to a slug.
    pub has_emoji_names: bool,
    /// A heading of the first level is the title, and has no id.
    pub has_plain_title: bool,
    pub has_alt_text_in_slugs: bool,
    /// The term of a definition list gets an id, as a heading does.
    pub has_term_ids: bool,
    /// `<div markdown>` holds Markdown.
    pub has_markdown_in_html: bool,
    pub drops_html: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Syntax {
    CommonMark,
    /// Python-Markdown, with its admonitions and tabs.
    Python,
    Mdx,
    /// An HTML page that only the templating makes a source.
    Html,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Templating {
    None,
    /// Hugo's.
    Shortcodes,
    /// Nunjucks and Jinja are read alike.
    Liquid,
}

impl Flavour {
    pub const GITHUB: Self = Self { is_built: false, ..Self::BUILT };

    /// CommonMark with GitHub's slugs, from which each generator's differs.
    pub const BUILT: Self = Self {
        is_built: true,
        syntax: Syntax::CommonMark,
        templating: Templating::None,
        includes: IncludeStyle::None,
        slugs: SlugStyle::GitHub,
        has_attributes: false,
        has_smart_punctuation: false,
        has_emoji_names: false,
        has_plain_title: false,
        has_alt_text_in_slugs: false,
        has_term_ids: false,
        has_markdown_in_html: false,
        drops_html: false,
    };

    /// There are few flavours, so each is made once and kept.
    pub fn language(self) -> &'static dyn Language {
        static MADE: Mutex<Option<HashMap<Flavour, &Markdown>>> = Mutex::new(None);
        *MADE
            .lock()
            .get_or_insert_default()
            .entry(self)
            .or_insert_with(|| Box::leak(Box::new(Markdown(self))))
    }
}
