//! When many links seem broken, the site is more likely served in another way than was assumed.
//! A setting is advised only once it has been tried on the site, in memory.

use std::cmp::Reverse;
use std::path::Path;

use anyhow::Result;
use foldhash::HashMap;

use super::misplaced::likeliest_extra_root;
use super::trial::{Census, Gain, gain_from};
use crate::progress::Progress;
use crate::rules::Checker;
use crate::site::{FileId, Hosting, Kind, Site, escape_name};
use crate::source::relative_name;
use crate::text::{count, quoted};

/// Fewer broken links than this may share a cause by chance, unless they are most of the site's.
const MANY: usize = 10;
/// How many missing paths are looked at for a pattern.
const MOST_PATHS: usize = 256;

/// A way to serve the site.
struct Hypothesis {
    hosting: Hosting,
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

/// As [`of_site`], given the target of each broken link among so many `links` to other files. It
/// reads the site only to try a setting.
pub(super) fn of_missing(
    checker: &Checker,
    missing: &[FileId],
    links: usize,
    progress: &Progress,
) -> Result<Option<String>> {
    let site = checker.site();

    if missing.len() < 2 || missing.len() * 20 < links || !site.is_on_disk() {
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

    for Hypothesis { hosting, condition, .. } in hypotheses {
        let Some(Gain { mended, before }) = gain_from(&checker.project, hosting, progress)? else {
            continue;
        };
        let broken = before.missing.len();
        let is_most_of_all = mended * 2 > before.working + broken;
        if (mended >= 2 && is_most_of_all) || (mended >= MANY && mended * 2 > broken) {
            let broken = count(broken, "broken link");
            return Ok(Some(format!("{mended} of {broken} work {condition}")));
        }
    }

    let Some((folder, links)) = folder.filter(|&(_, into_folder)| into_folder * 2 > links) else {
        return Ok(None);
    };
    let name = quoted(&format!("{}/", site.name(folder)));
    Ok(Some(format!(
        "{links} links, most of the site's, lead into {name}, which may not be built yet"
    )))
}

fn base_path(site: &Site, paths: &[(FileId, usize)]) -> Option<Hypothesis> {
    if site.hosting.public_url().is_some() && !site.hosting.is_url_recognised {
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
    let mut hosting = site.hosting.clone();
    hosting.url = hosting.url.join(&format!("./{}", names.collect::<String>())).ok()?;
    let path = hosting.url.path();
    let condition =
        format!("if the site is served under {}; set --site-url https://HOST{path}", quoted(path));
    Some(Hypothesis { hosting, links, condition })
}

fn clean_urls(site: &Site, paths: &[(FileId, usize)]) -> Option<Hypothesis> {
    if site.hosting.host.is_some() {
        return None;
    }
    let extension_for = |path| Some(site.router().page_with_extension(path)?.1);
    let extension = paths.iter().find_map(|&(path, _)| extension_for(path))?;
    let links = links_to(paths, |path| extension_for(path) == Some(extension));
    let mut hosting = site.hosting.clone();
    hosting.conventions.extensions.push(extension.to_owned());
    let option = &extension[1..];
    let condition =
        format!("if the server adds `{extension}`; set --host, or --fallback-extensions {option}");
    Some(Hypothesis { hosting, links, condition })
}

fn extra_root(checker: &Checker, paths: &[(FileId, usize)]) -> Option<Hypothesis> {
    let (folder, held) =
        likeliest_extra_root(checker, paths.iter().map(|&(path, _)| path).collect())?;
    let links = links_to(paths, |path| held.contains(&path));
    let name = relative_name(&folder, &checker.project.folder);
    let mut hosting = checker.site().hosting.clone();
    hosting.add_extra_root(folder);
    let condition = format!("if {} is served too; set --extra-root {name}", quoted(&name));
    Some(Hypothesis { hosting, links, condition })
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
