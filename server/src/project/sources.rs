//! The sources that a built or crawled site was made from.

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use url::{Host, Url};

use super::{Placement, Project};
use crate::site::generator::project_above;
use crate::site::{FileId, Publication, ROOT, Site};
use crate::source::repository_top;

pub struct Sources {
    pub project: Project,
    pub folder: FileId,
    /// `None` for a generator that is not recognised.
    pub publication: Option<Arc<Publication>>,
    /// Where the built site's root is served.
    pub base: Url,
}

impl Sources {
    /// `None` unless the user named them, or they are certainly those of the `built` site.
    pub fn of(built: &Project) -> Result<Option<Self>> {
        let site = built.site();
        if let Some(output) = &built.output {
            return Self::in_folder(built, &output.sources, site.hosting.url.clone());
        }
        if !site.is_crawled() {
            return Ok(None);
        }
        let Some(named) = &built.options.site.sources else { return Self::around_crawl(built) };
        let start = site.crawl_log().and_then(|log| log.roots.first());
        let start = start.and_then(|start| start.url.join("./").ok());
        let given = built.options.site.site_url.as_ref().map(|url| url.0.clone());
        let base = given.filter(|url| site.hosting.is_own_host(url)).or(start);
        Self::in_folder(built, named, base.unwrap_or_else(|| site.hosting.url.clone()))
    }

    pub fn site(&self) -> &Site {
        self.project.site()
    }

    /// A path from the base, as a [`Publication`] has it. `None` if the URL is not the site's.
    pub fn address_of(&self, url: &Url) -> Option<String> {
        address_below(&self.base, url)
    }

    fn in_folder(built: &Project, folder: &Path, base: Url) -> Result<Option<Self>> {
        let project = open_around(built, folder)?;
        let site = project.site();
        let Some(folder) = site.locate(folder) else { return Ok(None) };
        let mut near = site.publications_in(folder).iter().chain(site.publications_around(folder));
        let publication = near.find(|publication| {
            let mut files = publication.files();
            publication.folder == folder || files.any(|(file, _)| site.lies_in(file, folder))
        });
        let publication = publication.cloned();
        let base = match &publication {
            Some(publication) if built.site().is_crawled() => {
                crawled_base(built.site(), publication)
            }
            _ => base,
        };
        Ok(Some(Self { project, folder, publication, base }))
    }

    /// The one project around the current folder whose site the crawl met.
    fn around_crawl(built: &Project) -> Result<Option<Self>> {
        let current = &built.request.folder;
        let top = repository_top(current).or_else(|| project_above(current, &*built.request.files));
        let Some(top) = top else { return Ok(None) };
        let project = open_around(built, top)?;
        let site = project.site();
        let mut publications = site.publications_of(&site.all_files());
        publications.retain(|publication| is_crawl_of(built, publication));
        let [only] = publications[..] else { return Ok(None) };
        let mut own = site.publications_in(only.folder).iter();
        let publication = own.find(|own| own.generator == only.generator).cloned();
        let base = crawled_base(built.site(), only);
        let folder = only.folder;
        Ok(Some(Self { project, folder, publication, base }))
    }
}

/// A project may take pages from anywhere in its repository.
fn open_around(built: &Project, folder: &Path) -> Result<Project> {
    let request = &built.request;
    let top = repository_top(folder).or_else(|| project_above(folder, &*request.files));
    Placement::of_sources(top.unwrap_or(folder), folder, built).open(request)
}

/// A preview may serve the site with its base path or without.
fn crawled_base(crawled: &Site, publication: &Publication) -> Url {
    let mut base = crawled.hosting.url.clone();
    let path = publication.url.path();
    let mut starts = crawled.crawl_log().into_iter().flat_map(|log| &log.roots);
    let has_base = starts.any(|start| format!("{}/", start.url.path()).starts_with(path));
    base.set_path(if has_base { path } else { "/" });
    base
}

/// Under another host name, most of the crawled pages have to be the project's.
fn is_crawl_of(built: &Project, publication: &Publication) -> bool {
    let site = built.site();
    let base = crawled_base(site, publication);
    if site.hosting.is_own_host(&publication.url) {
        return base.path() == publication.url.path();
    }
    let mut pages = site.children(ROOT);
    pages.retain(|&file| site.is_page(file) && site.kind(file).is_served());
    let addresses = pages.iter().filter_map(|&page| address_below(&base, &site.url(page)));
    let known = addresses.filter(|address| publication.source_at(address).is_some()).count();
    let is_local = match base.host() {
        Some(Host::Domain(name)) => name == "localhost",
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        None => false,
    };
    // Every site has a home page, so that alone says little.
    known * 2 >= pages.len() && known >= if is_local { 1 } else { 2 }
}

fn address_below(base: &Url, url: &Url) -> Option<String> {
    let rest = url.path().strip_prefix(base.path()).filter(|_| url.origin() == base.origin())?;
    Some(percent_encoding::percent_decode_str(rest).decode_utf8_lossy().into_owned())
}
