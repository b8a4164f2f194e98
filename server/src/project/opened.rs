//! The opened site that a job works on.

use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::{Context, Result};

use crate::language::FileRole;

use super::Request;
use super::settings::IGNORE_FILE;
use crate::config::{ConfigFile, FILE_NAME, Options};

use crate::site::{FileId, ROOT, Site, places_for};
use crate::source::{Disk, normalise};

/// One site with its settings, and the part of it that the job is about.
pub struct Project {
    site: Site,
    pub options: Options,
    /// Files and folders.
    pub selection: Vec<FileId>,
    /// What the user should know was left out, a sentence each.
    pub notes: Vec<String>,
    /// As [`Request::folder`] and [`Request::config`].
    pub folder: PathBuf,
    config: Option<PathBuf>,
    pub output: Option<OutputFolder>,
    /// With these, the site's sources or its output are opened as it was.
    pub(super) request: Request,
    pub(super) configured_in: Option<PathBuf>,
}

/// A folder of the site that a generator wrote.
pub struct OutputFolder {
    pub folder: FileId,
    /// The folder that it was built from.
    pub sources: PathBuf,
}

impl Project {
    pub fn new(site: Site, options: Options, selection: Vec<FileId>, request: &Request) -> Self {
        let folder = request.folder.clone();
        let config = request.config.as_ref().map(|named| normalise(&folder.join(named)));
        Self {
            site,
            options,
            selection,
            notes: Vec::new(),
            folder,
            config,
            output: None,
            request: request.clone(),
            configured_in: None,
        }
    }

    /// Whether a file is, or lies in, the [`Self::output`] folder.
    pub fn is_output(&self, file: FileId) -> bool {
        self.output
            .as_ref()
            .is_some_and(|it| file == it.folder || self.site.lies_in(file, it.folder))
    }

    /// The files that decide how the site is checked, and the places where one would if it were
    /// made. When any changes, the site has to be opened anew.
    pub fn settings_files(&self) -> Vec<PathBuf> {
        let site = self.site();
        let mut files = Vec::new();
        let start = if site.is_on_disk() { site.root() } else { &self.folder };
        match &self.config {
            Some(named) => files.push(named.clone()),
            None => {
                let nearest = ConfigFile::find(start);
                files.extend(places_for(FILE_NAME, start, &Disk).into_iter().chain(nearest));
            }
        }
        files.extend(ConfigFile::users_own());
        files.extend(
            [start, &self.folder].into_iter().flat_map(|from| places_for(IGNORE_FILE, from, &Disk)),
        );
        files.extend(self.options.check.baseline.iter().chain(&site.hosting.host_files).cloned());
        files.sort();
        files.dedup();
        files
    }

    pub fn site(&self) -> &Site {
        &self.site
    }

    pub fn site_mut(&mut self) -> &mut Site {
        &mut self.site
    }

    /// Where visitors come in: the configured pages, else the home pages.
    pub fn entry_pages(&self) -> Result<Vec<FileId>> {
        let site = &self.site;
        let named = self.options.rules.entry.iter().map(|entry| {
            let found = site.resolve(&site.base(ROOT, None), entry).file();
            found.with_context(|| {
                format!("the entry page {entry} does not exist; give its path from the root")
            })
        });
        let mut entries: Vec<FileId> = named.collect::<Result<_>>()?;
        if entries.is_empty() {
            entries = site.graph().home_pages();
        }
        let built = site.publications_of(&entries);
        entries.extend(
            built
                .iter()
                .flat_map(|publication| publication.shared_files())
                .collect::<BTreeSet<_>>(),
        );
        // A server shows this page although nothing links to it.
        let error_pages = entries
            .iter()
            .filter_map(|&entry| site.existing_child(site.web_root(entry), b"404.html"));
        entries.extend(error_pages.collect::<Vec<_>>());
        Ok(entries)
    }

    /// The selected pages and stylesheets, each folder's together.
    pub fn documents(&self) -> Vec<FileId> {
        let mut files = self.site().walk(&self.selection).files;
        files.retain(|&file| self.is_document(file));
        files
    }

    /// Whether a file is read for links. One that the user named is, whatever its extension.
    pub fn is_document(&self, file: FileId) -> bool {
        match self.site().language(file) {
            Some(language) if language.role() == FileRole::HostRules => {
                self.site().router().is_redirects_file(file)
            }
            Some(_) => true,
            None => self.selection.contains(&file),
        }
    }
}
