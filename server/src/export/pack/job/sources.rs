//! Opens what is to be packed: folders, pages, URLs, and the links of a description file.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use foldhash::HashSet;
use rayon::prelude::*;
use url::Url;

use super::folder::FolderPages;
use crate::config::{Extent, Options, Trust};
use crate::export::markdown_pages::is_earlier_markdown;
use crate::export::pack::{self, Gathered, ImageRules, Library, Neighbours, Seed, SiteFile};
use crate::progress::Progress;
use crate::project::output::Earlier;
use crate::project::{Project, Request, Settings, Source, web};
use crate::rules::check::Coverage;
use crate::site::{FileId, LeftOut, Site, bare};
use crate::source::crawl::{Limits, Root};
use crate::source::net::Client;
use crate::source::normalise;
use crate::text::count;

/// A whole folder has no depth of its own, and off-site links have their own limit.
pub(super) const ANY_DEPTH: u32 = u32::MAX / 2;

pub struct Sources<'a> {
    pub request: &'a Request,
    pub options: Options,
    pub progress: &'a Progress,
    pub client: Client,
    pub projects: Vec<Project>,
    pub neighbours: Neighbours,
    /// Whether the options come from the user, and not from a file that was only found.
    is_trusted: bool,
    pub(super) crawls: Vec<Site>,
    /// In the order in which they were named. One for a URL has no page until it is crawled.
    pub(super) seeds: Vec<Seed>,
    /// The folder of the first source.
    pub(super) origin: Option<Url>,
}

impl<'a> Sources<'a> {
    pub fn new(
        request: &'a Request,
        settings: &Settings,
        options: &Options,
        progress: &'a Progress,
    ) -> Result<Self> {
        Ok(Self {
            request,
            options: options.clone(),
            progress,
            client: Client::new(&options.network)?,
            projects: Vec::new(),
            neighbours: Neighbours::default(),
            is_trusted: settings.trust == Trust::Named,
            crawls: Vec::new(),
            seeds: Vec::new(),
            origin: None,
        })
    }

    pub fn library(&self) -> Library<'_> {
        Library::new(self.projects.iter().map(Project::site).chain(&self.crawls))
    }

    /// A URL from the configuration, if it may be requested.
    pub fn permit(&self, url: &Url) -> Option<Url> {
        if self.is_trusted {
            Some(self.client.trust(url))
        } else {
            self.options.network.checks_external().then(|| bare(url))
        }
    }

    pub fn open(&mut self, sources: &[Source]) -> Result<()> {
        let Self { request, progress, .. } = *self;
        // Sources that are named outrank a description file that is only configured.
        let is_described =
            sources.is_empty() || request.overrides.documents.pack.description.is_some();
        let description =
            if is_described { self.options.documents.pack.description.clone() } else { None };
        let mut named: Vec<_> = description.iter().map(|path| Source::Path(path.clone())).collect();
        named.extend_from_slice(sources);

        // Lists and configured sites add sources, and decide which hosts are trusted.
        let crawls = web::jobs(&named, request, progress)?;
        let roots = crawls.iter().flat_map(|crawl| &crawl.plan.roots);
        let urls = roots.map(|root| Source::Url(root.url.clone()));
        let listed =
            web::list_entries(&named, request, progress)?.iter().map(|entry| entry.source.clone());
        let is_path = |source: &Source| matches!(source, Source::Path(_));
        if named.is_empty() && !web::replaces_default_source(request)? {
            let sites = Settings::load(&request.folder, request)?.sites;
            named.extend(sites.into_iter().filter_map(|site| site.site.root).map(Source::Path));
        }
        named = named.into_iter().chain(listed).filter(is_path).chain(urls).collect();
        if let Some(crawl) = crawls.into_iter().next() {
            self.client = crawl.client;
        }
        if named.is_empty() {
            named.push(Source::Path(request.folder.clone()));
        }

        let on_disk: Vec<_> = named.iter().filter(|source| is_path(source)).cloned().collect();
        self.projects = crate::project::open_paths(&on_disk, request, progress)?;
        for (at, source) in named.into_iter().enumerate() {
            match source {
                Source::Path(path) if at == 0 && description.is_some() => {
                    self.add_description(&normalise(&path))?
                }
                Source::Path(path) => self.add_path(&normalise(&request.folder.join(path))),
                Source::Url(url) => self.seeds.push(self.seed(Vec::new(), url)),
            }
        }
        self.crawl_named(description.is_some())
    }

    /// The pages, and the folder that their names start from.
    pub fn gather(&mut self) -> Result<(Gathered, Url)> {
        ensure!(
            !(self.seeds.is_empty() && self.projects.iter().any(has_generator_sources)),
            "no page to pack, as this Markdown is a site generator's; pack the built site, or take it as it is with --generator github"
        );
        ensure!(
            !self.seeds.is_empty(),
            "no page to pack; name a folder with HTML or Markdown files, a page or a URL"
        );
        let mut gathered = self.gather_once()?;
        let mut seen = HashSet::default();
        gathered.wanted.retain(|root| seen.insert((root.url.clone(), root.limits.depth)));
        if !gathered.wanted.is_empty() {
            self.crawl_or_warn(std::mem::take(&mut gathered.wanted))?;
            gathered = self.gather_once()?;
        }
        if gathered.pages.is_empty() {
            let why = gathered.warnings.first().map_or("none was found", String::as_str);
            bail!("no page to pack: {why}");
        }
        gathered.warnings.extend(self.note_on_unlisted(&gathered));
        if gathered.is_cut {
            gathered.warnings.push(format!("some pages are left out: {}", LeftOut::Pages));
        }
        for warning in gathered.warnings.drain(..) {
            self.progress.warn(warning);
        }
        // Only a whole folder has been opened page by page.
        if self.seeds.iter().any(|seed| seed.is_whole) {
            for project in &self.projects {
                let walk = project.site().walk(&project.selection);
                Coverage::of(project, &walk, self.progress)?
                    .require_most()
                    .context("nothing is written")?;
            }
        }
        let origin = self.origin.clone().or_else(|| self.seeds[0].root.url.join("./").ok());
        Ok((gathered, origin.context("the first source has no folder")?))
    }

    fn gather_once(&self) -> Result<Gathered> {
        let most_pages = self.options.network.max_pages.map_or(usize::MAX, |most| most as usize);
        Ok(pack::gather(&self.library(), &self.seeds, &self.neighbours, most_pages, self.progress)?)
    }

    fn note_on_unlisted(&self, gathered: &Gathered) -> Option<String> {
        const MOST_NAMED: usize = 5;
        let library = self.library();
        let unlisted = self.seeds.iter().flat_map(|seed| &seed.unlisted);
        let left_out = unlisted.filter(|&place| {
            !gathered.pages.contains_key(place) && !library.site(place.site).is_source(place.file)
        });
        let mut names: Vec<_> = left_out.map(|&place| library.name(place)).collect();
        if names.is_empty() {
            return None;
        }
        names.sort();
        let pages = count(names.len(), "hidden, `noindex` or error page");
        let more = if names.len() > MOST_NAMED { ", …" } else { "" };
        names.truncate(MOST_NAMED);
        Some(format!("{pages} left out, as no link leads there: {}{more}", names.join(", ")))
    }

    pub(super) fn seed(&self, pages: Vec<SiteFile>, url: Url) -> Seed {
        let network = &self.options.network;
        let pack = &self.options.documents.pack;
        let mut limits =
            Limits::new(network, network.offsite_depth.unwrap_or(0).max(1), Extent::Site);
        let images = ImageRules::new(pack);
        limits.keeps_images = images.keeps_images();
        let may_leave = !pack.stays_on_host();
        if !may_leave {
            limits.offsite_depth = 0;
        }
        let takes_offsite_resources =
            may_leave && (network.checks_external() || limits.offsite_depth > 0);
        Seed {
            pages,
            root: Root { url, limits },
            is_whole: false,
            unlisted: HashSet::default(),
            summary: Vec::new(),
            images,
            takes_offsite_resources,
        }
    }

    fn add_path(&mut self, path: &Path) {
        for (index, project) in self.projects.iter().enumerate() {
            let site = project.site();
            let is_named = |file: &&FileId| match site.locate(path) {
                Some(named) => named == **file,
                None => site.root().starts_with(path),
            };
            let Some(&start) = project.selection.iter().find(is_named) else { continue };
            let is_folder = site.kind(start).is_folder();
            if self.seeds.is_empty() {
                let folder = if is_folder { start } else { site.parent(start) };
                self.origin = Url::from_directory_path(site.absolute_path(folder)).ok();
            }
            let FolderPages { mut files, unlisted, summary } = if is_folder {
                FolderPages::new(site, start, self.pages_in(site, start), self.progress)
            } else {
                FolderPages { files: vec![start], ..FolderPages::default() }
            };
            let is_whole = is_folder && self.options.network.depth.is_none();
            // With a depth, the other pages have to be reached from the index page.
            let has_guide = files.first() == site.readme(start).as_ref() || !summary.is_empty();
            if !is_whole && (site.index_page(start).is_some() || has_guide) {
                files.truncate(1);
            }
            let Some(&entry) = files.first() else { continue };
            let in_site = |file| SiteFile { site: index, file };
            let mut seed = self.seed(files.into_iter().map(in_site).collect(), site.url(entry));
            seed.summary = summary;
            if is_whole {
                seed.is_whole = true;
                seed.root.limits.depth = ANY_DEPTH;
                seed.unlisted = unlisted.into_iter().map(in_site).collect();
            }
            self.seeds.push(seed);
        }
    }

    /// The folder's pages that no option leaves out and no earlier run wrote, its entry page first.
    fn pages_in(&self, site: &Site, folder: FileId) -> Vec<FileId> {
        let walk = site.walk(&[folder]);
        for (folder, fault) in &walk.faults {
            self.progress.warn(format!("{} is left out: {fault}", site.name(*folder)));
        }
        let library = Library::new([site]);
        let base =
            Url::parse(&format!("{}/", site.url(folder).as_str().trim_end_matches('/'))).ok();
        let prefixes = self.options.network.stay_below.iter();
        let below: Vec<_> =
            prefixes.filter_map(|prefix| base.as_ref()?.join(prefix).ok()).collect();
        let is_wanted = |&file: &FileId| {
            let is_inside =
                || below.iter().any(|prefix| site.url(file).as_str().starts_with(prefix.as_str()));
            site.is_page(file)
                && !is_generators_markdown(site, file)
                && !library.is_filtered(SiteFile { site: 0, file })
                && (below.is_empty() || is_inside())
                && Earlier::at(&site.absolute_path(file)).is_none()
                && !is_earlier_markdown(site, file)
        };
        let mut files: Vec<_> = walk.files.into_par_iter().filter(is_wanted).collect();
        files.sort_by_cached_key(|&file| {
            (site.ancestors(file).count(), pack::natural_key(&site.name(file)))
        });
        files
    }
}

fn has_generator_sources(project: &Project) -> bool {
    let site = project.site();
    let files = site.walk(&project.selection).files;
    files.into_iter().any(|file| site.is_generated(file) || is_generators_markdown(site, file))
}

fn is_generators_markdown(site: &Site, file: FileId) -> bool {
    site.publication(file).is_some() && crate::language::is_markdown(site.path(file))
}
