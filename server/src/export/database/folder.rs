//! Indexes a folder, under its public URL if it has one.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::Path;
use std::slice::Chunks;

use anyhow::{Context, Result};
use foldhash::HashMap;
use url::Url;

use super::indexed::{Indexed, path_of};
use super::local_file::LocalFile;
use crate::config::NetworkOptions;
use crate::export::markdown_pages::{earlier_markdown, entry_pages};
use crate::language::page::without_password;
use crate::progress::Progress;
use crate::project::external::{Questions, ask, ask_external};
use crate::project::{Project, Request};
use crate::rules::check::{Coverage, require_pages};
use crate::site::{Answer, Document, FileId, Site, Target, Unreadable, Verdict};
use crate::source::crawl::PageFacts;
use crate::source::store::{PageRecord, Refresh, SiteRecord};
use crate::text::count;

/// Pages that are read at once.
const BATCH: usize = 256;
/// A transaction rewrites much of the index of targets, so it is filled to this many links.
const LINKS_AT_ONCE: usize = 100_000;
/// Files that are not visible are named up to this many.
const MOST_NAMED: usize = 20;

pub fn index(
    project: &Project,
    config: Option<&Path>,
    request: &Request,
    progress: &Progress,
) -> Result<Indexed> {
    progress.proceed()?;
    let site = project.site();
    let path = path_of(&project.options)?;
    let walk = site.walk(&project.selection);
    require_pages(project, &walk, &request.folder)?;
    let name = site.root().to_string_lossy().into_owned();
    let record = SiteRecord { name: &name, folder: Some(site.root()), config };
    let refresh = Refresh::start(path, &record, progress)?;

    let earlier = earlier_markdown(project);
    let mut documents = project.documents();
    documents.retain(|file| !earlier.contains(file));
    let mut notes = Vec::new();
    let mut unread: Vec<(FileId, String)> = walk.faults.clone();
    // Each of the site's files that is a page or a target, with whether it is there.
    let mut local = BTreeMap::<LocalFile, bool>::new();
    progress.begin("Indexing", documents.len());
    let mut put = |batch: Vec<(FileId, Read)>| {
        let mut pages = Vec::new();
        for (file, read) in batch {
            local.insert(LocalFile::new(site, file), true);
            match read {
                Ok((facts, targets)) => {
                    local.extend(targets);
                    pages.push((LocalFile::new(site, file).address(site), site.name(file), facts));
                }
                Err(why) => unread.push((file, why.0)),
            }
        }
        refresh.put_pages(pages.iter().map(|(address, file, facts)| PageRecord {
            address: address.as_str(),
            file: Some(file),
            facts,
        }))
    };
    // The next batch is read while one is written.
    let (sender, batches) = std::sync::mpsc::sync_channel(0);
    let mut rest = documents.chunks(BATCH);
    let next_batch = move || read_batch(site, &mut rest, progress).transpose();
    std::thread::scope(|scope| {
        scope.spawn(move || {
            std::iter::from_fn(next_batch).try_for_each(|batch| sender.send(batch).ok())
        });
        batches.into_iter().try_for_each(|batch| put(batch?))
    })?;
    notes.extend(unread.iter().map(|(file, why)| {
        format!("{} could not be read, and keeps its old links: {why}", site.name(*file))
    }));
    let lies_in = |file: &str, place: FileId| Path::new(file).starts_with(site.path(place));
    let dropped = refresh.drop_files(|file| {
        project.selection.iter().any(|&place| lies_in(file, place))
            && !unread.iter().any(|&(place, _)| lies_in(file, place))
    })?;
    let entries = entry_pages(project, |_| true)?.into_iter();
    let entries: Vec<Url> = entries.map(|file| LocalFile::new(site, file).address(site)).collect();
    refresh.set_entries(entries.iter().map(Url::as_str))?;

    let paths = local.keys().map(|local| site.absolute_path(local.file));
    let local: Vec<(Url, bool)> =
        local.iter().map(|(file, &exists)| (file.address(site), exists)).collect();
    notes.extend(ask_external(project, Some(&refresh.database), progress)?);
    notes.extend(confirm_visible(project, &local, request, progress)?);
    let status = |url, exists: bool| match site.answers.get(url) {
        _ if !exists => Answer::new(Verdict::Dead, "it is not in the folder"),
        Some(answer) if answer.verdict != Verdict::Unchecked => Answer::clone(&answer),
        _ => Answer::new(Verdict::Works, "it is in the folder"),
    };
    let files = local.iter().zip(paths);
    refresh.note_files(
        files.map(|((url, exists), path)| (url.as_str(), path, status(url, *exists))),
    )?;
    let (pages, links) = refresh.finish()?;
    Coverage::of(project, &walk, progress)?.require_most().with_context(|| name.clone())?;
    Ok(Indexed { name, pages, links, dropped, notes })
}

/// A page's facts, and each file that it links to with whether that is there.
type Read = Result<(PageFacts, Vec<(LocalFile, bool)>), Unreadable>;

/// The pages for one transaction; `None` once there are no more.
fn read_batch(
    site: &Site,
    rest: &mut Chunks<FileId>,
    progress: &Progress,
) -> Result<Option<Vec<(FileId, Read)>>> {
    let mut batch = Vec::new();
    let mut rows = 0;
    while rows < LINKS_AT_ONCE
        && let Some(files) = rest.next()
    {
        let all_read = site.open_each(files, progress, facts_of)?;
        let links: usize = all_read.iter().flatten().map(|(facts, _)| facts.links.len()).sum();
        // A page costs about as much as ten links.
        rows += links + files.len() * 10;
        batch.extend(files.iter().copied().zip(all_read));
    }
    Ok((!batch.is_empty()).then_some(batch))
}

fn facts_of(document: &Document) -> (PageFacts, Vec<(LocalFile, bool)>) {
    let site = document.site;
    let mut known = HashMap::default();
    let target = |link: usize| match document.targets[link] {
        // The path of `http:/me:secret@host` holds the password.
        Target::Missing(_)
            if matches!(without_password(&document.page.links[link].url), Cow::Owned(_)) =>
        {
            None
        }
        Target::File(..) | Target::Missing(_) => {
            let file = LocalFile::target_of(document, link)?;
            Some(known.entry(file).or_insert_with(|| file.address(site)).clone())
        }
        Target::External | Target::OtherScheme => document.requested_url(link),
        _ => None,
    };
    let facts =
        PageFacts::new(document.language, document.text, &document.page, document.labels(), target);
    (facts, known.into_keys().map(|file| (file, file.exists(site))).collect())
}

/// Asks the public server for each file that is in the folder.
fn confirm_visible(
    project: &Project,
    local: &[(Url, bool)],
    request: &Request,
    progress: &Progress,
) -> Result<Vec<String>> {
    let site = project.site();
    let options = &project.options.network;
    if !options.checks_external() {
        return Ok(Vec::new());
    }
    let Some(public) = site.hosting.public_url() else { return Ok(Vec::new()) };
    let urls = || {
        local.iter().filter(|(url, exists)| *exists && url.scheme() != "file").map(|(url, _)| url)
    };
    let mut questions = Questions::default();
    for url in urls() {
        questions.add(url, None);
    }
    let is_named = request.overrides.site.site_url.is_some() || request.config.is_some();
    let live = NetworkOptions { no_cache: Some(true), ..options.clone() };
    let mut notes =
        ask(site, &live, questions, is_named.then(|| public.clone()).as_slice(), progress)?;

    let mut hidden: Vec<_> = urls().filter_map(|url| Some((url, site.answers.get(url)?))).collect();
    hidden.retain(|(_, answer)| matches!(answer.verdict, Verdict::Dead | Verdict::Unverified));
    hidden.sort_unstable_by_key(|&(url, _)| url);
    if !hidden.is_empty() {
        let files = count(hidden.len(), "file");
        notes.push(format!("{files} in the folder not visible from outside:"));
    }
    for (url, answer) in hidden.iter().take(MOST_NAMED) {
        notes.push(format!("  {url}: {}", answer.reason));
    }
    if hidden.len() > MOST_NAMED {
        notes.push(format!("  and {} more", hidden.len() - MOST_NAMED));
    }
    Ok(notes)
}
