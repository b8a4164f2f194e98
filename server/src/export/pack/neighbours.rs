//! Links into other packed documents.

use std::path::Path;
use std::sync::Arc;

use url::Url;

use super::Medium;
use super::map::{MapTarget, TargetMap, target_name};
use super::names::{numbered_id, offset_id, page_name, target_id, without_leading_dots};
use super::urls::{live, without_credentials};
use crate::config::{Lookup, OtherDocument};
use crate::language::page::Fragment;
use crate::project::format_of;
use crate::site::escape_name;

/// In the order in which they are tried.
#[derive(Clone, Default)]
pub struct Neighbours(pub Arc<[Neighbour]>);

pub struct Neighbour {
    pub rule: OtherDocument,
    /// The candidate that was chosen.
    pub name: String,
    /// `None` without one, or before the first pass has written it.
    pub map: Option<TargetMap>,
}

pub(super) enum Crossing {
    Direct(String),
    /// No link can reach the target, so the last page tells the reader where it is.
    Described {
        label: String,
        reason: String,
        href: Option<String>,
    },
}

impl Neighbours {
    pub fn claims(&self, url: &str) -> bool {
        self.0.iter().any(|neighbour| neighbour.target_in(url).is_some())
    }

    /// Where a link from a document of the kind `from` leads, if it is one into a neighbour.
    pub(super) fn cross(&self, url: &str, from: Medium) -> Option<Crossing> {
        self.0.iter().find_map(|neighbour| Some(neighbour.cross(neighbour.target_in(url)?, from)))
    }
}

impl Neighbour {
    fn target_in<'u>(&self, url: &'u str) -> Option<&'u str> {
        let url = without_leading_dots(url);
        let prefix = without_leading_dots(&self.rule.prefix);
        let (start, rest) = url.split_at_checked(prefix.len())?;
        let folded = |text| str::chars(text).flat_map(char::to_lowercase);
        let is_match = folded(start).eq(folded(prefix));
        is_match.then_some(if self.rule.keep_prefix { url } else { rest })
    }

    fn cross(&self, target: &str, from: Medium) -> Crossing {
        let (address, fragment) = target.split_once('#').unwrap_or((target, ""));
        let fragment = Fragment::parse(fragment);
        let anchor = fragment.as_ref().map(|fragment| &*fragment.name);
        let page = page_name(address.split('?').next().unwrap_or(address));
        let found = self.map.as_ref().map(|map| self.look_up(map, address, &page, anchor));
        let (id, detail) = match (self.rule.lookup, found) {
            (_, Some(None)) => (None, ", but its map has no such target".to_owned()),
            (Lookup::Name, None) => (Some(target_id(&page, anchor)), String::new()),
            (_, None) => (None, ", whose map is not written yet".to_owned()),
            (Lookup::Name, Some(Some(found))) => {
                let (page, anchor) =
                    found.name.split_once('#').map_or((&*found.name, None), |(p, a)| (p, Some(a)));
                (Some(target_id(page, anchor)), String::new())
            }
            (Lookup::Id, Some(Some(found))) => {
                (Some(numbered_id(found.id)), format!(", with the id {}", found.id))
            }
            (Lookup::Offset, Some(Some(found))) => {
                (Some(offset_id(found.offset)), format!(", at the offset {}", found.offset))
            }
        };
        let named = format_of(Some(Path::new(&self.name)));
        let is_html = self.map.as_ref().map(|map| map.format).or(named) != Some(Medium::Epub);
        match (self.href(from), id) {
            (Some(href), Some(id)) if is_html => Crossing::Direct(format!("{href}#{id}")),
            (href, _) => Crossing::Described {
                label: format!("{}: {}", self.name, target_name(&page, anchor)),
                reason: format!(
                    "it is in the document {}{detail}",
                    self.rule.name.as_slice().join(" or ")
                ),
                href,
            },
        }
    }

    /// Tries the names that a server would, and settles for the page if it lacks the anchor.
    fn look_up<'m>(
        &self,
        map: &'m TargetMap,
        address: &str,
        page: &str,
        anchor: Option<&str>,
    ) -> Option<&'m MapTarget> {
        let short_index =
            page.strip_suffix("index.html").map(|folder| format!("{folder}index.htm"));
        // The prefix matched in any case, and the map has it in the right one.
        let prefix = without_leading_dots(&self.rule.prefix);
        let rest = if self.rule.keep_prefix { page.get(prefix.len()..) } else { None };
        let respelled = rest.map(|rest| format!("{prefix}{rest}"));
        let names = [page_name(address), page.to_owned(), format!("{page}/index.html")];
        let folder = page.strip_suffix("index.html").unwrap_or(page).trim_end_matches('/');
        let readme = page_name(&format!("{folder}/README.md"));
        let mut names = names.into_iter().chain(short_index).chain(respelled).chain([readme]);
        names.find_map(|page| map.find(&page, anchor).or_else(|| map.find(&page, None)))
    }

    /// An EPUB may link to the web, but to no file outside itself.
    fn href(&self, from: Medium) -> Option<String> {
        if self.name.contains("://") {
            let mut url = without_credentials(Url::parse(&self.name).ok()?);
            url.set_fragment(None);
            return live(&url);
        }
        let escape = |name: &str| escape_name(name.as_bytes()).replace(':', "%3A");
        let names = self.name.split(['/', '\\']).map(escape);
        (from == Medium::Html).then(|| names.collect::<Vec<_>>().join("/"))
    }
}
