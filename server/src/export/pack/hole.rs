//! Places in a single HTML file that can only be filled once every page has been converted.

use std::fmt;

/// Starts a hole. It is a control character, which never survives from a page or a stylesheet.
pub const MARK: u8 = 1;

const KEY_LENGTH: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hole {
    /// An asset's `data:` URL.
    Url(u64),
    /// An asset as a CSS image.
    CssImage(u64),
    /// The attributes by which an `<img>` shows an asset.
    Source(u64),
    /// The selector for the pages that use the stylesheet.
    Scope,
    /// What the ids start with in the page that uses the stylesheet.
    IdPrefix,
    /// The numbered anchors for one of the page's targets.
    Target(u64),
}

/// Each run of plain text, with the hole that follows it.
pub fn split(text: &str) -> impl Iterator<Item = (&str, Option<Hole>)> {
    let mut rest = Some(text);
    std::iter::from_fn(move || {
        let text = rest.take()?;
        let Some((before, hole)) = text.split_once(char::from(MARK)) else {
            return Some((text, None));
        };
        let (hole, after) = hole.split_at_checked(1 + KEY_LENGTH)?;
        let key = u64::from_str_radix(&hole[1..], 16).ok()?;
        rest = Some(after);
        let hole = match &hole[..1] {
            "u" => Hole::Url(key),
            "c" => Hole::CssImage(key),
            "i" => Hole::Source(key),
            "s" => Hole::Scope,
            "p" => Hole::IdPrefix,
            _ => Hole::Target(key),
        };
        Some((before, Some(hole)))
    })
}

impl fmt::Display for Hole {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (kind, key) = match *self {
            Self::Url(key) => ('u', key),
            Self::CssImage(key) => ('c', key),
            Self::Source(key) => ('i', key),
            Self::Scope => ('s', 0),
            Self::IdPrefix => ('p', 0),
            Self::Target(key) => ('t', key),
        };
        write!(f, "{}{kind}{key:0KEY_LENGTH$x}", char::from(MARK))
    }
}
