//! Opens the sources that documents are made from.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::web;
use crate::config::Options;
use crate::progress::Progress;
use crate::project::web::list_entries;
use crate::project::{Request, Settings, Source};
use crate::rules::Checker;
use crate::site::Detail;
use crate::source::normalise;

/// The sites of one job.
pub struct Opened {
    pub(super) checkers: Vec<Checker>,
    pub(super) request: Request,
    /// What the user named, directly or in a list.
    pub(super) named: Vec<Named>,
    pub(super) is_for_editor: bool,
}

pub(super) struct Named {
    pub source: Source,
    pub shown: Vec<String>,
    pub captions: Vec<String>,
}

impl Opened {
    pub fn new(sources: &[Source], request: &Request, progress: &Progress) -> Result<Self> {
        let mut request = Request { detail: Detail::Graph, ..request.clone() };
        web::follow_only_kept_links(sources, &mut request)?;
        let checkers = Checker::of_each(crate::project::open(sources, &request, progress)?)?;
        let mut named = Vec::new();
        for source in sources {
            named.push(Named { source: source.clone(), shown: Vec::new(), captions: Vec::new() });
        }
        for entry in list_entries(sources, &request, progress)? {
            named.push(Named {
                source: entry.source.clone(),
                shown: entry.shown.clone(),
                captions: entry.captions.clone(),
            });
        }
        Ok(Self { checkers, request, named, is_for_editor: false })
    }

    pub(super) fn for_editor(
        sources: &[Source],
        request: &Request,
        progress: &Progress,
    ) -> Result<Self> {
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

/// The options that apply before any site is opened.
pub(super) fn general_options(sources: &[Source], request: &Request) -> Result<Options> {
    let start = match sources.first() {
        Some(Source::Path(path)) => normalise(&request.folder.join(path)),
        _ => request.folder.clone(),
    };
    Ok(Settings::load(&start, request)?.general)
}
