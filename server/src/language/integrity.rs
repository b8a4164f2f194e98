//! Subresource integrity: the hashes that a page gives for what it loads.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use ring::digest;

use super::html::name::{INTEGRITY, LINK, REL, SCRIPT};
use super::html::{Dialect, Tokenizer};
use super::page::{Link, LinkKind, Notation};
use crate::text::{Edit, Span};

/// From the weakest to the strongest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Algorithm {
    Sha256,
    Sha384,
    Sha512,
}

impl Algorithm {
    /// In Base64.
    pub fn hash(self, bytes: &[u8]) -> String {
        let algorithm = match self {
            Self::Sha256 => &digest::SHA256,
            Self::Sha384 => &digest::SHA384,
            Self::Sha512 => &digest::SHA512,
        };
        BASE64_STANDARD.encode(digest::digest(algorithm, bytes))
    }
}

/// The hashes for one link, of which there is at least one.
pub struct Integrity<'a> {
    text: &'a str,
    hashes: Vec<(Algorithm, Span)>,
}

impl<'a> Integrity<'a> {
    /// `None` if a browser holds the link to no hash, or the hashes are not written out.
    pub fn of(text: &'a str, link: &Link) -> Option<Self> {
        let value = match (link.kind, link.notation) {
            (LinkKind::Resource, Notation::Plain) => in_tag(text, link.tag)?,
            (LinkKind::Resource, Notation::Module) => after_key(text, link.span)?,
            _ => return None,
        };
        if value.contains(['&', '\\', '{', '<']) {
            return None;
        }
        let hash = |word: &str| {
            let (name, hash) = word.split('?').next()?.split_once('-')?;
            let algorithm = match name {
                "sha256" => Algorithm::Sha256,
                "sha384" => Algorithm::Sha384,
                "sha512" => Algorithm::Sha512,
                _ => return None,
            };
            let is_base64 =
                hash.bytes().all(|b| b.is_ascii_alphanumeric() || b"+/-_=".contains(&b));
            (is_base64 && !hash.is_empty()).then(|| (algorithm, Span::of_part(text, hash)))
        };
        let hashes: Vec<_> = value.split_ascii_whitespace().filter_map(hash).collect();
        (!hashes.is_empty()).then_some(Self { text, hashes })
    }

    /// Whether a browser accepts a file. It heeds only the strongest algorithm. `None` if
    /// `hash_of` has no answer.
    pub fn accepts(&self, hash_of: impl Fn(Algorithm) -> Option<String>) -> Option<bool> {
        let strongest = self.hashes.iter().map(|&(algorithm, _)| algorithm).max()?;
        let actual = hash_of(strongest)?;
        let fits = |&(algorithm, span): &(Algorithm, Span)| {
            let written = self.text[span].replace('-', "+").replace('_', "/");
            algorithm == strongest && written.trim_end_matches('=') == actual.trim_end_matches('=')
        };
        Some(self.hashes.iter().any(fits))
    }

    /// The edits that make the first hash of each algorithm that of `bytes`.
    pub fn renewed(&self, bytes: &[u8]) -> Vec<Edit> {
        let mut seen = foldhash::HashSet::default();
        let first = self.hashes.iter().filter(|(algorithm, _)| seen.insert(*algorithm));
        first.map(|&(algorithm, span)| Edit::replace(span, algorithm.hash(bytes))).collect()
    }
}

fn in_tag(text: &str, span: Span) -> Option<&str> {
    // Few tags have a hash, and this spares reading the others again.
    if !text[span].contains("sha") {
        return None;
    }
    let tag = Tokenizer::at_tag(text, span, Dialect::Html).tag;
    let is_checked = |relation: &str| {
        ["stylesheet", "preload", "modulepreload"].iter().any(|r| r.eq_ignore_ascii_case(relation))
    };
    let is_heeded = tag.name == SCRIPT
        || (tag.name == LINK && tag.value(REL)?.split_ascii_whitespace().any(is_checked));
    is_heeded.then_some(&text[tag.attribute(INTEGRITY)?.value])
}

/// In an import map, the link is the key and the hashes are its value.
fn after_key(text: &str, key: Span) -> Option<&str> {
    let rest = text[key.end..].strip_prefix('"')?.trim_start().strip_prefix(':')?;
    Some(rest.trim_start().strip_prefix('"')?.split_once('"')?.0)
}
