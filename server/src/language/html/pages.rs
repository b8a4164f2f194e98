//! The pages that a fix or a move creates.

use htmlize::{escape_attribute, escape_text};

use crate::language::page::Fragment;

/// A page to start from, with the anchor that a link's `fragment` asks for.
pub fn new_page(title: &str, fragment: Option<&str>) -> String {
    let anchor = fragment
        .and_then(Fragment::parse)
        .map(|f| format!(" id=\"{}\"", escape_attribute(&*f.name)));
    let title = escape_text(title);
    let anchor = anchor.unwrap_or_default();
    format!(
        "<!doctype html>\n<meta charset=\"utf-8\">\n<title>{title}</title>\n<h1{anchor}>{title}</h1>\n"
    )
}

/// A page that sends its visitors on to `url`, with the fragment that they came with.
pub fn redirect_page(url: &str) -> String {
    let url = escape_attribute(url.replace('\'', "%27"));
    format!(
        "<!doctype html>\n<meta charset=\"utf-8\">\n<title>Moved</title>\n\
         <link rel=\"canonical\" href=\"{url}\">\n\
         <script>location.replace(document.querySelector(\"link\").href + location.hash)</script>\n\
         <meta http-equiv=\"refresh\" content=\"0; url={url}\">\n\
         <p>This page has <a href=\"{url}\">moved</a>.</p>\n"
    )
}
