//! Answers `refs` and `stats` from the database, without reading a page.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use foldhash::HashSet;
use serde::Serialize;
use url::Url;

use crate::export::report::refs::Reference;
use crate::export::report::stats::{PageFigures, Stats};
use crate::language::page::{Fragment, has_scheme};
use crate::language::{is_markdown, is_paperwork};
use crate::progress::Progress;
use crate::project::output::Author;
use crate::project::{Request, Settings, Source};
use crate::refactor::places;
use crate::site::address;
use crate::source::store::{Database, History, Named, StoredLink, StoredPage, StoredSite, UrlId};
use crate::source::{normalise, relative_name};

/// The indexed sites that a job is about.
pub struct StoredSites<'a> {
    database: Database,
    sites: Vec<StoredSite>,
    request: &'a Request,
    path: PathBuf,
}

#[derive(Serialize)]
pub struct StoredReference {
    #[serde(flatten)]
    pub reference: Reference,
    #[serde(flatten)]
    pub history: History,
}

/// What a user typed for a page, file, folder or URL.
struct Typed {
    urls: Vec<UrlId>,
    anchor: Option<String>,
}

impl<'a> StoredSites<'a> {
    /// `None` if the job has to read the pages: no database is named, or it lacks one of `sources`.
    pub fn open(
        sources: &[Source],
        request: &'a Request,
        progress: &Progress,
    ) -> Result<Option<Self>> {
        let network = Settings::load(&request.folder, request)?.general.network;
        let is_required = request.overrides.network.db.is_some() && sources.is_empty();
        let Some(path) = network.db else { return Ok(None) };
        if !(is_required || path.exists()) || !request.overrides.network.list.is_empty() {
            return Ok(None);
        }
        let database = Database::for_reading(&path)?;
        let mut sites = database.sites()?;
        let names = |source: &Source, site: &StoredSite| match source {
            Source::Url(url) => site.name == address(url),
            Source::Path(path) => site.folder == Some(normalise(&request.folder.join(path))),
        };
        if !sources.iter().all(|source| sites.iter().any(|site| names(source, site))) {
            progress.warn(format!(
                "{} does not hold every source, so the pages are read",
                path.display()
            ));
            return Ok(None);
        }
        sites.retain(|site| sources.is_empty() || sources.iter().any(|source| names(source, site)));
        for site in sites.iter().filter(|site| site.is_unfinished) {
            progress.warn(format!(
                "the index of {} is unfinished; `linkwright index` carries on with it",
                site.name
            ));
        }
        Ok(Some(Self { database, sites, request, path }))
    }

    /// Refuses to write a result over the database, or over a file of the site that it has links to.
    pub fn require_other_file(&self, output: Option<&Path>) -> Result<()> {
        let real = |path: &Path| dunce::canonicalize(path).ok();
        ensure!(
            output.and_then(real) != real(&self.path),
            "the output is the database; choose another name"
        );
        let Some(output) = output else { return Ok(()) };
        let has_content =
            std::fs::metadata(output).is_ok_and(|file| file.is_file() && file.len() > 0);
        if has_content && !matches!(Author::of(output), Some(Author::Refs | Author::Stats)) {
            let known = self.database.find_path(&normalise(&self.request.folder.join(output)))?;
            ensure!(
                known.is_empty(),
                "{} is a page of the site, or the site links to it; choose another name",
                output.display()
            );
        }
        Ok(())
    }

    pub fn references(
        &self,
        target: Option<&str>,
        from: Option<&str>,
    ) -> Result<Vec<StoredReference>> {
        let target = target.map(|target| self.find(target)).transpose()?;
        let mut links: Vec<StoredLink> = Vec::new();
        match (from, &target) {
            (Some(from), _) => {
                let mut page = None;
                for index in
                    ["", "/index.html", "/index.htm", "/README.md", "/Readme.md", "/readme.md"]
                {
                    if let [only] = self.find(&format!("{from}{index}"))?.urls[..] {
                        page.get_or_insert(only);
                    }
                }
                let listed = page.map(|page| self.database.links_from(page)).transpose()?.flatten();
                links = listed.with_context(|| format!("{from} is no page in the database"))?;
            }
            (None, Some(target)) => {
                for &url in &target.urls {
                    links.extend(self.database.links_to(url)?);
                }
                // A page's links within itself are no references to the page as a whole.
                links.retain(|link| !link.is_to_itself || target.anchor.is_some());
            }
            (None, None) => bail!("name a target, or a page with --from"),
        }
        if let Some(Typed { urls, anchor }) = target {
            let urls: HashSet<UrlId> = urls.into_iter().collect();
            let names = |link: &StoredLink, anchor| {
                let Some(written) = &link.fragment else { return false };
                let mut fragment = Fragment::parse(written);
                if link.page.file.as_deref().is_some_and(is_markdown) {
                    fragment = fragment.and_then(Fragment::on_github);
                }
                written == anchor || fragment.is_some_and(|fragment| fragment.names(anchor))
            };
            links.retain(|link| {
                link.targets.iter().any(|url| urls.contains(url))
                    && anchor.as_deref().is_none_or(|anchor| names(link, anchor))
            });
        }
        links.retain(|link| self.sites.iter().any(|site| site.id == link.site));
        let mut found: Vec<_> = links.into_iter().map(|link| self.describe(link)).collect();
        fn place(StoredReference { reference, .. }: &StoredReference) -> (&str, usize, usize) {
            (&reference.file, reference.line, reference.column)
        }
        found.sort_by(|a, b| place(a).cmp(&place(b)));
        // Two sites may hold the same page.
        found.dedup_by(|a, b| place(a) == place(b));
        Ok(found)
    }

    pub fn stats(&self) -> Result<Stats> {
        let mut stats = Stats::default();
        for site in &self.sites {
            let mut entries = Vec::new();
            for entry in &self.request.overrides.rules.entry {
                let found = if let Some(folder) = &site.folder {
                    self.database
                        .find_path(&normalise(&folder.join(entry.trim_start_matches('/'))))?
                } else {
                    let url = Url::parse(entry).or_else(|_| Url::parse(&site.name)?.join(entry))?;
                    self.database.find_url(&url)?
                };
                ensure!(!found.is_empty(), "the entry page {entry} is not in the database");
                entries.push(found[0]);
            }
            let mut pages = self.database.pages(site, &entries)?;
            // Of an indexed subfolder, the README above it is not known.
            if pages.iter().all(|page| page.depth.is_none())
                && let Some(readme) = top_readme(&pages)
            {
                pages = self.database.pages(site, &self.database.find_path(readme)?)?;
            }
            let from_root = |page: &Named| {
                Some(page.file.as_ref()?.strip_prefix(site.folder.as_ref()?).ok()?.to_owned())
            };
            stats.pages.extend(pages.into_iter().map(|page| PageFigures {
                is_paperwork: from_root(&page.name).is_some_and(|path| is_paperwork(&path)),
                page: self.name(page.name),
                links: page.links,
                inbound: page.inbound,
                depth: page.depth,
            }));
            self.database.count_hosts(site, &mut stats.hosts)?;
        }
        Ok(stats)
    }

    fn find(&self, written: &str) -> Result<Typed> {
        if has_scheme(written) && !Path::new(written).is_absolute() {
            let url = Url::parse(written).context("that is not a valid URL")?;
            let anchor = url.fragment().map(str::to_owned);
            return Ok(Typed { urls: self.database.find_url(&url)?, anchor });
        }
        let folder = &self.request.folder;
        let (path, anchor) = places::split_anchor(&*self.request.files, written, folder);
        let mut urls = self.database.find_path(&normalise(&folder.join(path)))?;
        // In a crawled site, a path is a URL from its root.
        for site in self.sites.iter().filter(|site| site.folder.is_none()) {
            let root = site.name.split(' ').next().unwrap_or_default();
            if let Ok(url) = Url::parse(root).and_then(|root| root.join(written)) {
                urls.extend(self.database.find_url(&url)?);
            }
        }
        Ok(Typed { urls, anchor: anchor.map(str::to_owned) })
    }

    fn describe(&self, link: StoredLink) -> StoredReference {
        let fragment = link.fragment.map(|fragment| format!("#{fragment}")).unwrap_or_default();
        let reference = Reference {
            file: self.name(link.page),
            line: link.line as usize,
            column: link.column as usize,
            url: link.written,
            target: self.name(link.target) + &fragment,
            text: link.text.unwrap_or_default(),
        };
        StoredReference { reference, history: link.history }
    }

    fn name(&self, named: Named) -> String {
        named.file.map_or(named.address, |file| relative_name(&file, &self.request.folder))
    }
}

fn top_readme(pages: &[StoredPage]) -> Option<&Path> {
    let files = pages.iter().filter_map(|page| page.name.file.as_deref());
    let is_readme =
        |file: &&Path| file.file_name().is_some_and(|name| name.eq_ignore_ascii_case("readme.md"));
    files.filter(is_readme).min_by_key(|file| file.components().count())
}
