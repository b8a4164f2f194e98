//! Turns each link of a description file into a place to start packing from.

use std::path::Path;

use anyhow::{Context, Result, anyhow, bail};
use url::Url;

use super::sources::{ANY_DEPTH, Sources};
use crate::export::pack::description::{DescribedLink, Description};
use crate::export::pack::exclusions::{EXCLUSION_LIST, add_exclusions};
use crate::export::pack::{Absence, ImageRules, Seed, SiteFile};
use crate::language::html::Dialect;
use crate::language::page::LinkKind;
use crate::site::{Document, Reader, bare};
use crate::source::crawl::Root;
use crate::source::relative_name;
use crate::text::{self, Column, Locator, quoted};

impl Sources<'_> {
    pub(super) fn add_description(&mut self, path: &Path) -> Result<()> {
        let shown = |path| relative_name(path, &self.request.folder);
        let list = path.with_file_name(EXCLUSION_LIST);
        if list.is_file() {
            let bytes =
                std::fs::read(&list).with_context(|| format!("cannot read {}", shown(&list)))?;
            let patterns = text::decode(&bytes, encoding_rs::UTF_8).text;
            let filters = self.projects.iter_mut().map(|project| &mut project.site_mut().filter);
            for filter in filters.chain([&mut self.options.filter]) {
                add_exclusions(&patterns, filter)
                    .map_err(|(line, why)| anyhow!("{}:{line}: {why}", shown(&list)))?;
            }
        }
        let holder = self.projects.iter().enumerate().find_map(|(site, project)| {
            Some(SiteFile { site, file: project.site().locate(path)? })
        });
        let home = holder.with_context(|| format!("{} is not a page", shown(path)))?;
        let library = self.library();
        let read = Reader::new(library.site(home.site)).open(home.file, |document| {
            let dialect = document.language.dialect().unwrap_or(Dialect::Html);
            let description = Description::parse(document.text, dialect);
            if let Some((span, fault)) = description.faults.first() {
                let position = Locator::new(document.text, Column::Characters).position(span.start);
                bail!("{}:{}:{}: {fault}", shown(path), position.line + 1, position.column + 1);
            }
            let links = if document.language.is_source() {
                links_in_markdown(document, description.links)
            } else {
                description.links
            };
            Ok((links, document.base.clone()))
        });
        let (links, base) = read.with_context(|| format!("cannot read {}", shown(path)))??;

        let mut seeds = vec![self.seed(vec![home], library.url(home))];
        seeds[0].root.limits.depth = 0;
        let home_url = if base.is_in_repository() { library.url(home) } else { base.url.clone() };
        let is_named = self.request.overrides.documents.pack.description.is_some();
        for link in links.iter().filter(|link| !self.neighbours.claims(&link.url)) {
            let Ok(url) = base.join(&link.url) else { continue };
            let (pages, url) = match library.resolve(home, &base, &link.url) {
                Ok(page) if page != home && library.is_page(page) => (
                    vec![page],
                    if base.is_in_repository() { library.url(page) } else { bare(&url) },
                ),
                Err(Absence::OffSite) if url.scheme() == "ftp" => continue,
                Err(Absence::OffSite) if is_named => (Vec::new(), self.client.trust(&url)),
                Err(Absence::OffSite) => {
                    let refusal =
                        "a description file that a found configuration file names needs --external";
                    (Vec::new(), self.permit(&url).context(refusal)?)
                }
                Err(Absence::Fault(why)) => {
                    let url = quoted(&link.url);
                    self.progress.warn(format!("{}: {url} is left out: {why}", shown(path)));
                    continue;
                }
                _ => continue,
            };
            seeds.push(self.described_seed(pages, url, link, &home_url));
        }
        self.origin = path.parent().and_then(|folder| Url::from_directory_path(folder).ok());
        self.seeds.append(&mut seeds);
        Ok(())
    }

    /// A link's attributes, with the options for those that it lacks.
    fn described_seed(
        &self,
        pages: Vec<SiteFile>,
        url: Url,
        link: &DescribedLink,
        home: &Url,
    ) -> Seed {
        let is_on_the_web = pages.is_empty();
        let network = &self.options.network;
        let mut seed = self.seed(pages, url);
        let Root { url, limits } = &mut seed.root;
        limits.depth = link
            .max_depth
            .map_or(network.depth.unwrap_or(0), |depth| depth.get().min(ANY_DEPTH) - 1);
        if link.stays_on_host || self.options.documents.pack.stays_on_host() {
            (limits.offsite_depth, seed.takes_offsite_resources) = (0, false);
        } else if is_on_the_web {
            limits.offsite_depth = network.offsite_depth.unwrap_or(limits.depth.max(1));
        }
        if let Some(prefix) = &link.stay_below {
            let base = if is_on_the_web { &*url } else { home };
            let whole = if prefix.is_empty() { None } else { base.join(prefix).ok() };
            limits.stay_below = vec![whole.unwrap_or_else(|| url.clone()).into()];
        }
        let own = link.images;
        let general = seed.images;
        seed.images = ImageRules {
            bits: own.bits.or(general.bits),
            max_width: own.max_width.or(general.max_width),
            max_height: own.max_height.or(general.max_height),
        };
        seed.root.limits.keeps_images = seed.images.keeps_images();
        seed
    }
}

/// Markdown's own links have no attributes; those written as `tags` may.
fn links_in_markdown(document: &Document, mut tags: Vec<DescribedLink>) -> Vec<DescribedLink> {
    let mut links = Vec::new();
    for (_, link, _) in document.links().filter(|(_, link, _)| link.kind == LinkKind::Hyperlink) {
        let is_its_tag = |tag: &DescribedLink| link.attribute.is_some() && tag.url == link.url;
        links.push(match tags.iter().position(is_its_tag) {
            Some(at) => tags.remove(at),
            None => DescribedLink { url: link.url.to_string(), ..DescribedLink::default() },
        });
    }
    links
}
