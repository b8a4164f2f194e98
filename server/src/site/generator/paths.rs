//! Paths as text with slashes, as settings and addresses have them.

use std::borrow::Cow;

use globset::{GlobBuilder, GlobSet};
use percent_encoding::{percent_decode_str, utf8_percent_encode};

use crate::language::page::UrlParts;
use crate::site::host::IN_PATH;

/// The folder with its slash, and the name.
pub fn split(path: &str) -> (&str, &str) {
    path.split_at(path.rfind('/').map_or(0, |slash| slash + 1))
}

/// The path without its extension, and that without its dot.
pub fn split_extension(path: &str) -> (&str, &str) {
    match split(path).1.rsplit_once('.') {
        Some((_, extension)) => (&path[..path.len() - extension.len() - 1], extension),
        None => (path, ""),
    }
}

pub fn stem(path: &str) -> &str {
    split_extension(split(path).1).0
}

/// `extensions` are separated by spaces.
pub fn has_extension(path: &str, extensions: &str) -> bool {
    let own = split_extension(path).1;
    extensions.split(' ').any(|extension| extension.eq_ignore_ascii_case(own))
}

pub fn is_markdown(path: &str) -> bool {
    has_extension(path, "md mdx markdown mdown mkdn mkd mkdown")
}

/// Whether it ends as the name of a file does, and not as a route with a dot in it may.
pub fn is_static_file(path: &str) -> bool {
    const EXTENSIONS: &str = "avif css csv eot gif ico jpeg jpg js json jsx less mjs mov mp3 mp4 \
        ogg otf pdf png sass scss svg ts tsx ttf txt vtt wasm wav webm webmanifest webp woff woff2 \
        xml zip";
    has_extension(path, EXTENSIONS)
}

/// Whether any of its names starts with `mark`.
pub fn has_name_with(path: &str, mark: char) -> bool {
    path.split('/').any(|name| name.starts_with(mark))
}

/// The parts as one path without dots or a first slash. It keeps a last slash.
pub fn join(parts: &[&str]) -> String {
    let mut names = Vec::new();
    for name in parts.iter().flat_map(|part| part.split('/')) {
        match name {
            "" | "." => {}
            ".." if names.last().is_some_and(|last| *last != "..") => drop(names.pop()),
            _ => names.push(name),
        }
    }
    let has_slash = !names.is_empty() && parts.last().is_some_and(|last| last.ends_with('/'));
    names.join("/") + if has_slash { "/" } else { "" }
}

/// The path of a URL, decoded.
pub fn of_url(url: &str) -> Cow<'_, str> {
    percent_decode_str(UrlParts::new(url).path).decode_utf8_lossy()
}

pub fn encoded(path: &str) -> String {
    utf8_percent_encode(path, IN_PATH).to_string()
}

/// A pattern that does not parse matches nothing.
pub fn globs<'a>(patterns: impl IntoIterator<Item = &'a str>) -> GlobSet {
    let glob = |pattern| {
        GlobBuilder::new(join(&[pattern]).trim_end_matches('/'))
            .literal_separator(true)
            .build()
            .ok()
    };
    GlobSet::new(patterns.into_iter().filter_map(glob)).unwrap_or_default()
}
