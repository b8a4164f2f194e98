//! Every language that is read.

use super::Language;
use super::css::Css;
use super::html::{HTML, SVG, XHTML};
use super::markdown::Markdown;
use super::redirects::Redirects;

static LANGUAGES: [&dyn Language; 6] = [&HTML, &Markdown, &Css, &SVG, &XHTML, &Redirects];

pub fn for_file(file_name: &[u8]) -> Option<&'static dyn Language> {
    LANGUAGES.into_iter().find(|language| language.is_for(file_name))
}

/// The language for a `Content-Type` header.
pub fn for_media_type(header: &str) -> Option<&'static dyn Language> {
    let wanted = header.split(';').next()?.trim();
    let is_wanted = |own: &str| own.eq_ignore_ascii_case(wanted);
    LANGUAGES.into_iter().find(|language| language.media_type().is_some_and(is_wanted))
}
