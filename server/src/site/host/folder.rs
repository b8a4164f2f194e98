//! A folder as its host serves it.

use url::Url;

use crate::site::{Base, FileId, Site, Target, UrlSpace};

pub(in crate::site) struct HostedFolder;

impl UrlSpace for HostedFolder {
    fn answer(&self, site: &Site, base: &Base, written: &str, url: Url) -> Target {
        match site.router().serve(base, written, url).target {
            Target::External => {
                site.file_with_base(base, written).map_or(Target::External, Target::Missing)
            }
            target => target,
        }
    }

    fn address(&self, site: &Site, mount: FileId, file: FileId) -> Url {
        let named = site.named_url(mount, file);
        // A home page keeps its slash, from whatever folder above it is seen.
        let is_inner_home = || {
            let web_root = site.web_root(file);
            web_root != mount && site.index_page(web_root) == Some(file)
        };
        if !site.hosting.has_clean_urls() || is_inner_home() {
            return named;
        }
        let reaches = |url: &Url| {
            let path = site.hosting.path_within(url);
            path.is_some_and(|path| site.router().look_up(mount, path).file() == Some(file))
        };
        site.hosting.spellings(&named).into_iter().find(reaches).unwrap_or(named)
    }

    fn redirected(&self, site: &Site, base: &Base, written: &str) -> Option<Url> {
        site.router().serve(base, written, base.join(written).ok()?).end
    }

    fn is_on_disk(&self) -> bool {
        true
    }

    fn heeds_query(&self) -> bool {
        false
    }
}
