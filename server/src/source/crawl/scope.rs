//! Which links are followed. It needs no network, and works for any scheme.

use foldhash::{HashMap, HashSet};
use serde::{Deserialize, Serialize};
use url::{Position, Url};

use crate::config::{Extent, FilterOptions, Local, NetworkOptions};
use crate::language::page::with_www;
use crate::site::{LeftOut, address};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Limits {
    /// The root is at depth 0.
    pub depth: u32,
    /// Counted from the page that leaves the site.
    pub offsite_depth: u32,
    pub extent: Extent,
    /// Replaces `extent`. Each is resolved against the root, and may name another host.
    pub stay_below: Vec<String>,
    /// For a plan's `needs` to read; the scope itself does not.
    pub keeps_images: bool,
}

#[derive(Clone, Debug)]
pub struct Root {
    pub url: Url,
    pub limits: Limits,
}

/// How a page was reached.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct Distance {
    /// Roots with the same origin and limits share one, so a long list costs no more than one root.
    pub region: u32,
    pub depth: u32,
    /// Links followed since the last page on the site.
    pub offsite: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Step {
    Link,
    /// To a part of the page, which may lie anywhere on the site and costs no depth.
    Resource,
    /// To the page's new address, which costs no depth.
    Redirect,
}

#[derive(Default)]
pub struct Scope {
    regions: Vec<Region>,
    region_of_root: Vec<u32>,
    /// Each root up to its last slash.
    folders: HashSet<String>,
    origins: HashSet<String>,
    filter: FilterOptions,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Region {
    origins: Vec<String>,
    /// With `stay_below` resolved.
    limits: Limits,
}

impl Limits {
    pub fn new(options: &NetworkOptions, default_depth: u32, default_extent: Extent) -> Self {
        Self {
            depth: options.depth.unwrap_or(default_depth),
            offsite_depth: options.offsite_depth.unwrap_or(0),
            extent: options.scope.unwrap_or(default_extent),
            stay_below: options.stay_below.clone(),
            keeps_images: true,
        }
    }
}

impl Scope {
    /// Unless `local` is `Specified`, a host is the same with or without `www.`.
    pub fn new(roots: &[Root], filter: &FilterOptions, local: Local) -> Self {
        let forms = |url: &Url| {
            let url = address(url);
            let other = [true, false].into_iter().find_map(|is_wanted| with_www(&url, is_wanted));
            let other = if local == Local::Specified { None } else { other };
            [url.into_owned()].into_iter().chain(other).filter_map(|form| Url::parse(&form).ok())
        };
        let mut scope = Self { filter: filter.clone(), ..Self::default() };
        let mut known = HashMap::default();
        for Root { url, limits } in roots {
            let prefixes = limits.stay_below.iter().filter_map(|prefix| url.join(prefix).ok());
            let prefixes: Vec<Url> = prefixes.flat_map(|prefix| forms(&prefix)).collect();
            let mut origins: Vec<_> =
                forms(url).chain(prefixes.clone()).map(|url| origin(&url).to_owned()).collect();
            origins.sort_unstable();
            origins.dedup();
            scope.origins.extend(origins.clone());
            let folders = forms(url).filter_map(|url| url.join("./").ok());
            scope.folders.extend(folders.map(String::from));
            let stay_below = prefixes.into_iter().map(String::from).collect();
            let limits = Limits { stay_below, ..limits.clone() };
            let region = known.entry(Region { origins, limits }).or_insert_with_key(|region| {
                scope.regions.push(region.clone());
                scope.regions.len() as u32 - 1
            });
            scope.region_of_root.push(*region);
        }
        scope
    }

    pub fn start(&self, root: usize) -> Distance {
        Distance { region: self.region_of_root[root], depth: 0, offsite: 0 }
    }

    /// Where a link to `url`, which holds no password, leads from a page at `from`.
    pub fn step(&self, from: Distance, url: &Url, step: Step) -> Result<Distance, LeftOut> {
        let limits = self.limits(from);
        let offsite = match (self.is_on_site(from, url), step) {
            (true, _) => 0,
            (false, Step::Link) => from.offsite + 1,
            (false, _) => from.offsite.max(1),
        };
        let depth = from.depth + u32::from(step == Step::Link);
        let is_inside = || match (limits.stay_below.is_empty(), limits.extent) {
            (false, _) => limits.stay_below.iter().any(|prefix| url.as_str().starts_with(prefix)),
            (true, Extent::Below) => offsite > 0 || self.is_below_a_root(url),
            (true, Extent::Site) => true,
        };
        match step {
            _ if offsite > limits.offsite_depth => Err(LeftOut::OffSite),
            _ if self.excludes(&[url.as_str()]) => Err(LeftOut::Excluded),
            _ if depth > limits.depth => Err(LeftOut::Depth),
            Step::Link | Step::Redirect if !is_inside() => Err(LeftOut::Outside),
            _ => Ok(Distance { depth, offsite, ..from }),
        }
    }

    pub fn limits(&self, place: Distance) -> &Limits {
        &self.regions[place.region as usize].limits
    }

    pub fn is_on_site(&self, from: Distance, url: &Url) -> bool {
        self.regions[from.region as usize].origins.iter().any(|own| own == origin(url))
    }

    pub fn is_on_any_site(&self, url: &Url) -> bool {
        self.origins.contains(origin(url))
    }

    pub(super) fn excludes(&self, spellings: &[&str]) -> bool {
        self.filter.has_exclusions() && self.filter.excludes(spellings)
    }

    /// False for a path that `exclude-path` matches, or that lies in such a folder.
    pub(super) fn reads(&self, url: &Url) -> bool {
        self.filter.exclude_path.iter().all(|pattern| {
            let path = percent_encoding::percent_decode_str(url.path().trim_start_matches('/'))
                .decode_utf8_lossy();
            let folders = path.match_indices('/').map(|(slash, _)| &path[..slash]);
            !folders.chain([&*path]).any(|path| pattern.matches(path))
        })
    }

    fn is_below_a_root(&self, url: &Url) -> bool {
        let path = &url[..Position::AfterPath];
        path.match_indices('/').any(|(slash, _)| self.folders.contains(&path[..=slash]))
    }
}

/// Unlike [`Url::origin`], the same for all files.
fn origin(url: &Url) -> &str {
    &url[..Position::BeforePath]
}

#[cfg(test)]
mod tests {
    use super::*;

    fn scope(roots: &[&str], options: NetworkOptions) -> Scope {
        let limits = Limits::new(&options, 100, Extent::Below);
        let roots: Vec<_> = roots
            .iter()
            .map(|url| Root { url: url.parse().unwrap(), limits: limits.clone() })
            .collect();
        Scope::new(&roots, &FilterOptions::default(), Local::IgnoreWww)
    }

    fn walk(scope: &Scope, root: usize, links: &[&str]) -> Result<(u32, u32), LeftOut> {
        let step = |place, url: &&str| scope.step(place, &url.parse().unwrap(), Step::Link);
        links.iter().try_fold(scope.start(root), step).map(|place| (place.depth, place.offsite))
    }

    #[test]
    fn offsite_depth_counts_from_the_page_that_leaves_and_the_total_still_holds() {
        let options =
            NetworkOptions { depth: Some(2), offsite_depth: Some(1), ..Default::default() };
        let scope = scope(&["http://a.test/"], options);
        assert_eq!(walk(&scope, 0, &["http://a.test/1", "http://b.test/"]), Ok((2, 1)));
        assert_eq!(walk(&scope, 0, &["http://b.test/", "http://b.test/2"]), Err(LeftOut::OffSite));
        assert_eq!(walk(&scope, 0, &["http://b.test/", "http://a.test/2"]), Ok((2, 0)));
        assert_eq!(
            walk(&scope, 0, &["http://a.test/1", "http://a.test/2", "http://b.test/"]),
            Err(LeftOut::Depth)
        );
    }

    #[test]
    fn off_site_is_judged_for_each_root_and_folders_for_all() {
        let scope = scope(
            &["http://a.test/x/index.htm", "http://a.test/y/", "http://b.test/"],
            Default::default(),
        );
        assert_eq!(walk(&scope, 2, &["http://a.test/x/new.htm"]), Err(LeftOut::OffSite));
        assert_eq!(walk(&scope, 0, &["http://www.a.test/y/deep/faq.htm"]), Ok((1, 0)));
        assert_eq!(walk(&scope, 0, &["http://a.test/xy.htm"]), Err(LeftOut::Outside));
        assert_eq!(walk(&scope, 0, &["https://a.test/x/"]), Err(LeftOut::OffSite));
        assert_eq!(walk(&scope, 0, &["http://a.test:81/x/"]), Err(LeftOut::OffSite));
    }

    #[test]
    fn a_prefix_replaces_the_extent_and_may_be_on_another_host() {
        let stay_below = vec!["/news/2020".into(), "http://b.test".into()];
        let scope =
            scope(&["http://a.test/x/"], NetworkOptions { stay_below, ..Default::default() });
        assert_eq!(walk(&scope, 0, &["http://a.test/news/2020-01", "http://b.test/a"]), Ok((2, 0)));
        assert_eq!(walk(&scope, 0, &["http://a.test/x/a"]), Err(LeftOut::Outside));
        assert_eq!(walk(&scope, 0, &["http://b.test.evil.test/"]), Err(LeftOut::OffSite));
    }
}
