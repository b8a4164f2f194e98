//! The list as a part of a web page.

use std::path::Path;

use askama::Template;
use url::{ParseError, Url};

use super::{LinkList, ListedLink};
use crate::language::page::{UrlParts, has_scheme};
use crate::site::escape_name;
use crate::source::relative_name;

/// Any other scheme may run script, or start a program, so its links are shown but lead nowhere.
const SAFE_SCHEMES: [&str; 9] =
    ["http", "https", "ftp", "mailto", "tel", "sms", "news", "irc", "geo"];

#[derive(Template)]
#[template(path = "links.html")]
pub struct ListSection<'a> {
    pub list: &'a LinkList,
    /// Where the page is kept.
    pub folder: &'a Path,
}

impl ListSection<'_> {
    fn href(&self, link: &ListedLink) -> String {
        let Some(file) = &link.file else { return link.url.clone() };
        let path = escape_name(relative_name(file, self.folder).as_bytes());
        let start = if has_scheme(&path) { "./" } else { "" };
        format!("{start}{path}{}", UrlParts::new(&link.url).fragment)
    }

    /// The parser sees through the capitals and line breaks that can hide a scheme.
    fn is_safe(url: &str) -> bool {
        match Url::parse(url) {
            Ok(url) => SAFE_SCHEMES.contains(&url.scheme()),
            Err(error) => error == ParseError::RelativeUrlWithoutBase,
        }
    }

    fn is_web_address(address: &str) -> bool {
        Url::parse(address).is_ok_and(|url| matches!(url.scheme(), "http" | "https"))
    }
}
