//! Keeps an output from taking the place of an input.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use crate::language::{self};

use super::earlier::{Earlier, start_of};
use super::{Author, is_empty, real_path};
use crate::config::FILE_NAME;
use crate::progress::Progress;
use crate::project::Project;
use crate::site::{FileId, Kind, Site};

/// Refuses to add Markdown to an input, or to any other file of a site that is not Markdown.
pub fn require_summary_file(path: &Path, inputs: &[Project]) -> Result<()> {
    const NOT_MARKDOWN: &str = "the summary is Markdown; name a file that is no part of the site";
    let start = start_of(path);
    let is_markdown = start.is_empty()
        || start.starts_with(b"\n#")
        || path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("md"));
    let language = language::for_file(path.as_os_str().as_encoded_bytes());
    let is_in_a_site = |project: &Project| files_at(project.site(), path).next().is_some();
    match language {
        // Adding to its end loses nothing.
        Some(language) => ensure!(language.is_source(), NOT_MARKDOWN),
        None => require_no_input(path, inputs)?,
    }
    ensure!(is_markdown || !inputs.iter().any(is_in_a_site), NOT_MARKDOWN);
    require_unlinked(path, inputs, |earlier| earlier == Author::Check)
}

/// Refuses a file that a site links to, unless its author `is_same` as the new content's.
pub fn require_unlinked<'a>(
    path: &Path,
    inputs: impl IntoIterator<Item = &'a Project>,
    is_same: impl Fn(Author) -> bool,
) -> Result<()> {
    for project in inputs {
        let site = project.site();
        if files_at(site, path).next().is_none()
            || is_empty(path)
            || Author::of(path).is_some_and(&is_same)
        {
            continue;
        }
        // Pages beyond the selection link to it just as well.
        let mut documents = site.all_files().to_vec();
        documents.retain(|&file| project.is_document(file));
        let linked = site.graph().linked_from(&documents, &Progress::default())?;
        let real = real_path(path);
        ensure!(
            !linked.into_iter().any(|file| real_path(&site.absolute_path(file)) == real),
            "the site links to {}, and this command did not write it; choose another name, or delete it first",
            path.display()
        );
    }
    Ok(())
}

pub fn require_no_input<'a>(
    path: &Path,
    inputs: impl IntoIterator<Item = &'a Project>,
) -> Result<()> {
    let real = real_path(path);
    let is_read = |project| is_setting(project, &real) || is_document(project, path);
    let is_input = real.is_file() && (real.ends_with(FILE_NAME) || inputs.into_iter().any(is_read));
    ensure!(
        !is_input,
        "{} is one of the inputs; choose another name or folder for the output",
        path.display()
    );
    Ok(())
}

/// The configuration, the baseline, the host's files, the database or a list of sources.
fn is_setting(project: &Project, real: &Path) -> bool {
    let network = &project.options.network;
    let named = network.db.iter().cloned().chain(network.list.iter().map(PathBuf::from));
    named.chain(project.settings_files()).any(|input| real_path(&input) == real)
}

/// Whether `path` is a page or stylesheet of the site. One that is excluded is the user's work too,
/// unless an earlier run wrote it, and so is Markdown.
pub fn is_document(project: &Project, path: &Path) -> bool {
    let site = project.site();
    files_at(site, path).any(|file| {
        // A sitemap is an output, and its author decides whether it is replaced.
        if site.role(file) == Some(language::FileRole::Data)
            || (site.is_source(file) && (is_empty(path) || Author::of(path).is_some()))
        {
            return false;
        }
        site.known_outline(file).is_some()
            || (project.is_document(file) && (site.is_read(file) || Earlier::at(path).is_none()))
    })
}

/// The site's files that `path` names, as it is spelled or through symbolic links.
fn files_at<'a>(site: &'a Site, path: &Path) -> impl Iterator<Item = FileId> + 'a {
    let real = real_path(path);
    let mut spellings = Vec::new();
    if site.is_on_disk() && real.exists() {
        let below = |folder: &Path| Some(folder.join(real.strip_prefix(real_path(folder)).ok()?));
        spellings.extend(site.folders().filter_map(below).chain(std::path::absolute(path)));
    }
    let files = spellings.into_iter().filter_map(|path| site.locate(&path));
    files.filter(|&file| site.kind(file) == Kind::File)
}
