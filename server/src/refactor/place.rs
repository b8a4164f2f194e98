//! A target as a user names it, and the links that lead there.

use std::path::{Path, PathBuf};

use url::{Position, Url};

use crate::language::page::escape_fragment;
use crate::language::page::{Fragment, UrlParts};
use crate::site::{Document, Kind, Site, Target};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Place {
    /// A path from the root, which need not exist, and an anchor's name.
    Local(PathBuf, Option<String>),
    External(Url),
}

impl Place {
    /// Where a link leads.
    pub fn of_link(document: &Document, index: usize) -> Option<Self> {
        let link = &document.page.links[index];
        let anchor = link.anchor().map(|fragment| fragment.name.into_owned());
        match document.targets[index] {
            Target::File(file, _) => Some(Self::Local(document.site.path(file).to_owned(), anchor)),
            Target::Missing(path) => Some(Self::Local(document.site.path(path).to_owned(), None)),
            Target::External | Target::OtherScheme => {
                document.base.join(&link.url).ok().map(Self::External)
            }
            _ => None,
        }
    }

    /// If the link leads here, or below here, the rest of its path.
    pub fn holds<'a>(&self, document: &Document<'a>, index: usize) -> Option<&'a Path> {
        let link = &document.page.links[index];
        let target = document.targets[index];
        match self {
            Self::Local(path, anchor) => {
                let names = |anchor: &String| link.anchor().is_some_and(|f| f.names(anchor));
                let site = document.site;
                let file = target.local()?;
                if !anchor.as_ref().is_none_or(names) {
                    return None;
                }
                let file =
                    if anchor.is_some() { site.landing_page(file, link.fragment()) } else { file };
                let rest = site.path(file).strip_prefix(path).ok()?;
                // A crawled page's name is its URL, and one URL is not inside another.
                let is_here = site.is_on_disk() || site.path(file).as_os_str() == path.as_os_str();
                is_here.then_some(rest)
            }
            Self::External(url) => {
                let has_fragment = url.fragment().is_some();
                let end = if has_fragment { Position::AfterFragment } else { Position::AfterQuery };
                let is_elsewhere = matches!(target, Target::External | Target::OtherScheme);
                let joined = is_elsewhere.then(|| document.base.join(&link.url))?.ok()?;
                (joined[..end] == url[..end]).then_some(Path::new(""))
            }
        }
    }

    /// The URL that takes a link here, or to `rest` below here. It keeps its style, and its
    /// fragment unless this place has one or `old` was about it.
    pub fn url_for(
        &self,
        document: &Document,
        index: usize,
        old: &Self,
        rest: &Path,
    ) -> Option<String> {
        let site = document.site;
        let parts = UrlParts::new(&document.page.links[index].url);
        let fragment = if old.has_fragment() { "" } else { parts.fragment };
        match self {
            Self::Local(path, anchor) => {
                let place = site.locate(&site.root().join(path).join(rest))?;
                let file =
                    if site.kind(place).is_folder() { site.index_page(place)? } else { place };
                let fragment = anchor
                    .as_ref()
                    .map_or(fragment.to_owned(), |name| format!("#{}", escape_fragment(name)));
                let was_local = matches!(old, Self::Local(..));
                let style = if was_local { parts.before_fragment() } else { "page.html" };
                (site.kind(file) != Kind::Missing)
                    .then(|| site.respell(&document.base, &format!("{style}{fragment}"), file))
            }
            Self::External(url) if rest.as_os_str().is_empty() => {
                Some(format!("{url}{}", if url.fragment().is_some() { "" } else { fragment }))
            }
            Self::External(url) => {
                let names =
                    rest.iter().map(|name| crate::site::escape_name(name.as_encoded_bytes()));
                let folder = url[..Position::AfterPath].trim_end_matches('/');
                let path = names.collect::<Vec<_>>().join("/");
                Some(format!("{folder}/{path}{}", parts.after_path()))
            }
        }
    }

    /// Reads a URL, or a path from the root, as a link on the home page would be read.
    pub fn of_url(site: &Site, written: &str) -> Option<Self> {
        let base = site
            .base(site.graph().home_pages().first().copied().unwrap_or(crate::site::ROOT), None);
        let fragment = written.split_once('#').and_then(|(_, rest)| Fragment::parse(rest));
        let anchor = fragment.map(|fragment| fragment.name.into_owned());
        match site.resolve(&base, written).local() {
            Some(file) => Some(Self::Local(site.path(file).to_owned(), anchor)),
            None => base.join(written).ok().map(Self::External),
        }
    }

    pub fn has_fragment(&self) -> bool {
        match self {
            Self::Local(_, anchor) => anchor.is_some(),
            Self::External(url) => url.fragment().is_some(),
        }
    }
}

impl std::fmt::Display for Place {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Local(path, Some(anchor)) => write!(f, "{}#{anchor}", path.display()),
            Self::Local(path, None) => write!(f, "{}", path.display()),
            Self::External(url) => write!(f, "{url}"),
        }
    }
}
