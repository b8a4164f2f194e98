//! Where a link leads, in a form that survives a build.

use percent_encoding::percent_decode_str;
use url::{Position, Url};

/// The same for `a.md`, `a.html`, `a/` and `a/index.html`, as a build turns one into another.
pub(super) fn destination(page: &Url, written: &str) -> Option<String> {
    let url = page.join(written).ok()?;
    let mut path = &url[..Position::AfterPath];
    for endings in [&[".html", ".md", ".mdx"][..], &["/index", "/README", "/"]] {
        path = endings.iter().find_map(|ending| path.strip_suffix(ending)).unwrap_or(path);
    }
    let whole = format!("{path}{}", &url[Position::AfterPath..]);
    Some(percent_decode_str(&whole).decode_utf8_lossy().into_owned())
}
