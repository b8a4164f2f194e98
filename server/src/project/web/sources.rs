//! From URLs, lists and configured sites to crawls, each trusted as far as whoever named it.

use anyhow::{Context, Result, anyhow};
use url::Url;

use crate::config::{Extent, Options, Trust};
use crate::progress::Progress;
use crate::project::Listed;
use crate::project::{Request, Settings, Source};
use crate::site::{bare, read_within_limit};
use crate::source::crawl::{CrawlPlan, Limits, Root, list};
use crate::source::net::{Client, Download};
use crate::source::shown_name;

const DEFAULT_DEPTH: u32 = 100;

/// One crawl.
pub struct Job {
    /// The URLs and lists that it starts from.
    pub name: String,
    pub options: Options,
    pub client: Client,
    pub plan: CrawlPlan,
}

/// All URLs that the user named make one crawl, and each configured site one of its own.
pub fn jobs(sources: &[Source], request: &Request, progress: &Progress) -> Result<Vec<Job>> {
    let mut named: Vec<&Url> =
        sources.iter().filter_map(url_of).filter(|url| !is_sitemap(url)).collect();
    let mut urls: Vec<Url> = named.iter().map(|url| bare(url)).collect();
    for entry in list_entries(sources, request, progress)? {
        if let Source::Url(url) = &entry.source {
            named.push(&entry.trusted);
            urls.push(url.clone());
        }
    }
    if urls.is_empty() && (!sources.is_empty() || replaces_default_source(request)?) {
        return Ok(Vec::new());
    }
    let settings = Settings::load(&request.folder, request)?;
    let job = |name: String, options: &Options, urls: Vec<Url>, named: &[&Url]| {
        let client = Client::new(&options.network)?;
        for url in named {
            drop(client.trust(url));
        }
        let depth = request.crawl.default_depth.unwrap_or(DEFAULT_DEPTH);
        let limits = Limits::new(&options.network, depth, Extent::Below);
        let roots = urls.into_iter().map(|url| Root { url, limits: limits.clone() }).collect();
        let plan =
            CrawlPlan { follows: request.crawl.follows.clone(), ..CrawlPlan::new(roots, options) };
        anyhow::Ok(Job { name, options: options.clone(), client, plan })
    };
    if !urls.is_empty() {
        for warning in &settings.warnings {
            progress.warn_of_settings(warning);
        }
        let mut name: Vec<String> =
            sources.iter().filter_map(url_of).map(|url| bare(url).into()).collect();
        if takes_lists(sources, request) {
            for list in &settings.general.network.list {
                name.push(Url::parse(list).map_or_else(|_| list.clone(), |url| bare(&url).into()));
            }
        }
        return Ok(vec![job(name.join(" "), &settings.general, urls, &named)?]);
    }

    let mut jobs = Vec::new();
    for options in settings.sites.iter().filter(|options| options.site.root.is_none()) {
        let Some(url) = options.site.site_url.as_ref().map(|url| &url.0) else { continue };
        match settings.trust {
            Trust::Named => jobs.push(job(url.to_string(), options, vec![url.clone()], &[url])?),
            Trust::Found if options.network.checks_external() => jobs.push(job(url.to_string(), options, vec![url.clone()], &[])?),
            Trust::Found => progress.warn(format!("{url} is not crawled, as its configuration file was only found; use --external or --config")),
        }
    }
    Ok(jobs)
}

/// Whether the options name sources of their own, as `--list` does.
pub fn replaces_default_source(request: &Request) -> Result<bool> {
    Ok(!Settings::load(&request.folder, request)?.general.network.list.is_empty())
}

/// The entries of every list, in order. The lists are read once for a `request`.
pub fn list_entries<'a>(
    sources: &[Source],
    request: &'a Request,
    progress: &Progress,
) -> Result<&'a [Listed]> {
    if let Some(known) = request.crawl.listed.get() {
        return Ok(known);
    }
    let mut lists: Vec<Source> =
        sources.iter().filter(|source| url_of(source).is_some_and(is_sitemap)).cloned().collect();
    let mut entries = Vec::new();
    let has_own = takes_lists(sources, request);
    if has_own || !lists.is_empty() {
        let network = Settings::load(&request.folder, request)?.general.network;
        if has_own {
            for list in &network.list {
                lists.push(Source::parse(list.as_ref())?);
            }
        }
        for list in &lists {
            entries.extend(read(list, &Client::new(&network)?, request, progress)?);
        }
    }
    Ok(request.crawl.listed.get_or_init(|| entries))
}

fn read(
    list: &Source,
    client: &Client,
    request: &Request,
    progress: &Progress,
) -> Result<Vec<Listed>> {
    let (name, entries) = match list {
        Source::Url(url) => {
            let download = client.download(&client.trust(url), progress)?;
            let Download { bytes, encoding, url: own, .. } = download;
            (bare(url).into(), list::read(&bytes, encoding, &own, client, progress))
        }
        Source::Path(path) => {
            let read = || {
                let bytes = read_within_limit(std::fs::File::open(path)?)?;
                let own =
                    Url::from_file_path(path).map_err(|()| anyhow!("its path is not absolute"))?;
                list::read(&bytes, None, &own, client, progress)
            };
            (shown_name(path, &request.folder), read())
        }
    };
    let listed = |list::ListEntry { url, shown, captions }| {
        let path = if url.scheme() == "file" { url.to_file_path().ok() } else { None };
        let source = path.map_or_else(|| Source::Url(bare(&url)), Source::Path);
        Listed { source, shown, captions, trusted: url_of(list).cloned().unwrap_or(url) }
    };
    let entries = entries.with_context(|| format!("cannot read the list {name}"))?;
    Ok(entries.into_iter().map(listed).collect())
}

/// A configured list is only a default, as the configured sites are.
fn takes_lists(sources: &[Source], request: &Request) -> bool {
    sources.is_empty() || !request.overrides.network.list.is_empty()
}

fn url_of(source: &Source) -> Option<&Url> {
    match source {
        Source::Url(url) => Some(url),
        Source::Path(_) => None,
    }
}

fn is_sitemap(url: &Url) -> bool {
    let name = url.path().rsplit('/').next().unwrap_or_default();
    name.contains("sitemap") && name.trim_end_matches(".gz").ends_with(".xml")
}
