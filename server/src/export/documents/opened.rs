//! Opens the sources that documents are made from.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;

use crate::config::Options;
use crate::export::links::Sieve;
use crate::progress::Progress;
use crate::project::web::list_entries;
use crate::project::{self, Listed, Request, Settings, Source};
use crate::rules::Checker;
use crate::site::{Hosting, Retention};
use crate::source::normalise;

/// The sites of one job.
pub struct Opened {
    pub(super) checkers: Vec<Checker>,
    pub(super) request: Request,
    /// What the user named directly, and in lists.
    pub(super) sources: Vec<Source>,
    pub(super) listed: Vec<Listed>,
    pub(super) is_for_editor: bool,
}

impl Opened {
    pub fn new(sources: &[Source], request: &Request, progress: &Progress) -> Result<Self> {
        let mut request = Request { retention: Retention::Graph, ..request.clone() };
        follow_only_kept_links(sources, &mut request)?;
        let checkers = Checker::of_each(project::open(sources, &request, progress)?)?;
        let listed = list_entries(sources, &request, progress)?.to_vec();
        Ok(Self { checkers, request, sources: sources.to_vec(), listed, is_for_editor: false })
    }

    pub fn for_editor(sources: &[Source], request: &Request, progress: &Progress) -> Result<Self> {
        // A cancelled command leaves nothing behind, where Ctrl-C keeps the results so far.
        let mut request = request.clone();
        request.crawl.is_all_or_nothing = true;
        Ok(Self { is_for_editor: true, ..Self::new(sources, &request, progress)? })
    }

    /// The folder from which a document at `output` reaches the site's files.
    pub(super) fn folder_of(&self, output: Option<&Path>) -> PathBuf {
        let holder = output.and_then(Path::parent).unwrap_or(Path::new(""));
        normalise(&self.request.folder.join(holder))
    }
}

fn follow_only_kept_links(sources: &[Source], request: &mut Request) -> Result<()> {
    let Settings { general, mut sites, .. } = Settings::load(&request.folder, request)?;
    if general.documents.links.switches().local_only {
        request.overrides.network.offsite_depth = Some(0);
    }
    // With no source, the configured sites are crawled, each under its own options.
    sites.retain(|site| sources.is_empty() && site.site.root.is_none());
    let drops_by_text = |options: &Options| {
        let switches = options.documents.links.switches();
        switches.exclude_navigation || switches.exclude_contact
    };
    // Without a hook, the crawl need not read any link's text.
    if sites.iter().chain([&general]).any(drops_by_text) {
        let own: Vec<_> =
            sites.iter().map(|site| (Hosting::new(&site.site), Sieve::new(site))).collect();
        let general = Sieve::new(&general);
        request.crawl.follows = Some(Arc::new(move |url, text| {
            let holders = own.iter().filter(|(site, _)| site.path_within(url).is_some());
            let innermost = holders.max_by_key(|(site, _)| site.url.path().len());
            innermost.map_or(&general, |(_, sieve)| sieve).by_text(text).is_none()
        }));
    }
    Ok(())
}
