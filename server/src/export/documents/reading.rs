//! Reads the opened sources once for all the documents that are wanted.

use anyhow::{Result, bail, ensure};
use foldhash::{HashMap, HashSet};
use parking_lot::Mutex;
use rayon::prelude::*;

use super::opened::Opened;
use super::{is_generated, web};
use crate::config::Severity;
use crate::export::links::{self, LinkList, Section, Sieve};
use crate::export::sitemap::{Audience, Broken, Facts, Part, SiteMap};
use crate::progress::Progress;
use crate::project::{FileNames, Project, Source, external};
use crate::rules::Checker;
use crate::rules::check::{Coverage, Outcome, check_visiting, require_pages};
use crate::site::{Document, FileId, ROOT, Serving, bare};
use crate::source::normalise;

#[derive(Clone, Copy, Default)]
pub(super) struct Wanted {
    /// A map needs them too, to mark broken links.
    pub findings: bool,
    pub map: bool,
    pub links: bool,
}

pub(super) struct Reading<'a> {
    pub checkers: &'a [Checker],
    pub outcome: Option<Outcome<'a>>,
    pub list: LinkList,
    /// What was left out, a sentence each.
    pub notes: Vec<String>,
    /// Says so if most pages of a site were not read.
    shortfall: Option<String>,
    map_inputs: Vec<MapInput>,
}

/// What one project yields for a map.
#[derive(Default)]
struct MapInput {
    facts: Vec<Facts>,
    /// Pages that an earlier run wrote into the site.
    generated: HashSet<FileId>,
    homes: Vec<Serving>,
    entries: Vec<FileId>,
}

impl<'a> Reading<'a> {
    pub fn new(
        opened: &Opened,
        checkers: &'a [Checker],
        wanted: Wanted,
        progress: &Progress,
    ) -> Result<Self> {
        let folder = &opened.request.folder;
        let sieves: Vec<_> =
            checkers.iter().map(|checker| Sieve::new(&checker.project.options)).collect();
        let map_inputs: Vec<Mutex<MapInput>> = checkers.iter().map(|_| Mutex::default()).collect();
        let gather = |document: &Document| {
            let is_its = |checker: &Checker| std::ptr::eq(checker.site(), document.site);
            let Some(index) = checkers.iter().position(is_its) else { return };
            if is_left_from_earlier_run(&checkers[index], document) {
                map_inputs[index].lock().generated.insert(document.file);
            } else if document.language.is_page() {
                let facts = Facts::new(document, &sieves[index].dropped(document));
                map_inputs[index].lock().facts.push(facts);
            }
        };
        let checked = wanted.findings.then(|| check_visiting(checkers, folder, progress, gather));
        let mut outcome = checked.transpose()?.map(|(outcome, _)| outcome);

        let (mut notes, mut sections) = (Vec::new(), Vec::new());
        let mut shortfall = None;
        for (checker, sieve) in checkers.iter().zip(&sieves) {
            let (site, walk) = (checker.site(), checker.site().walk(&checker.project.selection));
            require_pages(&checker.project, &walk, folder)?;
            notes.extend(checker.project.notes.iter().cloned());
            if wanted.map && outcome.is_none() {
                read_each(&checker.project, progress, gather)?;
            }
            if wanted.links {
                // Only now, as the check's own requests would replace these answers.
                notes.extend(ask_about_targets(&checker.project, sieve, progress)?);
                sections.extend(ranked_sections(opened, checker, sieve, progress)?);
            }
            let log = site.crawl_log();
            notes.extend(log.iter().flat_map(|log| log.failure_notes()));
            let fault = |&file: &FileId| {
                let is_noted = log.is_some_and(|log| log.failed.contains_key(&*site.name(file)));
                if is_noted { None } else { Some((file, site.reading_fault(file)?.into_string())) }
            };
            let unread: Vec<_> = walk.files.par_iter().filter_map(fault).collect();
            for (file, reason) in unread.into_iter().chain(walk.faults.iter().cloned()) {
                let message =
                    format!("cannot read {}: {reason}", FileNames::new(site, folder).of(file));
                ensure!(checkers.len() > 1 || checker.project.selection != [file], message);
                notes.push(message);
            }
            shortfall = shortfall.or(Coverage::of(&checker.project, &walk, progress)?.shortfall());
        }
        sections.sort_by(|a, b| (a.0, &a.1.source).cmp(&(b.0, &b.1.source)));
        let sections = sections.into_iter().map(|(_, section)| section).collect();

        let mut map_inputs: Vec<MapInput> = map_inputs.into_iter().map(Mutex::into_inner).collect();
        if wanted.map {
            for (checker, input) in checkers.iter().zip(&mut map_inputs) {
                if let Some(outcome) = &mut outcome {
                    outcome.files.retain(|report| {
                        !std::ptr::eq(report.checker, checker)
                            || !input.generated.contains(&report.file)
                    });
                    outcome.tally();
                    input.mark_broken_links(checker, outcome);
                }
                input.complete_map(checker, progress)?;
            }
        }
        Ok(Self {
            checkers,
            outcome,
            list: LinkList { sections, notes: notes.clone() },
            notes,
            shortfall,
            map_inputs,
        })
    }

    /// Refuses to make a document of a small part of the site, having named what is missing.
    pub fn require_most(self, progress: &Progress) -> Result<Self> {
        let Some(shortfall) = self.shortfall else { return Ok(self) };
        for note in self.notes {
            progress.warn(note);
        }
        bail!("nothing is written: {shortfall}")
    }

    pub fn map(&self, audience: Audience) -> SiteMap {
        let mut parts = Vec::new();
        for (checker, input) in self.checkers.iter().zip(&self.map_inputs) {
            let MapInput { facts, homes, entries, .. } = input;
            let options = &checker.project.options;
            parts.push(Part { site: checker.site(), options, pages: facts, homes, entries });
        }
        SiteMap { notes: self.notes.clone(), ..SiteMap::new(parts, audience) }
    }
}

impl MapInput {
    fn mark_broken_links(&mut self, checker: &Checker, outcome: &Outcome) {
        let own = outcome.files.iter().filter(|report| std::ptr::eq(report.checker, checker));
        let reports: HashMap<_, _> = own.map(|report| (report.file, &report.findings)).collect();
        for facts in &mut self.facts {
            let found = reports.get(&facts.file).into_iter().copied().flatten();
            let broken = found.filter(|at| {
                at.finding.rule.means_broken() && at.finding.severity >= Severity::Warning
            });
            facts.broken = broken
                .map(|at| Broken { url: at.url.to_string(), rule: at.finding.rule.name })
                .collect();
            facts.broken.sort_unstable();
            facts.broken.dedup();
        }
    }

    fn complete_map(&mut self, checker: &Checker, progress: &Progress) -> Result<()> {
        let site = checker.site();
        // The threads finished in any order.
        self.facts.par_sort_by_cached_key(|facts| site.path(facts.file).as_os_str());
        if site.is_crawled() {
            (self.homes, self.entries) = web::roots(site);
            return Ok(());
        }
        self.homes = vec![site.serving.clone()];
        let named: HashSet<FileId> = checker.project.selection.iter().copied().collect();
        if named.iter().any(|&file| site.kind(file).is_folder()) {
            // Whether a page of a subfolder is an orphan depends on the rest of the site.
            if !named.contains(&ROOT) {
                site.survey(progress)?;
            }
            self.entries = checker.project.entry_pages()?;
        }
        // The map of a single page shows where it leads.
        let mut known: HashSet<FileId> = self.facts.iter().map(|facts| facts.file).collect();
        let targets =
            self.facts.iter().filter(|facts| named.contains(&facts.file)).flat_map(Facts::targets);
        let targets: Vec<_> = targets
            .filter(|&file| site.is_page(file) && site.is_read(file) && known.insert(file))
            .collect();
        progress.grow(targets.len());
        self.facts.extend(
            site.open_each(&targets, progress, Facts::without_links)?.into_iter().flatten(),
        );
        Ok(())
    }
}

/// Runs a job on each selected document that can be read.
fn read_each<T: Send>(
    project: &Project,
    progress: &Progress,
    job: impl Fn(&Document) -> T + Sync,
) -> Result<Vec<T>> {
    let documents = project.documents();
    progress.begin("Reading", documents.len());
    Ok(project.site().open_each(&documents, progress, job)?.into_iter().flatten().collect())
}

/// Asks servers for the titles and redirects that the link options need. Returns notes.
fn ask_about_targets(project: &Project, sieve: &Sieve, progress: &Progress) -> Result<Vec<String>> {
    let options = &project.options.documents.links;
    let needs = [options.sieve.exclude_generic, options.notate_duplicates, options.slash_directory];
    let may_ask = project.site().is_crawled() || project.options.network.checks_external();
    if !(may_ask && needs.contains(&Some(true))) {
        return Ok(Vec::new());
    }
    let questions = read_each(project, progress, |document| {
        external::note_sign_outs(document);
        links::questions(document, sieve, options)
    })?;
    external::ask_titles(project, questions.into_iter().flatten().collect(), progress)
}

/// Each page's section, with its place among the named sources; the others come last.
fn ranked_sections(
    opened: &Opened,
    checker: &Checker,
    sieve: &Sieve,
    progress: &Progress,
) -> Result<Vec<(usize, Section)>> {
    let (site, folder) = (checker.site(), &opened.request.folder);
    let (names, roots) = (FileNames::new(site, folder), web::root_pages(site));
    let page_of = |source: &Source| match source {
        Source::Url(url) => roots.get(&bare(url)).copied(),
        Source::Path(_) if site.is_crawled() => None,
        Source::Path(path) => {
            let file = site.locate(&normalise(&folder.join(path)))?;
            if site.kind(file).is_folder() { site.index_page(file) } else { Some(file) }
        }
    };
    let named = opened.named.iter().enumerate().rev();
    let ranks: HashMap<_, _> =
        named.filter_map(|(rank, named)| Some((page_of(&named.source)?, rank))).collect();
    let sections = read_each(&checker.project, progress, |document| {
        if !document.language.is_page() || is_left_from_earlier_run(checker, document) {
            return None;
        }
        let options = &checker.project.options.documents.links;
        let mut section = links::section(document, names.of(document.file), sieve, options);
        let rank = ranks.get(&document.file).copied().unwrap_or(usize::MAX);
        if let Some(named) = opened.named.get(rank) {
            (section.shown, section.captions) = (named.shown.clone(), named.captions.clone());
        }
        Some((rank, section))
    })?;
    Ok(sections.into_iter().flatten().collect())
}

fn is_left_from_earlier_run(checker: &Checker, document: &Document) -> bool {
    !document.site.is_crawled()
        && is_generated(document.text)
        && !checker.project.selection.contains(&document.file)
}
