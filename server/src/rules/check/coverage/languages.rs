//! The pages of a folder that are in a language which is not read.

use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};

use anyhow::Result;
use foldhash::HashMap;

use crate::language::{is_template_name, unread_language};
use crate::progress::Progress;
use crate::project::Project;
use crate::site::Standing;
use crate::site::{FileId, Site, Walk};
use crate::source::{is_outside_version_control, relative_name};
use crate::text::count;

/// A server makes a page of each, so none is a download.
const SERVER_PAGES: [&str; 6] = ["asp", "aspx", "cshtml", "jsp", "php", "phtml"];

/// What a repository says about itself, whatever its site is written in.
const PAPERWORK: [&str; 16] = [
    "agents",
    "authors",
    "changelog",
    "changes",
    "claude",
    "code_of_conduct",
    "contributing",
    "contributors",
    "copying",
    "history",
    "licence",
    "license",
    "notice",
    "readme",
    "security",
    "todo",
];

/// The unread files of one language.
pub struct UnreadKind {
    language: String,
    files: usize,
    /// Those that are taken for pages of the site.
    pub pages: usize,
    /// The folder that holds all those, unless a server runs them.
    folder: Option<PathBuf>,
    /// How to have them checked.
    command: Option<String>,
}

pub fn unread_kinds(
    project: &Project,
    walk: &Walk,
    progress: &Progress,
) -> Result<Vec<UnreadKind>> {
    let site = project.site();
    // Sources are checked by way of their output.
    let output = project.output.as_ref();
    let output = output.filter(|_| walk.files.iter().any(|&file| project.is_output(file)));
    let mut finished = HashMap::default();
    let mut unread = Vec::new();
    for &file in &walk.files {
        if site.language(file).is_some()
            || site.publication(file).is_some()
            || (project.is_output(file) && !is_server_page(site, file))
            || (site.is_source(file) && site.standing(file) == Standing::Aside)
        {
            continue;
        }
        let Some(language) = language(site, file) else { continue };
        if project.is_document(file) || site.is_hidden(file) || is_built(site, file) {
            continue;
        }
        if output.is_some_and(|output| site.absolute_path(file).starts_with(&output.sources))
            && !is_server_page(site, file)
        {
            continue;
        }
        let top = site.web_root(file);
        if is_server_page(site, file)
            || !*finished.entry(top).or_insert_with(|| is_finished(site, top))
        {
            unread.push((file, language));
        }
    }

    // Reading the site again pays only where the answer can tip the balance.
    let pages: Vec<FileId> =
        walk.files.iter().copied().filter(|&file| site.is_page(file)).collect();
    if unread.len() > pages.len() {
        let linked = site.graph().linked_from(&pages, progress)?;
        unread.retain(|&(file, _)| is_server_page(site, file) || !linked.contains(&file));
    }

    let mut kinds = BTreeMap::new();
    for (file, language) in unread {
        let kind = kinds.entry(language.clone()).or_insert(UnreadKind {
            language,
            files: 0,
            pages: 0,
            folder: None,
            command: None,
        });
        kind.files += 1;
        if is_paperwork(site, file) {
            continue;
        }
        kind.pages += 1;
        if !is_server_page(site, file) {
            let own = site.absolute_path(site.parent(file));
            let folder = kind.folder.get_or_insert_with(|| own.clone());
            while !own.starts_with(&folder) && folder.pop() {}
        }
    }
    for kind in kinds.values_mut() {
        kind.command = kind.folder.as_ref().map(|folder| command(project, folder));
    }
    Ok(kinds.into_values().collect())
}

impl fmt::Display for UnreadKind {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let files = count(self.files, &format!("{} file", self.language));
        write!(f, "{files} not read: check the built or served site, or use --exclude-path")?;
        if self.language == "Markdown" {
            write!(f, "; if no site generator publishes them, use --generator github")?;
        }
        match &self.command {
            Some(command) => write!(f, "; for findings at their lines, {command}"),
            None => Ok(()),
        }
    }
}

fn command(project: &Project, folder: &Path) -> String {
    let site = project.site();
    let mut around = folder.ancestors().take_while(|above| above.starts_with(site.root()));
    let is_sphinx = |above: &&Path| site.files().kind(&above.join("conf.py")).is_served();
    let Some(folder) = around.find(is_sphinx) else {
        let sources = relative_name(folder, &project.folder);
        return format!("build and run `linkwright check OUTPUT --sources {sources}`");
    };
    let sources = relative_name(folder, &project.folder);
    let output = relative_name(&folder.join("_build/html"), &project.folder);
    format!(
        "run `sphinx-build {sources} {output} && linkwright check {output} --sources {sources}`"
    )
}

fn language(site: &Site, file: FileId) -> Option<String> {
    let name = site.file_name(file);
    if is_template_name(name) {
        return Some(format!(".{}", extension(site, file)));
    }
    unread_language(name).map(str::to_owned)
}

fn extension(site: &Site, file: FileId) -> String {
    site.path(file).extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}

fn is_server_page(site: &Site, file: FileId) -> bool {
    SERVER_PAGES.contains(&&*extension(site, file))
}

/// Further down, a README is its folder's page.
fn is_paperwork(site: &Site, file: FileId) -> bool {
    let stem = site.path(file).file_stem().unwrap_or_default();
    site.ancestors(file).count() <= 2
        && PAPERWORK.iter().any(|name| stem.eq_ignore_ascii_case(name))
}

/// Whether the page that was made from `a.md` lies beside it, as `a.html` or `a/index.html`.
fn is_built(site: &Site, source: FileId) -> bool {
    let stem = site.path(source).file_stem().unwrap_or_default().as_encoded_bytes();
    let beside = |name: &[u8]| site.existing_child(site.parent(source), name);
    let in_folder = || site.index_page(beside(stem).filter(|&it| site.kind(it).is_folder())?);
    beside(&[stem, b".html"].concat()).or_else(in_folder).is_some_and(|page| site.is_page(page))
}

/// Whether a folder is finished HTML, in which the sources of pages are downloads.
fn is_finished(site: &Site, folder: FileId) -> bool {
    site.index_page(folder).is_some_and(|index| {
        site.is_page(index) && is_outside_version_control(&site.absolute_path(index))
    })
}
