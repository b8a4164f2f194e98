//! What a check could not tell, so that the baseline keeps its entries about that.

use foldhash::HashSet;
use url::Url;

use crate::language::page::url_without_password;
use crate::project::Project;
use crate::site::{Document, FileId, Form, Reader, Site, Target};

/// The links of a file that got no verdict, as entries spell them. `None` if it cannot be read.
pub(super) fn unchecked_urls(site: &Site, file: FileId) -> Option<HashSet<String>> {
    let list = |document: &Document| {
        let unchecked = document.links().filter(|&(index, ..)| !was_checked(document, index));
        unchecked
            .map(|(_, link, _)| url_without_password(document.text, link.span).into())
            .collect()
    };
    Reader::new(site).open(file, list).ok()
}

fn was_checked(document: &Document, index: usize) -> bool {
    let site = document.site;
    let link = &document.page.links[index];
    let is_answered = || {
        document.answer(index).is_some_and(|(_, answer)| {
            answer.is_certain() && (link.fragment().is_none() || answer.cut_short.is_none())
        })
    };
    !document.is_excluded(link)
        && match document.targets[index] {
            Target::External => is_answered(),
            Target::Unknown => !site.is_crawled() || is_answered(),
            Target::File(file, _) => {
                link.fragment().is_none() || site.reading_fault(file).is_none()
            }
            _ => true,
        }
}

/// Tells which pages have left a crawled site.
pub(super) struct Departures<'a> {
    site: &'a Site,
    /// The folders that the crawl saw all of.
    covered: Vec<Url>,
}

impl<'a> Departures<'a> {
    pub(super) fn new(project: &'a Project) -> Self {
        let site = project.site();
        let whole = site.crawl_log().filter(|log| {
            log.left_out.is_empty()
                && !log.was_interrupted
                && project.options.network.stay_below.is_empty()
                && project.documents().into_iter().all(|file| site.reading_fault(file).is_none())
        });
        let folders = whole.iter().flat_map(|log| &log.roots).flat_map(|root| root.url.join("./"));
        let covered = folders.filter(|folder| site.answers.are_certain_below(folder)).collect();
        Self { site, covered }
    }

    pub(super) fn has(&self, name: &str) -> bool {
        let is_served =
            |url: Url| matches!(self.site.crawled_target(&url), Target::File(_, Form::Named));
        self.covered.iter().any(|folder| name.starts_with(folder.as_str()))
            && !Url::parse(name).is_ok_and(is_served)
    }
}
