//! When many links seem broken, the site is more likely served in another way than was assumed.
//! A setting is advised only once it has been tried on the site, in memory.

use std::cmp::Reverse;
use std::path::Path;

use anyhow::Result;
use foldhash::HashMap;

use super::misplaced::likeliest_extra_root;
use crate::language::page::UrlParts;
use crate::progress::Progress;

use crate::rules::Checker;
use crate::site::{Document, FileId, Kind, Serving, Site, Target, escape_name};
use crate::source::relative_name;
use crate::text::{count, quoted};

/// Fewer broken links than this may share a cause by chance, unless they are most of the site's.
const MANY: usize = 10;
/// How many missing paths are looked at for a pattern.
const MOST_PATHS: usize = 256;

/// What a site's links to other files lead to.
#[derive(Default)]
pub(super) struct Census {
    working: usize,
    /// The target of each link that finds nothing.
    missing: Vec<FileId>,
}

/// A way to serve the site.
struct Hypothesis {
    serving: Serving,
    /// As in "they work …".
    condition: String,
}

/// Why most of the selection's links seem broken, if they do for one cause.
pub fn of_site(checker: &Checker, progress: &Progress) -> Result<Option<String>> {
    let census = Census::take(checker, checker.site(), progress)?;
    of_missing(checker, &census.missing, census.working + census.missing.len(), progress)
}

/// As [`of_site`], given the target of each broken link among at most so many `links`. It reads
/// the site only if they show a pattern.
pub(super) fn of_missing(
    checker: &Checker,
    missing: &[FileId],
    links: usize,
    progress: &Progress,
) -> Result<Option<String>> {
    let site = checker.site();
    // Most of a page's links may be external, or lead to its own anchors.
    if missing.len() < 2 || missing.len() * 20 < links || site.is_crawled() {
        return Ok(None);
    }
    let paths = most_common(missing.iter().copied());
    let paths = &paths[..paths.len().min(MOST_PATHS)];
    let hypotheses =
        [base_path(site, paths), clean_urls(site, paths), extra_root(checker, missing)];
    let folder = missing_folder(site, missing, paths);
    if folder.is_none() && hypotheses.iter().all(Option::is_none) {
        return Ok(None);
    }

    let census = Census::take(checker, site, progress)?;
    let broken = census.missing.len();
    let is_most_of_all = |links: usize| links * 2 > census.working + broken;
    for Hypothesis { serving, condition } in hypotheses.into_iter().flatten() {
        let mended = census.mended_by(checker, serving, progress)?;
        if (mended >= 2 && is_most_of_all(mended)) || (mended >= MANY && mended * 2 > broken) {
            return Ok(Some(format!(
                "{mended} of {} work {condition}",
                count(broken, "broken link")
            )));
        }
    }
    Ok(folder.filter(|&(_, links)| is_most_of_all(links)).map(|(folder, links)| {
        let name = quoted(&format!("{}/", site.name(folder)));
        format!("{links} links, most of the site's, lead into {name}, which may not be built yet")
    }))
}

impl Census {
    /// Of the project's selection, in a `site` that has the same files.
    pub(super) fn take(checker: &Checker, site: &Site, progress: &Progress) -> Result<Self> {
        let selection =
            checker.project.selection.iter().map(|&file| checker.site().absolute_path(file));
        let selection: Vec<FileId> = selection.filter_map(|path| site.locate(&path)).collect();
        let mut files = site.walk(&selection).files;
        files.retain(|&file| site.has_links(file));
        let mut all = Self::default();
        for page in site.open_each(&files, progress, Self::of)?.into_iter().flatten() {
            all.working += page.working;
            all.missing.extend(page.missing);
        }
        Ok(all)
    }

    /// How many more links work, and fewer are broken, if the site is served in that way.
    pub(super) fn mended_by(
        &self,
        checker: &Checker,
        serving: Serving,
        progress: &Progress,
    ) -> Result<usize> {
        let trial = Self::take(checker, &checker.site().served_as(serving), progress)?;
        let fewer_broken = self.missing.len().saturating_sub(trial.missing.len());
        Ok(fewer_broken.min(trial.working.saturating_sub(self.working)))
    }

    fn of(document: &Document) -> Self {
        let mut census = Self::default();
        if document.page.is_template {
            return census;
        }
        for (_, link, target) in document.links() {
            match target {
                Target::File(..) if !UrlParts::new(&link.url).is_pathless() => census.working += 1,
                Target::Missing(path) if !document.is_excluded(link) => census.missing.push(path),
                _ => {}
            }
        }
        census
    }
}

fn base_path(site: &Site, paths: &[(FileId, usize)]) -> Option<Hypothesis> {
    if site.serving.public_url().is_some() && !site.serving.is_url_recognised {
        return None;
    }
    // Any missing path would pass for the home page.
    let bases = paths.iter().filter_map(|&(path, links)| {
        let (file, base) = site.router().file_without_base(path)?;
        (site.index_page(site.web_root(path)) != Some(file)).then_some((base, links))
    });
    let bases = bases.flat_map(|(base, links)| std::iter::repeat_n(base, links));
    let base: &Path = most_common(bases).first()?.0;
    let names = base.iter().map(|name| escape_name(name.as_encoded_bytes()) + "/");
    let mut serving = site.serving.clone();
    serving.url = serving.url.join(&format!("./{}", names.collect::<String>())).ok()?;
    let path = serving.url.path();
    let condition =
        format!("if the site is served under {}; set --site-url https://HOST{path}", quoted(path));
    Some(Hypothesis { serving, condition })
}

fn clean_urls(site: &Site, paths: &[(FileId, usize)]) -> Option<Hypothesis> {
    if site.serving.host.is_some() {
        return None;
    }
    let (_, extension) =
        paths.iter().find_map(|&(path, _)| site.router().page_with_extension(path))?;
    let mut serving = site.serving.clone();
    serving.conventions.extensions.push(extension.to_owned());
    let option = &extension[1..];
    let condition =
        format!("if the server adds `{extension}`; set --host, or --fallback-extensions {option}");
    Some(Hypothesis { serving, condition })
}

fn extra_root(checker: &Checker, missing: &[FileId]) -> Option<Hypothesis> {
    let (folder, _) = likeliest_extra_root(checker, missing.to_vec())?;
    let name = relative_name(&folder, &checker.project.folder);
    let mut serving = checker.site().serving.clone();
    serving.add_extra_root(folder);
    let condition = format!("if {} is served too; set --extra-root {name}", quoted(&name));
    Some(Hypothesis { serving, condition })
}

/// The missing folder that many links lead into, by several paths, and how many do.
fn missing_folder(
    site: &Site,
    missing: &[FileId],
    paths: &[(FileId, usize)],
) -> Option<(FileId, usize)> {
    let &(folder, links) =
        most_common(missing.iter().map(|&path| site.highest_missing(path))).first()?;
    let inside = paths.iter().filter(|&&(path, _)| site.lies_in(path, folder)).count();
    (links >= MANY && inside > 1 && site.kind(folder) == Kind::Missing).then_some((folder, links))
}

fn most_common<T: Ord + std::hash::Hash + Copy>(items: impl Iterator<Item = T>) -> Vec<(T, usize)> {
    let mut counts = HashMap::<T, usize>::default();
    for item in items {
        *counts.entry(item).or_default() += 1;
    }
    let mut counts: Vec<_> = counts.into_iter().collect();
    counts.sort_unstable_by_key(|&(item, count)| (Reverse(count), item));
    counts
}
