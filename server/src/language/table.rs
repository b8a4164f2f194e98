//! Every language that is read.

use std::path::Path;

use super::Language;
use super::css::Css;
use super::feed::Feed;
use super::html::{HTML, SVG, XHTML};
use super::manifest::Manifest;
use super::markdown::{Flavour, Markdown};
use super::redirects::Redirects;

static LANGUAGES: [&dyn Language; 8] =
    [&HTML, &Markdown(Flavour::GITHUB), &Css, &SVG, &XHTML, &Redirects, &Feed, &Manifest];

pub fn for_file(file_name: &[u8]) -> Option<&'static dyn Language> {
    LANGUAGES.into_iter().find(|language| language.is_for(file_name))
}

/// The language for a `Content-Type` header.
pub fn for_media_type(header: &str) -> Option<&'static dyn Language> {
    let wanted = header.split(';').next()?.trim();
    let is_wanted = |own: &str| own.eq_ignore_ascii_case(wanted);
    LANGUAGES.into_iter().find(|language| language.media_type().is_some_and(is_wanted))
}

/// Whether the Markdown at a path from the root needs no link to be found: it is in a dot folder,
/// or near the top with a name like `CHANGELOG.md`.
pub fn is_paperwork(path: &Path) -> bool {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let is_in_capitals =
        !stem.is_empty() && stem.chars().all(|c| c.is_ascii_uppercase() || "_-".contains(c));
    let is_at_top =
        path.parent().is_some_and(|folder| folder.as_os_str().is_empty() || folder == "docs");
    let is_hidden = path.iter().any(|name| name.as_encoded_bytes().starts_with(b"."));
    is_markdown(path) && (is_hidden || (is_in_capitals && is_at_top))
}

pub fn is_markdown(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().as_encoded_bytes();
    name.ends_with(b".mdx") || for_file(name).is_some_and(|language| language.is_source())
}
