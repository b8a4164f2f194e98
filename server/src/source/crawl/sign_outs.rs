//! Finds a page's sign-out links by what they say.

use crate::language::html::name::{ARIA_LABEL, TITLE};
use crate::language::html::{Dialect, Tokenizer};
use crate::language::page::{Labels, Page, UrlParts};
use crate::source::net::is_sign_out_text;

/// The indexes of the links whose text, tooltip or spoken name says that they sign out.
pub fn sign_out_links(text: &str, page: &Page, labels: &Labels) -> Vec<usize> {
    let mut found = Vec::new();
    for label in labels.iter() {
        let link = &page.links[label.link];
        // A script acts on such a link, and its URL is the page's own.
        if UrlParts::new(&link.url).before_fragment().is_empty() {
            continue;
        }
        let tag = Tokenizer::at_tag(text, link.tag, Dialect::Html).tag;
        let says_so = |name| tag.value(name).is_some_and(|value| is_sign_out_text(&value));
        if is_sign_out_text(label.text) || says_so(TITLE) || says_so(ARIA_LABEL) {
            found.push(label.link);
        }
    }
    found
}
