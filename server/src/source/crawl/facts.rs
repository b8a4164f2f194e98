//! What the link database keeps of a page.

use url::Url;

use crate::language::Language;

use crate::language::page::{Labels, Page, has_misread_password, without_passwords};
use crate::site::address;
use crate::text::{Column, Locator};

pub struct PageFacts {
    pub title: Option<String>,
    pub is_stylesheet: bool,
    /// With those that lead to no URL.
    pub link_count: usize,
    pub links: Vec<LinkFacts>,
}

pub struct LinkFacts {
    /// Without its fragment.
    pub target: String,
    pub fragment: Option<String>,
    /// As the page has it, unless it holds a password.
    pub written: String,
    pub text: Option<String>,
    /// From 1, as is the column, which counts characters.
    pub line: usize,
    pub column: usize,
}

impl PageFacts {
    /// `target` gives the URL for a link's index, if it has one.
    pub fn new(
        language: &'static dyn Language,
        text: &str,
        page: &Page,
        labels: &Labels,
        mut target: impl FnMut(usize) -> Option<Url>,
    ) -> Self {
        let mut locator = Locator::new(text, Column::Characters);
        let judged = page.links.iter().enumerate().filter(|(_, link)| link.is_judged());
        let link_count = judged.clone().count();
        let links = judged.filter_map(|(index, link)| {
            let url = target(index).filter(|url| !matches!(url.scheme(), "data" | "javascript"))?;
            let target = address(&url).into_owned();
            let position = locator.position(link.span.start);
            let has_login = !url.username().is_empty() || url.password().is_some();
            if has_misread_password(&link.url, &url) {
                return None;
            }
            let label = if has_login { None } else { labels.of(index) };
            Some(LinkFacts {
                fragment: link.split_fragment().1.map(str::to_owned),
                written: if has_login { target.clone() } else { text[link.span].to_owned() },
                text: label.map(|label| without_passwords(label.text).into_owned()),
                line: position.line + 1,
                column: position.column + 1,
                target,
            })
        });
        Self {
            links: links.collect(),
            link_count,
            title: page.title(),
            is_stylesheet: !language.is_page(),
        }
    }
}
