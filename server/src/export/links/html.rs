//! The list as a part of a web page.

use askama::Template;
use url::{ParseError, Url};

use super::LinkList;

/// Any other scheme may run script, or start a program, so its links are shown but lead nowhere.
const SAFE_SCHEMES: [&str; 9] =
    ["http", "https", "ftp", "mailto", "tel", "sms", "news", "irc", "geo"];

#[derive(Template)]
#[template(path = "links.html")]
pub struct ListSection<'a> {
    pub list: &'a LinkList,
}

impl ListSection<'_> {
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
