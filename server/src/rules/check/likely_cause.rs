//! When many links seem broken, the site is more likely served in another way than was assumed.
//! A setting is advised only once it has been tried on the site, in memory.

use std::cmp::Reverse;
use std::path::Path;

use anyhow::Result;
use foldhash::HashMap;

use super::misplaced::likeliest_extra_root;
use crate::language::page::UrlParts;
use crate::progress::Progress;
use crate::project::Project;

use crate::rules::Checker;
use crate::site::{Document, FileId, Kind, Serving, Site, Target, escape_name};
use crate::source::relative_name;
use crate::text::{count, quoted};

/// Fewer broken links than this may share a cause by chance, unless they are most of the site's.
const MANY: usize = 10;
/// How many missing paths are looked at for a pattern.
const MOST_PATHS: usize = 256;
const FEW_PAGES: usize = 16;

/// What a site's links to other files lead to.
#[derive(Default)]
struct Census {
    working: usize,
    /// The target of each link that finds nothing.
    missing: Vec<FileId>,
}

/// A way to serve the site.
struct Hypothesis {
    serving: Serving,
    /// How many of the broken links it may mend.
    links: usize,
    /// As in "they work …".
    condition: String,
}

/// Why most of the selection's links seem broken, if they do for one cause.
pub fn of_site(checker: &Checker, progress: &Progress) -> Result<Option<String>> {
    let census = Census::take(&checker.project, checker.site(), usize::MAX, progress)?;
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
    let hypotheses = [base_path(site, paths), clean_urls(site, paths), extra_root(checker, paths)];
    let mut hypotheses: Vec<Hypothesis> = hypotheses.into_iter().flatten().collect();
    let looked_at: usize = paths.iter().map(|&(_, links)| links).sum();
    hypotheses.retain(|hypothesis| hypothesis.links * 2 > looked_at);
    let folder =
        missing_folder(site, missing, paths).filter(|&(_, links)| links * 2 > missing.len());
    if folder.is_none() && hypotheses.is_empty() {
        return Ok(None);
    }

    let census = Census::take(&checker.project, site, usize::MAX, progress)?;
    let broken = census.missing.len();
    let is_most_of_all = |links: usize| links * 2 > census.working + broken;
    for Hypothesis { serving, condition, .. } in hypotheses {
        let mended = mended_by(&checker.project, serving, progress)?;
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

/// How many more links work, and fewer are broken, if the site is served in that way.
pub(super) fn mended_by(project: &Project, serving: Serving, progress: &Progress) -> Result<usize> {
    let sites = [project.site(), &project.site().served_as(serving)];
    let mut mended = 0;
    // A few pages show most harm, which spares reading them all.
    for most_pages in [FEW_PAGES, usize::MAX] {
        let [now, trial] = sites.map(|site| Census::take(project, site, most_pages, progress));
        let now = now?;
        let trial = trial?;
        if trial.missing.len() > now.missing.len() {
            return Ok(0);
        }
        let fewer_broken = now.missing.len() - trial.missing.len();
        mended = fewer_broken.min(trial.working.saturating_sub(now.working));
    }
    Ok(mended)
}

impl Census {
    /// Of a spread of the project's selection, in a `site` that has the same files.
    fn take(
        project: &Project,
        site: &Site,
        most_pages: usize,
        progress: &Progress,
    ) -> Result<Self> {
        let own = project.documents();
        let spread = own.iter().step_by(own.len().div_ceil(most_pages).max(1));
        let mut files: Vec<FileId> =
            spread.filter_map(|&file| site.locate(&project.site().absolute_path(file))).collect();
        if most_pages == usize::MAX {
            let tops: Vec<FileId> = site.outside_roots().map(|(top, _)| top).collect();
            files.extend(site.walk(&tops).files.into_iter().filter(|&file| site.has_links(file)));
            files.sort_unstable();
            files.dedup();
        }
        let mut all = Self::default();
        for page in site.open_each(&files, progress, Self::of)?.into_iter().flatten() {
            all.working += page.working;
            all.missing.extend(page.missing);
        }
        Ok(all)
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
    let &(base, links): &(&Path, usize) = most_common(bases).first()?;
    let names = base.iter().map(|name| escape_name(name.as_encoded_bytes()) + "/");
    let mut serving = site.serving.clone();
    serving.url = serving.url.join(&format!("./{}", names.collect::<String>())).ok()?;
    let path = serving.url.path();
    let condition =
        format!("if the site is served under {}; set --site-url https://HOST{path}", quoted(path));
    Some(Hypothesis { serving, links, condition })
}

fn clean_urls(site: &Site, paths: &[(FileId, usize)]) -> Option<Hypothesis> {
    if site.serving.host.is_some() {
        return None;
    }
    let extension_for = |path| Some(site.router().page_with_extension(path)?.1);
    let extension = paths.iter().find_map(|&(path, _)| extension_for(path))?;
    let links = links_to(paths, |path| extension_for(path) == Some(extension));
    let mut serving = site.serving.clone();
    serving.conventions.extensions.push(extension.to_owned());
    let option = &extension[1..];
    let condition =
        format!("if the server adds `{extension}`; set --host, or --fallback-extensions {option}");
    Some(Hypothesis { serving, links, condition })
}

fn extra_root(checker: &Checker, paths: &[(FileId, usize)]) -> Option<Hypothesis> {
    let (folder, held) =
        likeliest_extra_root(checker, paths.iter().map(|&(path, _)| path).collect())?;
    let links = links_to(paths, |path| held.contains(&path));
    let name = relative_name(&folder, &checker.project.folder);
    let mut serving = checker.site().serving.clone();
    serving.add_extra_root(folder);
    let condition = format!("if {} is served too; set --extra-root {name}", quoted(&name));
    Some(Hypothesis { serving, links, condition })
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

fn links_to(paths: &[(FileId, usize)], is_wanted: impl Fn(FileId) -> bool) -> usize {
    paths.iter().filter(|&&(path, _)| is_wanted(path)).map(|&(_, links)| links).sum()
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
