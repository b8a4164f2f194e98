//! The elements that are written, and where each may stand.

use crate::export::pack::dom::DomNode;

/// How an HTML element is treated.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    /// Shows nothing.
    Unseen,
    /// Stands in running text, and holds running text.
    Inline,
    /// Holds whatever its parent may.
    Transparent,
    /// A block that holds running text.
    Paragraph,
    /// A block that holds anything, or a list or table of its own parts.
    Block,
    /// Valid only in one particular parent, which writes it. Anywhere else it is a plain block.
    Part,
    /// Obsolete, unknown, or of no use offline.
    OtherInline,
    OtherBlock,
}

/// What surrounds an element.
#[derive(Clone, Copy, Debug, Default)]
pub struct Nesting {
    /// Whether only running text may stand here.
    pub is_phrasing: bool,
    pub depth: usize,
    /// A bit for each of [`EXCLUSIONS`] that is open.
    open: u16,
}

const INTERACTIVE: &[&str] = &["a", "button", "details", "input", "label", "select", "textarea"];

/// Elements, each with those that may not stand anywhere within it.
const EXCLUSIONS: [(&str, &[&str]); 9] = [
    ("a", INTERACTIVE),
    ("button", INTERACTIVE),
    ("label", &["label"]),
    ("dfn", &["dfn"]),
    ("caption", &["table"]),
    ("address", &["address", "header", "footer"]),
    ("header", &["header", "footer"]),
    ("footer", &["header", "footer"]),
    ("map", &["map"]),
];

pub fn class_of(name: &str) -> Class {
    match name {
        "a" | "ins" | "del" | "map" => Class::Transparent,
        "span" | "code" | "b" | "i" | "em" | "strong" | "abbr" | "bdi" | "bdo" | "br" | "cite"
        | "dfn" | "kbd" | "mark" | "q" | "s" | "samp" | "small" | "sub" | "sup" | "u" | "var"
        | "wbr" | "img" | "ruby" | "button" | "label" | "input" | "select" | "textarea" => {
            Class::Inline
        }
        "p" | "pre" | "h1" | "h2" | "h3" | "h4" | "h5" | "h6" => Class::Paragraph,
        "div" | "section" | "article" | "aside" | "nav" | "header" | "footer" | "address"
        | "blockquote" | "figure" | "details" | "fieldset" | "hr" | "ul" | "ol" | "dl"
        | "table" => Class::Block,
        "li" | "dt" | "dd" | "figcaption" | "summary" | "legend" | "caption" | "thead"
        | "tbody" | "tfoot" | "tr" | "td" | "th" => Class::Part,
        "center" | "form" | "main" | "hgroup" | "search" | "dialog" | "marquee" | "frameset"
        | "frame" => Class::OtherBlock,
        "script" | "style" | "template" | "link" | "meta" | "title" | "base" | "basefont"
        | "bgsound" | "param" | "source" | "track" | "datalist" | "noembed" | "noframes"
        | "col" | "colgroup" | "keygen" => Class::Unseen,
        _ => Class::OtherInline,
    }
}

/// The element that does an obsolete one's job.
pub fn successor(name: &str) -> &str {
    match name {
        "dir" | "menu" => "ul",
        "xmp" | "listing" | "plaintext" => "pre",
        "acronym" => "abbr",
        _ => name,
    }
}

/// The class that marks the `span` or `div` written in an element's place.
pub fn class_for(name: &str) -> String {
    let plain = |c: char| if c.is_ascii_alphanumeric() { c } else { '-' };
    "lw-".chars().chain(name.chars().map(plain)).collect()
}

/// The class to select, for an element that is never written under its own name.
pub fn stand_in_class(name: &str) -> Option<String> {
    let is_replaced = class_of(name) == Class::OtherBlock
        || successor(name) != name
        || (name.contains('-') && name != "annotation-xml")
        || matches!(
            name,
            "font" | "tt" | "big" | "strike" | "nobr" | "time" | "data" | "picture" | "noscript"
        );
    is_replaced.then(|| class_for(name))
}

impl Class {
    pub fn is_block(self) -> bool {
        matches!(self, Self::Paragraph | Self::Block | Self::Part | Self::OtherBlock)
    }
}

impl Nesting {
    /// The context within an element that is written as `name`.
    pub fn inside(self, name: &str) -> Self {
        let is_phrasing = match class_of(name) {
            Class::Transparent => self.is_phrasing,
            Class::Block | Class::Part => matches!(name, "summary" | "legend"),
            _ => true,
        };
        let bit = EXCLUSIONS.iter().position(|(holder, _)| *holder == name).map_or(0, |at| 1 << at);
        Self { is_phrasing, depth: self.depth + 1, open: self.open | bit }
    }

    pub fn excludes(self, name: &str) -> bool {
        self.open != 0 && self.open_exclusions().any(|(_, excluded)| excluded.contains(&name))
    }

    pub fn is_within(self, name: &str) -> bool {
        self.open_exclusions().any(|(holder, _)| holder == name)
    }

    fn open_exclusions(self) -> impl Iterator<Item = (&'static str, &'static [&'static str])> {
        (0..EXCLUSIONS.len()).filter(move |at| self.open & (1 << at) != 0).map(|at| EXCLUSIONS[at])
    }
}

pub fn input_type(input: DomNode) -> &'static str {
    const KEPT: [&str; 9] =
        ["hidden", "image", "checkbox", "radio", "search", "password", "submit", "reset", "button"];
    input.keyword("type", &KEPT).unwrap_or("text")
}
